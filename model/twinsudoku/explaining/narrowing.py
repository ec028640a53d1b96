"""What one constraint alone leaves of its cells' candidates: the rule steps of `singles`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import assert_never

from twinsudoku.explaining.sheet import union
from twinsudoku.rules.distinctness import Parts
from twinsudoku.rules.primitives import Automaton, Domain, Layers, Link, Table, mask_of, members

Digits = dict[int, int]
"""The candidates of each cell."""

_Masks = list[tuple[int, int]]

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

    def slack(self, digits: Digits) -> int:
        least = most = self._zero
        for weight, cells in self.parts:
            totals = _run(self._size, tuple([digits[cell] for cell in cells])).totals or [0]
            low, high = sorted([weight * totals[0], weight * totals[-1]])
            least, most = least + low, most + high
        return min(self._goal - least, most - self._goal)

    def narrow(self, digits: Digits) -> None:
        reached, passed = 1 << self._zero, []
        for weight, cells in self.parts:
            run = _run(self._size, tuple([digits[cell] for cell in cells]))
            passed.append((weight, cells, run, before := reached))
            reached = 0
            for total in run.totals:
                reached |= before << weight * total if weight > 0 else before >> -weight * total
        wanted = 1 << self._goal if self._goal >= 0 else 0
        for weight, cells, run, before in reversed(passed):
            useful, after, wanted = [], wanted, 0
            for total in run.totals:
                needed = after >> weight * total if weight > 0 else after << -weight * total
                if needed & before:
                    useful.append(total)
                    wanted |= needed
            digits.update(zip(cells, _digits_for(run, tuple(useful)), strict=True))


class _Run:
    """Cells that all differ. Bit `s` of a *family* stands for the set of digits `s`."""

    def __init__(self, size: int, digits: tuple[int, ...]) -> None:
        self._digits = digits
        if len(digits) == 1:
            self.totals = members(digits[0] << 1)
            return
        self._options, self._with_total = _families(size)
        self._used = [family := 1]
        for own in digits:
            before, family = family, 0
            for digit, lacking in self._options[own]:
                family |= (before & lacking) << digit
            self._used.append(family)
        self.totals = [t for t, sets in enumerate(self._with_total) if sets & family]

    def digits_for(self, totals: tuple[int, ...]) -> list[int]:
        if len(self._digits) == 1:
            return [mask_of(totals) >> 1]
        wanted, kept = union(map(self._with_total.__getitem__, totals)), []
        for own, used in zip(self._digits[::-1], self._used[-2::-1], strict=True):
            after, wanted, fitting = wanted, 0, 0
            for digit, lacking in self._options[own]:
                if ways := after >> digit & lacking & used:
                    wanted |= ways
                    fitting |= digit
            kept.append(fitting)
        return kept[::-1]


_run, _digits_for = lru_cache(4096)(_Run), lru_cache(4096)(_Run.digits_for)


@cache
def _families(size: int) -> tuple[list[_Masks], list[int]]:
    """Return each set's digits, each with the sets that lack it; and the sets with each total."""
    sets, with_total = range(1 << size), [0] * (size * (size + 1) // 2 + 1)
    for each in sets:
        with_total[sum(members(each << 1))] |= 1 << each
    lacking = [(1 << v, mask_of(s for s in sets if not s >> v & 1)) for v in range(size)]
    return [[lacking[value] for value in members(each)] for each in sets], with_total


class Paths:
    """An automaton. The arcs of a layer are the bits of a mask, so a state's are taken at once."""

    def __init__(self, size: int, automaton: Automaton) -> None:
        self._cells, self._layers = automaton.cells, _masks_of_layers(size, automaton.layers)

    def narrow(self, digits: Digits) -> None:
        live, walked = -1, []
        for cell, (with_value, states) in zip(self._cells, self._layers, strict=True):
            own, allowed = digits[cell], 0
            for value, arcs in with_value:
                if own & value:
                    allowed |= arcs
            walked.append(taken := live & allowed)
            live = 0
            for into, out in states:
                if taken & into:
                    live |= out
        live = -1
        for cell, (with_value, states) in zip(self._cells[::-1], self._layers[::-1], strict=True):
            after, live, kept = live, 0, 0
            for into, out in states:
                if after & out:
                    live |= into
            live &= walked.pop()
            for value, arcs in with_value:
                if live & arcs:
                    kept |= value
            digits[cell] &= kept


@lru_cache(256)
def _masks_of_layers(size: int, layers: Layers) -> list[tuple[_Masks, _Masks]]:
    """Return each digit with its arcs, and for each next state the arcs into it and out of it."""
    found, out = [], defaultdict(int, {0: 1})
    for layer in layers[::-1]:
        with_digits, into, leaving = (defaultdict[int, int](int) for _ in range(3))
        for place, (source, target, digits) in enumerate(layer):
            with_digits[digits] |= (arc := 1 << place)
            into[target] |= arc
            leaving[source] |= arc
        values = (1 << value for value in range(size))
        with_value = [(v, union(a for d, a in with_digits.items() if d & v)) for v in values]
        found.append((with_value, [(arcs, out[state]) for state, arcs in into.items()]))
        out = leaving
    return found[::-1]


Narrower = Domain | Link | Total | Paths


def narrow(constraints: Sequence[Narrower], digits: Digits) -> bool:
    """Strike until each constraint is content. Return whether every cell has a digit left."""
    before = None
    while digits != before:
        before = digits.copy() if len(constraints) > 1 else digits
        for constraint in constraints:
            match constraint:
                case Total() | Paths():
                    constraint.narrow(digits)
                case Link():
                    a, b, table = constraint.a, constraint.b, constraint.table
                    digits[a], digits[b] = _partners(table, digits[a], digits[b])
                case Domain(cell, allowed):
                    digits[cell] &= allowed
                case _:
                    assert_never(constraint)
    return all(digits.values())


@lru_cache(1 << 16)
def _partners(table: Table, ours: int, theirs: int) -> tuple[int, int]:
    values = [value for value in members(ours) if table[value] & theirs]
    return mask_of(values), theirs & union(table[value] for value in values)
