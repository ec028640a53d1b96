"""Pencil marks as one integer, so that a few operations find every single on the board.

The integer is a row of *choices*. Exactly one candidate of each choice is true: there is a choice
for each cell, and after those one for each digit of each house. So a candidate has a bit in several
choices, and is named by the position of its first one. On a 4x4, from the lowest bit:

    | 1 2 3 4 o | 1 2 3 4 o | ... | r1c1 r1c2 r2c1 r2c2 o | ...
       r1c1        r1c2               the 1 of box 1

The bit `o` is set while the choice is open. It also catches the carry of a sum, which is how all
choices are tested at once. A *set of candidates* has only the bits of the cells' choices.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from twinsudoku.rules import Rule
from twinsudoku.rules.distinctness import houses_of
from twinsudoku.rules.primitives import members


class Area(NamedTuple):
    """Cells that all differ. With as many cells as there are digits, it is a house."""

    cells: tuple[int, ...]
    source: Rule | str
    """Its rule, or a name such as `row 3`."""


class Choice(NamedTuple):
    candidates: tuple[int, ...]
    scope: int
    """The same, as a set."""
    house: Area | None
    """`None` for the choice of a cell's digit."""

    def is_broken(self, marks: int) -> bool:
        return not marks & self.scope


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def mask_of(positions: Iterable[int]) -> int:
    return union(1 << position for position in positions)


class Sheet:
    """The layout of the marks on boards with these areas: boxes, rows, columns, then the rest."""

    def __init__(self, size: int, areas: tuple[Area, ...]) -> None:
        self.size, self.width, self.any_digit = size, size + 1, (1 << size) - 1
        self.areas, self.cells = areas, range(size * size)
        self.houses = [area for area in areas if len(area.cells) == size]
        self.spans = [self.span(area.cells) for area in areas]
        self.peers = houses_of(size, (area.cells for area in areas)).peers
        plain = [area for area in areas if isinstance(area.source, str)]
        self.boxes, self.lines = plain[: -2 * size], plain[-2 * size :]
        self.plain_peers = houses_of(size, (area.cells for area in plain)).peers
        values = range(size)
        self.choices = [self._choice([cell], values, None) for cell in self.cells]
        self.choices += [self._choice(h.cells, [v], h) for h in self.houses for v in values]
        self.everywhere = self.span(self.cells)
        self._lowest = mask_of(range(0, len(self.choices) * self.width, self.width))
        self._flags, self._bodies = self._lowest << size, self._lowest * self.any_digit
        self.blank = self._flags | self._bodies
        self._relate_candidates()
        self.struck_by_all = lru_cache(maxsize=1 << 14)(self._struck_by_all)

    def _choice(self, cells: Iterable[int], values: Iterable[int], house: Area | None) -> Choice:
        candidates = tuple(cell * self.width + value for cell in cells for value in values)
        return Choice(candidates, mask_of(candidates), house)

    def _relate_candidates(self) -> None:
        width, count = self.width, len(self.cells) * self.width
        self._bits, flags, self.rivals = [0] * count, [0] * count, [0] * count
        for number, choice in enumerate(self.choices):
            for place, candidate in enumerate(choice.candidates):
                self._bits[candidate] |= 1 << number * width + place
                flags[candidate] |= 1 << number * width + self.size
        exclusive = [choice.candidates for choice in self.choices[: len(self.cells)]]
        for area in self.areas:
            exclusive += [tuple(c * width + v for c in area.cells) for v in range(self.size)]
        for candidates in exclusive:
            together = union(map(self._bits.__getitem__, candidates))
            for candidate in candidates:
                self.rivals[candidate] |= together ^ self._bits[candidate]
        self.after = [self.blank ^ (a | b) for a, b in zip(self.rivals, flags, strict=True)]
        """For each candidate, what its placing leaves."""

    def _struck_by_all(self, candidates: int) -> int:
        """Return the bits that go if one of these candidates is true, whichever it is."""
        return reduce(and_, map(self.rivals.__getitem__, members(candidates)))

    def span(self, cells: Iterable[int]) -> int:
        """Return every candidate of these cells."""
        return union(self.any_digit << cell * self.width for cell in cells)

    def bits(self, candidates: int) -> int:
        """Return the bits that these candidates have in all choices."""
        return union(map(self._bits.__getitem__, members(candidates)))

    def made(self, marks: int, places: int, strikes: int = 0) -> int:
        """Return the marks after a move."""
        for candidate in members(places):
            marks &= self.after[candidate]
        return marks & ~self.bits(strikes) if strikes else marks

    def digits(self, marks: int, cell: int) -> int:
        return marks >> cell * self.width & self.any_digit

    def cells_of(self, candidates: int) -> list[int]:
        return list(dict.fromkeys(each // self.width for each in members(candidates)))

    def values_of(self, candidates: int) -> list[int]:
        return sorted({each % self.width for each in members(candidates)})

    def is_full(self, marks: int) -> bool:
        return not marks & self._flags

    # The next two return the flags of choices, which `flagged` turns into the choices.

    def empty_and_single(self, marks: int) -> tuple[int, int]:
        """Find the choices with no candidate, and the open ones with at most one."""
        left = marks & self._bodies
        others = left & (left | self._flags) - self._lowest
        empty = self._flags ^ (left + self._bodies) & self._flags
        return empty, marks & (self._flags ^ (others + self._bodies) & self._flags)

    def with_two(self, marks: int) -> int:
        left = marks & self._bodies
        others = left & (left | self._flags) - self._lowest
        return self.empty_and_single(others | (others + self._bodies) & self._flags)[1]

    def flagged(self, flags: int) -> list[Choice]:
        return [self.choices[flag // self.width] for flag in members(flags)]
