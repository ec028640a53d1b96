"""The picture of a step: the pencil marks before it, what it rests on, and what it does."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from matplotlib.colors import to_hex, to_rgb

from twinsudoku.base.grid import filled_cells
from twinsudoku.core.board import Board
from twinsudoku.explaining.position import Move
from twinsudoku.explaining.sheet import Sheet, union
from twinsudoku.explaining.telling import Moment
from twinsudoku.formats.handout import Handout
from twinsudoku.present.diagram import Diagram, KeyLine
from twinsudoku.present.shapes import (
    INK,
    PAPER,
    Area,
    Disc,
    Label,
    Layer,
    Placed,
    Point,
    Shape,
    Stroke,
    centre,
    square,
)
from twinsudoku.rules.contents import Only
from twinsudoku.rules.primitives import members

_HOUSE, _CELL, _CLASH = "#edf3fa", "#ffeeb8", "#fbd9d5"
_MARK, _FILLED_IN = "#555555", "#2c4f7c"
_BLUE, _GREEN, _RED = "#1f5fb0", "#1e7a3c", "#c0281c"
_LINES, _THIN = (Layer.WIDE_LINES, Layer.THERMOMETERS, Layer.THIN_LINES), 0.06
_BLOCK, _CAGED_BLOCK = 0.8, 0.66
"""The side of a cell's block of marks. It lies low, clear of the numbers of cages and links."""


class StepPictures:
    def __init__(self, board: Board, sheet: Sheet) -> None:
        self._board, self._sheet = board, sheet
        # The digits that an `only` rule prints would be taken for pencil marks.
        rules = tuple(rule for rule in board.rules if not isinstance(rule, Only))
        self._frame = [*map(_paled, Diagram(Handout(replace(board, rules=rules))).unsolved())]
        self._givens = set(filled_cells(board.givens))
        self._columns = math.ceil(math.sqrt(board.size))
        has_cages = any(isinstance(each, Stroke) and each.dashes for each in self._frame)
        self._pitch = (_CAGED_BLOCK if has_cages else _BLOCK) / max(self._columns, 3)

    def layers(self, moment: Moment) -> list[list[Shape]]:
        """From the bottom up."""
        move, sheet = moment.move, self._sheet
        shading = [*self._shading(move)]
        touched = move.strikes | move.places | move.seen | move.clash
        marks = [*self._marks(moment, set(sheet.cells_of(touched)))]
        return [shading, self._frame, marks, [*self._numbers(move)]]

    def _shading(self, move: Move) -> Iterator[Shape]:
        sheet = self._sheet
        houses = [
            area.cells for area in sheet.houses if area.source in move.uses and not move.clash
        ]
        cells = sheet.cells_of(move.seen | move.places)
        colours = {cell: _HOUSE for house in houses for cell in house}
        colours |= dict.fromkeys(cells, _CELL) | dict.fromkeys(sheet.cells_of(move.clash), _CLASH)
        for cell in sorted(colours, key=colours.__getitem__):
            yield Area(square(centre(cell, sheet.size)), colours[cell], Layer.SHADING)

    def _marks(self, moment: Moment, touched: set[int]) -> Iterator[Shape]:
        """A cell that may still be anything is left blank, unless the step is about it."""
        sheet, move, symbols = self._sheet, moment.move, self._board.alphabet[1:]
        is_pattern = not move.clash and move.basis != move.seen and moment.name != "fork"
        ringed = union(move.links) | (move.basis if is_pattern or not move.uses else 0)
        for cell in sheet.cells:
            digits = sheet.digits(moment.marks, cell)
            if not moment.marks >> cell * sheet.width + sheet.size & 1:
                if cell not in self._givens:
                    symbol = symbols[digits.bit_length() - 1]
                    yield Label(centre(cell, sheet.size), symbol, 0.6, _FILLED_IN)
            elif digits != sheet.any_digit or cell in touched:
                for value in members(digits):
                    bit = 1 << cell * sheet.width + value
                    mark = (self._spot(cell, value), symbols[value], self._pitch)
                    if bit & move.places:
                        yield from _placed(*mark)
                    elif bit & move.strikes:
                        yield from _struck(*mark)
                    elif bit & ringed:
                        yield from _ringed(*mark)
                    else:
                        yield Label(mark[0], mark[1], self._pitch, _MARK)

    def _spot(self, cell: int, value: int) -> Point:
        size, (x, y) = self._sheet.size, centre(cell, self._sheet.size)
        row, column = divmod(value, self._columns)
        across, down = column - (self._columns - 1) / 2, row - (size - 1) // self._columns / 2
        return x + self._pitch * across, y + 0.06 + self._pitch * down

    def _numbers(self, move: Move) -> Iterator[Shape]:
        """A link's number stands at the top right of each cell that it narrows."""
        before = Counter[int]()
        for number, left in enumerate(move.links if len(move.links) > 1 else (), 1):
            for cell in self._sheet.cells_of(left):
                x, y = centre(cell, self._sheet.size)
                yield from _numbered((x + 0.42 - 0.29 * before[cell], y - 0.44), str(number), 0.28)
                before[cell] += 1


def _paled(shape: Shape) -> Shape:
    """Marks must be legible on top of a line."""
    is_line = isinstance(shape, Stroke) and shape.layer in _LINES and shape.width > _THIN
    is_bulb = isinstance(shape, Disc) and shape.layer == Layer.THERMOMETERS
    if not ((is_line or is_bulb) and shape.colour):
        return shape
    red, green, blue = (0.55 + 0.45 * each for each in to_rgb(shape.colour))
    return replace(shape, colour=to_hex((red, green, blue)))


def _ringed(at: Point, symbol: str, size: float) -> Iterable[Shape]:
    return Disc(at, 0.58 * size, "#b9d6fb", Layer.EDGE_MARKS), Label(at, symbol, size, INK, True)


def _placed(at: Point, symbol: str, size: float) -> Iterable[Shape]:
    return Disc(at, 0.68 * size, _GREEN, Layer.EDGE_MARKS), Label(at, symbol, size, PAPER, True)


def _struck(at: Point, symbol: str, size: float) -> Iterable[Shape]:
    """The stroke tells it apart in greyscale."""
    (x, y), reach = at, 0.55 * size
    ends = (x - reach, y + reach), (x + reach, y - reach)
    return Stroke(ends, 0.11 * size, _RED, Layer.TEXT), Label(at, symbol, size, _RED, True)


def _numbered(at: Point, number: str, side: float) -> Iterable[Shape]:
    size = side * (0.7 if number[1:] else 0.9)
    return Area(square(at, side), _BLUE, Layer.EDGE_MARKS), Label(at, number, size, PAPER, True)


def _swatch(colour: str) -> Placed:
    return Placed([Area(square((1, 0.5), 0.9), colour, Layer.SHADING)])


KEY = (
    KeyLine("A picture shows the candidates before its step. A blank cell still has them all."),
    KeyLine("The cells that the step rests on; its houses are pale blue.", _swatch(_CELL)),
    KeyLine(
        "A candidate of the pattern, or what a link leaves.", Placed([*_ringed((1, 0.5), "5", 0.7)])
    ),
    KeyLine(
        "A candidate that goes. A chain starts by supposing it.",
        Placed([*_struck((1, 0.5), "5", 0.7)]),
    ),
    KeyLine("A digit that is placed.", Placed([*_placed((1, 0.5), "5", 0.65)])),
    KeyLine("The number of a chain's link.", Placed([*_numbered((1, 0.5), "2", 0.8)])),
    KeyLine("The cell, house or rule in which a chain ends with a clash.", _swatch(_CLASH)),
)
