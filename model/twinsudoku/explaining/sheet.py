"""Pencil marks as one integer, so that a few operations find every single on the board.

The integer is a row of *choices*. Exactly one candidate of each choice is true: there is a choice
for each cell, and after those one for each digit of each house. So a candidate has a bit in several
choices, and is named by the position of its first one. On a 4x4, from the lowest bit:

    | 1 2 3 4 o | 1 2 3 4 o | ... | r1c1 r1c2 r2c1 r2c2 o | ...
       r1c1        r1c2               the 1 of box 1

The bit `o` is set while the choice is open. It also catches the carry of a sum, which is how all
choices are tested at once. A *set of candidates* has only the bits of the cells' choices.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import accumulate
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from twinsudoku.rules import Rule
from twinsudoku.rules.distinctness import houses_of
from twinsudoku.rules.primitives import mask_of, members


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

    def options(self, marks: int) -> int:
        """Those of two cells can be compared, and so can those of two digits in one house."""
        return (marks & self.scope) >> self.candidates[0]


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class _OnDemand(dict[int, int]):
    """A table that fills itself as it is read. Filling one for a 16x16 would hold up a budget."""

    def __init__(self, work_out: Callable[[int], int]) -> None:
        self._work_out = work_out

    def __missing__(self, key: int) -> int:
        value = self[key] = self._work_out(key)
        return value


class Sheet:
    """The layout of the marks on boards with these areas: boxes, rows, columns, then the rest."""

    def __init__(self, size: int, areas: tuple[Area, ...]) -> None:
        self.size, self.width, self.any_digit = size, size + 1, (1 << size) - 1
        self.areas, self.cells = areas, range(size * size)
        self.houses = [area for area in areas if len(area.cells) == size]
        self.spans = [self.span(area.cells) for area in areas]
        self.house_spans = [self.span(house.cells) for house in self.houses]
        self.peers = houses_of(size, (area.cells for area in areas)).peers
        plain = [area for area in areas if isinstance(area.source, str)]
        self.boxes, self.lines = plain[: -2 * size], plain[-2 * size :]
        self.plain_peers = houses_of(size, (area.cells for area in plain)).peers
        self.choices = [*self._choices()]
        self.everywhere = self.span(self.cells)
        self.firsts = self.everywhere & ~(self.everywhere << 1)
        self._lowest = mask_of(range(0, len(self.choices) * self.width, self.width))
        self._flags, self._bodies = self._lowest << size, self._lowest * self.any_digit
        self.blank = self._flags | self._bodies
        self._homes: list[list[int]] = [[] for _ in self.cells]
        for number, area in enumerate(areas):
            for cell in area.cells:
                self._homes[cell].append(number)
        self._firsts = [
            *accumulate((size * (len(a.cells) == size) for a in areas), initial=size**2)
        ]
        """For each house among the areas, its first choice."""
        self._bits = _OnDemand(self._bits_of)
        self._ones_of_peers = _OnDemand(
            lambda cell: union(
                [self._bits[peer * self.width] for peer in members(self.peers[cell])]
            )
        )
        self._in_cell = _OnDemand(lambda cell: self.bits(self.choices[cell].scope))
        self.rivals, self.after = _OnDemand(self._rivals_of), _OnDemand(self._left_by)
        self._powers = 1 << np.arange(size)
        self.struck_by_all = lru_cache(maxsize=1 << 14)(self._struck_by_all)
        self.seers = lru_cache(maxsize=1 << 14)(self._seers)
        self.choices_of, self.pairable = cache(self._choices_of), cache(self._pairable)

    def _choices(self) -> Iterator[Choice]:
        for start in range(0, len(self.cells) * self.width, self.width):
            yield Choice(tuple(range(start, start + self.size)), self.any_digit << start, None)
        for house in self.houses:
            ones = mask_of(starts := [cell * self.width for cell in house.cells])
            for value in range(self.size):
                yield Choice(tuple([start + value for start in starts]), ones << value, house)

    def _spots(self, candidate: int) -> list[tuple[int, int]]:
        """Return the lowest bit of each of its choices, and its place in that."""
        cell, value = divmod(candidate, self.width)
        return [(cell * self.width, value)] + [
            ((self._firsts[number] + value) * self.width, cells.index(cell))
            for number in self._homes[cell]
            if len(cells := self.areas[number].cells) == self.size
        ]

    def _bits_of(self, candidate: int) -> int:
        return mask_of(start + place for start, place in self._spots(candidate))

    def _rivals_of(self, candidate: int) -> int:
        """Return the bits of the candidates that it rules out."""
        cell, value = divmod(candidate, self.width)
        in_cells = (ones := self._ones_of_peers[cell]) & self.everywhere
        alike = in_cells << value | (ones ^ in_cells) << value * self.width
        return alike | self._in_cell[cell] ^ self._bits[candidate]

    def _left_by(self, candidate: int) -> int:
        """Return what its placing leaves."""
        flags = mask_of(start + self.size for start, _ in self._spots(candidate))
        return self.blank ^ (self.rivals[candidate] | flags)

    def _struck_by_all(self, candidates: int) -> int:
        """Return the bits that go if one of these candidates is true, whichever it is."""
        return reduce(and_, map(self.rivals.__getitem__, members(candidates)))

    def _seers(self, number: int, options: int) -> int:
        """Return the candidates that rule out all these options of a choice."""
        candidates = self.choices[number].candidates
        rivals = (self.rivals[candidates[place]] for place in members(options))
        return reduce(and_, rivals, self.everywhere)

    def _choices_of(self, candidate: int) -> list[Choice]:
        return [self.choices[start // self.width] for start, _ in self._spots(candidate)]

    def _pairable(self, cell: int) -> list[list[Choice]]:
        """Return the choices of the cells, and those of the digits, of each of its houses."""
        firsts = [start // self.width for start, _ in self._spots(cell * self.width)[1:]]
        houses = [house.cells for house in self.houses if cell in house.cells]
        digits = [self.choices[first : first + self.size] for first in firsts]
        return [[self.choices[each] for each in cells] for cells in houses] + digits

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

    def options(self, marks: int) -> tuple[int, ...]:
        """Return the bits of each choice, without its flag."""
        count = len(self.choices) * self.width
        packed = np.frombuffer(marks.to_bytes(count // 8 + 1, "little"), np.uint8)
        bits = np.unpackbits(packed, count=count, bitorder="little").reshape(-1, self.width)
        return tuple((bits[:, :-1] @ self._powers).tolist())

    def cells_of(self, candidates: int) -> list[int]:
        cells = []
        while candidates:
            cells.append(cell := (candidates.bit_length() - 1) // self.width)
            candidates &= (1 << cell * self.width) - 1
        return cells[::-1]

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

    def flagged(self, flags: int) -> list[Choice]:
        return [self.choices[number] for number in self.cells_of(flags)]
