"""The steps that a player may take under some rules, laid out as `kernels.deduction` reads them.

Each rule stands alone. What the counter gains from merging rules, or from sums that several of
them imply, is beyond a player at either level.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np

from twinsudoku.counter import families
from twinsudoku.counter.kernels.memory import SUBSET_DIGITS
from twinsudoku.counter.planning import Bundle, PartedSum, cell_by_cell, parted
from twinsudoku.counter.stream import Stream
from twinsudoku.jit.lanes import LANES
from twinsudoku.logic.kernels import deduction
from twinsudoku.logic.kernels.player import ALWAYS, TIERS
from twinsudoku.rules import Rule
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.distinctness import (
    MOST_FILLED_CELLS,
    Peers,
    filled_together,
    groups_in_sight,
    houses_of,
)
from twinsudoku.rules.facts import Facts
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.primitives import (
    Automaton,
    Constraints,
    Domain,
    Link,
    Sum,
    Table,
    allows_equal,
    reversed_table,
)

_TIER_OF = {
    deduction.WIDE_STEP: 1,
    deduction.FILLINGS_STEP: 2,
    deduction.LOCKED_STEP: 3,
    deduction.SUBSETS_STEP: 4,
}
"""The rest are in tier 0."""


class _Step(NamedTuple):
    kind: int
    cells: Iterable[int]
    body: list[int]
    fact: int
    other_fact: int = ALWAYS


class Steps:
    def __init__(self, layout: Layout, rules: tuple[Rule, ...], facts: Facts) -> None:
        """The rules always hold, and each switch only where its fact does."""
        self._size, self._stream = layout.size, Stream(layout.size)
        self._houses = houses_of(layout.size, layout.houses)
        sources = [(ALWAYS, self._houses), *((ALWAYS, compile_alone(r, layout)) for r in rules)]
        sources += facts.constraints.items()
        self._groups_at: defaultdict[int, set[tuple[int, frozenset[int]]]] = defaultdict(set)
        groups = [(fact, frozenset(g)) for fact, each in sources for g in groups_in_sight(each)]
        for fact, cells in groups:
            for cell in cells:
                self._groups_at[cell].add((fact, cells))
        steps = [step for each in dict.fromkeys(groups) for step in self._in_group(*each)]
        steps += [step for source in sources for step in self._of_rule(*source)]
        self.tier_start = self._lay_out(steps)
        self.items = np.array(self._stream.items, np.int32)

    def _lay_out(self, steps: list[_Step]) -> list[int]:
        stream = self._stream
        tiers: list[list[tuple[_Step, int]]] = [[] for _ in range(TIERS)]
        for step in steps:
            tiers[_TIER_OF.get(step.kind, 0)].append((step, len(stream.items)))
            stream.items += step.body
        starts = [-(-len(stream.items) // LANES)]
        for tier in tiers:
            for step, body in tier:
                stream.add_cells(step.cells)
                stream.items += [step.kind, step.fact, step.other_fact, body]
            starts.append(starts[-1] + 2 * len(tier))
        return starts

    def _in_group(self, fact: int, cells: frozenset[int]) -> Iterator[_Step]:
        yield _Step(deduction.SINGLES_STEP, cells, _listed(cells), fact)
        if len(cells) > 2:
            yield _Step(deduction.SUBSETS_STEP, cells, _listed(cells), fact)
        if len(cells) == self._size:
            for other_fact, other in set().union(*(self._groups_at[cell] for cell in cells)):
                if 1 < len(cells & other) < len(other):
                    body = _listed(cells & other, cells - other, other - cells)
                    yield _Step(deduction.LOCKED_STEP, cells - other, body, fact, other_fact)

    def _of_rule(self, fact: int, rule: Constraints) -> Iterator[_Step]:
        for item in rule.items:
            if isinstance(item, Domain):
                yield _Step(deduction.DOMAIN_STEP, (item.cell,), [item.cell, item.digits], fact)
            elif isinstance(item, Link):
                yield from self._of_link(fact, item, rule)
        for items in filled_together(rule):
            peers = tuple(map(or_, self._houses.peers, rule.peers))
            wide = [each for item in items for each in self._as_wide(item, peers)]
            places = [self._stream.add_wide(each) for each in wide]
            for each, at in zip(wide, places, strict=True):
                yield _Step(deduction.WIDE_STEP, each.cells, [at, *_listed(each.cells)], fact)
            cells = frozenset(cell for item in items for cell in item.cells)
            is_cage = len(wide) == 1 and isinstance(wide[0], Bundle)  # which is exact already
            if not is_cage and len(cells) <= MOST_FILLED_CELLS:
                body = [*_listed(cells, places), *self._groups_among(sorted(cells))]
                yield _Step(deduction.FILLINGS_STEP, cells, body, fact)

    def _groups_among(self, cells: list[int]) -> list[int]:
        groups = {
            (fact, sum(1 << place for place, cell in enumerate(cells) if cell in group))
            for fact, group in set().union(*(self._groups_at[cell] for cell in cells))
        }
        meeting = sorted(each for each in groups if each[1].bit_count() > 1)
        return [len(meeting), *chain(*meeting)]

    def _of_link(self, fact: int, link: Link, rule: Constraints) -> Iterator[_Step]:
        """The two cells differ for as long as a group holds them both."""
        a, b = link.a, link.b
        apart = set()
        if allows_equal(link.table):
            apart = {each for each, cells in self._groups_at[a] if b in cells}
            apart |= {ALWAYS} if rule.peers[a] >> b & 1 else set()
        tables = dict.fromkeys([ALWAYS] if ALWAYS in apart else apart, _unequal(link.table))
        for other_fact, table in ({ALWAYS: link.table} | tables).items():
            rows = map(self._stream.add_supports, (table, reversed_table(table)))
            yield _Step(deduction.LINK_STEP, (a, b), [a, b, *rows], fact, other_fact)

    def _as_wide(
        self, item: Sum | Automaton, peers: Peers
    ) -> Iterator[Bundle | PartedSum | Automaton]:
        if isinstance(item, Automaton):
            yield item
            return
        whole = parted(item, peers)
        if self._size > SUBSET_DIGITS:
            whole = cell_by_cell(whole)
        elif whole.is_cage:
            yield Bundle(whole.cells, families.with_sum(whole.total))
            return
        yield whole
        # A sum passes over a part whose every total will do, though its cells must still differ.
        for _, cells in whole.parts:
            if len(cells) > 1:
                yield Bundle(cells, families.with_count(len(cells)))


steps_for = lru_cache(maxsize=8)(Steps)


def _listed(*lists: Sequence[int] | frozenset[int]) -> list[int]:
    return [item for cells in lists for item in (len(cells), *sorted(cells))]


@lru_cache(maxsize=1024)
def _unequal(table: Table) -> Table:
    return tuple(digits & ~(1 << value) for value, digits in enumerate(table))
