"""What the first pass is asked."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS, holds
from twinsudoku.core.bounds import bound_by_theorem
from twinsudoku.core.question import Design
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import Encoding, encoding_for
from twinsudoku.counter.switches import Switches
from twinsudoku.logic import Reviewer
from twinsudoku.rules import Rule, compile_rules
from twinsudoku.rules.primitives import Constraints

Pair = tuple[str, str]


@dataclass(frozen=True)
class Problem:
    design: Design
    mode: Literal["both", "first"]
    taken: tuple[Pair, ...] = ()
    """A pair that is like one of these is not wanted."""

    @property
    def givens(self) -> str:
        return self.design.board.givens

    @property
    def shared_givens(self) -> str:
        """The givens that the second grid must hold too."""
        return self.givens if self.mode == "both" else BLANK * len(self.givens)

    @cached_property
    def first_givens(self) -> str:
        """The givens, and the digits to which a code or an `across` rule ties the first grid."""
        digits = list(self.givens)
        for crossing in self.constraints.crossings:
            options = [digit for digit, seconds in enumerate(crossing.table, 1) if seconds]
            if len(options) == 1 and digits[crossing.cell] == BLANK:
                digits[crossing.cell] = SYMBOLS[options[0]]
        return "".join(digits)

    @property
    def first_rules(self) -> tuple[Rule, ...]:
        """The rules that the second grid need not obey."""
        return self.design.droppable if self.mode == "first" else ()

    @cached_property
    def first_constraints(self) -> Constraints:
        return compile_rules(self.design.board.size, self.design.board.rules)

    @cached_property
    def constraints(self) -> Constraints:
        """What binds both grids, and every puzzle that the first pass considers."""
        if not self.first_rules:
            return self.first_constraints
        return compile_rules(self.design.board.size, self.design.fixed)

    @cached_property
    def switches(self) -> Switches:
        return Switches.of(self.design.layout, self.design.marks, self.first_rules)

    @property
    def encoding(self) -> Encoding:
        return encoding_for(self.constraints, self.switches)

    def counter(self) -> Counter:
        return Counter(self.constraints, self.switches)

    @property
    def is_choosy(self) -> bool:
        """Whether a reviewer may object to a twin pair."""
        return bool(self.design.logic or self.design.unrelated or self.taken)

    def reviewer(self) -> Reviewer:
        rules = self.design.fixed + (() if self.first_rules else self.design.droppable)
        return Reviewer(self.design, rules, self.switches, self.taken)

    @property
    def is_ordered(self) -> bool:
        """Whether a pair may be admissible in one order only."""
        has_own_givens = self.givens != self.shared_givens or self.first_rules
        return bool(self.constraints.crossings or has_own_givens)

    @property
    def theoretical_bound(self) -> int:
        return bound_by_theorem(self.first_constraints, has_marks=self.design.places_marks)

    def admits(self, first: str, second: str) -> bool:
        """Say whether two grids, in this order, hold the givens and meet the `across` rules."""
        return (
            holds(first, self.givens)
            and holds(second, self.shared_givens)
            and self.constraints.admits(first, second)
            and self.design.obeys(first, self.first_rules)
        )

    def are_twins(self, pair: Pair, counter: Counter, budget: Budget) -> bool:
        """Count the solutions of all the clues of two different grids, on one of our counters."""
        if not (clues := self.design.common_clues(*pair)):
            return False
        counter.switch(clues.rules)
        return sorted(counter.solutions(clues.digits, 3, budget)) == sorted(pair)
