"""The exhaustive scan: the most distant twin pair in a complete list of solutions.

A third that refutes a pair is a *witness*. It also refutes every other second whose clues with the
first lie outside what the witness has lost, which is usually thousands. The list is in search
order, so neighbours share most cells: `varying` holds, for each aligned block of 8, 64, 512 ...
grids, the cells that vary within it, and a witness can refute a whole block at once. After the
facts of the grids, `facts` has those that hold anywhere in each block, in the same order.
"""

import numpy as np

from twinsudoku.kernels.admission import (
    NO_THIRD,
    UNDECIDED,
    clue_cells,
    count_for_third,
    find_clue_facts,
    has_facts,
    keep_if_best,
    may_be_first,
    objections,
    violations,
)
from twinsudoku.kernels.far_calls import call_note_facts
from twinsudoku.kernels.jit import Record, inline, inner, kernel
from twinsudoku.kernels.lanes import LANES, Lanes, load, lowest_bit, nonzero, size_of, splat, store
from twinsudoku.kernels.memory import MAX_FACT_VECTORS, difference

FAN_BITS = 3
LEVELS = 7
_WITNESSES = 128
_UNLISTED = -1

SCAN = np.dtype(
    [
        ("witness_cells", np.uint32, (_WITNESSES, LANES)),  # where it differs from the first
        ("lost_facts", np.uint32, (_WITNESSES, MAX_FACT_VECTORS, LANES)),
        ("counted_facts", np.uint32, (3 * MAX_FACT_VECTORS, LANES)),
        ("witness", np.int64, (_WITNESSES,)),  # its place in the list
        ("witness_slot", np.int64, (_WITNESSES,)),  # its place in `lost_facts`
        ("witnesses", np.int64),
        ("second", np.int64),  # where the row that was broken off goes on
        ("level_start", np.int64, (LEVELS,)),  # where each level's blocks begin in `varying`
    ]
)


