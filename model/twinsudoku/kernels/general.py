"""The solver for any size and rules: a cell set for each digit.

It infers naked singles, hidden singles and arc consistency on the links. While solutions come
easily it guesses in two-candidate cells. Once they stop, it turns to the cell, or the digit of a
unit, that has failed most for its number of options, which is what refutes sparse boards.
"""

import numpy as np

from twinsudoku.kernels.jit import Record, inline, inner
from twinsudoku.kernels.lanes import (
    LANES,
    Lanes,
    disjoint_items,
    first_of,
    load,
    lowest_bit,
    nonzero,
    popcount,
    size_of,
    splat,
    store,
    word,
    zero_lanes,
)
from twinsudoku.kernels.memory import FRAME, MAX_SIZE, OPEN, copy_grid, value_at

FRESH = -1
"""In `solver.refuted`: nothing has been inferred in this frame yet."""

_PATIENCE = 200
_FAILED, _STABLE, _CHANGED = 0, 1, 2


@inline
def _candidates(solver: Record, position: int) -> int:
    lane, bit = (position >> 5) & 7, position & 31
    mask = 0
    for value in range(solver.size):
        mask |= (solver.places[value, lane] >> bit & 1) << value
    return mask


@inline
def _place_naked_singles(solver: Record) -> int:
    """Leaves the values of all decided cells in `solver.planes`."""
    places = solver.places
    outcome = _STABLE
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
            solver.cell_failures[first_of(empty)] += 1
            return _FAILED
        store(solver.planes, 0, ones)
        store(solver.planes, 1, twos)
        store(solver.planes, 2, fours)
        store(solver.planes, 3, eights)
        singles = load(places, OPEN) & ~twice
        if not nonzero(singles):
            return outcome
        outcome = _CHANGED
        store(places, OPEN, twice)
        while nonzero(singles):
            position = first_of(singles) & 0xFF
            singles ^= load(solver.single, position)
            value = value_at(solver.planes, 0, position)
            store(places, value, load(places, value) & ~load(solver.peers, position))
            solver.served[value] |= solver.units_of[position]
            solver.ticks += 8


@inline
def _revise_links(solver: Record) -> int:
    places = solver.places
    changed = splat(0)
    for value in range(solver.size):
        changed |= load(places, value) ^ load(solver.seen_by_links, value)
        store(solver.seen_by_links, value, load(places, value))
    changed &= load(solver.linked, 0)
    if not nonzero(changed):
        return _STABLE
    while nonzero(changed):
        position = first_of(changed) & 0xFF
        changed ^= load(solver.single, position)
        candidates = _candidates(solver, position)
        for link in range(solver.link_start[position], solver.link_start[position + 1]):
            unsupported = disjoint_items(load(solver.link_supports, link), candidates)
            unsupported &= (1 << solver.size) - 1
            rest = ~load(solver.single, solver.link_target[link])
            solver.ticks += 15
            while unsupported:
                value = lowest_bit(unsupported)
                unsupported &= unsupported - 1
                store(places, value, load(places, value) & rest)
    return _CHANGED


@inline
def _sparse_units(solver: Record, value: int) -> int:
    """Return the units with at most one place for the value, testing eight at a time."""
    sparse = 0
    for block in range((solver.unit_count + LANES - 1) >> 3):
        once = twice = splat(0)
        for lane in range(solver.lanes):
            here = load(solver.unit_lanes, block * LANES + lane) & solver.places[value, lane]
            twice |= once & here
            once |= here
        sparse |= zero_lanes(twice | (once & (once - 1))) << (block * LANES)
    return sparse


