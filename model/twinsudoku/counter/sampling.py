"""Random solutions."""

import random
from contextlib import suppress

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.counter.counter import Counter

QUICK_COUNT = 0.003


def random_grid(
    counter: Counter, givens: str, rng: random.Random, budget: Budget, work: float = QUICK_COUNT
) -> str | None:
    """Return a solution, steered by a few random clues, if so much work for a count finds one."""
    size, grid = counter.constraints.size, None
    with suppress(OutOfTimeError):
        if not (grid := counter.solution(givens, budget.part(work=work))):
            return None
    blanks = [cell for cell, symbol in enumerate(givens) if symbol == BLANK]
    rng.shuffle(blanks)
    for cell in blanks[: size + 2]:
        steered = with_cell(givens, cell, rng.choice(SYMBOLS[1 : size + 1]))
        with suppress(OutOfTimeError):
            if found := counter.solution(steered, budget.part(work=work)):
                givens, grid = steered, found
    return grid
