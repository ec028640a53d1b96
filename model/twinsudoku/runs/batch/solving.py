"""A batch: what is left to solve, and the current results of each board."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.results import result_to_dict
from twinsudoku.runs.auditing import audit
from twinsudoku.runs.batch.improving import EarlierRuns
from twinsudoku.runs.batch.summary import SummaryLine
from twinsudoku.runs.jobs import Job, failure_key
from twinsudoku.runs.machine import describe_machine
from twinsudoku.runs.reporting import counted, progress_bar
from twinsudoku.runs.workspace import Workspace


class Batch:
    def __init__(self, workspace: Workspace, *, improve: bool = False) -> None:
        self._workspace, self._journal = workspace, workspace.journal
        self._puzzles = workspace.puzzles
        audit(self._journal, self._all_jobs(self._firsts()), workspace.settings)
        self._earlier = EarlierRuns(workspace) if improve else None
        self.left: dict[str, int] = {}
        """For each distinct board, by the key of its first job: the puzzles that it may lack."""
        self._repeated: set[str] = set()
        for first in self._firsts():
            if first.key in self.left:
                self._repeated.add(first.key)
            else:
                self.left[first.key] = self._lacking(self._next_to_run(self._series(first)))

    def solve(self) -> None:
        runner, settings = self._workspace.runner, self._workspace.settings
        unsolved = sum(map(bool, self.left.values()))
        plan = f"{counted(len(self.left), 'distinct board')}, {unsolved:,} to solve"
        plan += f", {self._puzzles:,} puzzles each" if self._puzzles > 1 else ""
        if unsolved:
            workers = counted(settings.workers or 1, "worker")
            plan += f", {runner.pool().capacity()} at a time on {workers} each"
        self._workspace.notify(f"{plan}; seed {settings.seed}")
        for failure in self._workspace.inventory.failures():
            if (key := failure_key(failure)) not in self._journal:
                made = {"key": key, "versions": describe_machine()["versions"]}
                self._journal.append(result_to_dict(failure) | made)
        if unsolved:
            self._run_what_is_left()
        if self._repeated:
            self._name_the_copies()

    def summary_lines(self) -> Iterator[SummaryLine]:
        """Yield the boards that the directory holds now, in order, under their present names."""
        for item in self._workspace.inventory:
            if isinstance(item, Board):
                yield from self._summary_lines(item)
            else:
                yield SummaryLine(item.name, item.status, item)

    def shortfalls(self) -> Iterator[str]:
        """Say of each board that has some puzzles, but too few, why it has no more."""
        for job in self._all_jobs(self._firsts() if self._puzzles > 1 else ()):
            if (result := self._journal.result(job.key)) and _found_no_other(job, result):
                share = f"{len(job.others)} of {self._puzzles}"
                yield f"{job.board.name}: only {share} puzzles: {result.reason}"

    def _summary_lines(self, board: Board) -> Iterator[SummaryLine]:
        name = board.name
        for job in self._series(Job.of(board, self._workspace.settings)):
            if stopped := self._workspace.runner.interrupted.get(job.key):
                yield SummaryLine(
                    name, "interrupted", replace(stopped, name=name), board, job.number
                )
                return
            if not (result := self._journal.result(job.key)):
                yield SummaryLine(name, "pending", None, board, job.number)
            elif not _found_no_other(job, result):
                yield SummaryLine(
                    name, result.status, replace(result, name=name), board, job.number
                )

    def _firsts(self) -> Iterator[Job]:
        settings = self._workspace.settings
        return (Job.of(board, settings) for board in self._workspace.inventory.boards())

    def _series(self, job: Job) -> Iterator[Job]:
        return self._workspace.series(job, self._puzzles)

    def _all_jobs(self, firsts: Iterable[Job]) -> Iterator[Job]:
        return (job for first in firsts for job in self._series(first))

    def _next_to_run(self, series: Iterator[Job]) -> Job | None:
        if self._earlier:
            return next(filter(None, map(self._earlier.to_run, series)), None)
        return next((job for job in series if not self._journal.is_finished(job.key)), None)

    def _lacking(self, next_to_run: Job | None) -> int:
        return self._puzzles - len(next_to_run.others) if next_to_run else 0

    def _run_what_is_left(self) -> None:
        def on_saved(job: Job) -> Job | None:
            later = self._next_to_run(islice(self._series(job), 1, None))
            for _ in range(self._lacking(job) - self._lacking(later)):
                advance()
            return later

        left = dict(self.left)  # popped, so that a board in two places is solved once
        firsts = (first for first in self._firsts() if left.pop(first.key, 0))
        jobs = filter(None, (self._next_to_run(self._series(first)) for first in firsts))
        with progress_bar("Solving", len(left) * self._puzzles, sum(left.values())) as advance:
            self._workspace.runner.run(jobs, on_saved)

    def _name_the_copies(self) -> None:
        """Give a board that stands in several places, and was solved once, rows for each."""
        named = {(str(r.get("key")), r["name"]) for r in self._journal if r["status"] != "error"}
        for job in self._all_jobs(each for each in self._firsts() if each.key in self._repeated):
            if (job.key, job.board.name) not in named and (row := self._journal.get(job.key)):
                self._journal.append(row | {"name": job.board.name})


def _found_no_other(job: Job, result: Result) -> bool:
    return bool(job.others) and not result.puzzle and result.status != "error"
