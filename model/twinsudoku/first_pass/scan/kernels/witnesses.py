"""The exhaustive scan: the most distant twin pair among a page of firsts and some tiles of seconds.

Each tile goes down the page's tree, and a branch ends where none of its seconds is left. A second
drops out once it agrees with the node in too many cells to beat the best pair, or misses a clause.
A pair that reaches a leaf is counted.

A third that refutes such a pair is a *witness*. Every twin of the first grid, other than the
witness itself, must have a clue that the witness has lost, and that is a new clause. It goes to the
highest node for all of whose grids the same change makes a witness, and serves all later tiles.
"""

import numpy as np

from twinsudoku.counter.kernels.far_calls import call_note_facts
from twinsudoku.counter.kernels.memory import (
    MAX_FACT_VECTORS,
    PLANES,
    POSITIONS,
    copy_grid,
    difference,
    value_at,
)
from twinsudoku.first_pass.kernels.admission import (
    NO_THIRD,
    UNDECIDED,
    clue_cells,
    count_for_third,
    find_clue_facts,
    keep_if_best,
    objections,
    violations,
)
from twinsudoku.first_pass.scan.kernels.pages import (
    MAX_DEPTH,
    add_column,
    begin_clause,
    end_clause,
    meeting,
    next_clause,
    plant,
    quad,
)
from twinsudoku.first_pass.scan.kernels.tiles import FIRST_FACT, column_of, load_tile, take_grid
from twinsudoku.jit.decorators import Record, inline, inner, kernel
from twinsudoku.jit.lanes import LANES, Lanes, first_of, load, nonzero, size_of, splat, store

# A frame is the bits of each second's count of agreements, lowest first, and then who is left.
_COUNT_BITS = _LEFT = 8
_FRAME = _COUNT_BITS + 1
_SMALL_WITNESS = 6
"""One that changes no more cells than this is not worth a count to shrink it."""

SCAN = np.dtype(
    [
        ("frames", np.uint32, (MAX_DEPTH * _FRAME, LANES)),  # for each depth, from 0 above the root
        ("reach", np.uint32, (POSITIONS, LANES)),  # the cells on which a change in this one depends
        ("pair", np.uint32, (2, PLANES, LANES)),
        ("pair_facts", np.uint32, (2 * MAX_FACT_VECTORS, LANES)),
        ("start", np.int64),  # of the page
        ("stop", np.int64),
        ("is_planted", np.int64),
        ("node", np.int64),  # where the tile that was broken off goes on, with its frame made
        ("is_broken_off", np.int64),
    ]
)


@inline
def _add(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes]:
    """Return the sum and the carry of three bits, for each second."""
    return a ^ b ^ c, a & b | (a ^ b) & c


@inline
def _enter(
    solver: Record, goal: Record, scan: Record, page: Record, tile: Record, node: Record
) -> Lanes:
    """Make a node's frame from its parent's, and return the seconds that are left."""
    frames, frame = scan.frames, node.depth * _FRAME
    source = frame - _FRAME
    left = load(frames, source + _LEFT)
    for at in range(node.cells_at, node.cells_end):
        a, b, c, d = quad(page, tile, at)
        ones, one_two = _add(load(frames, source), a, b)
        ones, other_two = _add(ones, c, d)
        twos, carry = _add(load(frames, source + 1), one_two, other_two)
        store(frames, frame, ones)
        store(frames, frame + 1, twos)
        for bit in range(2, _COUNT_BITS):
            before = load(frames, source + bit)
            store(frames, frame + bit, before ^ carry)
            carry &= before
        left, source = left & ~carry, frame
    if source != frame:
        for bit in range(_COUNT_BITS):
            store(frames, frame + bit, load(frames, source + bit))
    solver.ticks += 15 + 6 * (node.cells_end - node.cells_at)
    clause = node.clauses + 0
    while clause and nonzero(left):
        left &= meeting(solver, goal, page, tile, clause)
        clause = next_clause(page, clause)
    store(frames, frame + _LEFT, left)
    return left


@inner
def _would_be_best(solver: Record, goal: Record, scan: Record) -> bool:
    """Say whether the pair in hand is admissible and better than the best, if they are twins."""
    differing = difference(scan.pair, 0, scan.pair, 1)
    return (
        size_of(differing) > goal.best
        and not nonzero(differing & (load(goal.required, 0) | load(goal.shared_cells, 0)))
        and not violations(solver, goal, scan.pair, 0, 1, differing)
    )


@inline
def _find_witness(solver: Record, goal: Record, scan: Record) -> bool:
    """Replace the second of the pair in hand by a third, for as long as that gains clues.

    The pair that is left needs no further look. Return false if a count was too long.
    """
    clues_before = -1
    while True:
        differing = difference(scan.pair, 0, scan.pair, 1)
        if size_of(differing) <= min(goal.best, _SMALL_WITNESS):
            return True
        cells = clue_cells(goal, differing)
        find_clue_facts(solver, goal, scan.pair_facts, 0, 1, goal.ranks)
        clues = size_of(cells)
        for vector in range(solver.fact_vectors):
            clues += size_of(load(goal.clue_facts, vector))
        third = count_for_third(solver, goal, scan.pair, 0, 1, cells)
        if third == NO_THIRD and _would_be_best(solver, goal, scan):
            objected = objections(solver, goal, scan.pair, 0, 1, cells, goal.checks)
            keep_if_best(goal, scan.pair, 0, 1, cells, size_of(differing), objected)
        if third < 0 or clues <= clues_before:
            return third != UNDECIDED
        clues_before = clues
        copy_grid(goal.counted, third, scan.pair, 1)
        if solver.fact_vectors:
            call_note_facts(goal.note_facts_at, (solver, scan.pair, 1, 2, scan.pair_facts))


