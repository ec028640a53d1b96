"""Chooses how the counter enforces each constraint, and adds implied ones that speed it up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, starmap
from operator import or_
from typing import NamedTuple, assert_never

from twinsudoku.counter import families
from twinsudoku.counter.implied import implied_sums
from twinsudoku.counter.kernels.memory import MAX_HOUSE_STATES, POSITIONS, SUBSET_DIGITS
from twinsudoku.rules.distinctness import Parts, Peers, cliques, parts_of
from twinsudoku.rules.primitives import (
    Automaton,
    Cases,
    Constraints,
    Domain,
    Group,
    Layers,
    Link,
    Sum,
    Table,
)

_MOST_IMPLIED_PARTS, _MOST_IMPLIED_OPEN = 4, 6
"""An implied sum that is looser than this seldom strikes a digit, and costs as much as any."""


class Bundle(NamedTuple):
    """Cells that all differ, and the family of sets that their digits may make."""

    cells: tuple[int, ...]
    family: int


class PartedSum(NamedTuple):
    parts: Parts
    total: int
    most_open: int = POSITIONS
    """It rests while more of its cells are undecided."""

    @property
    def cells(self) -> tuple[int, ...]:
        return sum([cells for _, cells in self.parts], ())

    @property
    def is_cage(self) -> bool:
        return len(self.parts) == 1 and self.parts[0][0] == 1


class HouseAutomaton(NamedTuple):
    """An automaton that reads each digit once."""

    cells: tuple[int, ...]
    layers: Layers


class HouseCases(NamedTuple):
    cells: tuple[int, ...]
    cases: Cases


Wide = Bundle | PartedSum | Automaton | HouseAutomaton | HouseCases


@dataclass
class Plan:
    size: int
    domains: list[Domain] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    wide: list[Wide] = field(default_factory=list)
    """The cheapest first, which is the order in which they run."""


def plan_for(constraints: Constraints, beside: Constraints | None = None) -> Plan:
    """`beside` holds whenever these do, and tells which of their cells differ."""
    plan = Plan(constraints.size)
    sums: list[Sum] = []
    automata: list[Automaton] = []
    for item in constraints.items:
        match item:
            case Group():
                plan.groups.append(item)
            case Link():
                plan.links.append(item)
            case Sum():
                sums.append(item)
            case Automaton():
                automata.append(item)
            case Domain():
                plan.domains.append(item)
            case _:
                assert_never(item)
    if not (sums or automata or len(plan.links) > 2):
        return plan
    size, peers = constraints.size, constraints.peers
    if beside:
        peers = tuple(map(or_, peers, beside.peers))
    houses = [group.cells for group in plan.groups if len(group.cells) == size]
    in_parts = [parted(each, peers) for each in sums]
    implied = (parted(each, peers) for each in implied_sums(size, houses, [] if beside else sums))
    in_parts += [
        PartedSum(each.parts, each.total, _MOST_IMPLIED_OPEN)
        for each in implied
        if len(each.parts) <= _MOST_IMPLIED_PARTS
    ]
    if size <= SUBSET_DIGITS:
        plan.wide += _bundles(in_parts, plan.links, automata, size, peers)
        in_parts = [each for each in in_parts if not each.is_cage]
    else:
        in_parts = list(map(cell_by_cell, in_parts))
    plan.wide += sorted(in_parts, key=lambda each: len(each.cells))
    automata.sort(key=lambda each: sum(map(len, each.layers)))
    plan.wide += [_with_its_house(each, size, peers) for each in automata]
    return plan


def _with_its_house(automaton: Automaton, size: int, peers: Peers) -> Wide:
    cells, layers = automaton.cells, automaton.layers
    if automaton.cases:
        return HouseCases(cells, automaton.cases)
    fits = len(set(cells)) == len(cells) == size <= SUBSET_DIGITS
    if fits and sum(map(len, layers)) + 2 < MAX_HOUSE_STATES and len(cliques(cells, peers)) == 1:
        return HouseAutomaton(cells, layers)
    return automaton


def parted(equation: Sum, peers: Peers) -> PartedSum:
    parts = parts_of(equation, peers)
    if equation.weights[0] > 0:
        return PartedSum(parts, equation.total)
    return PartedSum(tuple([(-weight, cells) for weight, cells in parts]), -equation.total)


def _bundles(
    sums: list[PartedSum], links: list[Link], automata: list[Automaton], size: int, peers: Peers
) -> list[Bundle]:
    """Gather all that is known of the digits of each set of different cells."""
    known = [(each.cells, families.with_sum(each.total)) for each in sums if each.is_cage]
    known += _linked_cliques(links, peers)
    for each in automata:
        cells = tuple(sorted(set(each.cells)))
        if len(cells) == len(each.cells) < size and cliques(cells, peers) == [cells]:
            known.append((cells, families.spelt_by(each.layers)))
    merged: dict[tuple[int, ...], int] = {}
    for cells, family in known:
        merged[cells] = merged.get(cells, families.with_count(len(cells))) & family
    return sorted(starmap(Bundle, merged.items()), key=lambda each: len(each.cells))


def _linked_cliques(links: list[Link], peers: Peers) -> Iterator[tuple[tuple[int, ...], int]]:
    """Find three or more different cells of which every two have one table, as on a renban."""
    alike: defaultdict[Table, list[Link]] = defaultdict(list)
    for link in links:
        if peers[link.a] >> link.b & 1:
            alike[link.table].append(link)
    for table, some in alike.items():
        joined = [0] * len(peers)
        for link in some:
            joined[link.a] |= 1 << link.b
            joined[link.b] |= 1 << link.a
        sides = [(link.a, link.b) for link in some if joined[link.a] & joined[link.b]]
        in_triangles = set(chain.from_iterable(sides))
        for cells in cliques(in_triangles, joined):
            if 2 < len(cells) <= len(table):
                yield cells, families.pairwise_allowed(table)


def cell_by_cell(equation: PartedSum) -> PartedSum:
    """Above nine digits there are no families, so a part cannot know that its cells differ."""
    parts = tuple((weight, (cell,)) for weight, cells in equation.parts for cell in cells)
    return equation._replace(parts=parts)
