"""The search for a leaner pair, and then the proof for the one that it leaves."""

import random
from contextlib import suppress

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.turns import finish, in_turns, on_threads
from twinsudoku.core.question import Pair
from twinsudoku.core.settings import Effort
from twinsudoku.core.standing import Draft, Standing
from twinsudoku.cpsat.hitting_sets import HittingSets
from twinsudoku.fewest.goal import LeanGoal
from twinsudoku.fewest.leanest import Leanest
from twinsudoku.first_pass.search.search import FreeSearcher, Search, SymmetricSearcher
from twinsudoku.first_pass.workers import turns_of

_SHARE_OF_THE_FIRST_PROOF, _SHARE_OF_THE_SEARCH = 0.03, 0.9
"""The first proof gets back the puzzle of a pair that an earlier run has made lean."""


def fewest_clues(
    standing: Standing, draft: Draft, effort: Effort, budget: Budget
) -> tuple[Pair, Draft]:
    """Return a pair that is distant enough and its puzzle, with no more clues than the draft."""
    question, leanest = standing.question, Leanest(standing, draft, effort, budget)
    # The search does not count changes.
    if effort.method == "auto" and not question.limits_changes:
        _prove(leanest, effort, budget.share(_SHARE_OF_THE_FIRST_PROOF))
        if any(question.removable(leanest.best[1].clues)):
            _search(leanest, effort, budget.share(_SHARE_OF_THE_SEARCH))
    is_proved = _prove(leanest, effort, budget)
    pair, draft = leanest.best
    return pair, draft._replace(minimal=draft.minimal or is_proved, minimum=is_proved)


def _search(leanest: Leanest, effort: Effort, budget: Budget) -> None:
    search, par = Search(leanest.standing.question, leanest.best[0][0], is_lean=True), leanest.size

    def work(worker: int, budget: Budget) -> None:
        rng, goal = random.Random(f"{effort.seed}/{worker}/fewest"), LeanGoal(leanest, par)
        parts = FreeSearcher(search, goal, rng), SymmetricSearcher(search, goal, rng)
        finish(in_turns([turns_of(part, budget) for part in parts], budget), budget)

    on_threads(work, effort.workers or 1, budget)


def _prove(leanest: Leanest, effort: Effort, budget: Budget) -> bool:
    """A puzzle that only grading turns down leaves a doubt, since no proof rests on grading."""
    pair, draft = leanest.best
    sets = HittingSets(leanest.standing.question, pair, draft.clues, random.Random(effort.seed))
    least = leanest.size
    with suppress(OutOfTimeError):
        while clues := sets.smaller_than(leanest.size, effort.cpsat, budget):
            leanest.offer(pair, clues)
            least = min(least, clues.size)
        return leanest.size <= least
    return False
