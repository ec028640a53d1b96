"""The geometry of dots, lines, arrows, cages and outside clues."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from twinsudoku.present.shapes import (
    INK,
    PAPER,
    Area,
    Disc,
    Label,
    Layer,
    Point,
    Shape,
    Stroke,
    square,
)
from twinsudoku.rules.looks import EdgeMark, MarginClue, Pen

SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
GREY = "#8c8c8c"

_RADIUS = 0.39
"""Of a bulb, or of the end of a line."""
_WIDE = 0.3
"""A line of this width would hide a thermometer, so it lies beneath them."""
_TIE = "#d9534f"
_CAGE_INSET = 0.1
_CAGE_LABEL = 0.24
_DIGIT_WIDTH = 0.64
"""As a share of the font's size."""


def edge_mark(mark: EdgeMark, at: Point, step: Point, zoom: float = 1) -> Iterator[Shape]:
    """`step` leads from the mark's first cell to its second."""
    if mark.style in ("white", "black"):
        fill, ink = (PAPER, INK) if mark.style == "white" else (INK, PAPER)
        yield Disc(at, zoom * (0.18 if mark.label else 0.125), fill, Layer.EDGE_MARKS, rim=INK)
        if mark.label:
            yield Label(at, mark.label, zoom * (0.19 if mark.label[1:] else 0.25), ink, bold=True)
    elif mark.style == "coloured":
        yield Disc(at, zoom * 0.18, mark.colour, Layer.EDGE_MARKS, rim=INK)
        yield Label(at, mark.label, zoom * 0.23, bold=True)
    elif mark.style == "sign":
        yield Disc(at, zoom * 0.13, PAPER, Layer.EDGE_MARKS)
        corners = [(zoom * a, zoom * b) for a, b in ((0.08, -0.17), (-0.08, 0), (0.08, 0.17))]
        yield Stroke(_turned(at, step, corners), zoom * 0.045, INK, Layer.EDGE_MARKS)
    else:  # with serifs, so that a V is not taken for a sign that points down
        yield Disc(at, zoom * 0.18, PAPER, Layer.EDGE_MARKS)
        yield Label(at, mark.style.upper(), zoom * 0.34, bold=True, serif=True)


def line(pen: Pen, points: tuple[Point, ...], label: str) -> Iterator[Shape]:
    if pen.ends in ("bulb", "hollow bulb"):
        coats = (
            [(0.0, pen.colour), (0.04, PAPER)] if pen.ends == "hollow bulb" else [(0, pen.colour)]
        )
        for trim, colour in coats:
            yield Stroke(points, pen.width - 2 * trim, colour, Layer.THERMOMETERS)
            yield Disc(points[0], 0.36 - trim, colour, Layer.THERMOMETERS)
        return
    if pen.ends != "plain":
        for end in (points[0], points[-1]):
            if pen.ends == "circles":
                yield Disc(end, _RADIUS, None, Layer.THIN_LINES, rim=pen.colour)
            else:
                yield Stroke(_diamond(end, 0.46), 0.035, pen.colour, Layer.THIN_LINES)
        start, end = (_rim(pen, *two) for two in (points[:2], points[:-3:-1]))
        points = (start, *points[1:-1], end)
    layer = Layer.WIDE_LINES if pen.width >= _WIDE else Layer.THIN_LINES
    yield Stroke(points, pen.width, pen.colour, layer, pen.dashes)
    for (ax, ay), (bx, by) in pairwise(points if label else ()):
        at = ((ax + bx) / 2, (ay + by) / 2)
        yield Disc(at, 0.16, PAPER, Layer.EDGE_MARKS, rim=pen.colour)
        yield Label(at, label, 0.22, pen.colour, bold=True)


def _rim(pen: Pen, end: Point, following: Point) -> Point:
    """Return where a line leaves the circle or the diamond at its end."""
    is_slanted = end[0] != following[0] and end[1] != following[1]
    reach = _RADIUS if pen.ends == "circles" else 0.46 / math.sqrt(2) if is_slanted else 0.46
    return _towards(end, following, reach + pen.width / 2)


def arrow(bulb: tuple[Point, ...], shaft: tuple[Point, ...]) -> Iterator[Shape]:
    """The shaft starts in the bulb."""
    yield Stroke(_capsule(bulb[0], bulb[-1]), 0.04, GREY, Layer.THIN_LINES)
    if shaft:
        tip = _towards(shaft[-1], shaft[-2], -0.08)
        points = (_towards(shaft[0], shaft[1], _RADIUS), *shaft[1:-1], tip)
        head = _turned(tip, _heading(*shaft[-2:]), [(-0.2, -0.16), (0, 0), (-0.2, 0.16)])
        yield from (Stroke(each, 0.05, "#a3a3a3", Layer.THIN_LINES) for each in (points, head))


