"""The primitives that every rule compiles to. The solvers know nothing else.

A set of digits is a bit mask in which bit `d - 1` stands for digit `d`. Code that consumes
constraints matches on `Constraint` and ends in `assert_never`, so that the type check finds every
place that a new primitive must reach.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple, assert_never

from twinsudoku.base.grid import SYMBOLS

Table = tuple[int, ...]
"""Allowed value pairs: item `a - 1` is the set of digits that may go with digit `a`."""


@dataclass(frozen=True, slots=True)
class Domain:
    """The cell holds one of these digits."""

    cell: int
    digits: int


@dataclass(frozen=True, slots=True)
class Group:
    """The cells all differ."""

    cells: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Link:
    """The table pairs a's digit with b's."""

    a: int
    b: int
    table: Table


@dataclass(frozen=True, slots=True)
class Sum:
    """Each cell's digit times its weight adds up to the total."""

    cells: tuple[int, ...]
    weights: tuple[int, ...]
    total: int


class Arc(NamedTuple):
    source: int
    target: int
    digits: int


Layers = tuple[tuple[Arc, ...], ...]
Cases = tuple[tuple[int, ...], ...]
"""One of them holds. Each is a set of digits for every cell."""


@dataclass(frozen=True, slots=True)
class Automaton:
    """The cells' digits, in order, spell a path that takes one arc from each layer.

    States are numbered from 0 in each layer, and the path runs from a lone first state to a lone
    last one. Arcs are sorted by source, and no digit has two arcs out of one state.
    """

    cells: tuple[int, ...]
    layers: Layers
    cases: Cases = field(default=(), compare=False)
    """If it reads a house, these may say the same in a form that is far quicker to count with."""


Constraint = Domain | Group | Link | Sum | Automaton


@dataclass(frozen=True, slots=True)
class Crossing:
    """The table pairs the cell's digit in the first grid with the second's, equal ones included.

    It binds no single grid, so it is no `Constraint`.
    """

    cell: int
    table: Table


_CLASSIC_GROUPS = {
    Group(tuple(start + step for step in steps))
    for starts, steps in (
        (range(0, 81, 9), range(9)),
        (range(9), range(0, 81, 9)),
        ((0, 3, 6, 27, 30, 33, 54, 57, 60), (0, 1, 2, 9, 10, 11, 18, 19, 20)),
    )
    for start in starts
}


@dataclass(frozen=True)
class Constraints:
    """A board's rules, with its rows, columns and boxes but without its givens."""

    size: int
    items: tuple[Constraint, ...]
    """In a fixed order, with at most one domain for a cell and one link for two cells. A group has
    2 to `size` cells, a link has `a < b`, and a sum names each cell once."""
    crossings: tuple[Crossing, ...] = ()

    def __hash__(self) -> int:
        """Cheap, since the few boards in a cache are nearly always found by identity."""
        return hash((self.size, len(self.items)))

    @cached_property
    def is_classic_layout(self) -> bool:
        """Whether only the rows, columns and boxes of a 9x9 relate one cell to another."""
        others = [item for item in self.items if not isinstance(item, Domain)]
        return len(others) == len(_CLASSIC_GROUPS) and set(others) == _CLASSIC_GROUPS

    @cached_property
    def candidates(self) -> tuple[int, ...]:
        """The digits that each cell's domain allows."""
        digits = [(1 << self.size) - 1] * self.size**2
        for item in self.items:
            if isinstance(item, Domain):
                digits[item.cell] = item.digits
        return tuple(digits)

    @cached_property
    def peers(self) -> tuple[int, ...]:
        """For each cell, as a bit mask, the cells that one constraint keeps from its digit."""
        houses: list[tuple[int, ...]] = []
        others: list[tuple[int, ...]] = []
        for item in self.items:
            if isinstance(item, Group):
                (houses if len(item.cells) == self.size else others).append(item.cells)
            elif isinstance(item, Link) and not allows_equal(item.table):
                others.append((item.a, item.b))
        return _joined(_peers_in(self.size, tuple(houses)), others)

    def admits(self, first: str, second: str) -> bool:
        """Return whether two grids, in this order, meet the crossings."""
        return all(
            each.table[value_of(first[each.cell])] >> value_of(second[each.cell]) & 1
            for each in self.crossings
        )


@lru_cache(maxsize=32)
def _peers_in(size: int, houses: tuple[tuple[int, ...], ...]) -> tuple[int, ...]:
    return _joined([0] * size**2, houses)


def _joined(known: Iterable[int], groups: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    peers = list(known)
    for cells in groups:
        together = mask_of(cells)
        for cell in cells:
            peers[cell] |= together ^ 1 << cell
    return tuple(peers)


def cells_of(constraint: Constraint) -> tuple[int, ...]:
    match constraint:
        case Domain(cell):
            return (cell,)
        case Link(a, b):
            return a, b
        case Group(cells) | Sum(cells) | Automaton(cells):
            return cells
        case _:
            assert_never(constraint)


def value_of(symbol: str) -> int:
    """Return the bit that stands for a digit."""
    return SYMBOLS.index(symbol) - 1


def mask_of(positions: Iterable[int]) -> int:
    mask = 0
    for position in positions:
        mask |= 1 << position
    return mask


def members(mask: int) -> list[int]:
    """Return the positions of the bits that are set."""
    found = []
    while mask:
        found.append(top := mask.bit_length() - 1)
        mask ^= 1 << top
    return found[::-1]


@lru_cache(maxsize=1024)
def allows_equal(table: Table) -> bool:
    return any(digits >> value & 1 for value, digits in enumerate(table))


@lru_cache(maxsize=1024)
def reversed_table(table: Table) -> Table:
    """Return the same value pairs as the other cell sees them."""
    values = range(len(table))
    return tuple(sum((table[a] >> b & 1) << a for a in values) for b in values)
