"""The exhaustive scan: the most distant twin pair in a complete list of solutions.

Two grids are twins unless a third differs from the first only in cells where the second does.
Such a third is a *witness*, and one witness usually refutes thousands of seconds. The list is in
search order, so neighbours share most cells: `varying` holds, for each aligned block of 8, 64,
512 ... grids, the cells that vary within it, and a witness can refute a whole block at once.
"""

import numpy as np

from twinsudoku.kernels.admission import keep_if_best, may_be_first, violations
from twinsudoku.kernels.jit import Record, inline, inner, kernel
from twinsudoku.kernels.lanes import LANES, Lanes, load, lowest_bit, nonzero, size_of, splat, store
from twinsudoku.kernels.memory import difference

FAN_BITS = 3
LEVELS = 7
_WITNESSES = 128

SCAN = np.dtype(
    [
        ("witness_cells", np.uint32, (_WITNESSES, LANES)),
        ("witness", np.int64, (_WITNESSES,)),
        ("witnesses", np.int64),
        ("level_start", np.int64, (LEVELS,)),  # where each level's blocks begin in `varying`
    ]
)


@inline
def _highest_level(index: int) -> int:
    """Return the level of the largest block that starts here. Level 0 is a single grid."""
    return min(lowest_bit(index) // FAN_BITS, LEVELS - 1)


@inline
def _varying(scan: Record, varying: np.ndarray, index: int, level: int) -> Lanes:
    if level == 0:
        return splat(0)
    return load(varying, scan.level_start[level] + (index >> level * FAN_BITS))


@inner
def _third(
    solver: Record, scan: Record, grids: np.ndarray, varying: np.ndarray, first: int, second: int
) -> int:
    """Return a witness against the pair, or `second` if there is none."""
    agreeing = ~difference(grids, first, grids, second)
    index = 0
    while index < len(grids):
        strays = difference(grids, first, grids, index) & agreeing
        if not nonzero(strays) and index != first and index != second:
            return index
        level = _highest_level(index)
        while level and not nonzero(strays & ~_varying(scan, varying, index, level)):
            level -= 1
        index += 1 << level * FAN_BITS
        solver.ticks += 16
    return second


@inline
def _refuted(solver: Record, scan: Record, differing: Lanes, index: int, level: int) -> bool:
    """Say whether a known witness, from outside the block, lies within these cells."""
    for rank in range(scan.witnesses):
        cells, witness = load(scan.witness_cells, rank), scan.witness[rank]
        if not nonzero(cells & ~differing) and (witness ^ index) >> level * FAN_BITS:
            promoted = rank >> 1  # so that the useful ones are tried early
            store(scan.witness_cells, rank, load(scan.witness_cells, promoted))
            store(scan.witness_cells, promoted, cells)
            scan.witness[rank], scan.witness[promoted] = scan.witness[promoted], witness
            solver.ticks += 2 * rank
            return True
    solver.ticks += 2 * scan.witnesses
    return False


@inline
def _is_twin(
    solver: Record, scan: Record, grids: np.ndarray, varying: np.ndarray, first: int, second: int
) -> bool:
    """If not, remember a witness, after shrinking it as far as it goes."""
    witness, distance = second, size_of(difference(grids, first, grids, second))
    while True:
        witness = _third(solver, scan, grids, varying, first, witness)
        cells = difference(grids, first, grids, witness)
        if size_of(cells) == distance:
            break
        distance = size_of(cells)
    if witness == second:
        return True
    scan.witnesses = min(scan.witnesses + 1, _WITNESSES)
    store(scan.witness_cells, scan.witnesses - 1, cells)
    scan.witness[scan.witnesses - 1] = witness
    return False


@kernel
def scan_rows(
    solver: Record,
    goal: Record,
    scan: Record,
    grids: np.ndarray,
    varying: np.ndarray,
    start: int,
    stop: int,
    ticks: int,
) -> int:
    """Pair each grid from `start` on with the others. Return the row at which it stopped."""
    until = solver.ticks + ticks
    ordered = goal.is_ordered
    for first in range(start, stop):
        if solver.ticks >= until:
            return first
        solver.ticks += 5
        if not may_be_first(goal, grids, first):
            continue
        scan.witnesses = 0
        second = 0 if ordered else first + 1
        while second < len(grids):
            differing = difference(grids, first, grids, second)
            level = _highest_level(second)
            while level >= 0:
                solver.ticks += 16
                unsure = _varying(scan, varying, second, level)
                if size_of(differing | unsure) <= goal.best or _refuted(
                    solver, scan, differing & ~unsure, second, level
                ):
                    break
                level -= 1
            if (
                level < 0
                and not violations(solver, goal, grids, first, second, differing)
                and _is_twin(solver, scan, grids, varying, first, second)
            ):
                keep_if_best(goal, grids, first, second, size_of(differing))
            second += 1 << max(level, 0) * FAN_BITS
    return stop
