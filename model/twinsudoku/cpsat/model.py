"""The CP-SAT model of both grids.

Alone it is a relaxation: it knows nothing of "exactly two solutions". The cuts add that.
"""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.core.question import Pair, Question
from twinsudoku.cpsat.cuts import CellDigit, Cut
from twinsudoku.cpsat.grid import GridVariables, Literals, add_table
from twinsudoku.cpsat.solver import Parameters, run
from twinsudoku.symmetry.automorphisms import Automorphism

_PARAMETERS: Parameters = {
    # The model is solved again and again, so what is spent on simplifying it is soon lost.
    "cp_model_presolve": False,
    "use_sat_inprocessing": False,
    # Most rounds end in a refutation, for which it pays to try digits rather than to keep a grid.
    "initial_polarity": "POLARITY_TRUE",
    "use_phase_saving": False,
    "use_optimization_hints": False,
    "restart_period": 200,
}
_WORK_PER_CLAUSE, _WORK_PER_LITERAL = 6e-6, 6e-7

Choice = tuple[CellDigit, bool]
"""Whether the second grid holds this digit."""


@dataclass(frozen=True)
class Round:
    pairs: list[Pair]
    """The pairs that the solver passed through, the most distant last. They need not be twins."""
    bound: int
    """No admissible twin pair of the model is more distant than this, proved."""


