"""A player who takes the steps of one level, and makes one choice between two digits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, product
from operator import or_
from typing import TypeVar, assert_never

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.settings import Level
from twinsudoku.rules import layout_of
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.distinctness import (
    Parts,
    filled_together,
    groups_in_sight,
    houses_of,
    parts_of,
)
from twinsudoku.rules.primitives import (
    Automaton,
    Constraints,
    Domain,
    Group,
    Link,
    Sum,
    members,
    value_of,
)

Candidates = list[int]
"""Each cell's candidates."""
Step = Callable[[Candidates], None]
State = TypeVar("State")

_MOST_DIGITS_FOR_SETS = 9


class Player:
    """With `tries_fillings` it strikes at least what the solver does, but it is far slower."""

    def __init__(
        self, puzzle: Board, level: Level, budget: Budget, *, tries_fillings: bool = False
    ) -> None:
        self._size, self._givens, self._budget = puzzle.size, puzzle.givens, budget
        layout = layout_of(puzzle.size, puzzle.rules)
        self._houses = houses_of(puzzle.size, layout.houses)
        rules = [self._houses, *(compile_alone(rule, layout) for rule in puzzle.rules)]
        self._groups = {frozenset(cells) for rule in rules for cells in groups_in_sight(rule)}
        self._peers = houses_of(puzzle.size, map(tuple, self._groups)).peers
        self._tiers: list[list[Step]] = [
            [partial(self._subsets, group, (1,)) for group in self._groups],
            [step for rule in rules for step in self._steps_of(rule)],
        ]
        if level == "basic":
            houses = [group for group in self._groups if len(group) == puzzle.size]
            self._tiers += [
                [partial(_lock, u, g) for u in houses for g in self._groups if len(u & g) > 1],
                [partial(self._subsets, group, (2, 3)) for group in self._groups],
            ]
        if tries_fillings:
            wide = (items for rule in rules for items in filled_together(rule))
            self._tiers.append([partial(self._fill, items) for items in wide])

    def forks(self, cells: Iterable[int]) -> Iterator[int]:
        """Yield those of the cells that are fair forks."""
        candidates = self._opening()
        for cell in cells:
            choices = [
                [*candidates[:cell], 1 << v, *candidates[cell + 1 :]]
                for v in members(candidates[cell])
            ]
            if len(choices) == 2 and all(
                all(digits.bit_count() == 1 for digits in self._deduced(each)) for each in choices
            ):
                yield cell

    def finishes(self) -> bool:
        """Say whether the steps fill the grid with no fork."""
        return all(digits.bit_count() == 1 for digits in self._opening())

    def _opening(self) -> Candidates:
        anything = (1 << self._size) - 1
        return self._deduced([anything if s == BLANK else 1 << value_of(s) for s in self._givens])

    def _deduced(self, candidates: Candidates) -> Candidates:
        tier = 0
        while tier < len(self._tiers):
            self._budget.check()
            before = candidates.copy()
            for step in self._tiers[tier]:
                step(candidates)
            tier = tier + 1 if candidates == before else 0
        return candidates

    def _subsets(
        self, group: frozenset[int], counts: tuple[int, ...], candidates: Candidates
    ) -> None:
        """A single is a subset of one."""
        for count in counts:
            for cells, digits in _confined({cell: candidates[cell] for cell in group}, count):
                for cell in group.difference(cells):
                    candidates[cell] &= ~digits
            values = range(self._size if len(group) == self._size else 0)
            places = {v: sum((candidates[cell] >> v & 1) << cell for cell in group) for v in values}
            for hidden, where in _confined(places, count):
                for cell in members(where):
                    candidates[cell] &= sum(1 << value for value in hidden)

    def _fill(self, items: list[Sum | Automaton], candidates: Candidates) -> None:
        """Ask CP-SAT for a filling with each digit in turn."""
        from twinsudoku.cpsat.one_grid import other_solution

        fitting = {cell: 0 for item in items for cell in item.cells}
        groups = [Group(tuple(group & fitting.keys())) for group in self._groups]
        domains = [Domain(cell, candidates[cell]) for cell in fitting]
        rule = Constraints(self._size, (*domains, *groups, *items))
        for cell, value in product(fitting, range(self._size)):
            if (candidates[cell] & ~fitting[cell]) >> value & 1:
                puzzle = with_cell(BLANK * len(candidates), cell, SYMBOLS[value + 1])
                if grid := other_solution(rule, puzzle, (), self._budget):
                    for each in fitting:
                        fitting[each] |= 1 << value_of(grid[each])
        for cell, digits in fitting.items():
            candidates[cell] = digits

    def _steps_of(self, rule: Constraints) -> Iterator[Step]:
        for item in rule.items:
            match item:
                case Domain():
                    yield partial(_restrict, item)
                case Link(a, b):
                    yield partial(_follow, item, bool((self._peers[a] | rule.peers[a]) >> b & 1))
                case Sum():
                    parts = parts_of(item, list(map(or_, self._houses.peers, rule.peers)))
                    if self._size > _MOST_DIGITS_FOR_SETS:
                        parts = tuple((w, (cell,)) for w, cells in parts for cell in cells)
                    yield partial(_add_up, parts, item.total)
                case Automaton():
                    yield partial(_spell, item)
                case Group():
                    pass
                case _:
                    assert_never(item)


