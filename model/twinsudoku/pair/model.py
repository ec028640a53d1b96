"""The CP-SAT model of both grids.

Alone it is a relaxation: it knows nothing of "exactly two solutions". The cuts add that.
"""

from dataclasses import dataclass

from ortools.sat.python import cp_model

from twinsudoku.budget import Budget
from twinsudoku.clues import Design
from twinsudoku.grid import SYMBOLS
from twinsudoku.pair.cuts import Cut
from twinsudoku.pair.problem import Pair, Problem
from twinsudoku.sat.running import Parameters, run
from twinsudoku.sat.variables import GridVariables, digit_pairs


@dataclass(frozen=True)
class Round:
    pairs: list[Pair]
    """The pairs that the solver passed through, the most distant last. They need not be twins."""
    bound: int
    """No admissible twin pair is more distant than this, proved."""


class PairModel:
    def __init__(self, problem: Problem) -> None:
        self._model = cp_model.CpModel()
        self._first = GridVariables(self._model, problem.first_constraints, problem.givens)
        self._second = GridVariables(self._model, problem.constraints, problem.shared_givens)
        self._differs = [self._difference(cell) for cell in range(len(problem.givens))]
        self._distance = self._model.new_int_var(1, len(problem.givens), "")
        self._at_most: dict[int, cp_model.IntVar] = {}
        self._cuts: set[Cut] = set()
        self._is_clue = self._clue_literals(problem.design)
        self._hides_agreement = not problem.design.takes_every_common_digit
        self._add_across(problem)
        self._model.add(self._distance == sum(self._differs))
        self._model.maximize(self._distance)

    def load(self, budget: Budget) -> None:
        """Add the rules. If the budget runs out, another call goes on from there."""
        self._first.load(budget)
        self._second.load(budget)

    def solve(self, known: int, bound: int, budget: Budget, parameters: Parameters) -> Round:
        """Look for pairs that are more distant than a known one, up to a bound already proved."""
        self.load(Budget())
        self._distance.domain = cp_model.Domain(known + 1, max(bound, known + 1))
        report = run(self._model, budget, parameters)
        pairs = [(self._first.read(each), self._second.read(each)) for each in report.solutions]
        if report.infeasible:
            return Round(pairs, known)
        return Round(pairs, bound if report.bound is None else report.bound)

    def add_cut(self, cut: Cut) -> None:
        if cut in self._cuts:
            return
        self._cuts.add(cut)
        cells = [cell for cell, _ in cut.digits]
        escapes = [self._is_clue[cell] for cell in cells if cell in self._is_clue]
        if cut.may_stand_alone:
            escapes.append(self._differs_just_in(cells))
        for grid in (self._first, self._second):
            if all(digit in grid.domains[cell] for cell, digit in cut.digits):
                unlike = [~grid.holds(cell, digit) for cell, digit in cut.digits]
                blocked = [grid.holds(cell, digit) for cell, digit in cut.blockers]
                self._model.add_bool_or(escapes + unlike + blocked)

    def exclude(self, pair: Pair) -> None:
        digits = [
            ~grid.holds(cell, SYMBOLS.index(symbol))
            for grid, symbols in zip((self._first, self._second), pair, strict=True)
            for cell, symbol in enumerate(symbols)
        ]
        self._model.add_bool_or(digits)

    def _clue_literals(self, design: Design) -> dict[int, cp_model.LiteralT]:
        """Return, for each cell that can hold a clue, a literal that says whether it does."""
        literals: dict[int, cp_model.LiteralT] = {}
        for orbit in sorted({design.orbits[cell] for cell in design.eligible}):
            agree = [~self._differs[cell] for cell in orbit]
            literal = agree[0] if len(orbit) == 1 else self._model.new_bool_var("")
            if len(orbit) > 1:
                self._model.add_bool_and(agree).only_enforce_if(literal)
                self._model.add_bool_or([literal, *(self._differs[cell] for cell in orbit)])
            literals |= dict.fromkeys(orbit, literal)
        self._model.add_bool_and([literals[cell] for cell in sorted(design.required)])
        return literals

    def _differs_just_in(self, cells: list[int]) -> cp_model.IntVar:
        """It is asked only where none of the cells is a clue, which may mean that all differ."""
        few = self._differs_in_at_most(len(cells))
        if not self._hides_agreement:
            return few
        literal = self._model.new_bool_var("")
        self._model.add_bool_and([few, *(self._differs[c] for c in cells)]).only_enforce_if(literal)
        return literal

    def _difference(self, cell: int) -> cp_model.IntVar:
        ours, theirs = self._first.digits[cell], self._second.digits[cell]
        differs = self._model.new_bool_var("")
        self._model.add(ours != theirs).only_enforce_if(differs)
        self._model.add(ours == theirs).only_enforce_if(~differs)
        return differs

    def _add_across(self, problem: Problem) -> None:
        for each in problem.constraints.crossings:
            digits = [self._first.digits[each.cell], self._second.digits[each.cell]]
            self._model.add_allowed_assignments(digits, digit_pairs(each.table))

    def _differs_in_at_most(self, cells: int) -> cp_model.IntVar:
        if cells not in self._at_most:
            literal = self._at_most[cells] = self._model.new_bool_var("")
            self._model.add(self._distance <= cells).only_enforce_if(literal)
        return self._at_most[cells]
