"""A batch: what is left to solve, and the current result of each board."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from twinsudoku.batch.auditing import audit
from twinsudoku.batch.improving import carry_over
from twinsudoku.batch.jobs import Job, failure_key
from twinsudoku.batch.machine import describe_machine
from twinsudoku.batch.workspace import Workspace
from twinsudoku.board import Board
from twinsudoku.formats.results import result_from_dict, result_to_dict
from twinsudoku.result import Result


class SummaryLine(NamedTuple):
    """One line of the summary: a board, or a file that could not be read."""

    name: str
    board: Board | None
    result: Result | None
    unfinished: Literal["interrupted", "pending"] | None = None

    @property
    def status(self) -> str:
        return self.unfinished or (self.result.status if self.result else "pending")


class Batch:
    def __init__(self, workspace: Workspace, *, improve: bool = False) -> None:
        self._workspace = workspace
        self._journal = workspace.journal
        audit(self._journal, self._jobs())
        self._starts = carry_over(workspace) if improve else {}
        seen: set[str] = set()
        self._repeated: set[str] = set()
        for job in self._jobs():
            (self._repeated if job.key in seen else seen).add(job.key)
        self._left = {key for key in seen if not self._journal.is_finished(key)} | {*self._starts}
        self.total = len(seen)
        """The distinct boards."""
        self.left = len(self._left)
        """How many of them had no answer at the start."""

    def solve(self, on_saved: Callable[[], None]) -> None:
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
                yield self._summary_line(entry)
            else:
                yield SummaryLine(entry.name, None, entry)

    def _summary_line(self, board: Board) -> SummaryLine:
        key = Job.of(board, self._workspace.settings).key
        stopped = self._workspace.runner.cut_short.get(key)
        row = stopped or self._journal.get(key)
        if row is None:
            return SummaryLine(board.name, board, None, "pending")
        result = replace(result_from_dict(row), name=board.name)
        return SummaryLine(board.name, board, result, "interrupted" if stopped else None)

    def _jobs(self) -> Iterator[Job]:
        settings = self._workspace.settings
        return (Job.of(board, settings) for board in self._workspace.inventory.boards())

    def _jobs_left(self) -> Iterator[Job]:
        for job in self._jobs():
            if job.key in self._left:
                self._left.remove(job.key)
                yield replace(job, start=self._starts.get(job.key))

    def _name_the_copies(self) -> None:
        """Give a board that stands in several places, and was solved once, a row for each."""
        named = {
            (row["key"], row["name"])
            for row in self._journal
            if str(row.get("key")) in self._repeated and row["status"] != "error"
        }
        for job in self._jobs():
            unnamed = job.key in self._repeated and (job.key, job.board.name) not in named
            if unnamed and (row := self._journal.get(job.key)):
                self._journal.append(row | {"name": job.board.name})
