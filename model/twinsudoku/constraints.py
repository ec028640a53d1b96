"""What every named rule compiles to. The counter and the CP-SAT model know nothing else.

A set of digits is a bit mask in which bit `d - 1` stands for digit `d`.
"""

from dataclasses import dataclass
from functools import lru_cache

from twinsudoku.grid import SYMBOLS

Table = tuple[int, ...]
"""Allowed value pairs: item `a - 1` is the set of digits that may go with digit `a`."""

_CLASSIC_GROUPS = {
    tuple(start + step for step in steps)
    for starts, steps in (
        (range(0, 81, 9), range(9)),
        (range(9), range(0, 81, 9)),
        ((0, 3, 6, 27, 30, 33, 54, 57, 60), (0, 1, 2, 9, 10, 11, 18, 19, 20)),
    )
    for start in starts
}


@dataclass(frozen=True, slots=True)
class Constraints:
    """A board's rules, without its givens. Every field is sorted and free of repeats."""

    size: int
    candidates: tuple[int, ...]
    """The digits that each cell may hold."""
    groups: tuple[tuple[int, ...], ...]
    """Cells that all differ: rows, columns and boxes too. A group has 2 to `size` cells."""
    links: tuple[tuple[int, int, Table], ...]
    """`(a, b, table)` with `a < b`: the table pairs a's digit with b's. One for each two cells."""
    across: tuple[tuple[int, Table], ...]
    """`(cell, table)`: the first grid's digit with the second's, equal digits included."""

    @property
    def is_classic_layout(self) -> bool:
        """Whether only the rows, columns and boxes of a 9x9 relate one cell to another."""
        return self.size == 9 and not self.links and set(self.groups) == _CLASSIC_GROUPS

    def obeyed_by(self, grid: str) -> bool:
        values = _values(grid)
        return (
            len(values) == len(self.candidates)
            and all(v >= 0 and m >> v & 1 for v, m in zip(values, self.candidates, strict=True))
            and all(len({values[cell] for cell in group}) == len(group) for group in self.groups)
            and all(table[values[a]] >> values[b] & 1 for a, b, table in self.links)
        )

    def admits(self, first: str, second: str) -> bool:
        """Return whether two grids, in this order, meet the `across` rules."""
        ours, theirs = _values(first), _values(second)
        return all(table[ours[cell]] >> theirs[cell] & 1 for cell, table in self.across)


@lru_cache(maxsize=256)
def reversed_table(table: Table) -> Table:
    """Return the same value pairs as the other cell sees them."""
    values = range(len(table))
    return tuple(sum((table[a] >> b & 1) << a for a in values) for b in values)


def _values(grid: str) -> list[int]:
    return [SYMBOLS.index(symbol) - 1 for symbol in grid]
