"""Finds out whether a board has no solution, one, or more."""

from contextlib import suppress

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


def _by_model(counter: Counter, puzzle: str, wanted: int, budget: Budget) -> list[str]:
    from twinsudoku.cpsat.one_grid import other_solution

    found: list[str] = []
    while len(found) < wanted and (
        grid := other_solution(counter.constraints, puzzle, found, budget)
    ):
        found.append(grid)
    return found
