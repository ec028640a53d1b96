"""What a picture is made of, as plain data. Lengths are in cells, and y runs downwards."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

Point = tuple[float, float]

POINTS_PER_CELL = 30
"""At a scale of 1."""

INK = "#1a1a1a"
PAPER = "#ffffff"


class Layer(IntEnum):
    """From the bottom up."""

    SHADING = 1
    CELL_MARKS = 2
    WIDE_LINES = 3
    THERMOMETERS = 4
    THIN_LINES = 5
    LABEL_BACKS = 6
    GRID = 7
    EDGE_MARKS = 8
    TEXT = 9


@dataclass(frozen=True, slots=True)
class Stroke:
    points: tuple[Point, ...]
    width: float
    colour: str
    layer: Layer
    dashes: tuple[float, float] | None = None
    """The lengths of a dash and of a gap."""


@dataclass(frozen=True, slots=True)
class Area:
    points: tuple[Point, ...]
    colour: str
    layer: Layer
    hatched: bool = False


@dataclass(frozen=True, slots=True)
class Disc:
    centre: Point
    radius: float
    colour: str | None
    layer: Layer
    rim: str | None = None


@dataclass(frozen=True, slots=True)
class Label:
    """One line of text. Its capitals and digits are centred on the height of `at`."""

    at: Point
    text: str
    size: float
    colour: str = INK
    bold: bool = False
    serif: bool = False
    align: Literal["left", "center", "right"] = "center"


Shape = Stroke | Area | Disc | Label


class Placed(NamedTuple):
    """Shapes, scaled and then moved to their place on a sheet."""

    shapes: list[Shape]
    origin: Point = (0.0, 0.0)
    scale: float = 1.0


class Sheet(NamedTuple):
    width: float
    height: float
    parts: list[Placed]


def centre(cell: int, size: int) -> Point:
    return cell % size + 0.5, cell // size + 0.5


def square(middle: Point, side: float = 1.0) -> tuple[Point, ...]:
    (x, y), half = middle, side / 2
    return (x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)
