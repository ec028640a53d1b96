"""A part of a rule that a player takes in at once, such as a cage, a line or a dot."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import and_
from typing import NamedTuple

import numpy as np

from twinsudoku.explaining.fillings import Halves, halved, list_fillings
from twinsudoku.explaining.narrowing import Digits, Narrower, Paths, Total, narrow
from twinsudoku.explaining.sheet import Area, Sheet, union
from twinsudoku.rules import Rule
from twinsudoku.rules.distinctness import MOST_FILLED_CELLS, filled_together, parts_of
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Constraints,
    Domain,
    Group,
    Link,
    Sum,
    cells_of,
    mask_of,
    members,
)

MOST_CELLS = 12
"""Constraints that share cells are one part up to this size, and beyond it one each."""
_MOST_FILLINGS, _MOST_FOR_A_TOTAL = 20_000, 4_000
_REMEMBERED = 4096
_FEW_FILLINGS = 64


class Outcome(NamedTuple):
    """A *claim* is a set of candidates of which one is true."""

    cells: tuple[int, ...]
    """A claim for each cell that loses candidates."""
    held: tuple[int, ...]
    """A claim for each digit that must be in one of several cells."""
    strikes: int
    """The bits that go by all these."""


class Part:
    """It remembers what it has worked out, and so gets faster. Threads may share it.

    Its methods take only its own cells' marks: `marks & part.scope`.
    """

    def __init__(
        self,
        sheet: Sheet,
        sources: tuple[Rule | str, ...],
        constraints: Sequence[Constraint],
        apart: Sequence[int],
        houses: tuple[Area, ...] = (),
    ) -> None:
        """`apart` has, for each cell, those that the rule's steps at `singles` know to differ.

        A total from the rule of 45 has the `houses` that were added up.
        """
        self.houses = houses
        self.sheet, self.sources, self.constraints = sheet, sources, constraints
        # An automaton rules fillings out early only if its cells come in its own order.
        ordered = sorted(constraints, key=lambda each: not isinstance(each, Automaton))
        self.cells = tuple(dict.fromkeys(cell for each in ordered for cell in cells_of(each)))
        self.scope = sheet.span(self.cells)
        self.scopes = [sheet.choices[cell].scope for cell in self.cells]
        self._starts = [(cell, cell * sheet.width) for cell in self.cells]
        self._narrowers = list(self._narrowers_of(apart))
        self._widest: Table | None = None
        self.narrowed = lru_cache(_REMEMBERED)(self._narrowed)
        self.outcome = lru_cache(_REMEMBERED)(self._outcome)
        self.table = lru_cache(8)(self._table_for)

    def _narrowers_of(self, apart: Sequence[int]) -> Iterator[Narrower]:
        for each in self.constraints:
            if isinstance(each, Sum):
                yield Total(self.sheet.size, parts_of(each, apart), each.total)
            elif isinstance(each, Automaton):
                yield Paths(self.sheet.size, each)
            elif (
                isinstance(each, Link) and (apart[each.a] | self.sheet.peers[each.a]) >> each.b & 1
            ):
                yield Link(each.a, each.b, tuple(d & ~(1 << v) for v, d in enumerate(each.table)))
            elif not isinstance(each, Group):
                yield each

    @property
    def misses_nothing(self) -> bool:
        """Whether `narrowed` is exact, as it is for a cage."""
        first, *others = self._narrowers
        return isinstance(first, Total) and len(first.parts) == 1 and not others

    def is_slack(self, marks: int) -> bool:
        """Return whether it is a sum that is far from its least and its greatest value."""
        digits = self._digits(marks)
        return all(
            isinstance(n, Total) and n.slack(digits) > self.sheet.size for n in self._narrowers
        )

    def _digits(self, marks: int) -> Digits:
        any_digit = self.sheet.any_digit
        return {cell: marks >> start & any_digit for cell, start in self._starts}

    def _narrowed(self, marks: int) -> int:
        """Return the candidates that its constraints leave, each by itself; none at a clash."""
        if not narrow(self._narrowers, digits := self._digits(marks)):
            return 0
        return union([digits[cell] << start for cell, start in self._starts])

    def _outcome(self, marks: int) -> Outcome | None:
        if not (left := self.narrowed(marks)):
            return None
        return outcome_of(self, marks, left)

    def is_broken(self, marks: int) -> bool:
        return not self.narrowed(marks & self.scope)

    def _table_for(self, marks: int) -> "Table | None":
        """Return its fillings under these marks, if they are few enough.

        Fewer marks never make the listing longer, so the answer is the same whatever is kept.
        """
        if (widest := self._widest) and not marks & ~widest.marks:
            return widest.within(marks)
        if len(self.cells) > MOST_CELLS:
            return None
        sheet = self.sheet
        most = _MOST_FOR_A_TOTAL if self.houses else _MOST_FILLINGS
        fillings = list_fillings(
            sheet.size, self.constraints, sheet.peers, self._digits(marks), most
        )
        if fillings is None:
            return None
        table = self._widest = Table(self, marks, fillings)
        return table


class Table:
    """A part's fillings under some marks. It answers as a `Part` does, but misses nothing."""

    def __init__(self, part: Part, marks: int, fillings: np.ndarray) -> None:
        """`fillings` has a row for each cell, and a column for each filling."""
        self.part, self.scope, self.marks, self.fillings = part, part.scope, marks, fillings
        self.sources, sheet = part.sources, part.sheet
        values = np.arange(sheet.size, dtype=np.int8)[:, None]
        packed = np.packbits(fillings[:, None] == values, axis=2, bitorder="little")
        self._every: int = (1 << fillings.shape[1]) - 1
        self._without: dict[int, int] = {}
        """For each candidate, the fillings that do without it, as a bit mask."""
        with_value = defaultdict[int, list[tuple[int, int]]](list)
        for cell, of_cell in zip(part.cells, packed, strict=True):
            for value in members(sheet.digits(marks, cell)):
                having = int.from_bytes(of_cell[value].tobytes(), "little")
                self._without[cell * sheet.width + value] = self._every ^ having
                with_value[value].append((1 << cell * sheet.width + value, having))
        self._with_value = [with_value[value] for value in sorted(with_value)]
        self.outcome = lru_cache(_REMEMBERED)(self._outcome)

    @cached_property
    def halves(self) -> Halves:
        return halved(self.part.sheet.size, self.part.cells, self.fillings)

    def is_wasteful(self, marks: int) -> bool:
        """Return whether so many fillings have gone that it pays to drop them."""
        return self._every.bit_length() > 2 * self._possible(marks).bit_count() + _FEW_FILLINGS

    def within(self, marks: int) -> "Table":
        if marks == self.marks:
            return self
        count = self.fillings.shape[1]
        packed = np.frombuffer(self._possible(marks).to_bytes(count // 8 + 1, "little"), np.uint8)
        kept = np.unpackbits(packed, count=count, bitorder="little").view(bool)
        return Table(self.part, marks, self.fillings.compress(kept, axis=1))

    def _possible(self, marks: int) -> int:
        possible, gone = self._every, self.marks & ~marks
        while gone:
            possible &= self._without[candidate := gone.bit_length() - 1]
            gone ^= 1 << candidate
        return possible

    def is_broken(self, marks: int) -> bool:
        return not self._possible(marks)

    def _outcome(self, marks: int) -> Outcome | None:
        if not (possible := self._possible(marks)):
            return None
        left, held = 0, []
        for options in self._with_value:
            places = holding = 0
            for candidate, having in options:
                if having := having & possible:
                    places |= candidate
                    holding |= having
            left |= places
            if holding == possible and places & places - 1:
                held.append(places)
        return outcome_of(self.part, marks, left, tuple(held))

    def premises(self, marks: int, claims: Sequence[int]) -> int:
        """Return the marks with every lost candidate put back that the claims can do with."""
        against = 0
        for claim in claims:
            cell, *others = self.part.sheet.cells_of(claim)
            # Of one cell, only what it loses now is to be shown: the reader sees the rest.
            kept = claim if others else claim | self.part.sheet.span([cell]) & ~marks
            against |= self._possible(self.marks & ~kept)
        missing = members(self.marks & ~marks)
        later = [*accumulate((self._without[each] for each in missing[::-1]), and_, initial=-1)]
        for candidate, by_the_rest in zip(missing, later[-2::-1], strict=True):
            if against & by_the_rest:
                against &= self._without[candidate]
            else:
                marks |= 1 << candidate
        return marks

    def combinations(self) -> list[tuple[int, ...]]:
        """Return the values of each filling, in rising order and without repeats."""
        ways = np.sort(self.fillings, axis=0)
        _, firsts = np.unique(32 ** np.arange(len(ways)) @ ways[::-1], return_index=True)
        return [*map(tuple, ways.T[firsts].tolist())]


_NOTHING = Outcome((), (), 0)


def outcome_of(part: Part, marks: int, left: int, held: tuple[int, ...] = ()) -> Outcome:
    if not ((gone := marks ^ left) or held):
        return _NOTHING
    cells = tuple([left & scope for scope in part.scopes if gone & scope]) if gone else ()
    return Outcome(cells, held, union(map(part.sheet.struck_by_all, cells + held)))


def parts_of_rule(sheet: Sheet, rule: Rule, alone: Constraints) -> Iterator[Part]:
    if not all(isinstance(item, Group) for item in alone.items):
        yield from (_part_for(sheet, rule, alone, items) for items in _clusters(alone.items))


def wholes_of_rule(sheet: Sheet, rule: Rule, alone: Constraints) -> Iterator[Part]:
    """Return its sums and automata, as `singles` fills them together."""
    wholes = (_part_for(sheet, rule, alone, items) for items in filled_together(alone))
    return (w for w in wholes if len(w.cells) <= MOST_FILLED_CELLS and not w.misses_nothing)


def _part_for(sheet: Sheet, rule: Rule, alone: Constraints, items: Sequence[Constraint]) -> Part:
    cells = {cell for item in items for cell in cells_of(item)}
    within = mask_of(cells)
    apart = tuple([(c, (sheet.plain_peers[c] | alone.peers[c]) & within) for c in cells])
    return _part(sheet, rule, tuple(items), apart)


@lru_cache(maxsize=2048)
def _part(
    sheet: Sheet, rule: Rule, items: tuple[Constraint, ...], apart: tuple[tuple[int, int], ...]
) -> Part:
    """A rule such as `negative` changes with each dot, but most of its parts do not."""
    peers = [0] * len(sheet.cells)
    for cell, others in apart:
        peers[cell] = others
    return Part(sheet, (rule,), items, peers)


def _clusters(items: Sequence[Constraint]) -> Iterator[Sequence[Constraint]]:
    if len(items) == 1 or all(isinstance(item, Domain) for item in items):
        yield items
        return
    clusters: list[tuple[int, list[Constraint]]] = []
    for item in items:
        cells = mask_of(cells_of(item))
        met = [cluster for cluster in clusters if cluster[0] & cells]
        clusters = [cluster for cluster in clusters if not cluster[0] & cells]
        joined = [each for _, others in met for each in others]
        clusters.append((cells | union([theirs for theirs, _ in met]), [*joined, item]))
    for cells, joined in clusters:
        yield from [joined] if cells.bit_count() <= MOST_CELLS else ([each] for each in joined)