def _confined(options: dict[int, int], count: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Yield each so many keys that have only as many options between them, and those options."""
    few = [key for key, bits in options.items() if min(count, 2) <= bits.bit_count() <= count]
    for keys in combinations(few, count):
        if (union := reduce(or_, map(options.__getitem__, keys))).bit_count() == count:
            yield keys, union


def _lock(house: frozenset[int], group: frozenset[int], candidates: Candidates) -> None:
    elsewhere = reduce(or_, (candidates[cell] for cell in house - group), 0)
    for cell in group - house:
        candidates[cell] &= elsewhere


def _restrict(domain: Domain, candidates: Candidates) -> None:
    candidates[domain.cell] &= domain.digits


def _follow(link: Link, must_differ: bool, candidates: Candidates) -> None:
    partners = {
        value: link.table[value] & candidates[link.b] & ~(must_differ << value)
        for value in members(candidates[link.a])
    }
    candidates[link.a] = sum(1 << value for value, digits in partners.items() if digits)
    candidates[link.b] = reduce(or_, partners.values(), 0)


def _add_up(parts: Parts, total: int, candidates: Candidates) -> None:
    """A state is the sum so far, and the digits that the part in hand has used."""
    terms = [(cell, weight, cell == cells[-1]) for weight, cells in parts for cell in cells]

    def move(layer: int, state: tuple[int, int], value: int) -> tuple[int, int] | None:
        (so_far, used), (_, weight, is_last) = state, terms[layer]
        if used >> value & 1:
            return None
        return so_far + weight * (value + 1), 0 if is_last else used | 1 << value

    _keep_paths([cell for cell, _, _ in terms], (0, 0), move, (total, 0), candidates)


def _spell(automaton: Automaton, candidates: Candidates) -> None:
    moves = [
        {(arc.source, value): arc.target for arc in arcs for value in members(arc.digits)}
        for arcs in automaton.layers
    ]
    _keep_paths(automaton.cells, 0, lambda layer, *key: moves[layer].get(key), 0, candidates)


def _keep_paths(
    cells: Sequence[int],
    start: State,
    move: Callable[[int, State, int], State | None],
    end: State,
    candidates: Candidates,
) -> None:
    """Keep the digits with which the cells, in order, lead from the start to the end."""
    layers, states = [], {start}
    for layer, cell in enumerate(cells):
        tried = ((s, v, move(layer, s, v)) for v in members(candidates[cell]) for s in states)
        layers.append([(source, v, target) for source, v, target in tried if target is not None])
        states = {target for _, _, target in layers[-1]}
    states = {end}
    for cell, arcs in zip(reversed(cells), reversed(layers), strict=True):
        useful = [(source, value) for source, value, target in arcs if target in states]
        candidates[cell] &= sum({1 << value for _, value in useful})
        states = {source for source, _ in useful}