@inline
def _find_hidden_singles(solver: Record) -> int:
    places = solver.places
    changed = 0
    for value in range(solver.size):
        changed |= nonzero(load(places, value) ^ load(solver.seen_by_units, value)) << value
        store(solver.seen_by_units, value, load(places, value))
        store(solver.forced, value, splat(0))
    taken = splat(0)
    while changed:
        value = lowest_bit(changed) & 15
        changed &= changed - 1
        solver.ticks += 10 + (solver.unit_count * solver.lanes >> 2)
        units = _sparse_units(solver, value) & ~solver.served[value]
        forced = splat(0)
        while units:
            unit = lowest_bit(units) & 63
            units &= units - 1
            place = load(places, value) & load(solver.units, unit) & ~taken
            if not nonzero(place):
                solver.unit_failures[value, unit] += 1
                return _FAILED
            forced |= place
        store(solver.forced, value, forced)
        taken |= forced
    if not nonzero(taken):
        return _STABLE
    for value in range(solver.size):
        store(places, value, load(places, value) & ~taken | load(solver.forced, value))
    return _CHANGED


@inner
def _propagate(solver: Record) -> bool:
    """Infer until nothing changes, and return whether the frame survived."""
    has_links = nonzero(load(solver.linked, 0))
    while True:
        if _place_naked_singles(solver) == _FAILED:
            return False
        if has_links and _revise_links(solver) == _CHANGED:
            continue
        if not nonzero(load(solver.places, OPEN)):
            return True
        outcome = _find_hidden_singles(solver)
        if outcome != _CHANGED:
            return outcome == _STABLE


@inline
def _tightest_cells(solver: Record) -> Lanes:
    """Return the open cells with two candidates, or else those with three, or else all."""
    once = twice = thrice = more = splat(0)
    for value in range(solver.size):
        places = load(solver.places, value)
        more |= thrice & places
        thrice |= twice & places
        twice |= once & places
        once |= places
    if nonzero(twice & ~thrice):
        return twice & ~thrice
    return thrice & ~more if nonzero(thrice & ~more) else more


@inner
def _quick_guess(solver: Record) -> int:
    """Return `position * 16 + value` for the tightest cell that sees the most open cells."""
    choices, undecided = _tightest_cells(solver), load(solver.places, OPEN)
    best = 0
    for index in range((solver.lanes + 1) >> 1):
        left = word(choices, index)
        while left:
            position = 64 * index + lowest_bit(left)
            left &= left - 1
            best = max(best, size_of(load(solver.peers, position) & undecided) << 8 | position)
            solver.ticks += 4
    position = best & 0xFF
    return position * MAX_SIZE + lowest_bit(_candidates(solver, position))


@inner
def _learned_guess(solver: Record) -> int:
    """Return the guess with the lowest `options / (1 + failures)`, encoded as a quick one is."""
    guess, options, weight = 0, MAX_SIZE + 1, 1
    left = load(solver.places, OPEN)
    while nonzero(left):
        position = first_of(left) & 0xFF
        left ^= load(solver.single, position)
        failures = 1 + solver.cell_failures[position]
        solver.ticks += 20
        if 2 * weight < options * failures:
            candidates = _candidates(solver, position)
            if popcount(candidates) * weight < options * failures:
                guess = position * MAX_SIZE + lowest_bit(candidates)
                options, weight = popcount(candidates), failures
    for value in range(solver.size):
        units = ~solver.served[value]
        while units:
            unit = lowest_bit(units) & 63
            units &= units - 1
            failures = 1 + solver.unit_failures[value, unit]
            if 2 * weight < options * failures:
                places = load(solver.places, value) & load(solver.units, unit)
                if size_of(places) * weight < options * failures:
                    guess = first_of(places) * MAX_SIZE + value
                    options, weight = size_of(places), failures
    return guess


@inline
def _guess(solver: Record) -> None:
    """Stack the current frame, to be taken up with the guess struck out, and place the guess."""
    guess = _quick_guess(solver) if solver.fruitless < _PATIENCE else _learned_guess(solver)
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
    no_units = -1 << (solver.unit_count - 1) << 1
    for value in range(solver.size):
        places = load(solver.stack, depth * FRAME + value)
        store(solver.places, value, places)
        store(solver.seen_by_links, value, places ^ unseen)
        store(solver.seen_by_units, value, places ^ unseen)
        solver.served[value] = no_units if guess == FRESH else solver.served_stack[depth, value]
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
    return found
