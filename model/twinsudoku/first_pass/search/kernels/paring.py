"""Thins a pair that the search has found, when its goal is fewer clues.

A pair's score is then its distance, up to `goal.enough`, plus one for each clue under `goal.par`.
An entry keeps only the clues that are left, so its moves look for puzzles as lean as itself.
"""

import numpy as np

from twinsudoku.counter.kernels.far_calls import FACTS, GRIDS
from twinsudoku.counter.kernels.memory import SOLVER
from twinsudoku.first_pass.kernels.admission import (
    GOAL,
    NO_THIRD,
    count_for_third,
    nearest_with,
    objections,
)
from twinsudoku.first_pass.search.kernels.clue_sets import drop_clue, shuffle_clues
from twinsudoku.first_pass.search.kernels.frontier import SEARCH, copy_clues
from twinsudoku.jit.decorators import Record, inline, kernel
from twinsudoku.jit.entries import Entry
from twinsudoku.jit.lanes import load, nonzero, size_of, splat, store
from twinsudoku.logic.kernels.objections import UNFAIR

_ORDERS = 5
_BEFORE, _ALL, _BEST = range(3)
"""The sets in `search.spare`."""


@inline
def _note_facts(goal: Record, search: Record) -> None:
    for vector in range(1, search.width):
        store(goal.clue_facts, vector - 1, load(search.fresh, vector))


@inline
def _serves(
    solver: Record,
    goal: Record,
    search: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    total: int,
    first: int,
    second: int,
) -> bool:
    """Say whether the fresh clues make a puzzle of the kind that is wanted."""
    cells = load(search.fresh, 0)
    _note_facts(goal, search)
    solver.ticks += 40
    if nearest_with(solver, goal, grids, facts, total, first, cells, second) < total:
        return False
    if goal.checks & UNFAIR & ~goal.waived:
        return not objections(solver, goal, grids, first, second, cells, UNFAIR)
    # The list cannot tell for a given. It may err for a mark, but the harvest counts once more.
    if nonzero(load(search.trial, 0) & ~cells):
        return count_for_third(solver, goal, grids, first, second, cells) == NO_THIRD
    return True


@inline
def _size_of_fresh(search: Record) -> int:
    size = 0
    for vector in range(search.width):
        size += size_of(load(search.fresh, vector))
    return size


@inline
def _shuffle_extras(solver: Record, goal: Record, search: Record, weak: int) -> tuple[int, int]:
    """Put the clues that may go in order. Return their number, and how many others there are.

    Those of the listing stay, since later moves drop them. No move drops a given, so this does.
    """
    required, staying = load(goal.required, 0), _size_of_fresh(search)
    givens = load(goal.shared_cells, 0) & load(search.fresh, 0) & ~required
    for vector in range(search.width):
        extra = load(search.fresh, vector) & ~load(search.trial, vector) & ~required
        store(search.spare, vector, extra)
        staying, required = staying - size_of(extra), splat(0)
    end = shuffle_clues(solver, goal, search, search.spare, search.paring_order, 0, weak)
    store(search.spare, 0, givens)
    end = shuffle_clues(solver, goal, search, search.spare, search.paring_order, end, 0)
    return end, staying - size_of(givens)


@kernel
def pare(
    solver: Record,
    goal: Record,
    search: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    total: int,
    first: int,
    second: int,
    most: int,
) -> int:
    """Thin the fresh clues in several orders. Return how many are left, or over `most`."""
    fewest = most + 2  # one that misses by more is not worth a second order
    copy_clues(search, search.fresh, 0, search.spare, _ALL)
    for order in range(_ORDERS):
        copy_clues(search, search.spare, _ALL, search.fresh, 0)
        extras, staying = _shuffle_extras(solver, goal, search, goal.weak_vectors * (order == 0))
        for place in range(extras):
            if staying >= fewest:
                break
            copy_clues(search, search.fresh, 0, search.spare, _BEFORE)
            dropped = drop_clue(solver, goal, search, search.fresh, search.paring_order[place])
            if not _serves(solver, goal, search, grids, facts, total, first, second):
                copy_clues(search, search.spare, _BEFORE, search.fresh, 0)
                staying += dropped
        if _size_of_fresh(search) < fewest:
            fewest = _size_of_fresh(search)
            copy_clues(search, search.fresh, 0, search.spare, _BEST)
        if fewest > most + 1:
            return fewest
    copy_clues(search, search.spare, _BEST, search.fresh, 0)
    _note_facts(goal, search)
    return fewest


PARE = Entry(pare, SOLVER, GOAL, SEARCH, GRIDS, FACTS, int, int, int, int)
call_pare = PARE.far_call(returns_number=True)
