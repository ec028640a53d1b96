"""What an editor's document holds besides its givens and rules."""

import re
from typing import NamedTuple

from twinsudoku.core.board import Board
from twinsudoku.formats.source import MAX_TITLE_LENGTH
from twinsudoku.rules.fpuzzles import Document

ENTRIES = "a player's entries are not givens, and were left out"
MARKS = "pencil marks that are not given ones are a player's notes, and were left out"
PROSE = "the ruleset is prose: a rule that is stated only there is not applied"
DRAWINGS = "drawings and colours were left out: a rule that only they show is not applied"
FOG = "the fog was left out: every clue is in sight from the start"

_NORMAL_RULES = re.compile(r"\W*+((normal|standard|classic) (sudoku )?rules( apply)?\W*+)?", re.I)


class Reading(NamedTuple):
    board: Board
    has_prose: bool
    has_drawings: bool
    """Like the prose, they may state a rule that the board lacks."""
    solution: list[object]
    """What is stored as each cell's answer, if anything is."""


def says_more(prose: object) -> bool:
    """Return whether rules in prose go beyond saying that the usual ones apply."""
    return not _NORMAL_RULES.fullmatch(str(prose or ""))


def entries(cells: list[Document]) -> list[object]:
    """Both editors take entries that fill the grid as its solution."""
    is_stored = all(cell.get("value") for cell in cells) and not all(c.get("given") for c in cells)
    return [cell["value"] for cell in cells] if is_stored else []


def has_loose_entries(cells: list[Document]) -> bool:
    return any(c.get("value") and not c.get("given") for c in cells if c) and not entries(cells)


def heading(value: object) -> str:
    text = value[:MAX_TITLE_LENGTH] if isinstance(value, str) else ""
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
