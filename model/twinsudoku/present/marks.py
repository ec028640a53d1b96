"""Draws the looks of rules as setters do.

Lines differ in width and pattern as well as in colour, so that they survive greyscale.
"""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.present.figures import (
    GREY,
    SIDES,
    arrow,
    edge_mark,
    line,
    margin_clue,
    outline,
)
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
from twinsudoku.rules import looks
from twinsudoku.rules.depiction import breadth
from twinsudoku.rules.layout import Layout

_PALE = "#d4d4d4"
_DARK = "#555555"
_BLUE = "#4f9fd8"
_ODD_RADIUS = 0.32
"""Small enough to show within the circle of an arrow or of a line."""
_BANDS = {"upright": (0.5, 1), "level": (1, 0.5), "corner": (0.7, 0.7)}
"""The width and height of a tint."""


@dataclass
class Marks:
    shapes: list[Shape] = field(default_factory=list)
    puzzle_only: list[Shape] = field(default_factory=list)
    """What would clutter a solution, or pass for its shading."""


def draw_looks(all_looks: Sequence[looks.Look], size: int, puzzle: str, alphabet: str) -> Marks:
    painter = _Painter(all_looks, size, puzzle, alphabet)
    for look in sorted(all_looks, key=breadth, reverse=True):
        painter.paint(look)
    return painter.marks


def hidden_looks(drawn: Collection[looks.Look], _: Layout) -> list[looks.Look]:
    """Return the odd and even marks that lie under the bulb of a thermometer."""
    bulbs = {
        each.cells[0] for each in drawn if type(each) is looks.Line and "bulb" in each.pen.ends
    }
    return [
        each
        for each in drawn
        if isinstance(each, looks.CellMark)
        and each.style in ("disc", "square")
        and bulbs.intersection(each.cells)
    ]


def sample_of(look: looks.Look) -> Placed | None:
    """Return a drawing like this one for a key, in a space of two cells side by side."""
    match look:
        case looks.DiagonalLines():
            return Placed([Stroke(((0.4, 0.9), (1.6, 0.1)), 0.07, _BLUE, Layer.THIN_LINES)])
        case looks.PencilMarks():
            return Placed([Label((1, 0.5), "135", 0.5, _DARK)])
        case looks.EdgeMark():
            return Placed(list(edge_mark(look, (1, 0.5), (1, 0), zoom=2)))
        case looks.MarginClue():
            return Placed(list(margin_clue(look, (1, 0.5), zoom=1.2)))
        case looks.CornerCircle():
            return Placed(list(_corner_circle((1, 0.5), "12", zoom=1.5)))
        # The others are cut out of a small board: r2c2, alone or with r2c3.
        case looks.Line() | looks.Outline():
            small: looks.Look = replace(look, cells=(5, 6))
        case looks.BulbAndShaft(bulb):
            small = looks.BulbAndShaft((5, 6), ()) if bulb[1:] else looks.BulbAndShaft((5,), (5, 6))
        case looks.CellMark() | looks.Tint():
            small = replace(look, cells=(5,))
        case looks.Unseen():
            return None
        case _:
            assert_never(look)
    marks = draw_looks([small], 4, BLANK * 16, SYMBOLS)
    return Placed(marks.puzzle_only + marks.shapes, (-1 if 6 in small.cells else -0.5, -1))


