"""What one constraint alone leaves of its cells' candidates: the rule steps of `singles`."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import assert_never

from twinsudoku.explaining.sheet import mask_of, union
from twinsudoku.rules.distinctness import Parts
from twinsudoku.rules.primitives import Automaton, Domain, Link, Table, members

Digits = dict[int, int]
"""The candidates of each cell."""

_MOST_DIGITS_FOR_SETS = 9


class Total:
    """A sum, whose cells are parted into runs that all differ."""

    def __init__(self, size: int, parts: Parts, total: int) -> None:
        if size > _MOST_DIGITS_FOR_SETS:
            parts = tuple((weight, (cell,)) for weight, cells in parts for cell in cells)
        self._size, self.parts = size, parts
        # Sets of totals are bit masks, so they are shifted to keep every one above 0.
        self._zero = sum(-weight * size * len(cells) for weight, cells in parts if weight < 0)
        self._goal = self._zero + total

    def narrow(self, digits: Digits) -> None:
        runs = [_run(self._size, tuple(digits[c] for c in cells)) for _, cells in self.parts]
        reached = [1 << self._zero]
        for (weight, _), run in zip(self.parts, runs, strict=True):
            reached.append(union(_shifted(reached[-1], weight * each) for each in run.totals))
        wanted = _shifted(1, self._goal)
        for (weight, cells), run, before in [*zip(self.parts, runs, reached, strict=False)][::-1]:
            useful = tuple(t for t in run.totals if _shifted(before, weight * t) & wanted)
            digits.update(zip(cells, _digits_for(run, useful), strict=True))
            wanted = union(_shifted(wanted, -weight * each) for each in useful)


class _Run:
    """Cells that all differ. Bit `s` of a *family* stands for the set of digits `s`."""

    def __init__(self, size: int, digits: tuple[int, ...]) -> None:
        self._digits = digits
        if len(digits) == 1:
            self.totals = [value + 1 for value in members(digits[0])]
            return
        self._lacking, self._with_total = _families(size)
        self._used = [1]
        for own in digits:
            family = self._used[-1]
            self._used.append(union((family & self._lacking[v]) << (1 << v) for v in members(own)))
        self.totals = [t for t, family in enumerate(self._with_total) if family & self._used[-1]]

    def digits_for(self, totals: tuple[int, ...]) -> list[int]:
        if len(self._digits) == 1:
            return [mask_of(totals) >> 1]
        wanted, kept = union(self._with_total[total] for total in totals), []
        for own, used in zip(self._digits[::-1], self._used[-2::-1], strict=True):
            ways = {v: wanted >> (1 << v) & self._lacking[v] & used for v in members(own)}
            kept.append(mask_of(value for value, family in ways.items() if family))
            wanted = union(ways.values())
        return kept[::-1]


_run, _digits_for = lru_cache(4096)(_Run), lru_cache(4096)(_Run.digits_for)


@cache
def _families(size: int) -> tuple[list[int], list[int]]:
    """Return the sets that lack each digit, and the sets that have each total."""
    sets, with_total = range(1 << size), [0] * (size * (size + 1) // 2 + 1)
    for each in sets:
        with_total[sum(members(each << 1))] |= 1 << each
    return [mask_of(s for s in sets if not s >> value & 1) for value in range(size)], with_total


def _shifted(mask: int, by: int) -> int:
    return mask << by if by >= 0 else mask >> -by


Narrower = Domain | Link | Total | Automaton


def narrow(constraints: Sequence[Narrower], digits: Digits) -> bool:
    """Strike until each constraint is content. Return whether every cell has a digit left."""
    before = None
    while digits != before:
        before = digits.copy() if len(constraints) > 1 else digits
        for constraint in constraints:
            match constraint:
                case Link():
                    a, b, table = constraint.a, constraint.b, constraint.table
                    digits[a], digits[b] = _partners(table, digits[a], digits[b])
                case Domain(cell, allowed):
                    digits[cell] &= allowed
                case Total():
                    constraint.narrow(digits)
                case Automaton():
                    _keep_paths(constraint, digits)
                case _:
                    assert_never(constraint)
    return all(digits.values())


@lru_cache(1 << 16)
def _partners(table: Table, ours: int, theirs: int) -> tuple[int, int]:
    values = [value for value in members(ours) if table[value] & theirs]
    return mask_of(values), theirs & union(table[value] for value in values)


def _keep_paths(automaton: Automaton, digits: Digits) -> None:
    states, walked = {0}, []
    for cell, layer in zip(automaton.cells, automaton.layers, strict=True):
        own = digits[cell]
        walked.append([arc for arc in layer if arc.digits & own and arc.source in states])
        states = {arc.target for arc in walked[-1]}
    for cell, arcs in zip(automaton.cells[::-1], walked[::-1], strict=True):
        useful = [arc for arc in arcs if arc.target in states]
        digits[cell] &= union(arc.digits for arc in useful)
        states = {arc.source for arc in useful}
