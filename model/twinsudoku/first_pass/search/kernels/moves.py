"""The best-first search: drop some clues of a good puzzle, list the solutions, keep the twins.

A listing pays best when it is nearly as long as the cap allows, so each clue gets a *weight*: the
logarithm of how much dropping it alone multiplies the solutions. A move drops a random set of
clues whose weights add up to the *reach*, and the reach adapts so that few listings overflow.
"""

import math

import numpy as np

from twinsudoku.counter.kernels.counting import begin_with_clues
from twinsudoku.counter.kernels.facts import switch
from twinsudoku.counter.kernels.far_calls import call_explore, call_note_facts
from twinsudoku.first_pass.search.kernels.clue_sets import drop_clue, shuffle_clues
from twinsudoku.first_pass.search.kernels.frontier import (
    CURRENT,
    SEED_SCORE,
    copy_clues,
    is_new,
    pop,
    random_below,
    weight_index,
)
from twinsudoku.first_pass.search.kernels.harvest import UNWEIGHED, harvest
from twinsudoku.jit.decorators import Record, inline, kernel
from twinsudoku.jit.lanes import load, store

WEIGHT_OF_A_DOUBLING = 16
REACH_STEPS = 16
"""The reach is kept in these fractions of a weight."""
NEXT_ENTRY, NEW_SEED = -1, -2
"""Values of `search.step` between expansions."""

_TOO_HEAVY = 255
_REACH_GAIN, _REACH_LOSS = 5, 45  # so that one listing in ten overflows


@inline
def _order_clues(solver: Record, goal: Record, search: Record) -> None:
    copy_clues(search, search.clues, CURRENT, search.trial, 0)
    store(search.trial, 0, load(search.trial, 0) & load(search.movable, 0))
    search.movable_clues = shuffle_clues(
        solver, goal, search, search.trial, search.order, 0, goal.weak_vectors
    )
    search.step = 0


@inline
def _drop_some(solver: Record, goal: Record, search: Record) -> int:
    """Drop random clues while their weights fit the reach, and return how many went.

    Each cell of an orbit counts.
    """
    room, dropped = search.reach // REACH_STEPS, 0
    for index in range(search.movable_clues):
        other = index + random_below(search, search.movable_clues - index)
        clue = search.order[other]
        search.order[other], search.order[index] = search.order[index], clue
        weight = search.weights[weight_index(search, CURRENT, clue)]
        if weight != _TOO_HEAVY and weight + search.toll <= room:
            room -= weight + search.toll
            dropped += drop_clue(solver, goal, search, search.trial, clue)
    return dropped


@inline
def _list_trial(solver: Record, goal: Record, search: Record, grids: np.ndarray, cap: int) -> int:
    """Both grids hold the shared givens, so a listing has them even if they are no clues."""
    store(search.trial, 0, load(search.trial, 0) | load(goal.shared_cells, 0))
    if solver.fact_vectors:
        for vector in range(solver.fact_vectors):
            store(solver.facts, vector, load(search.trial, 1 + vector))
        switch(solver)
    begin_with_clues(solver, search.grids, CURRENT, load(search.trial, 0))
    return call_explore(goal.explore_at, (solver, grids, cap, search.listing_ticks))


@inline
def _weight(solutions: int) -> int:
    return 1 + int(WEIGHT_OF_A_DOUBLING * math.log2(max(solutions / 2, 1.0)))


@kernel
def search_on(
    solver: Record, goal: Record, search: Record, grids: np.ndarray, facts: np.ndarray, ticks: int
) -> bool:
    """Make moves until the ticks are spent. Return false if no entry is left to expand.

    An entry's first steps weigh its clues, and the rest are its moves. A seed, which is no pair
    yet, instead loses for good every clue that it can.
    """
    until = solver.ticks + ticks
    while solver.ticks < until:
        if search.step < 0:
            if search.step == NEXT_ENTRY and not pop(search):
                return False
            _order_clues(solver, goal, search)
        step, is_seed = search.step, search.score == SEED_SCORE
        search.step += 1
        solver.ticks += 20
        copy_clues(search, search.clues, CURRENT, search.trial, 0)
        is_move, cap = step >= search.movable_clues, search.cap
        clue = 0 if is_move else search.order[step]
        weight_at = weight_index(search, CURRENT, clue)
        if is_move:
            if step >= search.movable_clues + (1 if is_seed else search.moves):
                search.step = NEXT_ENTRY
                continue
            if not is_seed:
                dropped = _drop_some(solver, goal, search)
                solver.ticks += 10 * search.movable_clues
                is_small = dropped <= search.widest_orbit
                if (
                    not dropped
                    or (is_small and search.is_bold)
                    or not is_new(search, search.grids, CURRENT, search.trial, ~search.salt)
                ):
                    search.reach += is_small and search.reach < _TOO_HEAVY * REACH_STEPS
                    continue
        else:
            drop_clue(solver, goal, search, search.trial, clue)
            if not is_seed:
                cap = search.single_cap
                # A lean search gains by every spare clue, so it looks again at one that was.
                weighed = search.weights[weight_at] > (_weight(2) if goal.enough else UNWEIGHED)
                if weighed and random_below(search, 100) >= search.refresh:
                    continue

        total = _list_trial(solver, goal, search, grids, cap)
        overflowed = solver.pending > 0
        search.overlong += overflowed and total == cap
        search.given_up += overflowed and total < cap

        if is_seed:
            search.top_ticks = solver.ticks  # a run cannot stall before it has begun
            if not overflowed:
                copy_clues(search, search.trial, 0, search.clues, CURRENT)
        elif is_move:
            search.reach += -_REACH_LOSS if overflowed else _REACH_GAIN
        else:
            search.weights[weight_at] = _TOO_HEAVY if overflowed else _weight(total)
        # A seed is harvested only at its thinnest, unless there is no pair at all yet.
        if not overflowed and (is_move or not is_seed or not goal.best):
            top = search.top
            if solver.fact_vectors:
                call_note_facts(goal.note_facts_at, (solver, grids, 0, total, facts))
            harvest(solver, goal, search, grids, facts, total)
            if search.top > top and not is_seed:
                search.step = NEXT_ENTRY
    return True
