"""The grids of a result as shapes, and the key that explains them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from twinsudoku.base.grid import SYMBOLS, differing_cells, filled_cells
from twinsudoku.core.question import puzzle_rules
from twinsudoku.formats.handout import Handout
from twinsudoku.present.escaping import printable_lines
from twinsudoku.present.marks import draw_looks, hidden_looks, sample_of
from twinsudoku.present.shapes import INK, Area, Label, Layer, Placed, Shape, Stroke, centre, square
from twinsudoku.present.typesetting import Extent
from twinsudoku.present.wording import GRID_NAMES, spelt
from twinsudoku.rules.across import LETTERS
from twinsudoku.rules.depiction import Depiction
from twinsudoku.rules.groups import Partition
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.looks import MarginClue

_DIFFERING = "#ffe39b"
_RED = "#b03a2e"
_FAINT = "#9a9a9a"
_FILLED_IN = "#444444"
_DIGIT_SIZE = 0.6


class KeyLine(NamedTuple):
    sentence: str
    sample: Placed | None = None


_SWATCH = Area(((0.1, 0.1), (1.9, 0.1), (1.9, 0.9), (0.1, 0.9)), _DIFFERING, Layer.SHADING)
SHADING = KeyLine("Shaded cells differ; clues are bold.", Placed([_SWATCH]))


class Diagram:
    """Only `solutions` gives any answer away."""

    def __init__(self, handout: Handout) -> None:
        self._handout = handout
        self.puzzle = puzzle = handout.puzzle
        self._depiction = Depiction(puzzle.size, puzzle_rules(puzzle), obscure=hidden_looks)
        self._marks = draw_looks(self._depiction.looks, puzzle.size, puzzle.givens, puzzle.alphabet)
        self._frame = [
            *_walls(self._depiction.layout),
            *self._marks.shapes,
            *_letters(handout.lettered, puzzle.size),
        ]
        if handout.fork:
            self._frame.append(_star(handout.fork.cell, puzzle.size))

    @property
    def extent(self) -> Extent:
        last = self.puzzle.size - 1
        places = [look.place for look in self._depiction.looks if isinstance(look, MarginClue)]
        rows, columns = zip((0, 0), (last, last), *places, strict=True)
        left, top = min(columns), min(rows)
        return Extent(left, top, max(columns) + 1 - left, max(rows) + 1 - top)

    def unsolved(self) -> list[Shape]:
        return [*self._frame, *self._marks.puzzle_only, *self._digits(self.puzzle.givens)]

    def solutions(self, first: str | None, second: str | None) -> dict[str, list[Shape]]:
        if not (first and second):
            return {}
        if own := self._handout.solution:
            return {"Solution": [*self._frame, *self._digits(own)]}
        shading = [
            Area(square(centre(cell, self.puzzle.size)), _DIFFERING, Layer.SHADING)
            for cell in differing_cells(first, second)
        ]
        return {
            name: [*shading, *self._frame, *self._digits(grid)]
            for name, grid in zip(GRID_NAMES[1:], (first, second), strict=True)
        }

    def instructions(self) -> list[KeyLine]:
        return [KeyLine(each) for each in self._handout.instructions(self.puzzle.alphabet)]

    def text(self) -> list[KeyLine]:
        return [KeyLine(line) for line in printable_lines(self._handout.text)]

    def rules(self) -> Iterator[KeyLine]:
        size = self.puzzle.size
        symbols = self.puzzle.alphabet[1 : size + 1]
        are_numbers = "123456789".startswith(symbols)
        yield KeyLine(self._depiction.basics(_in_words(symbols)))
        for sentence, look in self._depiction.captions:
            yield KeyLine(sentence, sample_of(look) if look else None)
        rules = puzzle_rules(self.puzzle)
        if not (are_numbers or all(isinstance(rule, Partition) for rule in rules)):
            yield KeyLine(f"In the rules, the symbols {symbols} count as 1 to {size}.")

    def _digits(self, grid: str) -> Iterator[Shape]:
        symbols, clues = spelt(self.puzzle, grid), set(filled_cells(self.puzzle.givens))
        for cell in filled_cells(grid):
            at, colour = centre(cell, self.puzzle.size), INK if cell in clues else _FILLED_IN
            yield Label(at, symbols[cell], _DIGIT_SIZE, colour, cell in clues)


def _in_words(symbols: str) -> str:
    if not SYMBOLS[1:].startswith(symbols):
        return f"each of {symbols}"
    letters = {0: "", 1: " and A"}.get(len(symbols[9:]), f" and A to {symbols[-1]}")
    return f"1 to {symbols[:9][-1]}{letters}"


def _walls(layout: Layout) -> Iterator[Shape]:
    size, homes = layout.size, layout.region_of
    for line in range(1, size):
        yield Stroke(((line, 0), (line, size)), 0.02, _FAINT, Layer.GRID)
        yield Stroke(((0, line), (size, line)), 0.02, _FAINT, Layer.GRID)
    for before, cell in layout.edges():
        if homes.get(before) != homes.get(cell):
            y, x = divmod(cell, size)
            end = (x, y + 1) if cell == before + 1 else (x + 1, y)
            yield Stroke(((x, y), end), 0.065, INK, Layer.GRID)
    corners = square((size / 2, size / 2), size)
    yield Stroke((*corners, corners[0]), 0.08, INK, Layer.GRID)


def _letters(cells: tuple[int, ...], size: int) -> Iterator[Shape]:
    """In the bottom right corner, since a cage has its number in the top left."""
    for cell, letter in zip(cells, LETTERS, strict=False):
        x, y = centre(cell, size)
        yield Label((x + 0.32, y + 0.28), letter, 0.3, _RED, bold=True)


def _star(cell: int, size: int) -> Shape:
    """In the top right corner, which nothing else uses."""
    x, y = centre(cell, size)
    rays = [((0.17, 0.07)[step % 2], step * math.pi / 5) for step in range(10)]
    points = tuple((x + 0.29 + r * math.sin(a), y - 0.27 - r * math.cos(a)) for r, a in rays)
    return Area(points, _RED, Layer.EDGE_MARKS)