@inline
def _highest_level(index: int) -> int:
    """Return the level of the largest block that starts here. Level 0 is a single grid."""
    return min(lowest_bit(index) // FAN_BITS, LEVELS - 1)


@inline
def _block(scan: Record, index: int, level: int) -> int:
    block: int = scan.level_start[level] + (index >> level * FAN_BITS)
    return block


@inline
def _varying(scan: Record, varying: np.ndarray, index: int, level: int) -> Lanes:
    return load(varying, _block(scan, index, level)) if level else splat(0)


@inner
def _third(
    solver: Record,
    goal: Record,
    scan: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    varying: np.ndarray,
    first: int,
    second: int,
    cells: Lanes,
) -> int:
    """Return a listed grid with these cells of the first and the clue facts, or else `second`."""
    index = 0
    while index < len(grids):
        strays = difference(grids, first, grids, index) & cells
        is_other = index != first and index != second
        if not nonzero(strays) and is_other and has_facts(solver, facts, index, goal.clue_facts):
            return index
        level = _highest_level(index)
        while level and not nonzero(strays & ~_varying(scan, varying, index, level)):
            if not has_facts(
                solver, facts, len(grids) + _block(scan, index, level), goal.clue_facts
            ):
                break
            level -= 1
        index += 1 << level * FAN_BITS
        solver.ticks += 16
    return second


@inline
def _keeps_facts(solver: Record, scan: Record, rank: int, facts: np.ndarray, row: int) -> bool:
    """Say whether a witness has all the facts of this row that the first has."""
    lost, width = splat(0), solver.fact_vectors
    for vector in range(width):
        ours = load(scan.lost_facts, scan.witness_slot[rank] * MAX_FACT_VECTORS + vector)
        lost |= ours & load(facts, row * width + vector)
    return not nonzero(lost)


@inline
def _refuted(
    solver: Record, scan: Record, cells: Lanes, facts: np.ndarray, row: int, index: int, level: int
) -> bool:
    """Say whether a known witness, from outside the block, has all the clues that it may give."""
    for rank in range(scan.witnesses):
        lost, witness = load(scan.witness_cells, rank), scan.witness[rank]
        if (
            not nonzero(lost & cells)
            and (witness ^ index) >> level * FAN_BITS
            and _keeps_facts(solver, scan, rank, facts, row)
        ):
            promoted = rank >> 1  # so that the useful ones are tried early
            store(scan.witness_cells, rank, load(scan.witness_cells, promoted))
            store(scan.witness_cells, promoted, lost)
            scan.witness[rank], scan.witness[promoted] = scan.witness[promoted], witness
            slots = scan.witness_slot
            slots[rank], slots[promoted] = slots[promoted], slots[rank]
            solver.ticks += 2 * rank
            return True
    solver.ticks += 2 * scan.witnesses
    return False


@inner
def _remember(
    solver: Record,
    scan: Record,
    witness: int,
    lost: Lanes,
    facts: np.ndarray,
    first: int,
    its_facts: np.ndarray,
    row: int,
) -> None:
    """Once the memory is full, a new witness takes the place of the last."""
    rank, width = min(scan.witnesses, _WITNESSES - 1), solver.fact_vectors
    if rank == scan.witnesses:
        scan.witness_slot[rank] = rank
    scan.witnesses, scan.witness[rank] = rank + 1, witness
    store(scan.witness_cells, rank, lost)
    for vector in range(width):
        gone = load(facts, first * width + vector) & ~load(its_facts, row * width + vector)
        store(scan.lost_facts, scan.witness_slot[rank] * MAX_FACT_VECTORS + vector, gone)


@inner
def _find_witness(
    solver: Record,
    goal: Record,
    scan: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    varying: np.ndarray,
    first: int,
    second: int,
) -> int:
    """Remember a witness, shrunk as far as it goes; or return `NO_THIRD` or `UNDECIDED`."""
    cells = clue_cells(goal, difference(grids, first, grids, second))
    find_clue_facts(solver, goal, facts, first, second, goal.ranks)
    witness = _third(solver, goal, scan, grids, facts, varying, first, second, cells)
    if witness == second:
        if not nonzero(load(goal.shared_cells, 0) & ~cells):
            return NO_THIRD
        # A given that is no clue lets in grids that the list lacks.
        found = count_for_third(solver, goal, grids, first, second, cells)
        if found >= 0:
            if solver.fact_vectors:
                arguments = solver, goal.counted, found, found + 1, scan.counted_facts
                call_note_facts(goal.note_facts_at, arguments)
            lost = difference(grids, first, goal.counted, found)
            if nonzero(lost & load(goal.shared_cells, 0)):
                _remember(solver, scan, _UNLISTED, lost, facts, first, scan.counted_facts, found)
        return found
    lost = difference(grids, first, grids, witness)
    while True:
        find_clue_facts(solver, goal, facts, first, witness, 0)
        closer = _third(solver, goal, scan, grids, facts, varying, first, witness, ~lost)
        fewer = difference(grids, first, grids, closer)
        if size_of(fewer) == size_of(lost):
            _remember(solver, scan, witness, lost, facts, first, facts, witness)
            return witness
        witness, lost = closer, fewer


@inline
def _level_refuted(
    solver: Record,
    goal: Record,
    scan: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    varying: np.ndarray,
    differing: Lanes,
    second: int,
) -> int:
    """Return the highest level at which the block from `second` holds no better twin, or -1."""
    level = _highest_level(second)
    while level >= 0:
        solver.ticks += 16
        unsure = _varying(scan, varying, second, level)
        sure = differing & ~unsure
        if size_of(differing | unsure) <= goal.best or nonzero(sure & load(goal.required, 0)):
            break
        row = len(grids) + _block(scan, second, level) if level else second
        if _refuted(solver, scan, clue_cells(goal, sure), facts, row, second, level):
            break
        level -= 1
    return level


@kernel
def scan_rows(
    solver: Record,
    goal: Record,
    scan: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    varying: np.ndarray,
    start: int,
    stop: int,
    ticks: int,
) -> int:
    """Pair each grid from `start` on with the others. Return the row at which it stopped.

    If `scan.second` is then not 0, that row is partly done, and the next call must begin with it.
    """
    until = solver.ticks + ticks
    for first in range(start, stop):
        solver.ticks += 5
        if not may_be_first(solver, goal, grids, facts, first):
            continue
        second, scan.second = scan.second, 0
        if not second:
            second, scan.witnesses = 0 if goal.is_ordered else first + 1, 0
        while second < len(grids):
            differing = difference(grids, first, grids, second)
            level = _level_refuted(solver, goal, scan, grids, facts, varying, differing, second)
            if level < 0 and not violations(solver, goal, grids, first, second, differing):
                outcome = _find_witness(solver, goal, scan, grids, facts, varying, first, second)
                if outcome == NO_THIRD:
                    if not objections(solver, goal, grids, first, second, goal.checks):
                        keep_if_best(goal, grids, first, second, size_of(differing))
                elif outcome == UNDECIDED:
                    goal.count_ticks *= 2
                    scan.second = second
                    return first
            second += 1 << max(level, 0) * FAN_BITS
            if solver.ticks >= until and second < len(grids):
                scan.second = second
                return first
        if solver.ticks >= until:
            return first + 1
    return stop
