"""The first pass from end to end: settle what is asked, and set the workers on it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Literal

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.settings import Effort, Method, Wishes
from twinsudoku.core.standing import NOBODY, Standing, Watchers
from twinsudoku.counter import Counter
from twinsudoku.counter.clash import explain_clash
from twinsudoku.counter.triage import first_solutions
from twinsudoku.first_pass.reasons import clash_of_codes, why_no_pair
from twinsudoku.first_pass.workers import PartName, run_parts
from twinsudoku.logic import Reviewer
from twinsudoku.rules import Judge

_PARTS: dict[Method, tuple[PartName, ...]] = {
    "auto": ("model", "scan", "search"),
    "cpsat": ("model",),
}
_WORK_FOR_A_START = 1.0


def find_twin_pair(
    question: Question,
    effort: Effort,
    budget: Budget,
    start: Pair | None = None,
    watchers: Watchers = NOBODY,
    parts: Collection[PartName] = (),
) -> Standing:
    """Return the best pair and the bound, or the reason why there is no pair.

    `start` is a pair to improve on. `parts`, if given, take the place of the method's.
    """
    counter = Counter(question.first_constraints)
    try:
        grids = first_solutions(counter, question.givens, 2, budget)
    except OutOfTimeError:
        grids = None
    question = question.with_mode(_mode(question.wishes, grids))
    standing = Standing(question, budget, effort.target, watchers, _review(question))
    if grids == []:
        standing.reason = explain_clash(question.board, counter, budget)
    else:
        standing.reason = clash_of_codes(question, budget)
    if standing.reason:
        standing.tighten(0, "scan")
        return standing
    if start and _are_twins(question, start):
        standing.offer(*start)
    if grids:
        run_parts(parts or _PARTS[effort.method], standing, grids[0], effort, budget)
    if standing.pair is None:
        standing.reason = why_no_pair(standing, len(grids or ()), budget)
    return standing


def _mode(wishes: Wishes, grids: list[str] | None) -> Literal["both", "first"]:
    if wishes.givens != "auto":
        return wishes.givens
    # Undecided, the wider reading stands, so that the bound holds for either.
    return "first" if not wishes.keep_givens and (grids is None or len(grids) == 1) else "both"


def _review(question: Question) -> Callable[[Pair], bool]:
    if not question.needs_review:
        return lambda _: True
    reviewer = Reviewer.of(question)

    def is_wanted(pair: Pair) -> bool:
        clues = question.common_clues(*pair)
        return clues is not None and not reviewer.objects(pair, clues)

    return is_wanted


def _are_twins(question: Question, pair: Pair) -> bool:
    """It has a budget of its own, so that no limit is too short to keep a stored pair."""
    if all(map(Judge(question.size, question.fixed).obeys, pair)):
        with suppress(OutOfTimeError):
            return Counter.of(question).are_twins(question, pair, Budget(work=_WORK_FOR_A_START))
    return False
