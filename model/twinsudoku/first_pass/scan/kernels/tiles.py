"""The scan's second grids, 256 at a time, turned so that one operation tests them all.

A *tile* is 256 neighbours in a list of grids, under one relabelling. A *column* has a bit for each
of them, and there is one for each cell and value, and one for each fact:

                  grid  0 1 2 3 4 5 ...
    r1c1 holds 3        1 1 1 0 0 0
    r1c1 holds 7        0 0 0 1 1 1
    fact 12 holds       0 1 1 0 0 1

Tile number t is block `t // len(labels)` of the list under `labels[t % len(labels)]`, which gives
each value's new value.
"""

import numpy as np

from twinsudoku.counter.kernels.memory import MAX_FACT_VECTORS, MAX_SIZE, PLANES, POSITIONS
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANE_BITS, LANES, Lanes, first_of, load, nonzero, splat, store

TILE_GRIDS = LANES * LANE_BITS
NEVER = POSITIONS * MAX_SIZE
"""The column that stays empty. Those of cells lie before it."""
FIRST_FACT = NEVER + 1
_FIRST_PLANE = FIRST_FACT + MAX_FACT_VECTORS * POSITIONS

TILE = np.dtype(
    [
        ("columns", np.uint32, (_FIRST_PLANE + PLANES * POSITIONS, LANES)),
        ("from_bit", np.uint32, (TILE_GRIDS + 1, LANES)),  # this bit and all above it
        ("turned_until", np.int64),  # the end of the block whose planes and facts are columns
    ]
)


@inline
def column_of(solver: Record, position: int, value: int) -> int:
    column: int = position * solver.size + value
    return column


@inner
def _turn(
    solver: Record, tile: Record, rows: np.ndarray, width: int, start: int, stop: int, to: int
) -> None:
    """Make a column of each bit of these grids, which have `width` rows each.

    Neighbours differ in few bits, so each change flips its column from that grid on.
    """
    for vector in range(width):
        base, before = to + vector * POSITIONS, splat(0)
        for column in range(base, base + POSITIONS):
            store(tile.columns, column, splat(0))
        for index in range(start, stop):
            bits, onwards = load(rows, index * width + vector), load(tile.from_bit, index - start)
            changes, before = bits ^ before, bits
            while nonzero(changes):
                bit = first_of(changes) & 0xFF
                changes ^= load(solver.single, bit)
                store(tile.columns, base + bit, load(tile.columns, base + bit) ^ onwards)
        solver.ticks += 200 + 15 * (stop - start)


@inline
def load_tile(
    solver: Record,
    tile: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    labels: np.ndarray,
    number: int,
) -> Lanes:
    """Fill in the columns, and return the bits that stand for a grid."""
    start = number // len(labels) * TILE_GRIDS
    stop = min(start + TILE_GRIDS, len(grids))
    if tile.turned_until != stop:
        tile.turned_until = stop
        _turn(solver, tile, grids, PLANES, start, stop, _FIRST_PLANE)
        _turn(solver, tile, facts, solver.fact_vectors, start, stop, FIRST_FACT)
    for value in range(solver.size):
        label = labels[number % len(labels), value]
        for cell in range(solver.size**2):
            position, others = solver.position[cell], splat(0)
            for plane in range(PLANES):
                bits = load(tile.columns, _FIRST_PLANE + plane * POSITIONS + position)
                others |= bits ^ -(value >> plane & 1)
            store(tile.columns, column_of(solver, position, label), ~others)
    solver.ticks += 2 * solver.size**3
    return ~load(tile.from_bit, stop - start)


@inline
def take_grid(
    solver: Record, grids: np.ndarray, labels: np.ndarray, number: int, bit: int, into: np.ndarray
) -> int:
    """Put one grid of a tile in `into[1]`, and return its place in the list."""
    index = number // len(labels) * TILE_GRIDS + bit
    for plane in range(PLANES):
        store(into, PLANES + plane, splat(0))
    for value in range(solver.size):
        label, cells = labels[number % len(labels), value], load(solver.cells, 0)
        for plane in range(PLANES):
            cells &= load(grids, index * PLANES + plane) ^ ((value >> plane & 1) - 1)
        for plane in range(PLANES):
            store(into, PLANES + plane, load(into, PLANES + plane) | cells & -(label >> plane & 1))
    return index
