"""One full grid as CP-SAT variables."""

from collections.abc import Iterable
from functools import lru_cache

from ortools.sat.python import cp_model

from twinsudoku.budget import Budget
from twinsudoku.constraints import Constraints, Table
from twinsudoku.grid import BLANK, SYMBOLS
from twinsudoku.sat.running import Parameters, run


class GridVariables:
    """A digit for each cell, bound by the rules and by the clues of a puzzle."""

    def __init__(self, model: cp_model.CpModel, constraints: Constraints, puzzle: str) -> None:
        self._model = model
        self._literals: dict[tuple[int, int], cp_model.IntVar] = {}
        self.domains = _domains(constraints, puzzle)
        if not all(self.domains):  # an empty domain would make the model invalid, not infeasible
            model.add_bool_or([])
        self.digits = [
            model.new_int_var_from_domain(cp_model.Domain.from_values(domain or [1]), "")
            for domain in self.domains
        ]
        for group in constraints.groups:
            model.add_all_different([self.digits[cell] for cell in group])
        for a, b, table in constraints.links:
            model.add_allowed_assignments([self.digits[a], self.digits[b]], digit_pairs(table))

    def holds(self, cell: int, digit: int) -> cp_model.IntVar:
        """Return a literal that is true exactly when the cell holds the digit."""
        if (cell, digit) not in self._literals:
            literal = self._literals[cell, digit] = self._model.new_bool_var("")
            self._model.add(self.digits[cell] == digit).only_enforce_if(literal)
            self._model.add(self.digits[cell] != digit).only_enforce_if(~literal)
        return self._literals[cell, digit]

    def exclude(self, grid: str) -> None:
        cells = enumerate(map(SYMBOLS.index, grid))
        self._model.add_bool_or([~self.holds(cell, digit) for cell, digit in cells])

    def read(self, values: list[int]) -> str:
        """Return the grid in a solution of the model."""
        return "".join(SYMBOLS[values[digit.index]] for digit in self.digits)


def other_solution(
    constraints: Constraints,
    puzzle: str,
    known: Iterable[str],
    budget: Budget,
    parameters: Parameters | None = None,
) -> str | None:
    """Return a solution that is not a known one, or `None` once it is proved that there is none."""
    model = cp_model.CpModel()
    grid = GridVariables(model, constraints, puzzle)
    for solution in known:
        grid.exclude(solution)
    report = run(model, budget, parameters or {})
    report.require_answer()
    return grid.read(report.solutions[0]) if report.solutions else None


@lru_cache(maxsize=64)
def digit_pairs(table: Table) -> list[tuple[int, int]]:
    values = range(len(table))
    return [(a + 1, b + 1) for a in values for b in values if table[a] >> b & 1]


def _domains(constraints: Constraints, puzzle: str) -> list[list[int]]:
    """Return each cell's digits, less those that a clue in one of its groups has taken."""
    clues = [0 if symbol == BLANK else 1 << (SYMBOLS.index(symbol) - 1) for symbol in puzzle]
    masks = [mask & (clue or -1) for mask, clue in zip(constraints.candidates, clues, strict=True)]
    for group in constraints.groups:
        taken = sum({clues[cell] for cell in group})
        for cell in group:
            if not clues[cell]:
                masks[cell] &= ~taken
    return [[d for d in range(1, constraints.size + 1) if mask >> (d - 1) & 1] for mask in masks]
