"""Where things are on a board: its regions, its lines, and which cells are neighbours."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from math import isqrt
from typing import Any, TypeVar

from twinsudoku.base.grid import cell_name

Regions = tuple[tuple[int, ...], ...]
Place = tuple[int, int]
"""A row and a column from 0. The margin around the grid has -1 and the size."""
Step = tuple[int, int]
"""Rows down and columns right."""

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Layout:
    """What a rule may know of its board."""

    size: int
    regions: Regions = ()
    """The boxes or jigsaw regions in reading order; none for a Latin square."""
    rules: tuple[object, ...] = ()
    _known: dict[Any, Any] = field(default_factory=dict, compare=False, repr=False)

    def once(self, survey: Callable[..., Kind], *arguments: Hashable) -> Kind:
        """Return `survey(self, *arguments)`, which thousands of rules may each ask for."""
        if (key := (survey, *arguments)) not in self._known:
            self._known[key] = survey(self, *arguments)
        found: Kind = self._known[key]
        return found

    def rules_of(self, kind: Callable[..., Kind]) -> list[Kind]:
        """`kind` is a class. Typed as one, it could not be abstract."""
        return self.once(Layout._instances, kind)

    def _instances(self, kind: type) -> list[Any]:
        return [rule for rule in self.rules if isinstance(rule, kind)]

    @property
    def digits(self) -> range:
        return range(1, self.size + 1)

    def row(self, index: int) -> tuple[int, ...]:
        return tuple(range(index * self.size, (index + 1) * self.size))

    def column(self, index: int) -> tuple[int, ...]:
        return tuple(range(index, self.size**2, self.size))

    @property
    def houses(self) -> Regions:
        """The rows, the columns and the regions."""
        return (*_lines(self.size), *self.regions)

    @cached_property
    def region_of(self) -> dict[int, tuple[int, ...]]:
        """A cell that lies in no region is missing."""
        return {cell: region for region in self.regions for cell in region}

    def place(self, cell: int) -> Place:
        return divmod(cell, self.size)

    def cell_at(self, row: int, column: int) -> int | None:
        inside = 0 <= row < self.size and 0 <= column < self.size
        return row * self.size + column if inside else None

    def step(self, a: int, b: int) -> Step:
        return b // self.size - a // self.size, b % self.size - a % self.size

    def ray(self, start: Place, step: Step) -> tuple[int, ...]:
        """Return the cells met from a place, inside the grid or not, until the grid is left."""
        (row, column), (down, right) = start, step
        met = (self.cell_at(row + k * down, column + k * right) for k in range(self.size + 1))
        return tuple(cell for cell in met if cell is not None)

    def pairs_apart(self, *steps: Step) -> Iterator[tuple[int, int]]:
        """Yield each two cells that one of the steps, none of them upwards, leads between."""
        size = self.size
        for cell in range(size * size):
            row, column = divmod(cell, size)
            for down, right in steps:
                if row + down < size and 0 <= column + right < size:
                    yield cell, cell + down * size + right

    def edges(self) -> Iterator[tuple[int, int]]:
        return self.pairs_apart((0, 1), (1, 0))

    def neighbours(self, cell: int) -> list[int]:
        row, column = self.place(cell)
        beside = ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
        return [other for place in beside if (other := self.cell_at(*place)) is not None]

    def touching(self, cell: int) -> list[int]:
        """Return the cells a king's move away."""
        row, column = self.place(cell)
        near = (self.cell_at(row + r, column + c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c)
        return [other for other in near if other is not None]

    def around(self, corner: Place) -> tuple[int, ...]:
        """Return the cells that touch the top left corner of a place."""
        row, column = corner
        touching = (self.cell_at(r, c) for r in (row - 1, row) for c in (column - 1, column))
        return tuple(cell for cell in touching if cell is not None)

    def is_path(self, cells: Sequence[int]) -> bool:
        """Return whether a king could walk these cells."""
        return all(max(map(abs, self.step(a, b))) == 1 for a, b in pairwise(cells))

    def names(self, cells: Iterable[int]) -> str:
        return " ".join(cell_name(cell, self.size) for cell in cells)


@dataclass(frozen=True)
class Filled:
    """A full grid, for a rule to judge."""

    layout: Layout
    digits: Sequence[int]

    def __getitem__(self, cell: int) -> int:
        return self.digits[cell]

    def at(self, cells: Iterable[int]) -> list[int]:
        return [self.digits[cell] for cell in cells]

    def differ(self, cells: Sequence[int]) -> bool:
        return len(set(self.at(cells))) == len(cells)


@cache
def _lines(size: int) -> Regions:
    layout, lines = Layout(size), range(size)
    return (*map(layout.row, lines), *map(layout.column, lines))


@cache
def default_box_height(size: int) -> int:
    return max(height for height in range(1, isqrt(size) + 1) if size % height == 0)


def box_numbers(size: int, height: int) -> list[int]:
    """Return each cell's box, counted in reading order. Boxes of height 1 are the rows."""
    width = size // height
    return [
        row // height * height + column // width for row in range(size) for column in range(size)
    ]


@cache
def boxes(size: int, height: int) -> Regions:
    if height in (1, size):  # such boxes only repeat the rows or the columns
        return ()
    return tuple(cells_by_label(box_numbers(size, height)).values())


def cells_by_label(labels: Iterable[Kind]) -> dict[Kind, tuple[int, ...]]:
    found: dict[Kind, tuple[int, ...]] = {}
    for cell, label in enumerate(labels):
        found[label] = (*found.get(label, ()), cell)
    return found


def connected_parts(
    cells: Iterable[int], neighbours: Callable[[int], Iterable[int]]
) -> list[tuple[int, ...]]:
    """Return the sets of these cells that hang together without a way through other cells."""
    unseen, parts = dict.fromkeys(cells), []
    while unseen:
        part = [next(iter(unseen))]
        del unseen[part[0]]
        for cell in part:
            for other in neighbours(cell):
                if other in unseen:
                    del unseen[other]
                    part.append(other)
        parts.append(tuple(part))
    return parts
