"""The second pass: remove clues for as long as the count stays at two."""

import random
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import filled_cells
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.settings import Effort, Level
from twinsudoku.counter import Counter
from twinsudoku.logic import Reviewer
from twinsudoku.rules import Rule, compile_rules
from twinsudoku.rules.facts import Facts
from twinsudoku.rules.primitives import Constraints, cells_of

Test = Callable[[Clues, Clue, Budget], bool]
"""Whether a puzzle of the kind that is wanted stays one without this clue."""

_ORDERS = 100
_LEAST_SPARE_WORK, _SPARE_SHARE = 0.01, 0.05
"""Further orders get this much, and this share of the work so far."""
_FIRST_TRY = 0.003
"""The work that a count gets before it has to wait for the easier ones."""


@dataclass(frozen=True)
class Thinned:
    clues: Clues
    minimal: bool


def thin_pair(question: Question, pair: Pair, effort: Effort, budget: Budget) -> Thinned:
    clues = question.common_clues(*pair)
    assert clues
    facts = Facts.of(question.layout, rules=clues.rules)
    constraints = compile_rules(question.board.size, question.fixed)

    def new_test() -> Test:
        if question.wishes.logic:
            return _by_logic(Reviewer(question, question.fixed, facts), pair, question.wishes.logic)
        return by_counting(Counter(constraints, facts))

    helpers = (new_test() for _ in range((effort.workers or 1) - 1))
    tiers, rng = question.removable(clues), random.Random(effort.seed)
    spare_work = _LEAST_SPARE_WORK + _SPARE_SHARE * budget.spent_in_all
    return thin(new_test(), clues, tiers, rng, budget, spare_work, helpers, _ties_in(constraints))


def _ties_in(constraints: Constraints) -> Callable[[Clue], int]:
    """A digit with many ties to other cells keeps the counts short for as long as it stays."""
    ties = [0] * constraints.size**2
    for cells in map(cells_of, constraints.items):
        for cell in cells:
            ties[cell] += len(cells) - 1
    return lambda clue: 0 if isinstance(clue, Rule) else min(ties[cell] for cell in clue)


def by_counting(counter: Counter) -> Test:
    def works(clues: Clues, clue: Clue, budget: Budget) -> bool:
        rest = clues.without(clue)
        counter.switch(rest.rules)
        if not isinstance(clue, Rule) and len(clue) == 1:  # only a third can lack this digit
            return not counter.needs(clues.digits, clue[0], budget)
        return counter.count(rest.digits, 3, budget) == 2

    return works


def _by_logic(reviewer: Reviewer, pair: Pair, level: Level) -> Test:
    """A fair fork is itself a proof that there are just two solutions."""

    def works(clues: Clues, clue: Clue, budget: Budget) -> bool:
        budget.check()
        return reviewer.fork(pair, clues.without(clue), level, budget) is not None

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
) -> Thinned:
    """Try the clues of each tier in turn, and then in other orders while the spare work lasts.

    The first order takes low ranks first. Each of the helpers gets a thread in it, if some clue is
    hard to decide.
    """
    order = [clue for tier in tiers for clue in sorted(_shuffled([tier], rng), key=rank)]
    best = _sweep(works, clues, order, budget, helpers)
    if not best.minimal or best.clues == clues:
        return best
    spare = budget.part(work=spare_work)
    try:
        tiers = [[clue for clue in tier if works(clues, clue, spare)] for tier in tiers]
    except OutOfTimeError:
        return best
    for _ in range(min(_ORDERS, sum(map(len, tiers)) ** 2)):
        other = _sweep(works, clues, _shuffled(tiers, rng), spare)
        if not other.minimal:
            break
        best = min(best, other, key=_size)
    return best


def _sweep(
    works: Test, clues: Clues, order: list[Clue], budget: Budget, helpers: Iterable[Test] = ()
) -> Thinned:
    """One decision for each clue is enough, since a clue that is needed stays needed."""
    sieve, work = _Sieve(clues), _FIRST_TRY
    order = sieve.sift(works, deque(order), work, budget)
    crew = [works, *islice(helpers, len(order))]
    while order and not budget.exhausted:
        work *= 4
        sift = partial(sieve.sift, waiting=deque(order), work=work, budget=budget)
        with ThreadPoolExecutor(len(crew)) as threads:
            order = list(chain.from_iterable(threads.map(sift, crew)))
    return Thinned(sieve.clues, minimal=not order)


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


def _size(thinned: Thinned) -> tuple[int, int]:
    return len(filled_cells(thinned.clues.digits)), len(thinned.clues.rules)


def _shuffled(tiers: list[list[Clue]], rng: random.Random) -> list[Clue]:
    return [clue for tier in tiers for clue in rng.sample(tier, len(tier))]
