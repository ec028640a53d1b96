"""One full grid as CP-SAT variables."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import assert_never

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS, filled_cells
from twinsudoku.cpsat.solver import Parameters, run
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Constraints,
    Domain,
    Group,
    Link,
    Sum,
    Table,
    members,
    reversed_table,
    value_of,
)

_WORK_PER_CALL, _WORK_PER_LITERAL = 5e-6, 5e-7
"""Of handing a constraint to the model."""

Literals = dict[int, cp_model.IntVar]
"""For each digit that a cell may hold, whether it does."""


class GridVariables:
    """A literal for each cell and digit. Once loaded, they obey the rules and a puzzle's clues.

    CP-SAT would turn groups and links into such literals itself, but anew for each solve.
    """

    def __init__(
        self,
        model: cp_model.CpModel,
        constraints: Constraints,
        puzzle: str,
        candidates: Sequence[int] | None = None,
    ) -> None:
        """`candidates` has each cell's digits, where more is known than the rules say outright."""
        self._model, self._size = model, constraints.size
        self._unloaded = deque(constraints.items)
        self._masks = _masks(constraints, puzzle, candidates or constraints.candidates)
        self._numbers: dict[int, cp_model.IntVar] = {}
        self.literals: list[Literals] = [
            {digit: model.new_bool_var("") for digit in members(mask << 1)} for mask in self._masks
        ]
        for literals in self.literals:
            model.add_exactly_one(literals.values())

    def load(self, budget: Budget) -> None:
        """Add the constraints. If the budget runs out, another call goes on from there."""
        while self._unloaded:
            budget.check()
            budget.spend(self._add(self._unloaded.popleft()))

    def _add(self, constraint: Constraint) -> float:
        """Return roughly the work that it took."""
        model = self._model
        match constraint:
            case Domain():
                return 0  # the other digits have no literal
            case Group(cells):
                is_house = len(cells) == self._size
                for digit in range(1, self._size + 1):
                    places = [each[digit] for c in cells if digit in (each := self.literals[c])]
                    if is_house:
                        model.add_exactly_one(places)
                    elif len(places) > 1:
                        model.add_at_most_one(places)
                return self._size * (_WORK_PER_CALL + len(cells) * _WORK_PER_LITERAL)
            case Link(a, b, table):
                return add_table(model, self.literals[a], self.literals[b], table)
            case Sum(cells, weights, total):
                numbers = list(map(self._number, cells))
                model.add(cp_model.LinearExpr.weighted_sum(numbers, weights) == total)
                return len(cells) * _WORK_PER_CALL
            case Automaton():
                return self._add_automaton(constraint) * _WORK_PER_LITERAL
            case _:
                assert_never(constraint)

    def _number(self, cell: int) -> cp_model.IntVar:
        """Return the cell's digit as an integer."""
        if cell not in self._numbers:
            # An empty domain would make the model invalid. It is infeasible already.
            domain = cp_model.Domain.from_values(list(self.literals[cell]) or [1])
            number = self._numbers[cell] = self._model.new_int_var_from_domain(domain, "")
            for digit, literal in self.literals[cell].items():
                self._model.add(number == digit).only_enforce_if(literal)
                self._model.add(number != digit).only_enforce_if(~literal)
        return self._numbers[cell]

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
            self._model.add_automaton(list(map(self._number, automaton.cells)), 0, [first], moves)
        else:
            self._model.add_bool_or([])
        return 4 * len(moves)

    def unlike(self, digits: Iterable[tuple[int, int]]) -> list[cp_model.LiteralT] | None:
        """Return literals of which one holds unless the grid has these digits in these cells.

        Return `None` if it cannot have them.
        """
        unlike: list[cp_model.LiteralT] = []
        for cell, digit in digits:
            if digit not in (literals := self.literals[cell]):
                return None
            if len(literals) > 1:
                unlike.append(~literals[digit])
        return unlike

    def exclude(self, grid: str) -> None:
        if (unlike := self.unlike(enumerate(map(SYMBOLS.index, grid)))) is not None:
            self._model.add_bool_or(unlike)

    def read(self, values: list[int]) -> str:
        """Return the grid in a solution of the model."""
        return "".join(
            SYMBOLS[digit]
            for literals in self.literals
            for digit, literal in literals.items()
            if values[literal.index]
        )


def add_table(model: cp_model.CpModel, ours: Literals, theirs: Literals, table: Table) -> float:
    """Give each digit of either cell one of the other that goes with it. Return the work."""
    for near, far, rows in ((ours, theirs, table), (theirs, ours, reversed_table(table))):
        for digit, literal in near.items():
            supports = [each for other, each in far.items() if rows[digit - 1] >> other - 1 & 1]
            if len(supports) < len(far):
                model.add_bool_or([~literal, *supports])
    return (len(ours) + len(theirs)) * (_WORK_PER_CALL + len(theirs) * _WORK_PER_LITERAL)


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


def _masks(constraints: Constraints, puzzle: str, candidates: Sequence[int]) -> list[int]:
    """Return each cell's digits, less those that a clue among its peers has taken."""
    masks = list(candidates)
    for cell in filled_cells(puzzle):
        clue = 1 << value_of(puzzle[cell])
        masks[cell] &= clue
        for peer in members(constraints.peers[cell]):
            masks[peer] &= ~clue
    return masks
