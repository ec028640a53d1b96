"""The second pass: remove clues for as long as the count stays at two."""

import random
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import chain, islice, takewhile

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import filled_cells
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.result import Rating
from twinsudoku.core.settings import EXACT_LEVELS, Effort, Level
from twinsudoku.core.standing import Draft
from twinsudoku.counter import Counter
from twinsudoku.logic import Rater, Reviewer
from twinsudoku.rules import compile_rules
from twinsudoku.rules.facts import Facts
from twinsudoku.rules.primitives import Constraints, cells_of

Test = Callable[[Clues, Clue, Budget], bool]
"""Whether a puzzle of the kind that is wanted stays one without this clue."""

_ORDERS = 100
_LEAST_SPARE_WORK, _SPARE_SHARE = 0.009, 0.05
"""Further orders get this much, and this share of the work so far."""
_FIRST_TRY = 0.003
"""The work that a count gets before it has to wait for the easier ones."""


def thin_pair(
    question: Question,
    pair: Pair,
    effort: Effort,
    budget: Budget,
    start: Draft | None = None,
    *,
    has_one_order: bool = False,
) -> Draft:
    """Thin all the pair's clues, or those of `start`. A rating that came of it is passed on."""
    clues = start.clues if start else question.common_clues(*pair)
    assert clues
    facts, level = Facts.of(question.layout, rules=clues.rules), question.wishes.logic
    constraints = compile_rules(question.board.size, question.fixed)
    ratings = {clues: start.rating} if start and start.rating else {}
    is_exact = not question.wishes.has_high_ceiling

    def new_test() -> Test:
        if not level:
            return ByCounting(Counter(constraints, facts))
        reviewer = Reviewer(question, question.fixed, facts)
        if is_exact:
            return _by_logic(reviewer, pair, level)
        stays_twins = ByCounting(Counter(constraints, facts))
        return _by_walkthrough(question, reviewer, pair, stays_twins, ratings)

    helpers = (new_test() for _ in range((effort.workers or 1) - 1 if is_exact else 0))
    works, rng, rank = new_test(), random.Random(effort.seed), _ties_in(constraints)
    spare_work = 0 if has_one_order else _LEAST_SPARE_WORK + _SPARE_SHARE * budget.spent_in_all
    draft = thin(works, clues, question.removable(clues), rng, budget, spare_work, helpers, rank)
    # Chains are found by rules of thumb, so a clue that was needed can be spare among fewer.
    while not is_exact and draft.minimal and draft.clues != clues:
        clues = draft.clues
        draft = _sweep(works, clues, _shuffled(question.removable(clues), rng), budget)
    return draft._replace(rating=ratings.get(draft.clues))


@lru_cache(maxsize=8)
def _ties_in(constraints: Constraints) -> Callable[[Clue], int]:
    """A digit with many ties to other cells keeps the counts short for as long as it stays."""
    ties = [0] * constraints.size**2
    for cells in map(cells_of, constraints.items):
        for cell in cells:
            ties[cell] += len(cells) - 1
    return lambda clue: min((ties[cell] for cell in clue.cells), default=0)


class ByCounting:
    """The test that the count stays at two."""

    def __init__(self, counter: Counter) -> None:
        self._counter = counter

    def __call__(self, clues: Clues, clue: Clue, budget: Budget) -> bool:
        if len(clue.cells) == 1:  # only a third can lack this digit
            self._counter.switch(clues.rules)
            return not self._counter.needs(clues.digits, clue.cells[0], budget)
        rest = clues.without(clue)
        self._counter.switch(rest.rules)
        return self._counter.count(rest.digits, 3, budget) == 2

    def skim(self, clues: Clues, order: list[Clue], budget: Budget) -> tuple[Clues, list[Clue]]:
        """Decide the lone digits that lead the order, while they are quick. Return what is left."""
        cells = [clue.cells[0] for clue in takewhile(lambda clue: len(clue.cells) == 1, order)]
        if not cells or budget.exhausted:
            return clues, order
        self._counter.switch(clues.rules)
        digits, decided = self._counter.thinned(clues.digits, cells, budget)
        return clues._replace(digits=digits), order[decided:]