class _Painter:
    def __init__(
        self, all_looks: Sequence[looks.Look], size: int, puzzle: str, alphabet: str
    ) -> None:
        self.marks = Marks()
        self._layout, self._puzzle, self._alphabet = Layout(size), puzzle, alphabet
        self._on_edge = Counter(
            _edge(each) for each in all_looks if isinstance(each, looks.EdgeMark)
        )
        self._painted_on_edge: Counter[frozenset[int]] = Counter()
        self._caged: Counter[int] = Counter()
        self._marked = {
            (cell, each.style)
            for each in all_looks
            if isinstance(each, looks.CellMark)
            for cell in each.cells
        }

    def paint(self, look: looks.Look) -> None:
        shapes, points = self.marks.shapes, self._centres(look.cells)
        match look:
            case looks.DiagonalLines(up, down):
                size = self._layout.size
                for is_on, ends in ((down, ((0, 0), (size, size))), (up, ((0, size), (size, 0)))):
                    shapes += [Stroke(ends, 0.04, _BLUE, Layer.THIN_LINES)] * is_on
            case looks.EdgeMark():
                shapes += self._edge_mark(look)
            case looks.Line(_, pen, label):
                shapes += line(pen, points, label)
            case looks.Outline(cells, _, label, colour):
                depth = min(max(self._caged[cell] for cell in cells), 2)
                self._caged.update(cells)
                shapes += outline(set(points), label, depth, colour)
            case looks.BulbAndShaft(bulb, shaft):
                shapes += arrow(self._centres(bulb), self._centres(shaft))
            case looks.MarginClue(place):
                shapes += margin_clue(look, (place[1] + 0.5, place[0] + 0.5))
            case looks.CornerCircle(_, digits):
                corner = points[0][0] + 0.5, points[0][1] + 0.5
                shapes += _corner_circle(corner, self._symbols(digits))
            case looks.CellMark(cells, style):
                for cell, point in zip(cells, points, strict=True):
                    self._cell_mark(cell, point, style)
            case looks.Tint(_, colour, band):
                width, height = _BANDS[band]
                for x, y in points:
                    corners = tuple((x + a * width, y + b * height) for a, b in square((0, 0)))
                    shapes.append(Area(corners, f"{colour}70", Layer.CELL_MARKS))
            case looks.PencilMarks(cells, digits):
                self.marks.puzzle_only += self._pencil_marks(cells[0], self._symbols(digits))
            case looks.Unseen():
                pass
            case _:
                assert_never(look)

    def _centres(self, cells: Iterable[int]) -> tuple[Point, ...]:
        return tuple(centre(cell, self._layout.size) for cell in cells)

    def _symbols(self, digits: Iterable[int]) -> str:
        return "".join(self._alphabet[digit] for digit in sorted(digits))

    def _edge_mark(self, look: looks.EdgeMark) -> Iterator[Shape]:
        """Marks that share an edge stand side by side on it."""
        edge = _edge(look)
        count, index = self._on_edge[edge], self._painted_on_edge[edge]
        self._painted_on_edge[edge] += 1
        (ax, ay), (bx, by) = self._centres((look.cells[0], look.cells[-1]))
        if len(look.cells) == 1:  # from the bottom left corner, clear of the digit
            return edge_mark(look, (ax - 0.29 + 0.3 * index, ay + 0.29), (1, 0))
        shift = 0.84 / count * (index - (count - 1) / 2)
        at = ((ax + bx) / 2 + shift * abs(by - ay), (ay + by) / 2 + shift * abs(bx - ax))
        return edge_mark(look, at, (bx - ax, by - ay))

    def _cell_mark(self, cell: int, point: Point, style: str) -> None:
        shapes, fills = self.marks.shapes, self.marks.puzzle_only
        if style == "hatched":
            shapes.append(Area(square(point), "#a8a8a8", Layer.CELL_MARKS, hatched=True))
        elif style == "square":
            corners = square(point, 0.64)
            fills.append(Area(corners, _PALE, Layer.SHADING))
            shapes.append(Stroke((*corners, corners[0]), 0.03, GREY, Layer.CELL_MARKS))
        elif style == "disc":
            fills.append(Disc(point, _ODD_RADIUS, _PALE, Layer.SHADING))
            shapes.append(Disc(point, _ODD_RADIUS, None, Layer.CELL_MARKS, rim=GREY))
        elif style == "ring":
            shapes.append(Disc(point, 0.38, None, Layer.CELL_MARKS, rim=INK))
        else:
            fills.append(Area(square(point), "#e2e2e2", Layer.SHADING))
            shapes += self._fortress_arrows(cell, point, style)

    def _fortress_arrows(self, cell: int, point: Point, style: str) -> Iterator[Shape]:
        base, tip = (0.31, 0.45) if style == "outward" else (0.44, 0.3)
        (x, y), (row, column) = point, self._layout.place(cell)
        for dx, dy in SIDES:
            beyond = self._layout.cell_at(row + dy, column + dx)
            if beyond is not None and (beyond, style) not in self._marked:
                corners = ((base, -0.1), (base, 0.1), (tip, 0))
                points = tuple((x + a * dx + b * dy, y + a * dy + b * dx) for a, b in corners)
                yield Area(points, _DARK, Layer.GRID)

    def _pencil_marks(self, cell: int, symbols: str) -> Iterator[Shape]:
        x, y = centre(cell, self._layout.size)
        if self._puzzle[cell] != BLANK:
            yield Label((x, y - 0.36), symbols, min(0.2, 1.35 / len(symbols)), _DARK)
        else:
            size, per_line = (0.29, 3) if len(symbols) <= 9 else (0.22, 4)
            yield from _block((x, y), textwrap.wrap(symbols, per_line), size, _DARK)


def _edge(look: looks.Look) -> frozenset[int]:
    return frozenset(look.cells)


def _corner_circle(at: Point, symbols: str, zoom: float = 1) -> Iterator[Shape]:
    yield Disc(at, zoom * 0.3, PAPER, Layer.EDGE_MARKS, rim=INK)
    yield from _block(at, [" ".join(two) for two in textwrap.wrap(symbols, 2)], zoom * 0.21, INK)


def _block(at: Point, lines: list[str], size: float, colour: str) -> Iterator[Shape]:
    for index, text in enumerate(lines):
        yield Label((at[0], at[1] + size * (index - (len(lines) - 1) / 2)), text, size, colour)
