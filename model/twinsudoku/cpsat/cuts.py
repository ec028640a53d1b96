"""Cuts: the clauses that turn "two grids" into "exactly two solutions".

They speak of literals that stand beside the model's integers: whether a grid has a digit in a cell,
and whether a cell or a fact is a clue.
"""

from collections.abc import Iterable

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS, filled_cells
from twinsudoku.core.question import Pair
from twinsudoku.cpsat.model import Grid, PairModel, add_constraint, digits_in, pairs_of
from twinsudoku.cpsat.refills import CellDigit, Refill
from twinsudoku.rules import Rule
from twinsudoku.rules.primitives import Link

Literal = cp_model.LiteralT
Literals = list[dict[int, cp_model.IntVar]]
"""For each cell and each digit that it may hold, whether it does."""

WORK_PER_CLAUSE, WORK_PER_LITERAL = 6e-6, 3e-7


class Cuts:
    """Adds to one model. Threads must take turns with it."""

    def __init__(self, pair: PairModel, budget: Budget) -> None:
        self.pair, self._question = pair, pair.question
        self.first = _literals_of(pair.model, pair.first, pair.digits[0])
        self.second = _literals_of(pair.model, pair.second, pair.digits[1])
        self.is_clue = self._clue_literals()
        """For each cell that can hold a clue."""
        self._made: dict[object, Literal] = {}
        """The other literals, which are made when a cut first needs them, and the cuts so far."""
        budget.spend(3 * sum(map(len, self.first + self.second)) * WORK_PER_CLAUSE)

    def _clue_literals(self) -> dict[int, Literal]:
        pair, model, question = self.pair, self.pair.model, self._question
        literals: dict[int, Literal] = {}
        for orbit in sorted({question.orbits[cell] for cell in question.eligible}):
            agree = [~pair.differs[cell] for cell in orbit]
            is_choice = question.limits_changes  # not every clue of a pair fits the limit
            is_clue = agree[0] if len(orbit) == 1 and not is_choice else self._implying(agree)
            if len(orbit) > 1 and not is_choice:
                model.add_bool_or([is_clue, *(pair.differs[cell] for cell in orbit)])
            literals |= dict.fromkeys(orbit, is_clue)
        model.add_bool_and([literals[cell] for cell in sorted(question.required)])
        return literals

    def limit_changes(self, most: int, budget: Budget) -> None:
        """The clues that the board loses and gains number at most so many."""
        question = self._question
        own = [self.is_clue.get(cell, 0) for cell in filled_cells(question.givens)]
        own += map(self.fact_is_clue, question.first_rules)
        gains = [each for cell, each in self.is_clue.items() if question.givens[cell] == BLANK]
        gains += [self.fact_is_clue(mark) for marks in question.marks for mark in marks]
        self.pair.model.add(
            cp_model.LinearExpr.sum(gains) - cp_model.LinearExpr.sum(own) <= most - len(own)
        )
        budget.spend(10 * len(question.facts.bits) * WORK_PER_CLAUSE)

    def add_third(
        self, grid: str, broken: Iterable[Rule], cells: Iterable[int], budget: Budget
    ) -> None:
        """Some clue is false in this grid, or it is one of the two. That holds for any clues.

        `broken` has the facts that it lacks. Outside `cells` both grids must be known to match it.
        """
        digits = [(cell, SYMBOLS.index(grid[cell])) for cell in cells]
        escapes = [self._other_clue(cell, digit) for cell, digit in digits if cell in self.is_clue]
        escapes += [self.fact_is_clue(rule) for rule in broken]
        for literals in (self.first, self.second):
            if (same := _holding(literals, digits)) is not None:
                escapes.append(self._implying(same))
        self.pair.model.add_bool_or(escapes)
        budget.spend(5 * WORK_PER_CLAUSE + 4 * len(escapes) * WORK_PER_LITERAL)

    def add_refill(self, cut: Refill, budget: Budget) -> bool:
        """Return whether it is new, and can apply to either grid."""
        if cut in self._made:
            return False
        self._made[cut] = True
        cells, applies = [cell for cell, _ in cut.digits], False
        escapes = [self.is_clue[cell] for cell in cells if cell in self.is_clue]
        if cut.may_stand_alone:
            escapes.append(self._differs_just_in(cells))
        for literals in (self.first, self.second):
            if (same := _holding(literals, cut.digits)) is not None:
                blocked = [literals[c][d] for c, d in cut.blockers if d in literals[c]]
                self.pair.model.add_bool_or([*escapes, *(~each for each in same), *blocked])
                applies = True
        budget.spend(2 * (WORK_PER_CLAUSE + 4 * len(cells) * WORK_PER_LITERAL))
        return applies

    def exclude(self, pair: Pair) -> None:
        ours, theirs = (
            _holding(literals, enumerate(map(SYMBOLS.index, grid)))
            for literals, grid in zip((self.first, self.second), pair, strict=True)
        )
        if ours is not None and theirs is not None:
            self.pair.model.add_bool_or([~each for each in ours + theirs])

    def fact_is_clue(self, rule: Rule) -> Literal:
        """Both grids obey it and no mark that its edge prefers, and its images are marked too."""
        if rule not in self._made:
            pair, facts, edges = self.pair, self._question.facts, self._question.edges
            is_clue = self._made[rule] = pair.model.new_bool_var("")
            for constraint in facts.constraints[facts.bits[rule]].items:
                for grid in (pair.first, pair.second):
                    add_constraint(pair.model, grid, constraint).only_enforce_if(is_clue)
            for preferred in edges.preferred_to(rule):
                breaks = [self._breaks(grid, preferred) for grid in (pair.first, pair.second)]
                pair.model.add_bool_or([~is_clue, *breaks])
            for image in edges.images_of(rule):
                pair.model.add_bool_or([~is_clue, *map(self.fact_is_clue, edges.marks[image])])
        return self._made[rule]

    def _breaks(self, grid: Grid, mark: Rule) -> Literal:
        if (key := (id(grid), mark)) not in self._made:
            facts, model = self._question.facts, self.pair.model
            self._made[key] = literal = model.new_bool_var("")
            for link in facts.constraints[facts.bits[mark]].items:
                if isinstance(link, Link):  # otherwise no grid of this size obeys it
                    digits = [grid[link.a], grid[link.b]]
                    model.add_forbidden_assignments(digits, pairs_of(link.table)).only_enforce_if(
                        literal
                    )
        return self._made[key]

    def _other_clue(self, cell: int, digit: int) -> Literal:
        """The cell is a clue, and holds another digit."""
        if digit not in self.first[cell] or digit not in self.second[cell]:
            return self.is_clue[cell]
        if (key := (cell, digit)) not in self._made:
            others = [~literals[cell][digit] for literals in (self.first, self.second)]
            self._made[key] = self._implying([self.is_clue[cell], *others])
        return self._made[key]

    def _differs_just_in(self, cells: list[int]) -> Literal:
        """It is asked only where none of the cells is a clue, which may mean that all differ."""
        if (most := len(cells)) not in self._made:
            self._made[most] = literal = self.pair.model.new_bool_var("")
            self.pair.model.add(self.pair.distance <= most).only_enforce_if(literal)
        if self._question.takes_every_common_digit:
            return self._made[most]
        return self._implying([self._made[most], *(self.pair.differs[cell] for cell in cells)])

    def _implying(self, literals: Iterable[Literal]) -> cp_model.IntVar:
        literal = self.pair.model.new_bool_var("")
        self.pair.model.add_bool_and(literals).only_enforce_if(literal)
        return literal


def _literals_of(model: cp_model.CpModel, grid: Grid, digits: list[int]) -> Literals:
    literals = [{digit: model.new_bool_var("") for digit in digits_in(each)} for each in digits]
    for number, own in zip(grid, literals, strict=True):
        for digit, literal in own.items():
            model.add(number == digit).only_enforce_if(literal)
            model.add(number != digit).only_enforce_if(~literal)
    return literals


def _holding(literals: Literals, digits: Iterable[CellDigit]) -> list[cp_model.IntVar] | None:
    """Return the literals that all hold if a grid has these digits, or `None` if it cannot."""
    found = []
    for cell, digit in digits:
        if digit not in (own := literals[cell]):
            return None
        if len(own) > 1:
            found.append(own[digit])
    return found
