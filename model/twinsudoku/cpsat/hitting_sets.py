"""Finds the fewest clues for one pair, or proves that none are fewer.

Every other grid must break a clue of the puzzle. So the clues that one such grid breaks are a set
that the puzzle must *hit*. CP-SAT picks the fewest clues that hit every set known. If they leave a
third grid, that gives a new set, and it picks again. Under `logic`, so do the clues that an unfair
puzzle lacks.
"""

import random
from itertools import chain

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.counter import Counter
from twinsudoku.cpsat.parameters import Parameters
from twinsudoku.cpsat.solver import run
from twinsudoku.logic import Reviewer
from twinsudoku.rules import compile_rules
from twinsudoku.rules.facts import Facts

_WORK_PER_TEST = 1e-4
"""Of Python's own part."""


class HittingSets:
    """It knows a clue by its place in a list, and heeds the wishes on which a proof can rest."""

    def __init__(self, question: Question, pair: Pair, known: Clues, rng: random.Random) -> None:
        """`known` is a puzzle of the pair. What may not be removed from it stays."""
        common = question.common_clues(*pair)
        assert common
        self._pair, self._rng, self._level = pair, rng, question.wishes.provable.logic
        self._clues = list(chain(*question.removable(common)))
        pinned = common.without(*self._clues)
        # Under a limit on the changes, the known puzzle may have done without some of the givens.
        lost = (c for c, digit in enumerate(known.digits) if digit != pinned.digits[c] != BLANK)
        self._all = common.without(Clue(tuple(lost)))
        self._pinned_size = self._all.without(*self._clues).size
        facts = Facts.of(question.layout, rules=common.rules)
        self._counter = Counter(compile_rules(question.size, question.fixed), facts)
        self._reviewer = Reviewer(question, question.fixed, facts)
        self._model = cp_model.CpModel()
        self._picks = [self._model.new_bool_var("") for _ in self._clues]
        self._size = cp_model.LinearExpr.weighted_sum(self._picks, [c.size for c in self._clues])
        self._model.minimize(self._size)
        self._needed: set[int] | None = None

    def smaller_than(self, size: int, parameters: Parameters, budget: Budget) -> Clues | None:
        """Return a puzzle with fewer clues, and another each time. `None` is a proof."""
        everything = set(range(len(self._clues)))
        if self._needed is None:
            self._needed = {
                c for c in everything if self._failing(everything - {c}, budget) is not None
            }
            self._model.add_bool_and(self._picks[clue] for clue in self._needed)
        self._model.add(self._size < size - self._pinned_size)
        while True:
            report = run(
                self._model, budget, {"random_seed": self._rng.getrandbits(31), **parameters}
            )
            report.require_answer()
            if report.infeasible:
                return None
            picked = self._repaired({c for c in everything if report.solutions[-1][c]}, budget)
            if (clues := self._puzzle(picked)).size < size:
                picks = enumerate(self._picks)
                self._model.add_bool_or(~pick if c in picked else pick for c, pick in picks)
                return clues

    def _repaired(self, picked: set[int], budget: Budget) -> set[int]:
        """Add clues until they serve. Each that is added comes from a new set."""
        while (failing := self._failing(picked, budget)) is not None:
            others = [clue for clue in range(len(self._clues)) if clue not in failing]
            missing = []
            for clue in self._rng.sample(
                others, len(others)
            ):  # the smaller a set, the more it says
                if clue not in failing:
                    if (more := self._failing(failing | {clue}, budget)) is None:
                        missing.append(clue)
                    else:
                        failing = more
            self._model.add_bool_or(self._picks[clue] for clue in missing)
            picked = picked | {self._rng.choice(missing)}
        return picked

    def _failing(self, picked: set[int], budget: Budget) -> set[int] | None:
        """If these clues do not serve, return them with others that are known not to help."""
        budget.spend(_WORK_PER_TEST)
        clues, counter, first = self._puzzle(picked), self._counter, self._pair[0]
        counter.switch(clues.rules)
        for third in counter.solutions(clues.digits, 3, budget):
            if third not in self._pair:
                broken = set(counter.broken_facts([third])[0])
                return {
                    place
                    for place, (cells, rules) in enumerate(self._clues)
                    if broken.isdisjoint(rules) and all(third[c] == first[c] for c in cells)
                }
        if self._level and self._reviewer.fork(self._pair, clues, self._level, budget) is None:
            return picked
        return None

    def _puzzle(self, picked: set[int]) -> Clues:
        return self._all.without(*(c for place, c in enumerate(self._clues) if place not in picked))
