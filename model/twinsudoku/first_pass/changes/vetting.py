"""Decides whether a puzzle near the board is wanted, and finds such a puzzle for a pair."""

import random
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Pair
from twinsudoku.core.settings import EXACT_LEVELS, Effort
from twinsudoku.core.standing import Draft, Standing
from twinsudoku.first_pass.changes.options import Options
from twinsudoku.first_pass.changes.tree import Tree
from twinsudoku.first_pass.grading import hardened, if_fair
from twinsudoku.logic import Reviewer

_WALKTHROUGHS_FOR_A_PAIR = 4
_OFFER_WORK = 2e-4


class Vetter:
    """All workers share it. It judges one puzzle at a time."""

    def __init__(self, standing: Standing, effort: Effort, budget: Budget) -> None:
        """Judging draws on this budget, since a walkthrough is longer than any turn."""
        self._budget = budget
        self.standing, self.options = standing, Options(standing.question)
        self._question, self._effort = standing.question, replace(effort, workers=1)
        self._lock, self._rng = threading.Lock(), random.Random(effort.seed)
        self._reviewer = Reviewer.of(self._question) if self._question.wishes.logic else None
        self._walkthroughs: dict[Pair, int] = {}

    @property
    def floor(self) -> int:
        return self.standing.differing

    def take(self, pair: Pair, clues: Clues, budget: Budget) -> bool:
        """Offer a puzzle with just these solutions. Return whether further clues may help it."""
        budget.spend(_OFFER_WORK)
        question, wanted = self._question, self.standing.in_wanted_order(*pair)
        common = wanted and question.common_clues(*wanted)
        if not (wanted and common and set(clues.rules) <= set(common.rules)):
            return False  # the last of these is a mark where its edge prefers another
        clues = self._restored(clues, common)
        with self._lock:
            draft = self._draft(wanted, clues, self._budget)
        if draft:
            self.standing.accept(wanted, draft)
        return not draft and self._walkthroughs.get(wanted, 0) < _WALKTHROUGHS_FOR_A_PAIR

    def fit(self, pair: Pair, budget: Budget) -> None:
        """Offer a puzzle of these twins, if one is within the limit. It may run out of budget."""
        question, options = self._question, self.options
        common = question.common_clues(*pair)
        assert common
        if question.changes_left(common) >= 0:
            self.take(pair, common, budget)
            return
        lost = [loss for loss in options.losses if not common.has(loss)]
        if question.changes_left(options.without(lost)) < 0:
            return
        tree, distance = Tree(options, pair[0], self), len(differing_cells(*pair))
        tree.gains, tree.budget = options.among(common), budget
        for more in subsets([each for each in options.partial if each not in lost], self.most):
            for _ in tree.search(options.without([*lost, *more])):
                if self.floor >= distance:
                    return
                budget.check()

    @property
    def most(self) -> int:
        return self._question.wishes.max_changes or 0

    def _restored(self, clues: Clues, common: Clues) -> Clues:
        """Put back what the board has lost for nothing, since both grids hold it."""
        options, digits = self.options, list(clues.digits)
        for loss in options.losses:
            if loss not in options.partial:
                for cell in loss.cells:
                    digits[cell] = common.digits[cell]
        staying = {*options.board.rules, *clues.rules}
        return Clues("".join(digits), tuple(rule for rule in common.rules if rule in staying))

    def _draft(self, pair: Pair, clues: Clues, budget: Budget) -> Draft | None:
        """As grading does it, but from these clues, since a pair may not have all of its own."""
        question, reviewer, level = self._question, self._reviewer, self._question.wishes.logic
        if not (level and reviewer):
            return Draft(clues)
        is_fair = reviewer.fork(pair, clues, level, budget) is not None
        if not question.needs_grading or (level in EXACT_LEVELS and not is_fair):
            return Draft(clues) if is_fair else None
        self.standing.allow_for(len(differing_cells(*pair)))
        if is_fair and not question.wishes.has_floor:
            return Draft(clues)
        if self._walkthroughs.get(pair, 0) >= _WALKTHROUGHS_FOR_A_PAIR:
            return None
        self._walkthroughs[pair] = self._walkthroughs.get(pair, 0) + 1
        draft = if_fair(question, reviewer, pair, clues, budget)
        if not (draft and question.wishes.has_floor):
            return draft
        effort = replace(self._effort, seed=self._rng.getrandbits(32))
        draft = hardened(question, reviewer, pair, draft, effort, budget)
        return draft if draft.rating else None


def subsets(losses: list[Clue], most: int) -> Iterator[tuple[Clue, ...]]:
    for count in range(min(most, len(losses)) + 1):
        yield from combinations(losses, count)
