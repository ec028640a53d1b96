"""`--improve`: what a folder's earlier runs hand on to a batch under another limit."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import reduce
from itertools import chain

from twinsudoku.base.grid import differing_cells
from twinsudoku.core.board import Board
from twinsudoku.core.question import Pair
from twinsudoku.runs.auditing import audit
from twinsudoku.runs.folder import INTERRUPTED
from twinsudoku.runs.jobs import Job, board_key
from twinsudoku.runs.journal import Journal, Row
from twinsudoku.runs.workspace import Workspace

_PROVED = ("optimal", "infeasible")


class EarlierRuns:
    """The proofs and pairs of the runs that asked the same question."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._finished = workspace, workspace.journal
        self._pairs: dict[str, dict[str, Pair]] = {}
        """By the key of a board, then by that of the job. Stopped jobs count too."""
        with ExitStack() as stack:
            journals = [self._finished]
            if (path := self._finished.path.with_name(INTERRUPTED)).exists():
                journals.append(stack.enter_context(closing(Journal(path, workspace.notify))))
            self._settings = workspace.same_wishes(chain(*journals))
            for journal in journals:
                jobs = chain.from_iterable(map(self._jobs, workspace.inventory.boards()))
                audit(journal, jobs, workspace.settings)
            for board in workspace.inventory.boards():
                rows = (journal.get(job.key) for job in self._jobs(board) for journal in journals)
                paired = sorted((row for row in rows if row and row.get("puzzle")), key=_size)
                if paired:
                    pairs = {row["key"]: (row["first"], row["second"]) for row in paired}
                    self._pairs[board_key(board)] = pairs

    def to_run(self, job: Job) -> Job | None:
        """Return the job with a pair to start from, or `None` if it has no better to hope for.

        An earlier proof is stored as its answer.
        """
        finished = self._finished
        current = finished.get(job.key) if finished.is_finished(job.key) else None
        if current and current["status"] in _PROVED:
            return None
        firsts = (Job.of(job.board, settings) for settings in self._settings)
        alike = [reduce(Job.after, job.others, first).key for first in firsts]
        final = ("infeasible",) if job.settings.fewest else _PROVED  # more time may save a clue
        if proofs := [row for row in map(finished.get, alike) if row and row["status"] in final]:
            proof = max(proofs, key=lambda row: bool(row.get("minimal")))
            finished.append(proof | {"name": job.board.name} | job.fields())
            return None
        # For a job with no answer yet, any pair will do that is not one of the board's already.
        pairs = self._pairs.get(board_key(job.board), {})
        taken = [{other.first, other.second} for other in job.others]
        usable = (
            pair
            for key, pair in pairs.items()
            if (key in alike or not current) and set(pair) not in taken
        )
        start = max(usable, key=_apart, default=None)
        if current and not (start and _apart(start) > _distance(current)):
            return None
        return replace(job, start=start)

    def _jobs(self, board: Board) -> Iterator[Job]:
        for settings in self._settings:
            yield from self._workspace.series(Job.of(board, settings))


def _apart(pair: Pair) -> int:
    return len(differing_cells(*pair))


def _size(row: Row) -> int:
    return (row.get("clues") or 0) + len(row.get("puzzle_rules") or ())


def _distance(row: Row) -> int:
    return row.get("differing") or 0