@inline
def _write_clause(solver: Record, goal: Record, scan: Record, page: Record, lost: Lanes) -> Lanes:
    """Write the clues that the witness in hand has lost. Return the cells that this rests on."""
    needed = lost
    while nonzero(lost):
        position = first_of(lost) & 0xFF
        lost ^= load(solver.single, position)
        needed |= load(scan.reach, position)
    left = load(goal.eligible, 0) & ~clue_cells(goal, difference(scan.pair, 0, scan.pair, 1))
    orbit = splat(0)
    while nonzero(left):
        is_new = not nonzero(orbit)
        position = first_of(left if is_new else orbit) & 0xFF
        own = load(solver.single, position)
        orbit = (orbit | load(goal.orbit, position) & left) & ~own
        left ^= own
        column = column_of(solver, position, value_at(scan.pair, 0, position))
        add_column(goal, page, column, int(is_new))
    width = solver.fact_vectors
    for vector in range(width):
        left = load(scan.pair_facts, vector) & ~load(scan.pair_facts, width + vector)
        while nonzero(left):
            bit = first_of(left) & 0xFF
            left ^= load(solver.single, bit)
            add_column(goal, page, FIRST_FACT + vector * POSITIONS + bit, 1)
    return needed


@inner
def _learn(solver: Record, goal: Record, scan: Record, page: Record, tile: Record) -> bool:
    """Settle the pair in hand, which is at the leaf `scan.node`, and make a clause of it."""
    if not _find_witness(solver, goal, scan):
        return False
    lost, clause, home = difference(scan.pair, 0, scan.pair, 1), begin_clause(page), scan.node
    needed = _write_clause(solver, goal, scan, page, lost)
    # A clause shuts out its own witness too. For the other firsts nobody has looked at that pair,
    # so it must be too near to matter.
    while home and size_of(lost) <= goal.best:
        if nonzero(needed & ~load(page.fixed, page.nodes[home].parent)):
            break
        home = page.nodes[home].parent
    end_clause(page, clause, home)
    met = meeting(solver, goal, page, tile, clause)
    for depth in range(page.nodes[home].depth, page.nodes[scan.node].depth + 1):
        store(scan.frames, depth * _FRAME + _LEFT, load(scan.frames, depth * _FRAME + _LEFT) & met)
    solver.ticks += 300
    return True


@kernel
def scan_tiles(
    solver: Record,
    goal: Record,
    scan: Record,
    page: Record,
    tile: Record,
    firsts: np.ndarray,
    first_facts: np.ndarray,
    seconds: np.ndarray,
    second_facts: np.ndarray,
    labels: np.ndarray,
    start: int,
    stop: int,
    ticks: int,
) -> int:
    """Pair the page's firsts with these tiles. Return the tile with which the next call begins."""
    until, width = solver.ticks + ticks, solver.fact_vectors
    if not scan.is_planted:
        plant(solver, goal, page, firsts, scan.start, scan.stop)
        scan.is_planted = 1
    for number in range(start, stop):
        index, is_entered, scan.is_broken_off = scan.node, scan.is_broken_off, 0
        if not is_entered:
            index = 0
            store(
                scan.frames, _LEFT, load_tile(solver, tile, seconds, second_facts, labels, number)
            )
            # The count overflows at the agreement that leaves no more than the best distance.
            head_start = min((1 << _COUNT_BITS) - solver.size**2 + goal.best, 0xFF)
            for bit in range(_COUNT_BITS):
                store(scan.frames, bit, splat(-(head_start >> bit & 1)))
        while index < 2 * (scan.stop - scan.start) - 1:
            node = page.nodes[index]
            grids, left_at = node.stop - node.start, node.depth * _FRAME + _LEFT
            if is_entered:
                left, is_entered = load(scan.frames, left_at), 0
            else:
                left = _enter(solver, goal, scan, page, tile, node)
            if not nonzero(left):
                index += 2 * grids - 1
            elif grids > 1:
                index += 1
            else:
                bit, scan.node, is_entered = first_of(left) & 0xFF, index, 1
                copy_grid(firsts, node.start, scan.pair, 0)
                second = take_grid(solver, seconds, labels, number, bit, scan.pair)
                for vector in range(width):
                    store(scan.pair_facts, vector, load(first_facts, node.start * width + vector))
                    theirs = load(second_facts, second * width + vector)
                    store(scan.pair_facts, width + vector, theirs)
                solver.ticks += 100
                if _would_be_best(solver, goal, scan) and not _learn(
                    solver, goal, scan, page, tile
                ):
                    goal.count_ticks *= 2
                    until = 0
                else:
                    store(
                        scan.frames, left_at, load(scan.frames, left_at) & ~load(solver.single, bit)
                    )
                if solver.ticks >= until:
                    scan.is_broken_off = 1
                    return number
        if solver.ticks >= until:
            return number + 1
    return stop
