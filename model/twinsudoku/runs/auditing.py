"""Stored rows are checked against their boards before they are believed."""

import math
from collections.abc import Iterable, Iterator

from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings, Wishes, flags_of
from twinsudoku.formats import parse_board
from twinsudoku.runs.jobs import Job, board_key
from twinsudoku.runs.journal import Journal, Row, trace_of
from twinsudoku.verifying.evident import evident_faults


def audit(journal: Journal, jobs: Iterable[Job], settings: Settings) -> None:
    """Set aside the false rows of these jobs, and of the runs that name their board by its key.

    Nothing is searched, so a third solution or a false proof is for `verify` to find.
    """
    boards = {job.key: board_key(job.board) for job in jobs if job.key in journal}
    wishes = {name: value for name, value in flags_of(Wishes, settings).items() if value != "auto"}
    del wishes["free_marks"]  # a row from before a symmetry governed marks stays, and says so

    def first_fault(row: Row, result: Result) -> str | None:
        if board := boards.get(str(row.get("key"))):
            return next(_faults(row, result, board, wishes), None)
        return (
            next(_faults(row, result, row["board_key"], {}), None) if "board_key" in row else None
        )

    journal.set_aside(first_fault)


def _faults(row: Row, result: Result, board: object, wishes: Row) -> Iterator[str]:
    yield from evident_faults(result)
    if result.status == "error":  # it is tried again in any case
        return
    if board_key(parse_board(result.board)) != board or row.get("board_key", board) != board:
        yield "it is the result of another board"
    stored = result.wishes
    for name, value in wishes.items():
        if getattr(stored, name) != value:
            yield f"it was not solved with the {name} that its settings ask for"
    if "trace" in row:
        trace = trace_of(row)
        timed = all(0 <= step.seconds < math.inf for step in trace)
        if not timed or max((s.differing for s in trace), default=0) != (result.differing or 0):
            yield "its trace does not lead to its result"
