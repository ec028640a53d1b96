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
from twinsudoku.core.question import Clues, Design, Unit
from twinsudoku.core.settings import Level, Settings
from twinsudoku.counter import Counter
from twinsudoku.counter.switches import Switches
from twinsudoku.logic import Reviewer
from twinsudoku.rules import Rule, compile_rules
from twinsudoku.rules.primitives import Constraints, cells_of

Test = Callable[[Clues, Unit, Budget], bool]
"""Whether a puzzle of the kind that is wanted stays one without this unit."""

_ORDERS = 100
_LEAST_SPARE_WORK, _SPARE_SHARE = 0.01, 0.05
"""Further orders get this much, and this share of the work so far."""
_FIRST_TRY = 0.003
"""The work that a count gets before it has to wait for the easier ones."""


@dataclass(frozen=True)
class Thinned:
    clues: Clues
    minimal: bool


def thin_pair(design: Design, pair: tuple[str, str], settings: Settings, budget: Budget) -> Thinned:
    clues = design.common_clues(*pair)
    assert clues
    switches = Switches.of(design.layout, rules=clues.rules)
    constraints = compile_rules(design.board.size, design.fixed)

    def new_test() -> Test:
        if design.logic:
            return _by_logic(Reviewer(design, design.fixed, switches), pair, design.logic)
        return by_counting(Counter(constraints, switches))

    helpers = (new_test() for _ in range((settings.workers or 1) - 1))
    tiers, rng = design.removable(clues), random.Random(settings.seed)
    spare_work = _LEAST_SPARE_WORK + _SPARE_SHARE * budget.spent_in_all
    return thin(new_test(), clues, tiers, rng, budget, spare_work, helpers, _ties_in(constraints))


def _ties_in(constraints: Constraints) -> Callable[[Unit], int]:
    """A digit with many ties to other cells keeps the counts short for as long as it stays."""
    ties = [0] * constraints.size**2
    for cells in map(cells_of, constraints.items):
        for cell in cells:
            ties[cell] += len(cells) - 1
    return lambda unit: 0 if isinstance(unit, Rule) else min(ties[cell] for cell in unit)


def by_counting(counter: Counter) -> Test:
    def works(clues: Clues, unit: Unit, budget: Budget) -> bool:
        rest = clues.without(unit)
        counter.switch(rest.rules)
        if not isinstance(unit, Rule) and len(unit) == 1:  # only a third can lack this digit
            return not counter.needs(clues.digits, unit[0], budget)
        return counter.count(rest.digits, 3, budget) == 2

    return works


def _by_logic(reviewer: Reviewer, pair: tuple[str, str], level: Level) -> Test:
    """A fair fork is itself a proof that there are just two solutions."""

    def works(clues: Clues, unit: Unit, budget: Budget) -> bool:
        budget.check()
        return reviewer.fork(pair, clues.without(unit), level, budget) is not None

    return works


def thin(
    works: Test,
    clues: Clues,
    tiers: list[list[Unit]],
    rng: random.Random,
    budget: Budget,
    spare_work: float,
    helpers: Iterable[Test] = (),
    rank: Callable[[Unit], int] = lambda _: 0,
) -> Thinned:
    """Try the clues of each tier in turn, and then in other orders while the spare work lasts.

    The first order takes low ranks first. Each of the helpers gets a thread in it, if some clue is
    hard to decide.
    """
    order = [unit for tier in tiers for unit in sorted(_shuffled([tier], rng), key=rank)]
    best = _sweep(works, clues, order, budget, helpers)
    if not best.minimal or best.clues == clues:
        return best
    spare = budget.part(work=spare_work)
    try:
        tiers = [[unit for unit in tier if works(clues, unit, spare)] for tier in tiers]
    except OutOfTimeError:
        return best
    for _ in range(min(_ORDERS, sum(map(len, tiers)) ** 2)):
        other = _sweep(works, clues, _shuffled(tiers, rng), spare)
        if not other.minimal:
            break
        best = min(best, other, key=_size)
    return best


def _sweep(
    works: Test, clues: Clues, order: list[Unit], budget: Budget, helpers: Iterable[Test] = ()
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

    def sift(self, works: Test, waiting: deque[Unit], work: float, budget: Budget) -> list[Unit]:
        """Drop the units that can go, and return those that so much work did not decide."""
        undecided: list[Unit] = []
        while True:
            with self._lock:
                if not waiting:
                    return undecided
                unit, known = waiting.popleft(), self.clues
            try:
                can_go = works(known, unit, budget.part(work=work))
            except OutOfTimeError:
                undecided.append(unit)
                continue
            with self._lock:
                if can_go and self.clues is known:
                    self.clues = known.without(unit)
                elif can_go:  # another thread has dropped a clue that this may have leant on
                    waiting.appendleft(unit)


def _size(thinned: Thinned) -> tuple[int, int]:
    return len(filled_cells(thinned.clues.digits)), len(thinned.clues.rules)


def _shuffled(tiers: list[list[Unit]], rng: random.Random) -> list[Unit]:
    return [unit for tier in tiers for unit in rng.sample(tier, len(tier))]
