"""A batch: what is left to solve, and the current results of each board."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.results import result_from_dict, result_to_dict
from twinsudoku.runs.auditing import audit
from twinsudoku.runs.improving import Legacy
from twinsudoku.runs.jobs import Job, failure_key
from twinsudoku.runs.machine import describe_machine
from twinsudoku.runs.series import stored_series
from twinsudoku.runs.workspace import Workspace


class SummaryLine(NamedTuple):
    """One line of the summary: a puzzle of a board, or a file that could not be read."""

    name: str
    board: Board | None
    result: Result | None
    unfinished: Literal["interrupted", "pending"] | None = None
    number: int = 1
    """Among the puzzles of its board."""

    @property
    def status(self) -> str:
        return self.unfinished or (self.result.status if self.result else "pending")


class Batch:
    def __init__(self, workspace: Workspace, *, improve: bool = False) -> None:
        self._workspace, self._journal = workspace, workspace.journal
        self.puzzles = workspace.puzzles
        """How many each board is to have."""
        audit(self._journal, (job for first in self._firsts() for job, _ in self._series(first)))
        self._legacy = Legacy(workspace) if improve else None
        seen: set[str] = set()
        self._repeated: set[str] = set()
        self._left: set[str] = set()
        self.puzzles_left = 0
        """At most, at the start."""
        for first in self._firsts():
            if first.key not in seen and (job := self._next_to_run(first)):
                self._left.add(first.key)
                self.puzzles_left += self.puzzles - len(job.others)
            (self._repeated if first.key in seen else seen).add(first.key)
        self.total = len(seen)
        """The distinct boards."""
        self.left = len(self._left)
        """How many of them lacked an answer at the start."""

    def solve(self, on_settled: Callable[[], None]) -> None:
        """`on_settled` hears of each puzzle that is saved, or that need not be looked for."""

        def on_saved(job: Job) -> Job | None:
            sequel = self._next_to_run(self._sequel(job))
            for _ in range(job.number, sequel.number if sequel else self.puzzles + 1):
                on_settled()
            return sequel

        for failure in self._workspace.inventory.failures():
            if (key := failure_key(failure)) not in self._journal:
                made = {"key": key, "versions": describe_machine()["versions"]}
                self._journal.append(result_to_dict(failure) | made)
        if self._left:
            self._workspace.runner.run(self._jobs_left(), self._workspace.row, on_saved)
        if self._repeated:
            self._name_the_copies()

    def summary_lines(self) -> Iterator[SummaryLine]:
        """Yield the boards that the directory holds now, in order, under their present names."""
        for entry in self._workspace.inventory:
            if isinstance(entry, Board):
                yield from self._summary_lines(entry)
            else:
                yield SummaryLine(entry.name, None, entry)

    def shortfalls(self) -> Iterator[str]:
        """Say of each board that has some puzzles, but too few, why it has no more."""
        for first in self._firsts() if self.puzzles > 1 else ():
            *_, (job, result) = self._series(first)
            if result and _found_no_other(job, result):
                share = f"{len(job.others)} of {self.puzzles}"
                yield f"{job.board.name}: only {share} puzzles: {result.reason}"

    def _summary_lines(self, board: Board) -> Iterator[SummaryLine]:
        for job, result in self._series(Job.of(board, self._workspace.settings)):
            line = SummaryLine(board.name, board, None, "pending", job.number)
            if stopped := self._workspace.runner.cut_short.get(job.key):
                result = replace(result_from_dict(stopped), name=board.name)
                yield line._replace(result=result, unfinished="interrupted")
                return
            if result is None:
                yield line
            elif not _found_no_other(job, result):
                yield line._replace(result=replace(result, name=board.name), unfinished=None)

    def _firsts(self) -> Iterator[Job]:
        settings = self._workspace.settings
        return (Job.of(board, settings) for board in self._workspace.inventory.boards())

    def _series(self, job: Job) -> Iterator[tuple[Job, Result | None]]:
        return stored_series(self._journal, job, self.puzzles)

    def _next_to_run(self, job: Job | None) -> Job | None:
        """Return this job or a later one of its board, whichever is the first to need a run."""
        while job:
            if self._legacy:
                if wanted := self._legacy.to_run(job):
                    return wanted
            elif not self._journal.is_finished(job.key):
                return job
            job = self._sequel(job)
        return None

    def _sequel(self, job: Job) -> Job | None:
        later = islice(self._series(job), 1, None) if job.number < self.puzzles else ()
        return next((sequel for sequel, _ in later), None)

    def _jobs_left(self) -> Iterator[Job]:
        for first in self._firsts():
            if first.key in self._left:
                self._left.remove(first.key)
                if job := self._next_to_run(first):
                    yield job

    def _name_the_copies(self) -> None:
        """Give a board that stands in several places, and was solved once, rows for each."""

        def jobs() -> Iterator[Job]:
            firsts = (first for first in self._firsts() if first.key in self._repeated)
            return (job for first in firsts for job, _ in self._series(first))

        keys = {job.key for job in jobs()}
        named = {
            (row["key"], row["name"])
            for row in self._journal
            if str(row.get("key")) in keys and row["status"] != "error"
        }
        for job in jobs():
            if (job.key, job.board.name) not in named and (row := self._journal.get(job.key)):
                self._journal.append(row | {"name": job.board.name})


def _found_no_other(job: Job, result: Result) -> bool:
    return bool(job.others) and not result.puzzle and result.status != "error"
