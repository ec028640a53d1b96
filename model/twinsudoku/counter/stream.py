"""Lays out wide constraints and facts as `kernels.wide` and `kernels.facts` read them."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from twinsudoku.counter.families import WITH_COUNT, WITH_SUM, WITH_VALUE
from twinsudoku.counter.kernels.automata import FIRST
from twinsudoku.counter.kernels.facts import DOMAIN, GROUP, LINK, WIDE
from twinsudoku.counter.kernels.memory import MAX_FACT_VECTORS, MAX_SIZE, POSITIONS
from twinsudoku.counter.kernels.wide import AUTOMATON, BUNDLE, CASES, HOUSE, SUM
from twinsudoku.counter.planning import Bundle, HouseAutomaton, HouseCases, PartedSum, Plan, Wide
from twinsudoku.jit.decorators import Record
from twinsudoku.jit.lanes import LANES
from twinsudoku.rules.primitives import Cases, Layers, Table, mask_of, members, reversed_table

Fields = dict[str, Any]
"""Of a solver, by name: a number, or the first rows of an array."""

_VECTOR_BYTES = 4 * LANES
_PATIENCE = 50
"""Without wide constraints a node is cheap, and weighing a guess would cost as much again."""
_WEIGHT_OF_A_CONSTRAINT = 10
"""Before any failure, its cells share this much, so that the first guesses fall among them."""


def vectors(masks: Iterable[int], width: int = 1) -> np.ndarray:
    """Return a row of `width` vectors for each bit mask."""
    raw = b"".join([mask.to_bytes(width * _VECTOR_BYTES, "little") for mask in masks])
    return np.frombuffer(raw, "<u4").reshape(-1, width * LANES)


def fact_rows(mask: int) -> np.ndarray:
    return vectors([mask], MAX_FACT_VECTORS).reshape(-1, LANES)


_FAMILIES: Fields = {
    "with_sum": vectors(WITH_SUM, 2).reshape(-1, 2, LANES),
    "with_value": vectors(WITH_VALUE, 2).reshape(-1, 2, LANES),
    "of_size": vectors(WITH_COUNT, 2)[:, :LANES],
    # Giving a set the sixth, seventh or eighth digit moves it one, two or four lanes.
    "lane_order": np.arange(LANES) ^ np.array([[0, 0, 0, 0, 0, 1, 2, 4, 0]]).T,
}


def add_families(solver: Record) -> None:
    for name, value in _FAMILIES.items():
        solver[name] = value


class Stream:
    """The items of `solver.tables`, as they are added. Each method returns where it put them."""

    def __init__(self, size: int, reserved: int = 0) -> None:
        self._size, self.items = size, [0] * reserved
        self._moves_at: dict[int, int] = {}
        self._cases_at: dict[Cases, int] = {}

    def add_wide(self, constraint: Wide) -> int:
        row = self.add_cells(constraint.cells)
        kind, *body = self._body(constraint)
        most_open = constraint.most_open if isinstance(constraint, PartedSum) else POSITIONS
        self.items += [kind, row, most_open, *body]
        return len(self.items) - len(body) - 3

    def add_cells(self, cells: Iterable[int]) -> int:
        return self._add_rows(mask_of(cells), 1)

    def add_supports(self, table: Table) -> int:
        return self._add_cases((table,))

    def _add_cases(self, cases: Cases) -> int:
        """Each is a row of 16-bit items."""
        if cases not in self._cases_at:
            rows = array("H", chain(*[each + (0,) * (MAX_SIZE - len(each)) for each in cases]))
            self._cases_at[cases] = self._add_rows(int.from_bytes(rows, "little"), len(cases))
        return self._cases_at[cases]

    def _body(self, constraint: Wide) -> list[int]:
        cells = constraint.cells
        if isinstance(constraint, Bundle):
            return [BUNDLE, self._add_rows(constraint.family, 2), len(cells), *cells]
        if isinstance(constraint, HouseCases):
            return [CASES, self._add_cases(constraint.cases), len(constraint.cases), *cells]
        if not isinstance(constraint, PartedSum):
            kind = HOUSE if isinstance(constraint, HouseAutomaton) else AUTOMATON
            return [kind, self._add_moves(constraint.layers), len(cells), *cells]
        body = [SUM, constraint.total, len(constraint.parts)]
        for weight, part in constraint.parts:
            body += [weight, len(part), *part]
        return body

    def _add_rows(self, mask: int, rows: int) -> int:
        self.items += [0] * (-len(self.items) % LANES)
        self.items += memoryview(mask.to_bytes(rows * _VECTOR_BYTES, "little")).cast("i")
        return len(self.items) // LANES - rows

    def _add_moves(self, layers: Layers) -> int:
        """Rules that are alike share their layers, and so their moves."""
        if id(layers) not in self._moves_at:
            self._moves_at[id(layers)] = len(self.items)
            self.items += _moves(layers, self._size)
        return self._moves_at[id(layers)]


@lru_cache(maxsize=64)
def _moves(layers: Layers, size: int) -> Sequence[int]:
    moves, first = [0] * (size * FIRST), FIRST
    for arcs in layers:
        states = arcs[-1].source + 1
        moves += [0] * (size * states)
        for source, target, digits in arcs:
            for value in members(digits):
                moves[(first + source) * size + value] = first + states + target
        first += states
    return array("i", moves)


class Tables:
    """A board that has any such constraints has no bands, so each cell is its own position."""

    def __init__(self, plan: Plan, switched: dict[int, Plan], fact_vectors: int) -> None:
        size, count = plan.size, len(plan.wide)
        facts_at = count + sum(len(each.wide) for each in switched.values())
        self._stream = stream = Stream(size, facts_at + fact_vectors * POSITIONS)
        watchers, self._weights = [0] * size**2, [1.0] * POSITIONS
        for index, constraint in enumerate(plan.wide):
            stream.items[index], bit = self._add_wide(constraint), 1 << index % POSITIONS
            for cell in constraint.cells:
                watchers[cell] |= bit
        for link in plan.links:
            weight = _weight_at_an_end(link.table)
            self._weights[link.a] += weight
            self._weights[link.b] += weight
        for fact, each in switched.items():
            steps = list(self._steps(each))
            stream.items[facts_at + fact] = len(stream.items)
            stream.items += [len(steps), *chain(*steps)]
        self.items = np.frombuffer(array("i", stream.items), np.int32)
        self.fields: Fields = {
            "wide_count": count,
            "patience": 0 if facts_at or switched else _PATIENCE,
            "first_weight": np.frombuffer(array("f", self._weights), np.float32),
        }
        if facts_at:
            self.fields |= _FAMILIES
            self.fields["watchers"] = vectors(watchers)
        if switched:
            self.fields |= {"fact_vectors": fact_vectors, "facts_at": facts_at}
            self.fields["all_facts"] = fact_rows(mask_of(switched))

    def _steps(self, plan: Plan) -> Iterator[tuple[int, int, int, int]]:
        stream = self._stream
        for domain in plan.domains:
            yield DOMAIN, domain.cell, domain.digits, 0
        for group in plan.groups:
            yield GROUP, stream.add_cells(group.cells), 0, 0
        for link in plan.links:
            forwards, backwards = map(stream.add_supports, (reversed_table(link.table), link.table))
            yield LINK, link.a, link.b, len(stream.items)
            stream.items += [link.b, forwards, 0, link.a, backwards, 0]
        for constraint in plan.wide:
            yield WIDE, self._add_wide(constraint), 0, 0

    def _add_wide(self, constraint: Wide) -> int:
        weights, cells = self._weights, constraint.cells
        share = _WEIGHT_OF_A_CONSTRAINT / len(cells)
        for cell in cells:
            weights[cell] += share
        return self._stream.add_wide(constraint)


@lru_cache(maxsize=1024)
def _weight_at_an_end(table: Table) -> float:
    banned = 1 - sum(map(int.bit_count, table)) / len(table) ** 2
    return _WEIGHT_OF_A_CONSTRAINT * banned / 2
