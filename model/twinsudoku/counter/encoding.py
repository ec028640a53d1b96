"""Constraints and grids in the form that the kernels read."""

import math
import mmap
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from twinsudoku.base.grid import SYMBOLS
from twinsudoku.counter.kernels.memory import (
    BAND_ROW_BITS,
    BAND_VECTORS,
    MAX_HOUSES,
    MAX_SIZE,
    PLANES,
    POSITIONS,
    SOLVER,
)
from twinsudoku.counter.planning import plan_for
from twinsudoku.counter.stream import Fields, Tables, vectors
from twinsudoku.jit.decorators import Record
from twinsudoku.jit.lanes import LANE_BITS, LANES
from twinsudoku.rules.facts import NO_FACTS, Facts
from twinsudoku.rules.layout import Regions
from twinsudoku.rules.primitives import Constraints, Link, Table, mask_of, reversed_table

SINGLES = vectors(1 << position for position in range(POSITIONS))
_PLANE_VALUES = 1 << np.arange(PLANES, dtype=np.uint8)
_ARC_BOUNDS = np.arange(POSITIONS + 1)
_SWITCHED = "linked", "allowed", "peers", "watchers", "wide_count"
"""The fields that facts change, and that a solver with facts therefore has twice."""
_TO_DIGITS = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))
_TO_SYMBOLS = bytes.maketrans(bytes(range(len(SYMBOLS))), SYMBOLS.encode())


