"""Lists the solutions of a puzzle, on whichever solver suits its rules.

A search starts with a `begin_` call and goes on in as many `explore` calls as it needs.
"""

import numpy as np

from twinsudoku.counter.kernels import band
from twinsudoku.counter.kernels.general import FRESH, explore_general
from twinsudoku.counter.kernels.guessing import forget_failures
from twinsudoku.counter.kernels.memory import BAND_VECTORS, FRAME, MAX_SIZE, PLANES
from twinsudoku.jit.decorators import Record, inline, inner, kernel
from twinsudoku.jit.lanes import LANE_BITS, Lanes, load, splat, store, top_bits

UNFINISHED = NO_CELL = -1


@inner
def _begin(solver: Record) -> None:
    """Start from the candidates in the general solver's first frame."""
    solver.pending, solver.fruitless, solver.in_bands = 1, 0, solver.has_bands
    solver.ticks += 200
    if solver.has_bands:
        for pair in range(BAND_VECTORS):
            high = band.to_high_half(load(solver.stack, 2 * pair + 1))
            store(solver.band_stack, pair, load(solver.stack, 2 * pair) | high)
    else:
        solver.refuted[0] = FRESH
        forget_failures(solver)


@inner
def _leave_bands(solver: Record) -> None:
    """Hand the band solver's pending frames to the general solver."""
    solver.in_bands = 0
    forget_failures(solver)
    for depth in range(solver.pending):
        solver.refuted[depth] = FRESH
        for pair in range(BAND_VECTORS):
            both = load(solver.band_stack, depth * BAND_VECTORS + pair)
            store(solver.stack, depth * FRAME + 2 * pair, band.low_half(both))
            store(solver.stack, depth * FRAME + 2 * pair + 1, band.high_half(both))


@inline
def _set_candidates(solver: Record, grids: np.ndarray, index: int, clues: Lanes) -> None:
    for value in range(MAX_SIZE):
        other = splat(0)
        for plane in range(PLANES):
            other |= load(grids, index * PLANES + plane) ^ -(value >> plane & 1)
        store(solver.stack, value, load(solver.allowed, value) & ~(other & clues))


@inner
def begin_with_clues(solver: Record, grids: np.ndarray, index: int, clues: Lanes) -> None:
    """Start on the puzzle that holds these cells of `grids[index]`."""
    _set_candidates(solver, grids, index, clues)
    _begin(solver)


@kernel
def begin_with_digits(solver: Record, digits: np.ndarray, index: int, barred: int) -> None:
    """Start on the puzzle in this row, where 0 is a blank.

    The cell `barred`, unless it is `NO_CELL`, must have another digit than the row gives it.
    """
    for cell in range(digits.shape[1]):
        solver.values[solver.position[cell] & 0xFF] = digits[index, cell] - 1
    for lane in range(solver.lanes):
        values = load(solver.values, lane)
        solver.blanks[lane] = top_bits(values)
        for plane in range(PLANES):
            solver.planes[0, plane, lane] = top_bits(values << 7 - plane)
    place, value = solver.position[barred] & 0xFF, digits[index, barred] - 1 & MAX_SIZE - 1
    lane, bit = place // LANE_BITS, int(barred != NO_CELL) << place % LANE_BITS
    allowed = solver.allowed[value, lane]
    solver.blanks[lane] |= bit
    solver.allowed[value, lane] = allowed & ~bit
    begin_with_clues(solver, solver.planes, 0, ~load(solver.blanks, 0))
    solver.allowed[value, lane] = allowed


@kernel
def explore(solver: Record, grids: np.ndarray, wanted: int, ticks: int) -> int:
    """Put further solutions in `grids`, until enough are there or the ticks are spent.

    Return how many. The search is exhausted if `solver.pending` is then 0.
    """
    found, until = 0, solver.ticks + ticks
    if solver.in_bands:
        found = band.explore_bands(solver, grids, found, wanted, until)
        if solver.fruitless < band.PATIENCE:
            return found
        _leave_bands(solver)
    return explore_general(solver, grids, found, wanted, until)


@kernel
def count_each(
    solver: Record,
    puzzles: np.ndarray,
    grids: np.ndarray,
    limit: int,
    ticks: int,
    counts: np.ndarray,
) -> None:
    """Count each puzzle's solutions up to the limit, or mark it `UNFINISHED`."""
    for index in range(len(puzzles)):
        begin_with_digits(solver, puzzles, index, NO_CELL)
        found = explore(solver, grids, min(limit, len(grids)), ticks)
        counts[index] = UNFINISHED if solver.pending and found < limit else found
