"""Judges twin pairs by how hard their puzzles are, which is too slow for the search to do."""

import random
import threading
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.settings import EXACT_LEVELS, LEVELS, Effort, levels_below
from twinsudoku.core.standing import Draft
from twinsudoku.logic import Rater, Reviewer
from twinsudoku.second_pass.thinning import thin_pair

_SHARE, _SHARE_FOR_LONG_SHOTS, _SHARE_FOR_TIES = 0.5, 0.08, 0.04
"""Of all the work so far."""
_WORK_BEFORE_TIES, _WORK_FOR_A_TIE = 1.0, 0.3
_SET_UP_WORK = 0.003
"""Of Python's own part in thinning one pair."""


class Grader:
    """All workers share it, and it serves one at a time."""

    def __init__(self, question: Question, effort: Effort, budget: Budget) -> None:
        self._question, self._whole, self._budget = question, budget, budget.part()
        self._effort, self._rng = replace(effort, workers=1), random.Random(effort.seed)
        self._lock = threading.Lock()
        self._drafts: dict[Pair, Draft | None] = {}
        """Each pair with all its clues; `None` if no puzzle of it will do."""

    def is_due(self, *, for_a_long_shot: bool = False) -> bool:
        """Say whether it is free, and has had less than its share."""
        share, work = _SHARE_FOR_LONG_SHOTS if for_a_long_shot else _SHARE, self._whole.spent
        if not self._question.needs_grading:  # at first a tie is soon overtaken
            share, work = _SHARE_FOR_TIES, work - _WORK_BEFORE_TIES
        return self._budget.spent < share * work and not self._lock.locked()

    def draft(self, pair: Pair) -> Draft | None:
        """Return a puzzle of the pair that is as hard as was asked, if one is found."""
        with self._lock, suppress(OutOfTimeError):
            draft = self._if_fair(pair, self._budget)
            return (
                self._hardened(pair, draft) if draft and self._question.wishes.has_floor else draft
            )
        return None

    def would_replace(self, pair: Pair) -> bool:
        """Say whether another pair that is just as distant may be better."""
        question = self._question
        return not (question.wishes.logic or question.extend or self._drafts.get(pair))

    def prefers(self, pair: Pair, rival: Pair) -> bool:
        """Say whether the pair has a fair fork, and its rival none."""
        if self.is_due():
            with self._lock, suppress(OutOfTimeError):
                budget = self._budget.part(work=_WORK_FOR_A_TIE)
                return not self._if_fair(rival, budget) and bool(self._if_fair(pair, budget))
        return False

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer.of(self._question)

    def _if_fair(self, pair: Pair, budget: Budget) -> Draft | None:
        if pair not in self._drafts:
            clues = self._question.common_clues(*pair)
            assert clues
            self._drafts[pair] = if_fair(self._question, self._reviewer, pair, clues, budget)
        return self._drafts[pair]

    def _hardened(self, pair: Pair, start: Draft) -> Draft | None:
        self._budget.spend(_SET_UP_WORK)
        effort = replace(self._effort, seed=self._rng.getrandbits(32))
        draft = hardened(self._question, self._reviewer, pair, start, effort, self._budget)
        if draft.rating is None and draft.clues == start.clues:  # another order would give the same
            self._drafts[pair] = None
        return draft if draft.rating else None


def if_fair(
    question: Question, reviewer: Reviewer, pair: Pair, clues: Clues, budget: Budget
) -> Draft | None:
    """Return the puzzle if it has a fair fork at the level that was asked for, or else at any."""
    level = question.wishes.logic or LEVELS[-1]
    if reviewer.fork(pair, clues, level, budget) is not None:
        return Draft(clues)
    if level in EXACT_LEVELS:
        return None
    rating = Rater(question, reviewer, pair, clues).rate_in_full(budget)
    return Draft(clues, rating=rating) if rating.logic else None


def hardened(
    question: Question, reviewer: Reviewer, pair: Pair, start: Draft, effort: Effort, budget: Budget
) -> Draft:
    """Thin a puzzle, which makes it harder. It has a rating only if it then meets the floor."""
    assert question.wishes.at_least
    draft = thin_pair(question, pair, effort, budget, start, has_one_order=True)
    too_easy = levels_below(question.wishes.at_least)
    quick = too_easy[: len(EXACT_LEVELS)][-1]
    if reviewer.fork(pair, draft.clues, quick, budget) is None:
        rater = Rater(question, reviewer, pair, draft.clues)
        rater.shun_easy_forks(quick, budget)
        rating = rater.rate_in_full(budget)
        if rating.branches and set(rating.branches).isdisjoint(too_easy):
            return draft._replace(rating=rating)
    return draft._replace(rating=None)
