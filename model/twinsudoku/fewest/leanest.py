"""The puzzle with the fewest clues so far, which all workers share."""

import random
import threading
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair
from twinsudoku.core.settings import Effort
from twinsudoku.core.standing import Draft, Standing
from twinsudoku.first_pass.grading import hardened, if_fair
from twinsudoku.logic import Reviewer
from twinsudoku.rules.facts import Facts
from twinsudoku.second_pass.thinning import thin_pair

_OFFER_WORK = 0.003
"""Of Python's own part."""


class Leanest:
    def __init__(self, standing: Standing, draft: Draft, effort: Effort, budget: Budget) -> None:
        """It starts from the standing's pair, and judges others out of this budget."""
        assert standing.pair
        self.standing, self.best = standing, (standing.pair, draft)
        self.enough = min(standing.differing, effort.target or standing.differing)
        """The distance that a pair needs."""
        self._question = question = standing.question
        self._effort, self._budget = replace(effort, workers=1), budget
        self._lock, self._rng = threading.Lock(), random.Random(effort.seed)
        facts = Facts.of(question.layout, question.marks, question.droppable)
        self._reviewer = Reviewer(question, question.fixed, facts)

    @property
    def size(self) -> int:
        return self.best[1].clues.size

    def offer(self, twins: Pair, clues: Clues) -> None:
        """Take a puzzle with just these solutions, if it meets every wish with fewer clues."""
        with self._lock:
            self._budget.spend(_OFFER_WORK)
            pair = self.standing.in_wanted_order(*twins, least=self.enough)
            draft = pair and self._finished(pair, clues)
            if pair and draft and draft.minimal and draft.clues.size < self.size:
                self.best = pair, draft

    def _finished(self, pair: Pair, clues: Clues) -> Draft | None:
        question, reviewer, budget = self._question, self._reviewer, self._budget
        effort = replace(self._effort, seed=self._rng.getrandbits(32))
        start = Draft(clues)
        if question.wishes.logic:
            if not (fair := if_fair(question, reviewer, pair, clues, budget)):
                return None
            start = fair
        if question.wishes.has_floor:
            draft = hardened(question, reviewer, pair, start, effort, budget)
            return draft if draft.rating else None
        return thin_pair(question, pair, effort, budget, start, has_one_order=True)
