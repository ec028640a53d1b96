"""The CP-SAT model of two grids that differ in as many cells as possible.

It knows nothing of "exactly two solutions". The clauses of `cuts` add that.
"""

import copy
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from math import isqrt
from operator import and_
from typing import Self, assert_never

from ortools.sat.python import cp_model

from twinsudoku.base.grid import SYMBOLS, cell_name, filled_cells
from twinsudoku.core.question import Pair, Question
from twinsudoku.cpsat.solver import new_model
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Constraints,
    Domain,
    Group,
    Link,
    Sum,
    Table,
    mask_of,
    members,
    value_of,
)

Grid = list[cp_model.IntVar]
"""The digit of each cell, row by row."""


class PairModel:
    def __init__(self, question: Question) -> None:
        self.question, self.model = question, new_model()
        self.digits = _digits_for(question)
        self.first = new_grid(self.model, "first", self.digits[0])
        self.second = new_grid(self.model, "second", self.digits[1])
        self.differs = [
            self.model.new_bool_var(f"differs_{cell_name(cell, question.size)}")
            for cell in range(question.size**2)
        ]
        self.distance = self.model.new_int_var(1, question.bound_by_theorem or 1, "distance")

    def add_constraints(self) -> Iterator[Constraint]:
        """Yield each rule's constraint once it is added, since a large board takes long."""
        model, first, second, question = self.model, self.first, self.second, self.question

        for grid, rules in ((first, question.first_constraints), (second, question.constraints)):
            for constraint in rules.items:
                add_constraint(model, grid, constraint)
                yield constraint

        for across in question.constraints.crossings:
            cell = across.cell
            model.add_allowed_assignments([first[cell], second[cell]], pairs_of(across.table))

        for ours, theirs, differs in zip(first, second, self.differs, strict=True):
            model.add(ours != theirs).only_enforce_if(differs)
            model.add(ours == theirs).only_enforce_if(~differs)

        model.add(self.distance == sum(self.differs))
        model.maximize(self.distance)

    def copy(self) -> Self:
        """Return one with the same variables, to which more can be added."""
        other = copy.copy(self)
        other.model = new_model(self.model)
        return other

    def copy_for(self, question: Question) -> Self:
        """Return the model of a question that has the same rules, and other givens."""
        other = self.copy()
        other.question, other.digits = question, _digits_for(question)
        own = partial(cp_model.IntVar, other.model.proto)
        for variable, digits in zip(self.first + self.second, chain(*other.digits), strict=True):
            own(variable.index).domain = domain_of(digits)
        own(self.distance.index).domain = cp_model.Domain(1, question.bound_by_theorem or 1)
        return other

    def limit(self, variable: cp_model.IntVar, values: Sequence[int]) -> None:
        own = self.model.get_int_var_from_proto_index(variable.index)
        left = own.domain.intersection_with(cp_model.Domain.from_values(values))
        if left.is_empty():  # which no variable may be
            self.model.add_bool_or([])
        else:
            own.domain = left

    def narrow(self, candidates: Sequence[int]) -> None:
        """Leave both grids just these digits in each cell."""
        self.digits = [list(map(and_, own, candidates)) for own in self.digits]
        for grid, digits in zip((self.first, self.second), self.digits, strict=True):
            for variable, allowed in zip(grid, digits, strict=True):
                self.limit(variable, digits_in(allowed))

    def read(self, solution: Sequence[int]) -> Pair:
        return read_grid(self.first, solution), read_grid(self.second, solution)


def add_constraint(
    model: cp_model.CpModel, grid: Grid, constraint: Constraint
) -> cp_model.Constraint:
    """Every rule compiles to these five."""
    match constraint:
        case Group(cells):
            return model.add_all_different(grid[cell] for cell in cells)
        case Link(a, b, table):
            return model.add_allowed_assignments([grid[a], grid[b]], pairs_of(table))
        case Sum(cells, weights, total):
            digits = [grid[cell] for cell in cells]
            return model.add(cp_model.LinearExpr.weighted_sum(digits, weights) == total)
        case Domain(cell, allowed):
            return model.add_linear_expression_in_domain(grid[cell], domain_of(allowed))
        case Automaton(cells):
            moves, last = _moves_of(constraint)
            return model.add_automaton([grid[cell] for cell in cells], 0, [last], moves)
        case _:
            assert_never(constraint)


def new_grid(model: cp_model.CpModel, name: str, digits: Sequence[int]) -> Grid:
    size = isqrt(len(digits))
    return [
        model.new_int_var_from_domain(domain_of(allowed), f"{name}_{cell_name(cell, size)}")
        for cell, allowed in enumerate(digits)
    ]


def read_grid(grid: Grid, solution: Sequence[int]) -> str:
    return "".join(SYMBOLS[solution[digit.index]] for digit in grid)


def _digits_for(question: Question) -> list[list[int]]:
    first = open_digits(question.first_constraints, question.givens)
    is_alike = question.mode == "both"
    return [first, first if is_alike else open_digits(question.constraints, question.shared_givens)]


def open_digits(rules: Constraints, givens: str) -> list[int]:
    """Return each cell's digits, less those that a given among its peers has taken.

    A cell that this would leave empty keeps a digit, which the constraints then refute.
    """
    seeing, digits, filled = [0] * rules.size, list(rules.candidates), filled_cells(givens)
    for cell in filled:
        seeing[value := value_of(givens[cell])] |= rules.peers[cell]
        digits[cell] = 1 << value
    blanks = ~mask_of(filled)
    for value, cells in enumerate(seeing):
        for cell in members(cells & blanks):
            digits[cell] &= ~(1 << value)
    return [each or 1 for each in digits]


def digits_in(mask: int) -> list[int]:
    """Bit 0 stands for the digit 1."""
    return members(mask << 1)


@lru_cache(maxsize=1024)
def domain_of(digits: int) -> cp_model.Domain:
    return cp_model.Domain.from_values(digits_in(digits))


@lru_cache(maxsize=1024)
def pairs_of(table: Table) -> list[tuple[int, int]]:
    return [(a, b) for a, partners in enumerate(table, 1) for b in digits_in(partners)]


def _moves_of(automaton: Automaton) -> tuple[list[tuple[int, int, int]], int]:
    """CP-SAT has one numbering for the states of all layers. Also return the last state."""
    moves, first = [], 0
    for arcs in automaton.layers:
        following = first + arcs[-1].source + 1
        moves += [
            (first + source, digit, following + target)
            for source, target, digits in arcs
            for digit in digits_in(digits)
        ]
        first = following
    return moves, first
