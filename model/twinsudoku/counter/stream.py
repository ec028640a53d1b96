"""Lays out wide constraints and facts as `kernels.wide` and `kernels.facts` read them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from twinsudoku.counter.families import WITH_SUM, WITH_VALUE
from twinsudoku.counter.kernels.automata import FIRST
from twinsudoku.counter.kernels.facts import DOMAIN, GROUP, LINK, WIDE
from twinsudoku.counter.kernels.memory import MAX_FACT_VECTORS, MAX_SIZE, POSITIONS
from twinsudoku.counter.kernels.wide import AUTOMATON, BUNDLE, SUM
from twinsudoku.counter.planning import Bundle, PartedSum, Plan
from twinsudoku.jit.decorators import Record
from twinsudoku.jit.lanes import LANES
from twinsudoku.rules.primitives import Automaton, Layers, Table, members, reversed_table

_VECTOR_BYTES = 4 * LANES
_PATIENCE = 50
"""Without wide constraints a node is cheap, and weighing a guess would cost as much again."""
_WEIGHT_OF_A_CONSTRAINT = 10
"""Before any failure, its cells share this much, so that the first guesses fall among them."""


def vectors(masks: Iterable[int], width: int = 1) -> np.ndarray:
    """Return a row of `width` vectors for each bit mask."""
    raw = b"".join(mask.to_bytes(width * _VECTOR_BYTES, "little") for mask in masks)
    return np.frombuffer(raw, "<u4").reshape(-1, width * LANES)


def fact_rows(mask: int) -> np.ndarray:
    return vectors([mask], MAX_FACT_VECTORS).reshape(-1, LANES)


_WITH_SUM = vectors(WITH_SUM, 2).reshape(-1, 2, LANES)
_WITH_VALUE = vectors(WITH_VALUE, 2).reshape(-1, 2, LANES)


def add_families(solver: Record) -> None:
    solver["with_sum"], solver["with_value"] = _WITH_SUM, _WITH_VALUE


class Stream:
    """The items of `solver.tables`, as they are added. Each method returns where it put them."""

    def __init__(self, size: int, reserved: int = 0) -> None:
        self._size, self.items = size, [0] * reserved
        self._moves_at: dict[int, int] = {}
        self._supports_at: dict[Table, int] = {}

    def add_wide(self, constraint: Bundle | PartedSum | Automaton) -> int:
        row = self.add_cells(constraint.cells)
        kind, *body = self._body(constraint)
        most_open = constraint.most_open if isinstance(constraint, PartedSum) else POSITIONS
        self.items += [kind, row, most_open, *body]
        return len(self.items) - len(body) - 3

    def add_cells(self, cells: Iterable[int]) -> int:
        return self._add_rows(sum(1 << cell for cell in set(cells)), 1)

    def add_supports(self, table: Table) -> int:
        if table not in self._supports_at:
            packed = sum(digits << MAX_SIZE * value for value, digits in enumerate(table))
            self._supports_at[table] = self._add_rows(packed, 1)
        return self._supports_at[table]

    def _body(self, constraint: Bundle | PartedSum | Automaton) -> list[int]:
        cells = constraint.cells
        if isinstance(constraint, Bundle):
            return [BUNDLE, self._add_rows(constraint.family, 2), len(cells), *cells]
        if isinstance(constraint, Automaton):
            return [AUTOMATON, self._add_moves(constraint.layers), len(cells), *cells]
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
            size, first = self._size, FIRST
            moves = [0] * (size * FIRST)
            for arcs in layers:
                states = arcs[-1].source + 1
                moves += [0] * (size * states)
                for source, target, digits in arcs:
                    for value in members(digits):
                        moves[(first + source) * size + value] = first + states + target
                first += states
            self.items += moves
        return self._moves_at[id(layers)]


class Tables:
    """A board that has any such constraints has no bands, so each cell is its own position."""

    def __init__(self, plan: Plan, switched: dict[int, Plan], fact_vectors: int) -> None:
        self._size, self._count, self._fact_vectors = plan.size, len(plan.wide), fact_vectors
        self._facts_at = self._count + sum(len(each.wide) for each in switched.values())
        self._all_facts = sum(1 << fact for fact in switched)
        self._stream = stream = Stream(plan.size, self._facts_at + fact_vectors * POSITIONS)
        self._watchers, self._weights = [0] * POSITIONS, [1.0] * POSITIONS
        for index, constraint in enumerate(plan.wide):
            stream.items[index] = self._add_wide(constraint)
            for cell in constraint.cells:
                self._watchers[cell] |= 1 << index % POSITIONS
        for link in plan.links:
            banned = 1 - sum(map(int.bit_count, link.table)) / self._size**2
            for cell in (link.a, link.b):
                self._weights[cell] += _WEIGHT_OF_A_CONSTRAINT * banned / 2
        for fact, each in switched.items():
            steps = list(self._steps(each))
            stream.items[self._facts_at + fact] = len(stream.items)
            stream.items += [len(steps), *chain(*steps)]
        self.items = np.array(stream.items, np.int32)

    def add_to(self, solver: Record) -> None:
        solver["wide_count"] = solver["fixed_wide_count"] = self._count
        solver["patience"] = 0 if self._facts_at else _PATIENCE
        solver["watchers"] = solver["fixed_watchers"] = vectors(self._watchers)
        solver["first_weight"] = self._weights
        add_families(solver)
        solver["fact_vectors"], solver["facts_at"] = self._fact_vectors, self._facts_at
        solver["all_facts"] = fact_rows(self._all_facts)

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

    def _add_wide(self, constraint: Bundle | PartedSum | Automaton) -> int:
        for cell in constraint.cells:
            self._weights[cell] += _WEIGHT_OF_A_CONSTRAINT / len(constraint.cells)
        return self._stream.add_wide(constraint)
