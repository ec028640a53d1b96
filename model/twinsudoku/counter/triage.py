"""Finds out whether a board has no solution, one, or more."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.counter.counter import Counter

_FIRST_TURN = 0.5


def first_solutions(counter: Counter, puzzle: str, wanted: int, budget: Budget) -> list[str]:
    """Return so many solutions, or all if there are fewer.

    The counter nearly always answers at once. If not, it takes turns with CP-SAT, whose clause
    learning sees through contradictions that backtracking keeps running into.
    """
    work = _FIRST_TURN
    while True:
        with suppress(OutOfTimeError):
            return counter.solutions(puzzle, wanted, budget.part(work=work))
        budget.check()
        with suppress(OutOfTimeError):
            return _by_model(counter, puzzle, wanted, budget.part(work=2 * work))
        work *= 2


def solution_blocks(
    counter: Counter, puzzle: str, limit: int, budget: Budget
) -> Iterator[np.ndarray]:
    """As `Counter.blocks`, but it takes turns with CP-SAT until one of them finds a solution."""
    work, began, has_solution = _FIRST_TURN, budget.spent, False
    for block in counter.blocks(puzzle, limit, budget):
        yield block
        has_solution |= len(block) > 0 or counter.finished
        if not has_solution and budget.spent - began >= work:
            with suppress(OutOfTimeError):
                if not _by_model(counter, puzzle, 1, budget.part(work=2 * work)):
                    return
                has_solution = True
            work, began = 2 * work, budget.spent


def _by_model(counter: Counter, puzzle: str, wanted: int, budget: Budget) -> list[str]:
    from twinsudoku.cpsat.one_grid import other_solution

    found: list[str] = []
    while len(found) < wanted and (
        grid := other_solution(counter.constraints, puzzle, found, budget)
    ):
        found.append(grid)
    return found
