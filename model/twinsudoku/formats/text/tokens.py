"""What every form of text comes down to: rows of cells, and the text between them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.formats.text.cells import LETTERS, Entry

WIDEST_ROW = (SIZES[0] + 1) ** 2 - 1
"""Labels and margins make a row wider than its grid. With one cell more it would be a 5x5."""

_WHOLE_FLOAT = re.compile(r"([0-9]+)[.,]0+|[0-9](?:\.[0-9]+)?E\+0[01]")
_MISSING = ("NAN", "NULL", "NONE", "NA", "<NA>")


@dataclass(slots=True)
class Row:
    """A row of a grid, or a whole board. Each cell is as it was written, in upper case."""

    line: int
    cells: Sequence[str]
    alternatives: Sequence[Sequence[str]] = ()
    """Other ways to cut the line into cells. The rows around it decide which is meant."""
    is_whole: bool = False
    is_fenced: bool = False
    """Whether bars or empty fields show that it is a row, though it has the cells of a 4x4."""
    is_underlined: bool = False

    def readings(self) -> dict[int, Sequence[str]]:
        """Return its cells for each width that it may have, the likeliest first."""
        found = {len(self.cells): self.cells}
        for cells in self.alternatives:
            found.setdefault(len(cells), cells)
        return found


@dataclass(slots=True)
class Text:
    """A title or other prose. It ends the grid before it, even if it is empty."""

    line: int
    text: str = ""
    fault: str | None = None
    """If it may be a spoilt row: what keeps it from being one."""
    is_suspect: bool = False
    """Whether it is so like cells that only a grid's title may be passed over."""


@dataclass(slots=True)
class Ruler:
    """A line drawn between the rows of a grid."""


Token = Row | Text | Ruler | Entry | None
"""An `Entry` is a board that needs no check of its rows. `None` is an empty line or a comment."""


def row_of(line: int, cells: Sequence[str], *others: Sequence[str], fenced: bool = False) -> Row:
    is_whole = len(cells) > WIDEST_ROW and any(cells)
    return Row(line, cells, others, is_whole, fenced or not all(cells))


def are_labels(cells: Sequence[str]) -> bool:
    """Return whether these count up, as `0 1 2`, `r1 r2 r3` or `A B C` do."""
    count, labels = len(cells), [cell.lstrip("ROW ") for cell in cells]
    numbers = [str(number) for number in range(count + 1)]
    letters = (LETTERS[:count], LETTERS.replace("I", "")[:count])  # forums skip I
    return count in SIZES and (labels in (numbers[1:], numbers[:-1]) or "".join(cells) in letters)


def as_cell(field: str) -> str:
    """Undo the ways in which programs print a digit or a missing value."""
    cell = field.strip().strip("'\"").upper()
    if len(cell) > 2 and (number := _WHOLE_FLOAT.fullmatch(cell)):
        return number[1] or f"{float(cell):g}"
    return BLANK if cell in _MISSING else cell
