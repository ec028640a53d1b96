"""A part of a rule that a player takes in at once, such as a cage, a line or a dot."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import or_
from typing import NamedTuple

import numpy as np

from twinsudoku.explaining.fillings import Columns, list_fillings, rows_with
from twinsudoku.explaining.narrowing import Digits, Narrower, Total, narrow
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
    members,
)

MOST_CELLS = 12
"""Constraints that share cells are one part up to this size, and beyond it one each."""
_REMEMBERED = 4096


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
        self._narrowers = list(self._narrowers_of(apart))
        self._table: Table | None = None
        self.narrowed = lru_cache(_REMEMBERED)(self._narrowed)
        self.outcome = lru_cache(_REMEMBERED)(self._outcome)
        self.table = lru_cache(4)(self._table_for)

    def _narrowers_of(self, apart: Sequence[int]) -> Iterator[Narrower]:
        for each in self.constraints:
            if isinstance(each, Sum):
                yield Total(self.sheet.size, parts_of(each, apart), each.total)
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

    def _digits(self, marks: int) -> Digits:
        return {cell: self.sheet.digits(marks, cell) for cell in self.cells}

    def _narrowed(self, marks: int) -> int:
        """Return the candidates that its constraints leave, each by itself; none at a clash."""
        if not narrow(self._narrowers, digits := self._digits(marks)):
            return 0
        return union(own << cell * self.sheet.width for cell, own in digits.items())

    def _outcome(self, marks: int) -> Outcome | None:
        if not (left := self.narrowed(marks)):
            return None
        return outcome_of(self, marks, left)

    def is_broken(self, marks: int) -> bool:
        return not self.narrowed(marks & self.scope)

    def _table_for(self, marks: int) -> "Table | None":
        """Return a list that has all its fillings under these marks, if they are few enough."""
        table = self._table
        if table and not marks & ~table.marks:
            return table
        if len(self.cells) > MOST_CELLS or not self.narrowed(marks):
            return None
        sheet = self.sheet
        columns = list_fillings(sheet.size, self.constraints, sheet.peers, self._digits(marks))
        if columns is not None:
            table = self._table = Table(self, marks, columns)
            return table
        return None


class Table:
    """A part's fillings. It answers as a `Part` does, but misses nothing."""

    def __init__(self, part: Part, marks: int, columns: Columns) -> None:
        self.part, self.scope, self.marks, self._columns = part, part.scope, marks, columns
        self.sources, sheet = part.sources, part.sheet
        self._rows = [
            [
                (1 << cell * sheet.width + value, value, rows_with(column, value))
                for value in members(sheet.digits(marks, cell))
            ]
            for cell, column in columns.items()
        ]
        self.outcome = lru_cache(_REMEMBERED)(self._outcome)

    def _possible(self, marks: int) -> int:
        possible = -1
        for options in self._rows:
            allowed = 0
            for candidate, _, rows in options:
                if candidate & marks:
                    allowed |= rows
            possible &= allowed
        return possible

    def is_broken(self, marks: int) -> bool:
        return not self._possible(marks)

    def _outcome(self, marks: int) -> Outcome | None:
        if not (possible := self._possible(marks)):
            return None
        size = self.part.sheet.size
        places, holding = [0] * size, [0] * size
        for options in self._rows:
            for candidate, value, rows in options:
                if rows := rows & possible:
                    places[value] |= candidate
                    holding[value] |= rows
        held = [where for where, rows in zip(places, holding, strict=True) if rows == possible]
        return outcome_of(self.part, marks, union(places), tuple(w for w in held if w & w - 1))

    def combinations(self, marks: int) -> list[tuple[int, ...]]:
        """Return the values of each filling, in rising order and without repeats."""
        digits = self.part.sheet.digits
        allowed = np.array([digits(marks, cell) for cell in self._columns])
        rows = np.column_stack([*self._columns.values()])
        return sorted({*map(tuple, np.sort(rows[(allowed >> rows & 1).all(axis=1)]).tolist())})


def outcome_of(part: Part, marks: int, left: int, held: tuple[int, ...] = ()) -> Outcome:
    sheet, gone = part.sheet, marks ^ left
    scopes = [sheet.choices[cell].scope for cell in part.cells] if gone else []
    cells = tuple(left & scope for scope in scopes if gone & scope)
    return Outcome(cells, held, union(map(sheet.struck_by_all, cells + held)))


class RuleParts(NamedTuple):
    parts: list[Part]
    wholes: list[Part]
    """Its sums and automata, as `singles` fills them together."""


@lru_cache(maxsize=1024)
def parts_of_rule(sheet: Sheet, rule: Rule, alone: Constraints) -> RuleParts:
    if all(isinstance(item, Group) for item in alone.items):
        return RuleParts([], [])
    apart = list(map(or_, sheet.plain_peers, alone.peers))
    wholes = [Part(sheet, (rule,), items, apart) for items in filled_together(alone)]
    return RuleParts(
        [Part(sheet, (rule,), cluster, apart) for cluster in _clusters(alone.items)],
        [w for w in wholes if len(w.cells) <= MOST_FILLED_CELLS and not w.misses_nothing],
    )


def _clusters(items: Sequence[Constraint]) -> Iterator[Sequence[Constraint]]:
    if all(isinstance(item, Domain) for item in items):
        yield items
        return
    clusters: list[tuple[set[int], list[Constraint]]] = []
    for item in items:
        cells = set(cells_of(item))
        met = [cluster for cluster in clusters if cluster[0] & cells]
        clusters = [cluster for cluster in clusters if not cluster[0] & cells]
        joined = [each for _, others in met for each in others]
        clusters.append((cells.union(*(theirs for theirs, _ in met)), [*joined, item]))
    for cells, joined in clusters:
        yield from [joined] if len(cells) <= MOST_CELLS else ([each] for each in joined)
