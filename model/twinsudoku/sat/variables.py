"""One full grid as CP-SAT variables."""

from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

from ortools.sat.python import cp_model

from twinsudoku.budget import Budget
from twinsudoku.constraints import (
    Automaton,
    Constraint,
    Constraints,
    Domain,
    Group,
    Link,
    Sum,
    Table,
    members,
    value_of,
)
from twinsudoku.grid import SYMBOLS, filled_cells
from twinsudoku.sat.running import Parameters, run

_WORK_PER_TUPLE = 5e-7
"""Of handing a constraint to the model."""


class GridVariables:
    """A digit for each cell. Once loaded, it is bound by the rules and by a puzzle's clues."""

    def __init__(self, model: cp_model.CpModel, constraints: Constraints, puzzle: str) -> None:
        self._model = model
        self._literals: dict[tuple[int, int], cp_model.IntVar] = {}
        self._unloaded = deque(constraints.items)
        self._masks = _masks(constraints, puzzle)
        self.domains = [members(mask << 1) for mask in self._masks]
        if not all(self.domains):  # an empty domain would make the model invalid, not infeasible
            model.add_bool_or([])
        self.digits = [
            model.new_int_var_from_domain(cp_model.Domain.from_values(domain or [1]), "")
            for domain in self.domains
        ]

    def load(self, budget: Budget) -> None:
        """Add the constraints. If the budget runs out, another call goes on from there."""
        while self._unloaded:
            budget.check()
            budget.spend(self._add(self._unloaded.popleft()) * _WORK_PER_TUPLE)

    def _add(self, constraint: Constraint) -> int:
        """Return roughly how many tuples that took."""
        model, digits = self._model, self.digits
        match constraint:
            case Domain():
                return 0  # the variable has it
            case Group(cells):
                model.add_all_different([digits[cell] for cell in cells])
                return len(cells)
            case Link(a, b, table):
                model.add_allowed_assignments([digits[a], digits[b]], digit_pairs(table))
                return len(digit_pairs(table))
            case Sum(cells, weights, total):
                terms = cp_model.LinearExpr.weighted_sum([digits[cell] for cell in cells], weights)
                model.add(terms == total)
                return len(cells)
            case Automaton():
                return self._add_automaton(constraint)
            case _:
                assert_never(constraint)

    def _add_automaton(self, automaton: Automaton) -> int:
        """CP-SAT has one numbering for the states of all layers."""
        moves, first = [], 0
        for cell, arcs in zip(automaton.cells, automaton.layers, strict=True):
            following = first + arcs[-1].source + 1
            moves += [
                (first + source, digit, following + target)
                for source, target, digits in arcs
                for digit in members((digits & self._masks[cell]) << 1)
            ]
            first = following
        if moves:
            self._model.add_automaton([self.digits[c] for c in automaton.cells], 0, [first], moves)
        else:
            self._model.add_bool_or([])
        return 4 * len(moves)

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
    grid.load(budget)
    for solution in known:
        grid.exclude(solution)
    report = run(model, budget, parameters or {})
    report.require_answer()
    return grid.read(report.solutions[0]) if report.solutions else None


@lru_cache(maxsize=64)
def digit_pairs(table: Table) -> list[tuple[int, int]]:
    return [(a, b) for a, digits in enumerate(table, 1) for b in members(digits << 1)]


def _masks(constraints: Constraints, puzzle: str) -> list[int]:
    """Return each cell's digits, less those that a clue among its peers has taken."""
    masks = list(constraints.candidates)
    for cell in filled_cells(puzzle):
        clue = 1 << value_of(puzzle[cell])
        masks[cell] &= clue
        for peer in members(constraints.peers[cell]):
            masks[peer] &= ~clue
    return masks
