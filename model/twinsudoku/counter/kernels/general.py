"""The solver for any size and rules: a cell set for each digit.

It infers naked singles, arc consistency on the links, hidden singles, and what the wide
constraints allow. Where solutions are scarce it adds locked candidates.
"""

import numpy as np

from twinsudoku.counter.kernels.guessing import blame, quick_guess, weighed_guess
from twinsudoku.counter.kernels.memory import (
    CHANGED,
    FAILED,
    FRAME,
    OPEN,
    STABLE,
    candidates_at,
    copy_grid,
    value_at,
)
from twinsudoku.counter.kernels.wide import revise_wide
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import (
    LANES,
    Lanes,
    disjoint_items,
    first_of,
    load,
    lowest_bit,
    nonzero,
    size_of,
    splat,
    store,
    zero_lanes,
)

FRESH = -1
"""In `solver.refuted`: nothing has been inferred in this frame yet."""

_FAILURES_BEFORE_LOCKS = 5
_MOST_LOCKED_PLACES = 3


@inline
def _place_naked_singles(solver: Record) -> int:
    """Leaves the values of all decided cells in `solver.planes`."""
    places = solver.places
    outcome = STABLE
    while True:
        once = twice = ones = twos = fours = eights = splat(0)
        for value in range(0, solver.size, 4):  # the sets beyond the size are empty
            a, b = load(places, value), load(places, value + 1)
            c, d = load(places, value + 2), load(places, value + 3)
            some = a | b | c | d
            twice |= (a & b) | (c & d) | ((a | b) & (c | d)) | (once & some)
            once |= some
            ones |= b | d
            twos |= c | d
            fours |= some & -(value >> 2 & 1)
            eights |= some & -(value >> 3)
        solver.ticks += 20 + 2 * solver.size
        empty = load(solver.cells, 0) & ~once
        if nonzero(empty):
            store(solver.blamed, 0, load(solver.single, first_of(empty)))
            return FAILED
        store(solver.planes, 0, ones)
        store(solver.planes, 1, twos)
        store(solver.planes, 2, fours)
        store(solver.planes, 3, eights)
        singles = load(places, OPEN) & ~twice
        if not nonzero(singles):
            return outcome
        outcome = CHANGED
        store(places, OPEN, twice)
        while nonzero(singles):
            position = first_of(singles) & 0xFF
            singles ^= load(solver.single, position)
            value = value_at(solver.planes, 0, position)
            store(places, value, load(places, value) & ~load(solver.peers, position))
            solver.served[value] |= solver.houses_of[position]
            solver.ticks += 8


@inline
def _strike(solver: Record, position: int, supports: Lanes, candidates: int) -> None:
    """Take from a link's far cell the digits that go with none of its near cell's."""
    unsupported = disjoint_items(supports, candidates) & ((1 << solver.size) - 1)
    rest = ~load(solver.single, position)
    solver.ticks += 15
    while unsupported:
        value = lowest_bit(unsupported)
        unsupported &= unsupported - 1
        store(solver.places, value, load(solver.places, value) & rest)


@inline
def _revise_links(solver: Record) -> int:
    places = solver.places
    changed = splat(0)
    for value in range(solver.size):
        changed |= load(places, value) ^ load(solver.seen_by_links, value)
        store(solver.seen_by_links, value, load(places, value))
    changed &= load(solver.linked, 0)
    if not nonzero(changed):
        return STABLE
    while nonzero(changed):
        position = first_of(changed) & 0xFF
        changed ^= load(solver.single, position)
        candidates = candidates_at(solver, position)
        for link in range(solver.link_start[position], solver.link_start[position + 1]):
            _strike(solver, solver.link_target[link], load(solver.link_supports, link), candidates)
        arc = solver.first_arc[position]
        while arc:
            _strike(
                solver, solver.tables[arc], load(solver.tables, solver.tables[arc + 1]), candidates
            )
            arc = solver.tables[arc + 2]
    return CHANGED


@inline
def _sparse_houses(solver: Record, value: int) -> int:
    """Return the houses with at most one place for the value, testing eight at a time."""
    sparse = 0
    for block in range((solver.house_count + LANES - 1) >> 3):
        once = twice = splat(0)
        for lane in range(solver.lanes):
            here = load(solver.house_lanes, block * LANES + lane) & solver.places[value, lane]
            twice |= once & here
            once |= here
        sparse |= zero_lanes(twice | (once & (once - 1))) << (block * LANES)
    return sparse


