"""One grid in CP-SAT: a second opinion on what the counter finds."""

import math
from collections.abc import Iterable
from itertools import combinations

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.cpsat.model import Grid, add_constraint, new_grid, open_digits, read_grid
from twinsudoku.cpsat.solver import run, work_of
from twinsudoku.rules.primitives import Constraints, Group, Sum

_MOST_SETS = 500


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
    _add_cage_lore(model, grid, constraints)
    for solution in known:
        model.add_forbidden_assignments(grid, [list(map(SYMBOLS.index, solution))])
    report = run(model, budget, {})
    report.require_answer()
    return read_grid(grid, report.solutions[0]) if report.solutions else None


def _add_cage_lore(model: cp_model.CpModel, grid: Grid, constraints: Constraints) -> None:
    """Say that a cage holds one of its sets of digits, and what a house adds up to.

    Both follow from the rules, but a killer without givens takes CP-SAT minutes without them.
    """
    size, digits = constraints.size, range(1, constraints.size + 1)
    cages = [
        item
        for item in constraints.items
        if isinstance(item, Sum)
        and set(item.weights) == {1}
        and math.comb(size, len(item.cells)) <= _MOST_SETS
        and all(constraints.peers[a] >> b & 1 for a, b in combinations(item.cells, 2))
    ]
    for cage in cages:
        sets = [each for each in combinations(digits, len(cage.cells)) if sum(each) == cage.total]
        chosen = {each: model.new_bool_var("") for each in sets}
        model.add_exactly_one(chosen.values())
        holds = [[model.new_bool_var("") for _ in digits] for _ in cage.cells]
        for cell, literals in zip(cage.cells, holds, strict=True):
            model.add_map_domain(grid[cell], literals, offset=1)
        for digit in digits:
            lacking = [literal for each, literal in chosen.items() if digit not in each]
            model.add_exactly_one([*lacking, *(literals[digit - 1] for literals in holds)])
    for item in constraints.items if cages else ():
        if isinstance(item, Group) and len(item.cells) == size:
            model.add(sum(grid[cell] for cell in item.cells) == sum(digits))