def aligned_zeros(shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Return a zeroed array in which no vector straddles two cache lines.

    It is mapped directly, since NumPy asks for huge pages, of which a solver touches little.
    """
    count = math.prod(shape)
    pages = mmap.mmap(-1, max(count * dtype.itemsize, 1), access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, dtype, count).reshape(shape)


def new_record(dtype: np.dtype) -> Record:
    """Return a zeroed record. Its pages take up memory only once they are written."""
    return aligned_zeros((1,), dtype)[0]


def record_with_tail(dtype: np.dtype, length: int) -> tuple[Record, np.ndarray]:
    """Return a zeroed record, and the bytes of its last field, which run on past its end."""
    memory = aligned_zeros((dtype.itemsize + length,), np.dtype(np.uint8))
    last = dtype
    while last.names:
        last = last[-1]
    start = dtype.itemsize - last.itemsize
    return memory[: dtype.itemsize].view(dtype)[0], memory[start : start + length]


def fact_buffer(grids: int, vectors: int) -> np.ndarray:
    return aligned_zeros((grids * vectors, LANES), np.dtype(np.uint32))


def grid_buffer(capacity: int) -> np.ndarray:
    return aligned_zeros((capacity, PLANES, LANES), np.dtype(np.uint32))


def digits_of(puzzles: Sequence[str]) -> np.ndarray:
    """Return a row for each puzzle, with 0 for a blank."""
    raw = bytearray("".join(puzzles), "ascii").translate(_TO_DIGITS)
    return np.ndarray((len(puzzles), len(raw) // len(puzzles)), np.uint8, raw)


def digits_of_lines(text: str, cells: int) -> np.ndarray:
    """As `digits_of`, and several times faster, for many puzzles that each end in a line break."""
    codes = np.frombuffer(text.encode(), np.uint8)
    digits = (codes > ord("0")).view(np.uint8) * (codes - np.uint8(ord("0")))
    if cells > 81:
        digits[codes >= ord("A")] -= ord("A") - ord("9") - 1
    return digits.reshape(-1, cells + 1)[:, :cells].copy()


def puzzles_of(digits: np.ndarray) -> list[str]:
    text = digits.astype(np.uint8).tobytes().translate(_TO_SYMBOLS).decode()
    cells = digits.shape[1]
    return [text[start : start + cells] for start in range(0, len(text), cells)]


class Encoding:
    """Where each cell of one kind of board lies in a cell set."""

    def __init__(self, constraints: Constraints, facts: Facts = NO_FACTS) -> None:
        self.constraints, size = constraints, constraints.size
        plan = plan_for(constraints)
        switched = {k: plan_for(each, constraints) for k, each in facts.constraints.items()}
        tables = Tables(plan, switched, facts.vectors)
        self.has_bands = constraints.is_classic_layout and not switched
        houses = tuple([group.cells for group in plan.groups if len(group.cells) == size])
        fields = _fields_of_houses(size, houses[:MAX_HOUSES], self.has_bands)
        self.positions: np.ndarray = fields["position"]
        if not self.has_bands:
            fields = fields | {"peers": vectors(constraints.peers)}
        fields = fields | tables.fields | _fields_of_links(plan.links)
        if plan.domains:
            digits = np.array(constraints.candidates) >> np.arange(size)[:, None] & 1
            fields["allowed"] = _cell_sets(digits, self.positions)
        if switched:
            fields |= {f"fixed_{name}": fields[name] for name in _SWITCHED if name in fields}
        self._fields, self._tail = fields, tables.items.view(np.uint8)

    def cell_set(self, cells: Iterable[int]) -> np.ndarray:
        members = np.zeros(len(self.positions), np.uint8)
        members[list(cells)] = 1
        return _cell_sets(members, self.positions)

    def pack(self, grids: Sequence[str]) -> np.ndarray:
        """Return the grids' planes. A blank reads as the digit 1."""
        values = np.maximum(digits_of(grids), 1) - 1
        return _cell_sets(values[:, None, :] >> np.arange(PLANES)[:, None] & 1, self.positions)

    def unpack(self, packed: np.ndarray) -> list[str]:
        return puzzles_of(self.digits(packed))

    def digits(self, packed: np.ndarray) -> np.ndarray:
        """Return a row for each grid."""
        bits = np.unpackbits(packed.view(np.uint8), axis=-1, bitorder="little")
        digits: np.ndarray = 1 + _PLANE_VALUES @ bits[..., self.positions]
        return digits

    def solver(self) -> Record:
        """Return a new solver for these rules."""
        solver, tail = record_with_tail(SOLVER, len(self._tail))
        tail[:] = self._tail
        for name, value in self._fields.items():
            if isinstance(value, int):
                solver[name] = value
            else:
                solver[name][: len(value)] = value
        return solver


encoding_for = lru_cache(maxsize=8)(Encoding)


@lru_cache(maxsize=32)
def _fields_of_houses(size: int, houses: Regions, has_bands: bool) -> Fields:
    """Return the part of a solver that most boards have in common."""
    positions = np.arange(size**2)
    inside = np.zeros((MAX_HOUSES, size**2), np.uint8)
    for house, cells in zip(inside, houses, strict=False):
        house[list(cells)] = 1
    fields: Fields = {}
    if has_bands:
        row, column = np.divmod(positions, 9)
        positions = row // 3 * LANE_BITS + row % 3 * BAND_ROW_BITS + column
        fields["peers"] = np.zeros((POSITIONS, LANES), np.uint32)
        peers = (inside.T @ inside > 0) & ~np.eye(size**2, dtype=bool)
        fields["peers"][positions] = _cell_sets(peers, positions)
        halves = np.eye(size, 2 * BAND_VECTORS, dtype=np.uint32) * np.iinfo(np.uint32).max
        fields["band_slot"] = halves.repeat(LANES // 2, axis=1).reshape(size, -1, LANES)
    sets, houses_of = _cell_sets(inside, positions), np.zeros(POSITIONS, np.int64)
    houses_of[positions] = np.bitwise_or.reduce(inside << np.arange(MAX_HOUSES)[:, None])
    allowed = _cell_sets(np.ones((size, size**2), np.uint8), positions)
    return fields | {
        "size": size,
        "has_bands": has_bands,
        "lanes": int(positions[-1]) // LANE_BITS + 1,
        "position": positions,
        "cells": allowed[:1],
        "allowed": allowed,
        "single": SINGLES,
        "house_count": len(houses),
        "houses": sets,
        "house_lanes": sets.reshape(-1, LANES, LANES).transpose(0, 2, 1).copy(),
        "houses_of": houses_of,
    }


def _fields_of_links(links: list[Link]) -> Fields:
    """List each link from either end, in the order of the near cells.

    A board with links has no bands, so each cell is its own position.
    """
    if not links:
        return {}
    arcs = [(link.a, link.b, _supports(link.table)[0]) for link in links]
    arcs += [(link.b, link.a, _supports(link.table)[1]) for link in links]
    near, far, supports = zip(*sorted(arcs), strict=True)
    return {
        "linked": vectors([mask_of(set(near))]),
        "link_target": np.frombuffer(bytes(far), np.uint8),
        "link_supports": np.frombuffer(b"".join(supports), np.uint16).reshape(-1, MAX_SIZE),
        "link_start": np.searchsorted(np.frombuffer(bytes(near), np.uint8), _ARC_BOUNDS),
    }


@lru_cache(maxsize=1024)
def _supports(table: Table) -> tuple[bytes, ...]:
    """As the first cell needs them, and as the second does."""
    padding = (0,) * (MAX_SIZE - len(table))
    return tuple(array("H", each + padding).tobytes() for each in (reversed_table(table), table))


def _cell_sets(members: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Turn the last axis from a 0 or 1 for each cell into a cell set."""
    bits = np.zeros((*members.shape[:-1], POSITIONS), np.uint8)
    bits[..., positions] = members
    return np.packbits(bits, axis=-1, bitorder="little").view(np.uint32)
