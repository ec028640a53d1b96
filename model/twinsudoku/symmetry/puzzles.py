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
_FIRST_SUPPORT, _SUPPORT_STEP, _LITTLE_SUPPORT = 0.4, 0.02, 0.1
"""The share of the other cells that a refill keeps. It adapts, so that half the listings end."""
_STEP_WORK = 2e-4
"""Of Python's own part."""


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
    fellows, leaders = (
        np.array([(each * 4)[:4] for each in orbits]),
        np.minimum(cells, cells[cells]),
    )
    luck, support = np.random.default_rng(rng.getrandbits(32)), _FIRST_SUPPORT
    while not budget.exhausted:
        budget.spend(_STEP_WORK)
        shares = np.where(relabelled[grid] == grid[cells], _AGREEING_KEPT, support)
        kept = luck.random(len(cells))[leaders] < shares
        counter.begin(*puzzles_of(np.where(kept, [grid], givens)))
        found = counter.advance(_REFILLS, budget.part(work=work))
        support = max(support + (-_SUPPORT_STEP if counter.finished else _SUPPORT_STEP), 0)
        grids = np.vstack([grid, counter.encoding.digits(found)])
        agreeing = relabelled[grids] == grids[:, cells]
        clues = agreeing[:, fellows].all(axis=2)
        scores = (agreeing.sum(axis=1) + clues.sum(axis=1)) * ~agreeing.all(axis=1)
        grid = grids[best := np.argmax(scores + luck.random(len(grids)))]
        if support < _LITTLE_SUPPORT:
            (puzzle,) = puzzles_of(np.where(clues[best], [grid], givens))
            with suppress(OutOfTimeError):
                if counter.count(puzzle, 3, budget.part(work=work)) == 2:
                    return puzzle
    return None
