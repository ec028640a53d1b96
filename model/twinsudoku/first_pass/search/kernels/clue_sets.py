"""Sets of clues, each in `search.width` vectors. Clues that a symmetry joins come and go as one."""

import numpy as np

from twinsudoku.counter.kernels.memory import POSITIONS
from twinsudoku.first_pass.kernels.admission import drop_marks
from twinsudoku.first_pass.search.kernels.frontier import random_below
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import first_of, load, nonzero, size_of, splat, store


@inner
def drop_clue(solver: Record, goal: Record, search: Record, clues: np.ndarray, clue: int) -> int:
    """Take it out with those that are joined to it, and return how many they are."""
    fact, edges = clue - POSITIONS, goal.rank_vectors * POSITIONS
    if goal.joins_edges and 0 <= fact < goal.ranks * edges:
        return drop_marks(solver, goal, clues, 1, fact % edges)
    joined = load(search.orbit if fact < 0 else solver.single, clue & 0xFF)
    store(clues, clue >> 8, load(clues, clue >> 8) & ~joined)
    return size_of(joined)


@inner
def shuffle_clues(
    solver: Record,
    goal: Record,
    search: Record,
    clues: np.ndarray,
    order: np.ndarray,
    start: int,
    weak: int,
) -> int:
    """Move them into `order` from this place on, one to an orbit. Return where they end.

    `weak` has a bit for each vector whose clues come first.
    """
    end = start
    for vectors in (weak, ~weak):
        for vector in range(search.width):
            while vectors >> vector & 1 and nonzero(load(clues, vector)):
                clue = vector * POSITIONS + (first_of(load(clues, vector)) & 0xFF)
                drop_clue(solver, goal, search, clues, clue)
                place = start + random_below(search, end - start + 1)
                order[end] = order[place]
                order[place] = clue
                end += 1
        start = end
    return end


@inline
def rests_on_more(search: Record) -> bool:
    """Say whether the listing in hand has a clue that is not among the fresh ones."""
    more = splat(0)
    for vector in range(search.width):
        more |= load(search.trial, vector) & ~load(search.fresh, vector)
    return bool(nonzero(more))
