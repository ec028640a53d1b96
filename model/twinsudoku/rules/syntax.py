"""The types of a rule's fields. Each carries a slot, which says how the field is written."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import chain, pairwise, product
from typing import Annotated, Any, Literal, NamedTuple

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import cell_name
from twinsudoku.rules.layout import Place

KEEP = "keep"
"""Before a rule, it says that the puzzle must have that rule."""
DIVIDER = "="
"""Stands between two lists of cells."""
NUMBER = "[0-9]{1,4}"

_CELL = re.compile(f"r({NUMBER})c({NUMBER})")
_JOINT = r" ?(?:[-\u2010-\u2015]|\.\.) ?"
_RANGE = re.compile(rf"\b{_CELL.pattern}(?::{_CELL.pattern}|(?:{_JOINT}{_CELL.pattern})+)\b")
_WORD = re.compile(r'[^\s,;"]+')  # a spreadsheet adds the delimiters and the quotes


class CellSlot(NamedTuple):
    usage: str
    least: int = 1
    most: float = math.inf
    repeats: Literal["any", "apart", "none"] = "any"
    """Whether a cell may be named again: anywhere, only after another, or not at all."""
    is_nested: bool = False
    """Whether the field is two or more lists of cells."""


class WordSlot(NamedTuple):
    usage: str
    pattern: str
    """What its words match, joined by spaces."""
    read: Callable[[str], Any] = str
    write: Callable[[Any], str] = str
    digits: Callable[[Any], Iterable[int]] = lambda _: ()
    """The numbers in the field that must lie between 1 and the board's size."""
    hint: str = ""


def choice(*words: str) -> WordSlot:
    return WordSlot("|".join(words), "|".join(words))


def digit_slot(usage: str) -> WordSlot:
    return WordSlot(usage, NUMBER, int, digits=lambda digit: [] if digit is None else [digit])


def _lists_slot(usage: str, one: str, joint: str, more: str = "*") -> WordSlot:
    """Return a slot for words such as `1-2 3-4`, each of which is digits with a joint between."""
    return WordSlot(
        usage,
        f"{one}(?: {one}){more}",
        lambda text: tuple(tuple(map(int, word.split(joint))) for word in text.split()),
        lambda lists: " ".join(joint.join(map(str, each)) for each in lists),
        chain.from_iterable,
    )


Cells = Annotated[tuple[int, ...], CellSlot("CELLS")]
OneCell = Annotated[tuple[int, ...], CellSlot("CELL", 1, 1)]
TwoCells = Annotated[tuple[int, ...], CellSlot("A B", 2, 2, "none")]
SeveralCells = Annotated[tuple[int, ...], CellSlot("CELLS", 2)]
DifferentCells = Annotated[tuple[int, ...], CellSlot("CELLS", 1, repeats="none")]
Path = Annotated[tuple[int, ...], CellSlot("CELLS", 2, repeats="apart")]
SimplePath = Annotated[tuple[int, ...], CellSlot("CELLS", 2, repeats="none")]

Total = Annotated[int, WordSlot("TOTAL", "[0-9]{1,9}", int, hint="TOTAL is a whole number")]
Digits = Annotated[
    tuple[int, ...],
    WordSlot(
        "1 3 5 ...",
        f"{NUMBER}(?: {NUMBER})*",
        lambda text: tuple(map(int, text.split())),
        lambda digits: " ".join(map(str, digits)),
        iter,
    ),
]
PAIRS = _lists_slot("1-2 3-4 ...", f"{NUMBER}-{NUMBER}", "-")
DigitPairs = Annotated[tuple[tuple[int, ...], ...], PAIRS]
DigitSets = Annotated[
    tuple[tuple[int, ...], ...],
    _lists_slot("1/2/3 4/5/6 ...", f"{NUMBER}(?:/{NUMBER})*", "/", more="{0,15}"),
]


def in_braces(sets: Iterable[Iterable[int]]) -> str:
    """Spell sets of digits for the player. No line of text can break within one."""
    return ", ".join(f"{{{','.join(map(str, each))}}}" for each in sets)


def words_of(line: str) -> list[str]:
    return _WORD.findall(line.partition("#")[0].lower())


def parse_place(word: str) -> tuple[int, int] | None:
    """Return the row and column, from 0, of a word such as `r1c2`; `None` for any other word."""
    match = _CELL.fullmatch(word.lower())
    return (int(match[1]) - 1, int(match[2]) - 1) if match else None


def parse_cell(word: str, size: int) -> int | None:
    place = parse_place(word)
    if place is None:
        return None
    if not all(0 <= each < size for each in place):
        raise InputError(f"{word} is outside the {size}x{size} board")
    return place[0] * size + place[1]


def ranges_spelt_out(text: str, size: int, is_line: bool) -> str:
    """Replace each range, such as `r1c1-r1c3`, by its cells.

    `r1c1-r1c3-r3c3` turns a corner, and `r1c1:r2c3` is a rectangle.
    """

    def spelt(found: re.Match[str]) -> str:
        names = [cell[0] for cell in _CELL.finditer(found[0])]
        if text.endswith(f"{names[0]} ", 0, found.start()):
            raise InputError(f"{names[0]} is named twice; write a corner as in r1c1-r1c3-r3c3")
        places = [divmod(parse_cell(name, size) or 0, size) for name in names]
        legs = [_leg(a, b, is_line or len(names) > 2, ":" in found[0]) for a, b in pairwise(places)]
        cells = chain(legs[0][:1], *(leg[1:] for leg in legs))
        return " ".join(f"r{row + 1}c{column + 1}" for row, column in cells)

    return _RANGE.sub(spelt, text)


def _leg(start: Place, end: Place, is_line: bool, is_rectangle: bool) -> list[Place]:
    """Return the places from one corner to another, in that direction."""
    rows, columns = (
        range(a, b + 1) if a <= b else range(a, b - 1, -1) for a, b in zip(start, end, strict=True)
    )
    first, last = (f"r{row + 1}c{column + 1}" for row, column in (start, end))
    if len(rows) > 1 and len(columns) > 1:
        is_diagonal = len(rows) == len(columns) and not is_rectangle
        if is_diagonal and is_line:
            return list(zip(rows, columns, strict=True))
        if is_line:
            raise InputError(
                f"a line from {first} to {last} could take several paths; "
                "name its corners, as in r1c1-r1c3-r3c3"
            )
        if is_diagonal:
            raise InputError(
                f"{first}-{last} could be a diagonal or a square; "
                f"list the diagonal's cells, or write {first}:{last} for the square"
            )
    return list(product(rows, columns))


def check_cells(name: str, slot: CellSlot, cells: tuple[int, ...], size: int) -> None:
    seen: set[int] = set()
    for place, cell in enumerate(cells):
        if not 0 <= cell < size * size:
            raise InputError(f"{name} names cell {cell}, which a board of size {size} lacks")
        if cell in seen and slot.repeats == "none":
            raise InputError(f"{name} names {cell_name(cell, size)} twice")
        if place and cell == cells[place - 1] and slot.repeats == "apart":
            raise InputError(f"{name} names {cell_name(cell, size)} twice running")
        seen.add(cell)
