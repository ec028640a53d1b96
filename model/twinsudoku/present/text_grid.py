"""A grid as lines of text: its walls, its digits, and the marks between its cells."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from rich.text import Text

from twinsudoku.base.grid import BLANK
from twinsudoku.rules.layout import Layout, Place
from twinsudoku.rules.looks import EdgeMark

STAR = "*"
_DIFFERING_STYLE, _MARK_STYLE = "bold cyan", "bold"
_UPRIGHT, _LEVEL = 1 | 2, 4 | 8


class Symbols(NamedTuple):
    walls: str
    """Indexed by the walls that meet at a point: 1 up, 2 down, 4 left, 8 right."""
    dots: str
    signs: str
    """Pointing left, right, up and down."""


UNICODE = Symbols(" │││─┘┐┤─└┌├─┴┬┼", "○●", "<>\N{LOGICAL AND}\N{LOGICAL OR}")
ASCII = Symbols(" |||-+++-+++-+++", "o#", "<>^v")


class Frame:
    """Space is left between two rows or columns only if a wall or a mark stands there.

    So boxes stay compact, while a jigsaw or a Kropki spreads out.
    """

    def __init__(self, layout: Layout, symbols: Symbols, marks: Iterable[EdgeMark] = ()) -> None:
        self._size, self._walls = layout.size, symbols.walls
        homes = {layout.place(c): layout.region_of.get(c, ()) for c in range(layout.size**2)}
        points = [(r, c) for r in range(layout.size + 1) for c in range(layout.size + 1)]
        self._above = {(r, c) for r, c in points if homes.get((r, c)) != homes.get((r - 1, c))}
        self._left = {(r, c) for r, c in points if homes.get((r, c)) != homes.get((r, c - 1))}
        self._mark_above: dict[Place, str] = {}
        self._mark_left: dict[Place, str] = {}
        for mark in marks:
            down, _ = layout.step(*mark.cells)
            side = self._mark_above if down else self._mark_left
            side[layout.place(max(mark.cells))] = symbol_of(mark, symbols, is_upright=bool(down))
        spread = range(layout.size + 1) if self._mark_above or self._mark_left else ()
        self._spaced_rows = {*spread, *(row for row, _ in self._above)}
        self._spaced_columns = {*spread, *(column for _, column in self._left)}

    def around(self, cells: str, starred: Collection[int] = ()) -> list[Text]:
        lines = []
        for row in range(self._size + 1):
            if row in self._spaced_rows:
                lines.append(self._gap_above(row))
            if row < self._size:
                lines.append(self._row(cells, row, starred))
        return lines

    def _gap_above(self, row: int) -> Text:
        line = Text()
        for column in range(self._size + 1):
            level = self._walls[_LEVEL] if (row, column) in self._above else " "
            if column in self._spaced_columns:
                meeting = (
                    ((row - 1, column) in self._left)
                    + 2 * ((row, column) in self._left)
                    + 4 * ((row, column - 1) in self._above)
                    + 8 * ((row, column) in self._above)
                )
                line.append(self._walls[meeting] + level, "dim")
            mark = self._mark_above.get((row, column))
            line.append(mark or level, _MARK_STYLE if mark else "dim").append(level, "dim")
        line.rstrip()
        return line

    def _row(self, cells: str, row: int, starred: Collection[int]) -> Text:
        line = Text()
        for column in range(self._size):
            if mark := self._mark_left.get((row, column)):
                line.append(f"{mark} ", _MARK_STYLE)
            elif column in self._spaced_columns:
                wall = self._walls[_UPRIGHT] if (row, column) in self._left else " "
                line.append(f"{wall} ", "dim")
            cell = row * self._size + column
            if cell in starred:
                line.append(cells[cell] + STAR, _DIFFERING_STYLE)
            else:
                line.append(f"{cells[cell]} ", "dim" if cells[cell] == BLANK else None)
        return line.append(self._walls[_UPRIGHT], "dim")


def symbol_of(mark: EdgeMark, symbols: Symbols, *, is_upright: bool = False) -> str:
    if mark.style == "sign":
        return symbols.signs[2 * is_upright + (mark.cells[0] > mark.cells[1])]
    return {"white": symbols.dots[0], "black": symbols.dots[1]}.get(mark.style, mark.style.upper())
