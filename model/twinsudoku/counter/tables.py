"""Lays out the constraints over many cells as `kernels.wide` reads them."""

from collections.abc import Iterable

import numpy as np

from twinsudoku.constraints import Automaton, Layers, members
from twinsudoku.counter.families import WITH_SUM, WITH_VALUE
from twinsudoku.counter.planning import Bundle, PartedSum, Plan
from twinsudoku.kernels.automata import FIRST
from twinsudoku.kernels.jit import Record
from twinsudoku.kernels.lanes import LANES
from twinsudoku.kernels.memory import POSITIONS
from twinsudoku.kernels.wide import AUTOMATON, BUNDLE, SUM

_VECTOR_BYTES = 4 * LANES
_PATIENCE = 50
"""Without wide constraints a node is cheap, and weighing a guess would cost as much again."""
_WEIGHT_OF_A_CONSTRAINT = 10
"""Before any failure, its cells share this much, so that the first guesses fall among them."""


def vectors(masks: Iterable[int], width: int = 1) -> np.ndarray:
    """Return a row of `width` vectors for each bit mask."""
    raw = b"".join(mask.to_bytes(width * _VECTOR_BYTES, "little") for mask in masks)
    return np.frombuffer(raw, "<u4").reshape(-1, width * LANES)


_WITH_SUM = vectors(WITH_SUM, 2).reshape(-1, 2, LANES)
_WITH_VALUE = vectors(WITH_VALUE, 2).reshape(-1, 2, LANES)


class WideTables:
    """A board that has such constraints has no bands, so each cell is its own position."""

    def __init__(self, plan: Plan) -> None:
        self._size, self._count = plan.size, len(plan.wide)
        self._items = [0] * self._count
        self._moves_at: dict[int, int] = {}
        self._watchers, self._weights = [0] * POSITIONS, [1.0] * POSITIONS
        for index, constraint in enumerate(plan.wide):
            cells = set(constraint.cells)
            for cell in cells:
                self._watchers[cell] |= 1 << index % POSITIONS
                self._weights[cell] += _WEIGHT_OF_A_CONSTRAINT / len(cells)
            row = self._add_rows(sum(1 << cell for cell in cells), 1)
            kind, *body = self._body(constraint)
            most_open = constraint.most_open if isinstance(constraint, PartedSum) else POSITIONS
            self._items[index] = len(self._items)
            self._items += [kind, row, most_open, *body]
        for link in plan.links:
            banned = 1 - sum(map(int.bit_count, link.table)) / self._size**2
            for cell in (link.a, link.b):
                self._weights[cell] += _WEIGHT_OF_A_CONSTRAINT * banned / 2
        self.tables = np.array(self._items, np.int32)

    def add_to(self, solver: Record) -> None:
        solver["wide_count"] = self._count
        solver["patience"] = 0 if self._count else _PATIENCE
        solver["watchers"], solver["first_weight"] = vectors(self._watchers), self._weights
        solver["with_sum"], solver["with_value"] = _WITH_SUM, _WITH_VALUE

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
        self._items += [0] * (-len(self._items) % LANES)
        self._items += memoryview(mask.to_bytes(rows * _VECTOR_BYTES, "little")).cast("i")
        return len(self._items) // LANES - rows

    def _add_moves(self, layers: Layers) -> int:
        """Rules that are alike share their layers, and so their moves."""
        if id(layers) not in self._moves_at:
            self._moves_at[id(layers)] = len(self._items)
            size, first = self._size, FIRST
            moves = [0] * (size * FIRST)
            for arcs in layers:
                states = arcs[-1].source + 1
                moves += [0] * (size * states)
                for source, target, digits in arcs:
                    for value in members(digits):
                        moves[(first + source) * size + value] = first + states + target
                first += states
            self._items += moves
        return self._moves_at[id(layers)]