@inline
def _find_hidden_singles(solver: Record) -> int:
    places = solver.places
    changed = 0
    for value in range(solver.size):
        changed |= nonzero(load(places, value) ^ load(solver.seen_by_houses, value)) << value
        store(solver.seen_by_houses, value, load(places, value))
        store(solver.forced, value, splat(0))
    taken = splat(0)
    while changed:
        value = lowest_bit(changed) & 15
        changed &= changed - 1
        solver.ticks += 10 + (solver.house_count * solver.lanes >> 2)
        houses = _sparse_houses(solver, value) & ~solver.served[value]
        forced = splat(0)
        while houses:
            house = lowest_bit(houses) & 63
            houses &= houses - 1
            place = load(places, value) & load(solver.houses, house) & ~taken
            if not nonzero(place):
                solver.house_weight[value, house] += solver.bump
                store(solver.blamed, 0, load(solver.houses, house))
                return FAILED
            forced |= place
        store(solver.forced, value, forced)
        taken |= forced
    if not nonzero(taken):
        return STABLE
    for value in range(solver.size):
        store(places, value, load(places, value) & ~taken | load(solver.forced, value))
    return CHANGED


@inner
def _lock_candidates(solver: Record) -> int:
    """Strike a digit from each cell that sees all of its few places in a house."""
    outcome = STABLE
    for value in range(solver.size):
        places = load(solver.places, value)
        changed = places ^ load(solver.seen_by_locks, value)
        store(solver.seen_by_locks, value, places)
        houses = ~solver.served[value] if nonzero(changed) else 0
        struck = splat(0)
        while houses:
            cells = load(solver.houses, lowest_bit(houses) & 63)
            houses &= houses - 1
            solver.ticks += 5
            left = places & cells
            if nonzero(changed & cells) and size_of(left) <= _MOST_LOCKED_PLACES:
                seeing = places
                while nonzero(left):
                    position = first_of(left) & 0xFF
                    left ^= load(solver.single, position)
                    seeing &= load(solver.peers, position)
                    solver.ticks += 6
                struck |= seeing
        if nonzero(struck):
            store(solver.places, value, places & ~struck)
            outcome = CHANGED
    return outcome


@inner
def _propagate(solver: Record) -> bool:
    """Infer until nothing changes, the cheapest first, and return whether the frame survived."""
    has_links = nonzero(load(solver.linked, 0))
    while True:
        if _place_naked_singles(solver) == FAILED:
            return False
        if has_links and _revise_links(solver) == CHANGED:
            continue
        is_open = nonzero(load(solver.places, OPEN))
        outcome = _find_hidden_singles(solver) if is_open else STABLE
        if outcome == STABLE and solver.wide_count:
            outcome = revise_wide(solver)
        if outcome == STABLE and is_open and solver.fruitless > _FAILURES_BEFORE_LOCKS:
            outcome = _lock_candidates(solver)
        if outcome != CHANGED:
            return outcome == STABLE


@inline
def _guess(solver: Record) -> None:
    """Stack the current frame, to be taken up with the guess struck out, and place the guess."""
    guess = quick_guess(solver) if solver.fruitless <= solver.patience else weighed_guess(solver)
    solver.last_guess = guess
    depth = solver.pending
    solver.pending = depth + 1
    solver.refuted[depth] = guess
    cell = load(solver.single, guess >> 4)
    store(solver.stack, depth * FRAME + OPEN, load(solver.places, OPEN))
    for value in range(solver.size):
        places = load(solver.places, value)
        store(solver.stack, depth * FRAME + value, places)
        store(solver.places, value, places & ~cell)
        solver.served_stack[depth, value] = solver.served[value]
    store(solver.places, guess & 15, load(solver.places, guess & 15) | cell)


@inline
def _take_up_frame(solver: Record) -> None:
    solver.pending -= 1
    depth = solver.pending
    guess = solver.refuted[depth]
    unseen = splat(-1 if guess == FRESH else 0)
    solver.last_guess = max(guess, 0)
    store(solver.awake, 0, splat(0))
    no_houses = -1 << (solver.house_count - 1) << 1
    for value in range(solver.size):
        places = load(solver.stack, depth * FRAME + value)
        store(solver.places, value, places)
        store(solver.seen_by_links, value, places ^ unseen)
        store(solver.seen_by_houses, value, places ^ unseen)
        store(solver.seen_by_locks, value, places ^ unseen)
        store(solver.seen_by_wide, value, places ^ unseen)
        solver.served[value] = no_houses if guess == FRESH else solver.served_stack[depth, value]
    if guess == FRESH:
        store(solver.places, OPEN, load(solver.cells, 0))
    else:
        store(solver.places, OPEN, load(solver.stack, depth * FRAME + OPEN))
        cell = load(solver.single, guess >> 4)
        store(solver.places, guess & 15, load(solver.places, guess & 15) & ~cell)


@inner
def explore_general(solver: Record, grids: np.ndarray, found: int, wanted: int, until: int) -> int:
    """As `counting.explore`."""
    while solver.pending and found < wanted and solver.ticks < until:
        _take_up_frame(solver)
        solver.fruitless += 1
        while _propagate(solver):
            if not nonzero(load(solver.places, OPEN)):
                copy_grid(solver.planes, 0, grids, found)
                found += 1
                solver.fruitless = 0
                break
            _guess(solver)
        else:
            if solver.pending:
                undecided = load(solver.stack, (solver.pending - 1) * FRAME + OPEN)
                blame(solver, load(solver.blamed, 0) & undecided)
    return found
