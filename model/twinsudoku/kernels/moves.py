"""The best-first search: drop some clues of a good puzzle, list the solutions, keep the twins.

A listing pays best when it is nearly as long as the cap allows, so each clue gets a *weight*: the
logarithm of how much dropping it alone multiplies the solutions. A move drops a random set of
clues whose weights add up to the *reach*, and the reach adapts so that few listings overflow.
"""

import math

import numpy as np

from twinsudoku.kernels.counting import begin_with_clues, explore
from twinsudoku.kernels.frontier import CURRENT, SEED_SCORE, is_new, pop, random_below
from twinsudoku.kernels.harvest import UNWEIGHED, harvest
from twinsudoku.kernels.jit import Record, inline, kernel
from twinsudoku.kernels.lanes import Lanes, first_of, load, nonzero, store

WEIGHT_OF_A_DOUBLING = 16
REACH_STEPS = 16
"""The reach is kept in these fractions of a weight."""
NEXT_ENTRY, NEW_SEED = -1, -2
"""Values of `search.step` between expansions."""

_TOO_HEAVY = 255
_REACH_GAIN, _REACH_LOSS = 5, 45  # so that one listing in ten overflows


@inline
def _shuffle_clues(search: Record) -> None:
    left = load(search.clues, CURRENT) & load(search.movable, 0)
    total = 0
    while nonzero(left):
        position = first_of(left) & 0xFF
        left &= ~load(search.orbit, position)
        place = random_below(search, total + 1)
        search.order[total] = search.order[place]
        search.order[place] = position
        total += 1
    search.movable_clues, search.step = total, 0


@inline
def _without_some(search: Record, clues: Lanes) -> tuple[Lanes, int]:
    """Drop random clues while their weights fit the reach. Also return how many went."""
    room, dropped = search.reach // REACH_STEPS, 0
    for index in range(search.movable_clues):
        other = index + random_below(search, search.movable_clues - index)
        position = search.order[other]
        search.order[other], search.order[index] = search.order[index], position
        weight = search.weights[CURRENT, position]
        if weight != _TOO_HEAVY and weight + search.toll <= room:
            room -= weight + search.toll
            dropped += 1
            clues &= ~load(search.orbit, position)
    return clues, dropped


@inline
def _weight(solutions: int) -> int:
    return 1 + int(WEIGHT_OF_A_DOUBLING * math.log2(max(solutions / 2, 1.0)))


@kernel
def search_on(solver: Record, goal: Record, search: Record, grids: np.ndarray, ticks: int) -> bool:
    """Make moves until the ticks are spent. Return false if no entry is left to expand.

    An entry's first steps weigh its clues, and the rest are its moves. A seed, which is no pair
    yet, instead loses for good every clue that it can.
    """
    until = solver.ticks + ticks
    while solver.ticks < until:
        if search.step < 0:
            if search.step == NEXT_ENTRY and not pop(search):
                return False
            _shuffle_clues(search)
        step, is_seed = search.step, search.score == SEED_SCORE
        search.step += 1
        solver.ticks += 20
        clues, cap = load(search.clues, CURRENT), search.cap
        is_move = step >= search.movable_clues
        position = search.order[step & 0xFF]
        if is_move:
            if step >= search.movable_clues + (1 if is_seed else search.moves):
                search.step = NEXT_ENTRY
                continue
            if not is_seed:
                clues, dropped = _without_some(search, clues)
                solver.ticks += 10 * search.movable_clues
                if not dropped or not is_new(search, search.grids, CURRENT, clues, ~search.salt):
                    search.reach += dropped < 2 and search.reach < _TOO_HEAVY * REACH_STEPS
                    continue
        else:
            clues &= ~load(search.orbit, position)
            if not is_seed:
                cap = search.single_cap
                weighed = search.weights[CURRENT, position] != UNWEIGHED
                if weighed and random_below(search, 100) >= search.refresh:
                    continue

        begin_with_clues(solver, search.grids, CURRENT, clues)
        total = explore(solver, grids, cap, search.listing_ticks)
        overflowed = solver.pending > 0

        if is_seed:
            search.top_ticks = solver.ticks  # a run cannot stall before it has begun
            if not overflowed:
                store(search.clues, CURRENT, clues)
        elif is_move:
            search.reach += -_REACH_LOSS if overflowed else _REACH_GAIN
        else:
            search.weights[CURRENT, position] = _TOO_HEAVY if overflowed else _weight(total)
        # A seed is harvested only at its thinnest, unless there is no pair at all yet.
        if not overflowed and (is_move or not is_seed or not goal.best):
            top = search.top
            harvest(solver, goal, search, grids, total, clues)
            if search.top > top and not is_seed:
                search.step = NEXT_ENTRY
    return True