def _by_logic(reviewer: Reviewer, pair: Pair, level: Level) -> Test:
    """A fair fork is itself a proof that there are just two solutions."""

    def works(clues: Clues, clue: Clue, budget: Budget) -> bool:
        budget.check()
        return reviewer.fork(pair, clues.without(clue), level, budget) is not None

    return works


def _by_walkthrough(
    question: Question, reviewer: Reviewer, pair: Pair, stays_twins: Test, seen: dict[Clues, Rating]
) -> Test:
    """A walkthrough is slow, so it comes after the two quick tests, and its verdict is kept."""
    is_easy = _by_logic(reviewer, pair, EXACT_LEVELS[-1])

    def works(clues: Clues, clue: Clue, budget: Budget) -> bool:
        if (rest := clues.without(clue)) not in seen:
            if (easy := is_easy(clues, clue, budget)) or not stays_twins(clues, clue, budget):
                return easy
            seen[rest] = Rater(question, reviewer, pair, rest).rate_in_full(budget)
        return bool(seen[rest].logic)

    return works


def thin(
    works: Test,
    clues: Clues,
    tiers: list[list[Clue]],
    rng: random.Random,
    budget: Budget,
    spare_work: float,
    helpers: Iterable[Test] = (),
    rank: Callable[[Clue], int] = lambda _: 0,
) -> Draft:
    """Try the clues of each tier in turn, and then in other orders while the spare work lasts.

    The first order takes low ranks first. Each of the helpers gets a thread in it, if some clue is
    hard to decide.
    """
    order = [clue for tier in tiers for clue in sorted(_shuffled([tier], rng), key=rank)]
    best = _sweep(works, clues, order, budget, helpers)
    if not (best.minimal and spare_work) or best.clues == clues:
        return best
    spare = budget.part(work=spare_work)
    try:
        may_go = {c for c in order if not best.clues.has(c) or works(clues, c, spare)}
    except OutOfTimeError:
        return best
    tiers = [[clue for clue in tier if clue in may_go] for tier in tiers]
    for _ in range(min(_ORDERS, len(may_go) ** 2)):
        other = _sweep(works, clues, _shuffled(tiers, rng), spare)
        if not other.minimal:
            break
        best = min(best, other, key=_size)
    return best


def _sweep(
    works: Test, clues: Clues, order: list[Clue], budget: Budget, helpers: Iterable[Test] = ()
) -> Draft:
    """One decision for each clue is enough, since a clue that is needed stays needed."""
    if isinstance(works, ByCounting):
        clues, order = works.skim(clues, order, budget)
    sieve, work = _Sieve(clues), _FIRST_TRY
    order = sieve.sift(works, deque(order), work, budget)
    crew = [works, *islice(helpers, len(order))]
    while order and not budget.exhausted:
        work *= 4
        sift = partial(sieve.sift, waiting=deque(order), work=work, budget=budget)
        with ThreadPoolExecutor(len(crew)) as threads:
            order = list(chain.from_iterable(threads.map(sift, crew)))
    return Draft(sieve.clues, minimal=not order)


class _Sieve:
    def __init__(self, clues: Clues) -> None:
        self.clues, self._lock = clues, threading.Lock()

    def sift(self, works: Test, waiting: deque[Clue], work: float, budget: Budget) -> list[Clue]:
        """Drop the clues that can go, and return those that so much work did not decide."""
        undecided: list[Clue] = []
        while True:
            with self._lock:
                if not waiting:
                    return undecided
                clue, known = waiting.popleft(), self.clues
            try:
                can_go = works(known, clue, budget.part(work=work))
            except OutOfTimeError:
                undecided.append(clue)
                continue
            with self._lock:
                if can_go and self.clues is known:
                    self.clues = known.without(clue)
                elif can_go:  # another thread has dropped a clue that this may have leant on
                    waiting.appendleft(clue)


def _size(draft: Draft) -> tuple[int, int]:
    return len(filled_cells(draft.clues.digits)), len(draft.clues.rules)


def _shuffled(tiers: list[list[Clue]], rng: random.Random) -> list[Clue]:
    return [clue for tier in tiers for clue in rng.sample(tier, len(tier))]
