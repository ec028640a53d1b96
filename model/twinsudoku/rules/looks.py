"""How a rule is drawn, as plain data. Pictures and links both draw from it.

Each look has `where`, the words for it in a sentence, and `label`, the number that it shows.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from twinsudoku.rules.layout import Place, Step


@dataclass(frozen=True)
class Unseen:
    """Nothing is drawn, or nothing but the walls of the regions."""

    cells: ClassVar[tuple[int, ...]] = ()
    where: ClassVar[str] = ""
    label: ClassVar[str] = ""


@dataclass(frozen=True)
class DiagonalLines:
    up: bool
    down: bool
    cells: ClassVar[tuple[int, ...]] = ()
    where: ClassVar[str] = "on a marked diagonal"
    label: ClassVar[str] = ""


@dataclass(frozen=True)
class EdgeMark:
    cells: tuple[int, ...]
    """Two. A coloured dot may also stand in one cell, or amid four."""
    style: Literal["white", "black", "x", "v", "sign", "coloured"]
    where: str
    label: str = ""
    colour: str = ""
    tag: str = ""
    """As a pen's."""


@dataclass(frozen=True)
class Pen:
    """How one kind of line looks. No two have both their width and their ends alike."""

    where: str
    colour: str
    width: float
    """In cells."""
    ends: Literal["plain", "bulb", "hollow bulb", "circles", "diamonds"] = "plain"
    dashes: tuple[float, float] | None = None
    tag: str = ""
    """What f-puzzles' scripts call the drawing, if SudokuPad has none of its own."""
    binds_neighbours_only: bool = False
    """If so, it does not matter where one such line ends and another starts."""


@dataclass(frozen=True)
class Line:
    cells: tuple[int, ...]
    pen: Pen
    label: str = ""

    @property
    def where(self) -> str:
        return self.pen.where


@dataclass(frozen=True)
class Outline:
    cells: tuple[int, ...]
    where: str = "in a cage"
    label: str = ""
    colour: str = ""
    """Empty for the usual black."""
    tag: str = ""
    """As a pen's."""


@dataclass(frozen=True)
class BulbAndShaft:
    bulb: tuple[int, ...]
    shaft: tuple[int, ...]
    """It starts in the cell of the bulb that it leaves from."""
    where: ClassVar[str] = "along an arrow"
    label: ClassVar[str] = ""

    @property
    def cells(self) -> tuple[int, ...]:
        return self.bulb + self.shaft[1:]


@dataclass(frozen=True)
class MarginClue:
    place: Place
    step: Step
    """Towards the cells that it is about. A diagonal step gets a small arrow."""
    label: str
    frame: Literal["none", "ring", "box", "diamond"] = "none"
    tag: str = ""
    """As a pen's."""
    cells: ClassVar[tuple[int, ...]] = ()

    @property
    def where(self) -> str:
        return f"on the diagonal of a {'ringed ' * (self.frame == 'ring')}clue with a small arrow"


@dataclass(frozen=True)
class CornerCircle:
    cells: tuple[int, ...]
    """The four around it, in reading order."""
    digits: tuple[int, ...]
    where: ClassVar[str] = "around a small circle"
    label: ClassVar[str] = ""


@dataclass(frozen=True)
class CellMark:
    cells: tuple[int, ...]
    style: Literal["disc", "square", "ring", "outward", "inward", "hatched"]
    where: str
    """Empty if the mark alone does not tell which cells belong together."""
    label: ClassVar[str] = ""


@dataclass(frozen=True)
class Tint:
    cells: tuple[int, ...]
    colour: str
    band: Literal["upright", "level", "corner"]
    """The part of each cell that is tinted, which shows where its digit points."""
    where: str
    tag: str
    label: ClassVar[str] = ""


@dataclass(frozen=True)
class PencilMarks:
    cells: tuple[int, ...]
    digits: tuple[int, ...]
    where: ClassVar[str] = "in a cell with small digits"
    label: ClassVar[str] = ""


Look = (
    Unseen
    | DiagonalLines
    | EdgeMark
    | Line
    | Outline
    | BulbAndShaft
    | MarginClue
    | CornerCircle
    | CellMark
    | Tint
    | PencilMarks
)
