"""Random puzzles that a symmetry maps to themselves, from which a search can start.

The cells in which a grid agrees with its image make such a puzzle, and both are its solutions. So
a grid is refilled here and there, each time in the way that agrees most, until no third is left.
"""

import random
from contextlib import suppress

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.clues import Orbit
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of, puzzles_of
from twinsudoku.counter.sampling import random_grid
from twinsudoku.symmetry.mirrors import Symmetry

_REFILLS, _AGREEING_KEPT = 200, 0.9
_FIRST_SUPPORT, _LITTLE_SUPPORT, _LEAST_SUPPORT, _SUPPORT_STEP = 0.4, 0.1, -0.3, 0.02
"""The share of the other cells that a refill keeps. It adapts, so that half the listings end.
Below 0 it comes off the share of the agreeing cells."""
_LUCK, _COST_OF_A_THIRD = 8, 10
"""A cell that agrees scores 1, and 1 more if it can be a clue."""
_STEP_WORK, _WORK_TO_COMPARE = 2e-4, 5e-10
"""Of Python's own part; for each cell of two grids."""


def symmetric_puzzle(
    counter: Counter,
    symmetry: Symmetry,
    orbits: list[Orbit],
    work: float,
    rng: random.Random,
    budget: Budget,
) -> str | None:
    """Return such a puzzle with two solutions, if luck allows. `work` is what each count gets."""
    if not (start := random_grid(counter, symmetry.givens, rng, budget, work)):
        return None
    grid, givens = digits_of([start, symmetry.givens])
    cells, relabelled = np.array(symmetry.cells), np.array([-1, *symmetry.values]) + 1
    fellows = np.array([(each * 4)[:4] for each in orbits])
    leaders = np.minimum(cells, np.arange(len(cells)))
    luck, support = np.random.default_rng(rng.getrandbits(32)), _FIRST_SUPPORT
    while not budget.exhausted:
        budget.spend(_STEP_WORK)
        agrees = relabelled[grid] == grid[cells]
        shares = np.where(agrees, _AGREEING_KEPT + min(support, 0), support)
        kept = luck.random(len(cells))[leaders] < shares
        counter.begin(*puzzles_of(np.where(kept, [grid], givens)))
        found = counter.advance(_REFILLS, budget.part(work=work))
        support = max(support + _SUPPORT_STEP * (-1 if counter.finished else 1), _LEAST_SUPPORT)

        grids = np.vstack([grid, counter.encoding.digits(found)])
        agreeing = relabelled[grids] == grids[:, cells]
        clues = agreeing[:, fellows].all(axis=2)
        scores = agreeing.sum(axis=1) + clues.sum(axis=1) + _LUCK * luck.random(len(grids))
        if support <= 0 and counter.finished:  # so the list has the thirds of most of its grids
            scores -= _COST_OF_A_THIRD * _solutions_among(grids, clues, budget)
        grid = grids[best := np.argmax(np.where(agreeing.all(axis=1), -np.inf, scores))]

        if support < _LITTLE_SUPPORT:
            (puzzle,) = puzzles_of(np.where(clues[best], [grid], givens))
            with suppress(OutOfTimeError):
                if counter.count(puzzle, 3, budget.part(work=work)) == 2:
                    return puzzle
    return None


def _solutions_among(grids: np.ndarray, clues: np.ndarray, budget: Budget) -> np.ndarray:
    """Count, for each grid, those that have its digits in its clue cells."""
    budget.spend(len(grids) * grids.size * _WORK_TO_COMPARE)
    counts: np.ndarray = ((grids[:, None] == grids) | ~clues[:, None]).all(axis=2).sum(axis=1)
    return counts
