"""One grid in CP-SAT: a second opinion on what the counter finds."""

from collections.abc import Iterable

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.cpsat.model import add_constraint, new_grid, open_digits, read_grid
from twinsudoku.cpsat.solver import run, work_of
from twinsudoku.rules.primitives import Constraints


def other_solution(
    constraints: Constraints, puzzle: str, known: Iterable[str], budget: Budget
) -> str | None:
    """Return a solution that is not a known one, or `None` once it is proved that there is none."""
    model = cp_model.CpModel()
    grid = new_grid(model, "grid", open_digits(constraints, puzzle))
    for constraint in constraints.items:
        budget.check()
        add_constraint(model, grid, constraint)
        budget.spend(work_of(constraint))
    for solution in known:
        model.add_forbidden_assignments(grid, [list(map(SYMBOLS.index, solution))])
    report = run(model, budget, {})
    report.require_answer()
    return read_grid(grid, report.solutions[0]) if report.solutions else None
