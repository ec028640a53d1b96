"""Lays a result out: a heading, the grids in a row, the findings, and a key to the rules."""

import textwrap
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from twinsudoku.board import Board
from twinsudoku.clues import puzzle_rules
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.grid import differing_cells, filled_cells
from twinsudoku.render.marks import draw_looks, sample_of
from twinsudoku.render.shapes import (
    INK,
    Area,
    Label,
    Layer,
    Placed,
    Shape,
    Sheet,
    Stroke,
    centre,
    square,
)
from twinsudoku.render.wording import GRID_NAMES, findings, heading, spelt
from twinsudoku.result import Result
from twinsudoku.rules.across import LETTERS, Across, coded_cells, lettering
from twinsudoku.rules.depiction import Depiction
from twinsudoku.rules.groups import Partition
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.looks import MarginClue

_DIFFERING = "#ffe39b"
_LETTER_COLOUR = "#b03a2e"
_FAINT = "#9a9a9a"
_FILLED_IN = "#444444"
_MARGIN = 0.7
_GAP = 0.9
_NARROWEST = 13
_DIGIT_SIZE = 0.6
_LONGEST_TITLE = 300
_LETTER_WIDTH = 0.62
"""A generous average, as a share of the font's size."""


class _Extent(NamedTuple):
    """Of a grid with the clues in its margin."""

    left: int
    top: int
    width: int
    bottom: int

    @classmethod
    def of(cls, depiction: Depiction) -> "_Extent":
        last = depiction.layout.size - 1
        places = [look.place for look in depiction.looks if isinstance(look, MarginClue)]
        rows, columns = zip((0, 0), (last, last), *places, strict=True)
        return cls(min(columns), min(rows), max(columns) + 1 - min(columns), max(rows) + 1)


class _Page:
    """Stacks things from the top down."""

    def __init__(self, width: float) -> None:
        self.width = width
        self.y = _MARGIN
        self.parts: list[Placed] = []
        self.text_size = max(0.36, width / 75)  # a wide picture is viewed smaller

    def write(self, text: str, *, title: bool = False, sample: Placed | None = None) -> None:
        """Add a paragraph, with a sample two cells wide in front of it if there is one."""
        size = self.text_size * (1.35 if title else 1)
        line_height = 1.55 * size
        indent = 2.4 * line_height if sample else 0
        if sample:
            x, y = (line_height * offset for offset in sample.origin)
            self.parts.append(Placed(sample.shapes, (_MARGIN + x, self.y + y), line_height))
        letters = (self.width - indent) / (size * _LETTER_WIDTH)
        if title:
            letters /= _breadth(text)
        for line in textwrap.wrap(text, int(letters), break_on_hyphens=False):
            at = (_MARGIN + indent, self.y + line_height / 2)
            self.parts.append(Placed([Label(at, line, size, bold=title, align="left")]))
            self.y += line_height
        self.y += 0.2 * size

    def add_grids(self, grids: dict[str, list[Shape]], extent: _Extent) -> None:
        top = self.y + 2.4 * self.text_size - extent.top
        for place, (name, shapes) in enumerate(grids.items()):
            label = Label((0, extent.top - self.text_size), name, self.text_size, align="left")
            left = _MARGIN + place * (extent.width + _GAP) - extent.left
            self.parts.append(Placed([label, *shapes], (left, top)))
        self.y = top + extent.bottom + self.text_size


def lay_out(board: Board, result: Result) -> Sheet:
    shown = finished_puzzle(board, result) if result.puzzle else board
    puzzle, coded = shown.givens, coded_cells(board.rules)
    between_grids = (rule for rule in board.rules if isinstance(rule, Across))
    depiction = Depiction(board.size, (*puzzle_rules(shown), *between_grids))
    marks = draw_looks(depiction.looks, board.size, puzzle, board.alphabet)
    frame = [*_frame(depiction.layout), *marks.shapes, *_letters(coded, board.size)]
    clues = set(filled_cells(puzzle))
    unsolved = [*frame, *marks.puzzle_only, *_digits(board, puzzle, clues)]
    grids = {GRID_NAMES[0] if result.puzzle else "Board": unsolved}
    if result.first and result.second:
        shading = [
            Area(square(centre(cell, board.size)), _DIFFERING, Layer.SHADING)
            for cell in differing_cells(result.first, result.second)
        ]
        for name, grid in zip(GRID_NAMES[1:], (result.first, result.second), strict=True):
            grids[name] = [*shading, *frame, *_digits(board, grid, clues)]

    extent = _Extent.of(depiction)
    page = _Page(max(len(grids) * (extent.width + _GAP) - _GAP, _NARROWEST))
    if title := heading(board, result):
        page.write(title[:_LONGEST_TITLE] + "..." * (len(title) > _LONGEST_TITLE), title=True)
    page.add_grids(grids, extent)
    for sentence in findings(board, result):
        page.write(sentence)
    if len(grids) > 1:
        swatch = Area(((0.1, 0.1), (1.9, 0.1), (1.9, 0.9), (0.1, 0.9)), _DIFFERING, Layer.SHADING)
        page.write("Shaded cells differ; clues are bold.", sample=Placed([swatch]))
    for sentence, look in depiction.captions:
        page.write(sentence, sample=sample_of(look) if look else None)
    if coded:
        page.write(lettering(coded))
    symbols = board.alphabet[1 : board.size + 1]
    has_rules = not all(isinstance(rule, Partition) for rule in board.rules)
    if has_rules and not "123456789".startswith(symbols):
        page.write(f"In the rules, the symbols {symbols} count as 1 to {board.size}.")
    return Sheet(page.width + 2 * _MARGIN, page.y + _MARGIN, page.parts)


def _frame(layout: Layout) -> Iterator[Shape]:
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


def _digits(board: Board, grid: str, clues: Collection[int]) -> Iterator[Shape]:
    symbols = spelt(board, grid)
    for cell in filled_cells(grid):
        colour = INK if cell in clues else _FILLED_IN
        yield Label(centre(cell, board.size), symbols[cell], _DIGIT_SIZE, colour, cell in clues)


def _letters(cells: tuple[int, ...], size: int) -> Iterator[Shape]:
    """In the bottom right corner, since a cage has its number in the top left."""
    for cell, letter in zip(cells, LETTERS, strict=False):
        x, y = centre(cell, size)
        yield Label((x + 0.32, y + 0.28), letter, 0.3, _LETTER_COLOUR, bold=True)


def _breadth(title: str) -> float:
    """Return how much wider than running text a bold title may be."""
    if any(unicodedata.east_asian_width(letter) == "W" for letter in title):
        return 1.7
    return 1.3 if title.isupper() else 1.1
