"""Stored rows are checked against their boards before they are believed."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from twinsudoku.base.errors import InputError
from twinsudoku.core.settings import Settings
from twinsudoku.formats import parse_board
from twinsudoku.formats.results import result_from_dict
from twinsudoku.runs.jobs import Job, board_key
from twinsudoku.runs.journal import Journal, Row
from twinsudoku.verifying.verifying import evident_faults

_Question = tuple[tuple[str, object], ...]


def audit(journal: Journal, jobs: Iterable[Job]) -> None:
    """Set aside the false rows of these jobs, and of the runs that name their board by its key.

    Nothing is searched, so a third solution or a false proof is for `verify` to find.
    """
    asked = {
        job.key: (board_key(job.board), _question(replace(job.settings, seed=None)))
        for job in jobs
        if job.key in journal
    }

    def first_fault(row: Row) -> str | None:
        question = asked.get(str(row.get("key")))
        if question:
            return next(_faults(row, *question), None)
        return next(_faults(row, row["board_key"], ()), None) if "board_key" in row else None

    journal.set_aside(first_fault)


@lru_cache(maxsize=16)
def _question(unseeded: Settings) -> _Question:
    """Return the fields of a result that its settings decide."""
    fields = {
        "givens": unseeded.givens,
        "keep_givens": unseeded.keep_givens,
        "clue_kinds": unseeded.clues,
        "symmetry": unseeded.symmetry,
        "pattern": unseeded.pattern,
        "required_logic": unseeded.logic,
        "unrelated": unseeded.unrelated,
    }
    return tuple((name, value) for name, value in fields.items() if value != "auto")


def _faults(row: Row, board: object, question: _Question) -> Iterator[str]:
    result = result_from_dict(row)
    yield from evident_faults(result)
    if result.status == "error":  # it is tried again in any case
        return
    if not _is_board(result.board, board) or row.get("board_key", board) != board:
        yield "it is the result of another board"
    for name, value in question:
        if getattr(result, name) != value:
            what = "treats the givens" if "givens" in name else f"has {name}"
            yield f"it {what} otherwise than its settings ask"
    if "trace" in row and not _leads_to(row["trace"], result.differing or 0):
        yield "its trace does not lead to its result"


def _is_board(text: str, key: object) -> bool:
    try:
        return board_key(parse_board(text)) == key
    except InputError:
        return False


def _leads_to(trace: list[list[float]], differing: int) -> bool:
    timed = all(0 <= seconds < math.inf for seconds, _, _ in trace)
    return timed and max((distance for _, distance, _ in trace), default=0) == differing
