"""Random puzzles that a symmetry maps to themselves, from which a search can start.

The cells in which a grid agrees with its image make such a puzzle, and both are its solutions. So
a grid is refilled here and there, each time in the way that agrees most. Once those cells leave few
solutions, it is refilled in the way that leaves the fewest, until no third is left.
"""

import random
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.clues import Orbit
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of, puzzles_of
from twinsudoku.counter.sampling import random_grid
from twinsudoku.symmetry.mirrors import Symmetry

_REFILLS, _AGREEING_KEPT, _STEPS_FOR_A_CELL = 200, 0.9, 2
_FIRST_SUPPORT, _LITTLE_SUPPORT, _LEAST_SUPPORT, _SUPPORT_STEP = 0.4, 0.1, -0.3, 0.02
"""The share of the other cells that a refill keeps. It adapts, so that half the listings end.
Below 0 it comes off the share of the agreeing cells."""
_LUCK, _COST_OF_A_DOUBLING = 8, 20
"""In a score where a cell that agrees counts 1, and 1 more if it can be a clue."""
_STEP_WORK, _WORK_TO_COMPARE = 2.5e-4, 5e-10
"""Of Python's own part; for each cell of two grids."""


def symmetric_puzzle(
    counter: Counter,
    symmetry: Symmetry,
    orbits: Sequence[Orbit],
    work: float,
    rng: random.Random,
    budget: Budget,
) -> str | None:
    """Return such a puzzle with two solutions, if luck allows. `work` is what each count gets."""
    while not budget.exhausted:
        if not (start := random_grid(counter, symmetry.givens, rng, budget, work)):
            break
        if puzzle := _walk_from(start, counter, symmetry, orbits, work, rng, budget):
            return puzzle
    return None


def _walk_from(
    start: str,
    counter: Counter,
    symmetry: Symmetry,
    orbits: Sequence[Orbit],
    work: float,
    rng: random.Random,
    budget: Budget,
) -> str | None:
    grid, givens = digits_of([start, symmetry.givens])
    cells, relabelled = np.array(symmetry.cells), np.array([-1, *symmetry.values]) + 1
    fellows = np.array([(each * 4)[:4] for each in orbits])
    leaders = np.minimum(cells, np.arange(len(cells)))
    luck, support = np.random.default_rng(rng.getrandbits(32)), _FIRST_SUPPORT
    for _ in range(_STEPS_FOR_A_CELL * len(cells)):
        if budget.exhausted:
            break
        budget.spend(_STEP_WORK)
        agrees = relabelled[grid] == grid[cells]
        shares = np.where(agrees, _AGREEING_KEPT + min(support, 0), support)
        kept = luck.random(len(cells))[leaders] < shares
        counter.begin(puzzles_of(np.where(kept, [grid], givens))[0])
        found = counter.advance(_REFILLS, budget.part(work=work))
        grids = np.vstack([grid, counter.encoding.digits(found)])
        agreeing = relabelled[grids] == grids[:, cells]
        clues = agreeing[:, fellows].all(axis=2)
        if support > 0:
            scores = agreeing.sum(axis=1) + clues.sum(axis=1)
        elif counter.finished:  # the list has every third of its grids
            scores = -_COST_OF_A_DOUBLING * np.log2(_solutions_among(grids, clues, budget))
        else:
            scores = -_LUCK * np.arange(len(grids))
        scores = np.where(agreeing.all(axis=1), -np.inf, scores + _LUCK * luck.random(len(grids)))
        grid = grids[best := np.argmax(scores)]
        step = -_SUPPORT_STEP if counter.finished else _SUPPORT_STEP
        # Agreement alone can lead to grids with many thirds, so only a dear listing brings it back.
        most = 0 if support <= 0 and len(found) == _REFILLS else 1
        support = min(max(support + step, _LEAST_SUPPORT), most)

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
