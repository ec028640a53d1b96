"""Constraints and grids in the form that the kernels read."""

import math
import mmap
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from twinsudoku.base.grid import SYMBOLS
from twinsudoku.counter.kernels.memory import (
    BAND_ROW_BITS,
    BAND_VECTORS,
    MAX_HOUSES,
    PLANES,
    POSITIONS,
    SOLVER,
)
from twinsudoku.counter.planning import plan_for
from twinsudoku.counter.stream import Tables, vectors
from twinsudoku.jit.decorators import Record
from twinsudoku.jit.lanes import LANE_BITS, LANES
from twinsudoku.rules.facts import NO_FACTS, Facts
from twinsudoku.rules.primitives import Constraints, reversed_table

SINGLES = vectors(1 << position for position in range(POSITIONS))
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
    return np.frombuffer(raw, np.uint8).reshape(len(puzzles), -1)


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
        self.constraints = constraints
        self.positions = np.arange(constraints.size**2)
        self._plan = plan_for(constraints)
        switched = {k: plan_for(each, constraints) for k, each in facts.constraints.items()}
        self._tables = Tables(self._plan, switched, facts.vectors)
        self.has_bands = constraints.is_classic_layout and not switched
        if self.has_bands:
            row, column = np.divmod(self.positions, 9)
            self.positions = row // 3 * LANE_BITS + row % 3 * BAND_ROW_BITS + column

    def cell_set(self, cells: Iterable[int]) -> np.ndarray:
        members = np.zeros(len(self.positions), np.uint8)
        members[list(cells)] = 1
        return self._cell_sets(members)

    def pack(self, grids: Sequence[str]) -> np.ndarray:
        """Return the grids' planes. A blank reads as the digit 1."""
        values = np.maximum(digits_of(grids), 1) - 1
        return self._cell_sets(values[:, None, :] >> np.arange(PLANES)[:, None] & 1)

    def unpack(self, packed: np.ndarray) -> list[str]:
        bits = np.unpackbits(packed.view(np.uint8), axis=-1, bitorder="little")
        bits = bits[..., self.positions]
        return puzzles_of(1 + (bits << np.arange(PLANES, dtype=np.uint8)[:, None]).sum(axis=1))

    def solver(self) -> Record:
        """Return a new solver for these rules."""
        size, cells = self.constraints.size, len(self.positions)
        solver, tail = record_with_tail(SOLVER, self._tables.items.nbytes)
        tail[:] = self._tables.items.view(np.uint8)
        solver["size"], solver["has_bands"] = size, self.has_bands
        solver["lanes"] = self.positions[-1] // LANE_BITS + 1
        solver["position"][:cells] = self.positions
        solver["cells"] = self.cell_set(range(cells))
        solver["single"] = SINGLES
        candidates = np.array(self.constraints.candidates)
        solver["allowed"][:size] = self._cell_sets(candidates >> np.arange(size)[:, None] & 1)
        for value, slots in enumerate(solver["band_slot"]):
            slots.reshape(2 * BAND_VECTORS, -1)[value] = np.iinfo(np.uint32).max
        self._add_groups(solver)
        self._add_links(solver)
        self._tables.add_to(solver)
        for name in ("linked", "allowed", "peers"):
            solver[f"fixed_{name}"] = solver[name]
        return solver

    def _add_groups(self, solver: Record) -> None:
        size, cells = self.constraints.size, len(self.positions)
        peers = np.unpackbits(vectors(self.constraints.peers).view(np.uint8), 1, cells, "little")
        solver["peers"][self.positions] = self._cell_sets(peers)
        whole = [group.cells for group in self._plan.groups if len(group.cells) == size]
        houses = np.zeros((min(len(whole), MAX_HOUSES), cells), np.uint8)
        for house, members in zip(houses, whole, strict=False):
            house[list(members)] = 1
        solver["house_count"] = len(houses)
        solver["houses"][: len(houses)] = self._cell_sets(houses)
        solver["house_lanes"] = solver["houses"].reshape(-1, LANES, LANES).transpose(0, 2, 1)
        house_bits = houses.astype(np.int64) << np.arange(len(houses))[:, None]
        solver["houses_of"][self.positions] = np.bitwise_or.reduce(house_bits)

    def _add_links(self, solver: Record) -> None:
        near, far, supports = self._arcs
        solver["linked"] = self.cell_set(near)
        solver["link_target"][: len(far)] = self.positions[far]
        solver["link_supports"][: len(far), : self.constraints.size] = supports
        solver["link_start"] = np.searchsorted(self.positions[near], range(POSITIONS + 1))

    @cached_property
    def _arcs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each link from either end: the near cells in order, the far cells, and the supports."""
        arcs: list[tuple[int, ...]] = []
        for link in self._plan.links:
            arcs += [(link.a, link.b, *reversed_table(link.table)), (link.b, link.a, *link.table)]
        rows = np.array(sorted(arcs), np.int64).reshape(-1, 2 + self.constraints.size)
        return rows[:, 0], rows[:, 1], rows[:, 2:]

    def _cell_sets(self, members: np.ndarray) -> np.ndarray:
        """Turn the last axis from a 0 or 1 for each cell into a cell set."""
        bits = np.zeros((*members.shape[:-1], POSITIONS), np.uint8)
        bits[..., self.positions] = members
        return np.packbits(bits, axis=-1, bitorder="little").view(np.uint32)


encoding_for = lru_cache(maxsize=8)(Encoding)
