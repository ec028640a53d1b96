"""Finds the cuts that come from refills. One such cut excludes many pairs.

Suppose that a grid holds certain digits on a set of cells, and that those cells can be refilled
another way. If the puzzle has no clue in the set, the refilled grid is a solution. It must then be
the other grid, which differs in just those cells. This holds while digits are the only clues.
"""

import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import assert_never

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, differing_cells
from twinsudoku.core.question import Pair
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of
from twinsudoku.cpsat.model import digits_in
from twinsudoku.rules.primitives import (
    Automaton,
    Constraints,
    Domain,
    Group,
    Link,
    Sum,
    Table,
    reversed_table,
    value_of,
)
from twinsudoku.symmetry.automorphisms import Automorphism

_MOST_SOLUTIONS = 300
_WORK_PER_CELL = 2e-6

CellDigit = tuple[int, int]
"""A cell and a digit."""


@dataclass(frozen=True, slots=True)
class Refill:
    """If a grid has all of `digits` and none of `blockers`, then one of those cells is a clue
    or, where `may_stand_alone`, the other grid differs in just those.
    """

    digits: tuple[CellDigit, ...]
    blockers: tuple[CellDigit, ...]
    """What would stop the refill from outside the set, by a link, a short group or an automaton."""
    may_stand_alone: bool
    """False if there are two refills, which make a third solution in any case."""

    def image(self, by: Automorphism) -> "Refill":
        digits, blockers = (
            tuple(sorted((by.cells[cell], by.values[digit - 1] + 1) for cell, digit in each))
            for each in (self.digits, self.blockers)
        )
        return Refill(digits, blockers, self.may_stand_alone)


class RefillFinder:
    def __init__(self, constraints: Constraints, rng: random.Random) -> None:
        self._counter = Counter(constraints)
        self._rng = rng
        self._neighbours, self._companions = _surroundings(constraints)
        self._any_digit = (1 << constraints.size) - 1

    def examine(self, pair: Pair, puzzle: str, budget: Budget) -> tuple[list[Refill], list[Pair]]:
        """Return cuts that exclude two grids unless they are the only solutions of their clues.

        Also return the pairs met on the way whose common cells have only them as solutions.
        """
        cuts, twins = [], []
        for grid, other in (pair, pair[::-1]):
            solutions, complete = self._rivals(grid, other, puzzle, budget)
            groups = list(_minimal_refills(grid, {*solutions, other} - {grid}))
            if groups == [[other]]:  # a third may still differ in cells that agree but are no clues
                groups += _minimal_refills(grid, set(solutions) - set(pair))
                complete &= len(groups) == 1
            for refills in groups:
                cuts.append(self._cut(grid, refills))
                if len(refills) == 1:  # the way back is a refill too
                    cuts.append(self._cut(refills[0], [grid]))
                if complete and len(refills) == 1 and refills[0] in solutions:
                    twins.append((grid, refills[0]))
            budget.spend(len(solutions) * len(grid) * _WORK_PER_CELL / 10)
        budget.spend(len(cuts) * len(pair[0]) * _WORK_PER_CELL)
        return cuts, twins

    def _rivals(self, grid: str, other: str, puzzle: str, budget: Budget) -> tuple[list[str], bool]:
        """List solutions of the puzzle that are near the grid, adding its digits as clues if
        there are too many. Also say whether they are all that those clues allow.
        """
        blanks = [cell for cell, symbol in enumerate(puzzle) if symbol == BLANK]
        self._rng.shuffle(blanks)

        def with_clues(added: int) -> str:
            kept_blank = set(blanks[added:])
            return "".join(BLANK if c in kept_blank else symbol for c, symbol in enumerate(grid))

        def fits(added: int) -> bool:
            return self._counter.count(with_clues(added), _MOST_SOLUTIONS, budget) < _MOST_SOLUTIONS

        added = 0 if fits(0) else bisect_left(range(len(blanks)), True, key=fits)
        solutions = self._counter.solutions(with_clues(added), _MOST_SOLUTIONS, budget)
        if added and {grid, other}.issuperset(solutions):  # the last clue was one too many
            return self._counter.solutions(with_clues(added - 1), _MOST_SOLUTIONS, budget), False
        return solutions, True

    def _cut(self, grid: str, refills: list[str]) -> Refill:
        cells = differing_cells(grid, refills[0])
        inside = set(cells)
        blocking: defaultdict[int, int] = defaultdict(int)
        for cell in cells:
            for other, table in self._neighbours[cell]:
                if other not in inside:
                    for refill in refills[:2]:
                        # A digit that does not go with the grid's own cannot be there anyway.
                        blocking[other] |= (
                            table[value_of(grid[cell])] & ~table[value_of(refill[cell])]
                        )
        for other in set().union(*(self._companions[cell] for cell in cells)) - inside:
            blocking[other] = self._any_digit ^ 1 << value_of(grid[other])
        return Refill(
            digits=tuple((cell, value_of(grid[cell]) + 1) for cell in cells),
            blockers=tuple(
                (cell, digit)
                for cell, mask in sorted(blocking.items())
                for digit in digits_in(mask)
            ),
            may_stand_alone=len(refills) == 1,
        )


def _minimal_refills(grid: str, others: set[str]) -> Iterator[list[str]]:
    """Group the others by where they differ from the grid, and yield the minimal groups."""
    if not (ordered := sorted(others)):
        return
    rows = np.packbits(digits_of(ordered) != digits_of([grid]), axis=1)
    by_cells: defaultdict[int, list[str]] = defaultdict(list)
    for other, row in zip(ordered, rows, strict=True):
        by_cells[int.from_bytes(row.tobytes())].append(other)
    minimal: list[int] = []
    for cells in sorted(by_cells, key=int.bit_count):
        if all(smaller & ~cells for smaller in minimal):
            minimal.append(cells)
            yield by_cells[cells]


def _surroundings(
    constraints: Constraints,
) -> tuple[list[list[tuple[int, Table]]], list[set[int]]]:
    """Return what the refill of each cell depends on.

    That is the cells that a table ties to it, and those that must keep their very digits.
    """
    size = constraints.size
    unequal = tuple(((1 << size) - 1) ^ (1 << value) for value in range(size))
    neighbours: list[list[tuple[int, Table]]] = [[] for _ in range(size**2)]
    companions: list[set[int]] = [set() for _ in range(size**2)]
    for item in constraints.items:
        match item:
            case Group(cells):
                # If the group holds every digit, a refill only permutes its part of it.
                for cell in cells if len(cells) < size else ():
                    neighbours[cell] += [(other, unequal) for other in cells if other != cell]
            case Link(a, b, table):
                neighbours[a].append((b, table))
                neighbours[b].append((a, reversed_table(table)))
            case Automaton(cells):
                for cell in cells:
                    companions[cell].update(cells)
            case Sum():
                pass  # both fillings meet it with the same cells outside, so they add up alike
            case Domain():
                pass
            case _:
                assert_never(item)
    return neighbours, companions
