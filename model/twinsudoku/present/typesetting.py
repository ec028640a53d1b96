"""Text and grids as strips, which are stacked from the top of a sheet down."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinsudoku.present.fonts import wrapped
from twinsudoku.present.shapes import INK, Label, Placed, Point, Shape

_LEADING = 1.45
"""The height of a line, as a share of the font's size."""


class Strip(NamedTuple):
    height: float
    parts: Sequence[Placed] = ()


class Extent(NamedTuple):
    """Of a grid with the clues in its margin, in cells."""

    left: int
    top: int
    width: int
    height: int


def paragraph(
    text: str,
    width: float,
    size: float,
    *,
    bold: bool = False,
    colour: str = INK,
    sample: Placed | None = None,
) -> list[Strip]:
    """Return a strip for each line. A sample, two cells wide, stands in front of the first."""
    height = _LEADING * size
    indent = 2.4 * height if sample else 0
    strips: list[Strip] = []
    for line in wrapped(text, (width - indent) / size, bold=bold):
        parts = [Placed([Label((indent, height / 2), line, size, colour, bold, align="left")])]
        if sample and not strips:
            x, y = sample.origin
            parts.append(Placed(sample.shapes, (x * height, y * height), height))
        strips.append(Strip(height, parts))
    if strips:
        strips[-1] = strips[-1]._replace(height=height + 0.25 * size)
    return strips


def grids_in_a_row(
    grids: Sequence[tuple[str, list[Shape]]],
    extent: Extent,
    text_size: float,
    gap: float,
    scale: float = 1,
) -> Strip:
    """Put each grid under its name. `scale` is the side of a cell."""
    top = (2.4 if any(name for name, _ in grids) else 0.6) * text_size
    parts = []
    for place, (name, shapes) in enumerate(grids):
        size = text_size / scale
        label = Label((0, extent.top - size), name, size, align="left")
        left = place * (extent.width * scale + gap) - extent.left * scale
        parts.append(Placed([label, *shapes], (left, top - extent.top * scale), scale))
    return Strip(top + extent.height * scale + text_size, parts)


def height_of(strips: Iterable[Strip]) -> float:
    return sum(strip.height for strip in strips)


def stacked(strips: Iterable[Strip], corner: Point) -> list[Placed]:
    left, top = corner
    placed = []
    for strip in strips:
        placed += [Placed(shapes, (left + x, top + y), k) for shapes, (x, y), k in strip.parts]
        top += strip.height
    return placed