def _capsule(start: Point, end: Point) -> tuple[Point, ...]:
    """Return a circle, or two half circles joined by straight sides."""
    heading = _heading(start, end) if start != end else (1, 0)
    angles = [math.pi * (step / 16 - 0.5) for step in range(17)]
    half = [(_RADIUS * math.cos(angle), _RADIUS * math.sin(angle)) for angle in angles]
    points = _turned(end, heading, half) + _turned(start, heading, [(-a, -b) for a, b in half])
    return (*points, points[0])


def margin_clue(clue: MarginClue, at: Point, zoom: float = 1) -> Iterator[Shape]:
    down, right = clue.step
    if down and right:
        heading = _heading((0, 0), (right, down))
        for points in ([(0.38, 0), (0.6, 0)], [(0.51, -0.07), (0.6, 0), (0.51, 0.07)]):
            zoomed = [(zoom * a, zoom * b) for a, b in points]
            yield Stroke(_turned(at, heading, zoomed), 0.03, INK, Layer.GRID)
    if clue.frame == "ring":
        yield Disc(at, zoom * 0.37, None, Layer.GRID, rim=INK)
    elif clue.frame == "box":
        corners = square(at, zoom * 0.66)
        yield Stroke((*corners, corners[0]), 0.03, INK, Layer.GRID)
    elif clue.frame == "diamond":
        yield Stroke(_diamond(at, zoom * 0.42), 0.03, INK, Layer.GRID)
    room = 0.58 if clue.frame == "none" else 0.52
    yield Label(at, clue.label, zoom * min(0.44, room / (_DIGIT_WIDTH * len(clue.label))))


def outline(inside: set[Point], label: str, depth: int, colour: str) -> Iterator[Shape]:
    """Yield a dashed line just within the border of the cells with these centres.

    `depth` moves it inwards, clear of other cages.
    """
    inset = _CAGE_INSET * (1 + 0.6 * depth)
    half = 0.5 - inset
    for x, y in sorted(inside):
        for dx, dy in SIDES:
            if (x + dx, y + dy) in inside:
                continue
            ends = []
            for along_x, along_y in ((dy, dx), (-dy, -dx)):
                if (x + along_x, y + along_y) not in inside:
                    reach = half  # an outer corner
                elif (x + along_x + dx, y + along_y + dy) in inside:
                    reach = 0.5 + inset  # an inner corner
                else:
                    reach = 0.5
                ends.append((x + half * dx + reach * along_x, y + half * dy + reach * along_y))
            width = 0.04 if colour else 0.022  # or a pale one would fade
            yield Stroke(tuple(ends), width, colour or INK, Layer.THIN_LINES, dashes=(0.085, 0.06))
    yield from _ties(inside, inset)
    if label:
        x, y = min(inside, key=lambda point: point[::-1])
        left, top = x - 0.45 + 0.4 * min(depth, 1), y - 0.46
        right, bottom = left + _CAGE_LABEL * _DIGIT_WIDTH * len(label) + 0.05, top + 0.24
        patch = ((left, top), (right, top), (right, bottom), (left, bottom))
        yield Area(patch, PAPER, Layer.LABEL_BACKS)
        yield Label((left + 0.02, top + 0.125), label, _CAGE_LABEL, align="left")


def _ties(inside: set[Point], inset: float) -> Iterator[Shape]:
    """Tie the cells of a cage that meet only at a corner."""
    for x, y in sorted(inside):
        for dx in (-1, 1):
            if (x + dx, y + 1) in inside and not {(x + dx, y), (x, y + 1)} & inside:
                ends = tuple((x + dx * way, y + way) for way in (0.5 - inset, 0.5 + inset))
                yield Stroke(ends, 0.06, _TIE, Layer.EDGE_MARKS)


def _diamond(middle: Point, reach: float) -> tuple[Point, ...]:
    return tuple((middle[0] + reach * dx, middle[1] + reach * dy) for dx, dy in (*SIDES, SIDES[0]))


def _heading(start: Point, end: Point) -> Point:
    length = math.dist(start, end)
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def _towards(start: Point, end: Point, distance: float) -> Point:
    return _turned(start, _heading(start, end), [(distance, 0)])[0]


def _turned(at: Point, heading: Point, offsets: Sequence[Point]) -> tuple[Point, ...]:
    """Each offset is a distance along the heading, and one across it."""
    (x, y), (dx, dy) = at, heading
    return tuple((x + a * dx - b * dy, y + a * dy + b * dx) for a, b in offsets)