class PairModel:
    """Threads may share it, once it is loaded."""

    def __init__(self, question: Question, candidates: Sequence[int] | None = None) -> None:
        """`candidates` has, for each cell, all the digits that either grid can hold there."""
        self._model = model = cp_model.CpModel()
        self._lock = threading.Lock()
        self._first = GridVariables(model, question.first_constraints, question.givens, candidates)
        self._second = GridVariables(
            model, question.constraints, question.shared_givens, candidates
        )
        self._differs = [model.new_bool_var("") for _ in question.givens]
        self._distance = model.new_int_var(1, len(question.givens), "")
        self._at_most: dict[int, cp_model.IntVar] = {}
        self._cuts: set[Cut] = set()
        self._is_clue = self._clue_literals(question)
        self._hides_agreement = not question.takes_every_common_digit
        self._unloaded, self.is_loaded = self._relate_grids(question), False
        model.add(self._distance == cp_model.LinearExpr.sum(self._differs))
        model.maximize(self._distance)

    def load(self, budget: Budget) -> None:
        """Add the rules. If the budget runs out, another call goes on from there."""
        self._first.load(budget)
        self._second.load(budget)
        for work in self._unloaded:
            budget.spend(work)
            budget.check()
        self.is_loaded = True

    def solve(
        self,
        known: int,
        bound: int,
        budget: Budget,
        parameters: Parameters,
        choices: Sequence[Choice] = (),
    ) -> Round:
        """Look for pairs that are more distant than a known one, up to a bound already proved."""
        with self._lock:
            self.load(Budget())
            self._distance.domain = cp_model.Domain(known + 1, max(bound, known + 1))
            model = self._model.clone()
        for (cell, digit), holds in choices:
            literal = model.get_bool_var_from_proto_index(self._second.literals[cell][digit].index)
            model.add_bool_or([literal if holds else ~literal])
        report = run(model, budget, {**_PARAMETERS, **parameters})
        pairs = [(self._first.read(each), self._second.read(each)) for each in report.solutions]
        if report.infeasible:
            return Round(pairs, known)
        return Round(pairs, bound if report.bound is None else report.bound)

    def open_digits(self) -> list[CellDigit]:
        """Return those that the second grid may or may not hold."""
        cells = enumerate(self._second.literals)
        return [(cell, digit) for cell, digits in cells if len(digits) > 1 for digit in digits]

    def add_cut(self, cut: Cut, budget: Budget) -> bool:
        """Return whether it is new, and can apply to either grid."""
        with self._lock:
            if cut in self._cuts:
                return False
            self._cuts.add(cut)
            cells, applies = [cell for cell, _ in cut.digits], False
            escapes = [self._is_clue[cell] for cell in cells if cell in self._is_clue]
            if cut.may_stand_alone:
                escapes.append(self._differs_just_in(cells))
            for grid in (self._first, self._second):
                if (unlike := grid.unlike(cut.digits)) is not None:
                    literals, applies = grid.literals, True
                    blocked = [literals[c][d] for c, d in cut.blockers if d in literals[c]]
                    self._model.add_bool_or(escapes + unlike + blocked)
        budget.spend(2 * (_WORK_PER_CLAUSE + 2 * len(cells) * _WORK_PER_LITERAL))
        return applies

    def exclude(self, pair: Pair) -> None:
        ours, theirs = (
            grid.unlike(enumerate(map(SYMBOLS.index, symbols)))
            for grid, symbols in zip((self._first, self._second), pair, strict=True)
        )
        if ours is not None and theirs is not None:
            with self._lock:
                self._model.add_bool_or(ours + theirs)

    def put_before_image(self, by: Automorphism, budget: Budget) -> None:
        """Drop the pairs whose first grid reads higher than its image.

        Of pairs that automorphisms turn into each other, one with the lowest first grid stays.
        """
        image = dict(zip(by.cells, self._first.literals, strict=True))
        relabelled = (
            {by.values[digit - 1] + 1: literal for digit, literal in image[cell].items()}
            for cell in range(len(image))
        )
        self._put_before(relabelled, budget)

    def put_before_second(self, budget: Budget) -> None:
        """The same for swapping the two grids, where their order does not matter."""
        self._put_before(self._second.literals, budget)

    def _put_before(self, other: Iterable[Literals], budget: Budget) -> None:
        """The first grid reads no higher than another, as far as a row's worth of cells tells."""
        model, compared = self._model, 0
        past: list[cp_model.LiteralT] = []  # holds if they have differed already
        for ours, theirs in zip(self._first.literals, other, strict=True):
            indexes = [{digit: each.index for digit, each in c.items()} for c in (ours, theirs)]
            if indexes[0] == indexes[1] or (len(ours) == 1 and ours.keys() == theirs.keys()):
                continue
            is_tied = model.new_bool_var("")
            for digit, literal in ours.items():
                not_lower = [each for their, each in theirs.items() if their >= digit]
                model.add_bool_or([*past, ~literal, *not_lower])
                if digit in theirs:
                    model.add_bool_or([*past, ~literal, ~theirs[digit], is_tied])
            past, compared = [~is_tied], compared + 1
            budget.spend(2 * len(ours) * (_WORK_PER_CLAUSE + len(theirs) * _WORK_PER_LITERAL))
            if compared**2 == len(self._differs):
                return

    def _relate_grids(self, question: Question) -> Iterator[float]:
        """Yield the work of each step."""
        model, first, second = self._model, self._first.literals, self._second.literals
        for differs, ours, theirs in zip(self._differs, first, second, strict=True):
            for near, far in ((ours, theirs), (theirs, ours)):
                for digit, literal in near.items():
                    model.add_bool_or([differs, ~literal, *([far[digit]] if digit in far else [])])
            for digit in ours.keys() & theirs.keys():
                model.add_bool_or([~differs, ~ours[digit], ~theirs[digit]])
            yield 3 * len(theirs) * _WORK_PER_CLAUSE
        for each in question.constraints.crossings:
            yield add_table(model, first[each.cell], second[each.cell], each.table)

    def _clue_literals(self, question: Question) -> dict[int, cp_model.LiteralT]:
        """Return, for each cell that can hold a clue, a literal that says whether it does."""
        literals: dict[int, cp_model.LiteralT] = {}
        for orbit in sorted({question.orbits[cell] for cell in question.eligible}):
            agree = [~self._differs[cell] for cell in orbit]
            literal = agree[0] if len(orbit) == 1 else self._model.new_bool_var("")
            if len(orbit) > 1:
                self._model.add_bool_and(agree).only_enforce_if(literal)
                self._model.add_bool_or([literal, *(self._differs[cell] for cell in orbit)])
            literals |= dict.fromkeys(orbit, literal)
        self._model.add_bool_and([literals[cell] for cell in sorted(question.required)])
        return literals

    def _differs_just_in(self, cells: list[int]) -> cp_model.IntVar:
        """It is asked only where none of the cells is a clue, which may mean that all differ."""
        few = self._differs_in_at_most(len(cells))
        if not self._hides_agreement:
            return few
        literal = self._model.new_bool_var("")
        self._model.add_bool_and([few, *(self._differs[c] for c in cells)]).only_enforce_if(literal)
        return literal

    def _differs_in_at_most(self, cells: int) -> cp_model.IntVar:
        if cells not in self._at_most:
            literal = self._at_most[cells] = self._model.new_bool_var("")
            self._model.add(self._distance <= cells).only_enforce_if(literal)
        return self._at_most[cells]
