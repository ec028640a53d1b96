"""The second pass: remove clues for as long as the count stays at two."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from twinsudoku.budget import Budget
from twinsudoku.clues import Clues, Design, Unit
from twinsudoku.counter import Counter
from twinsudoku.counter.switches import Switches
from twinsudoku.errors import OutOfTimeError
from twinsudoku.grid import filled_cells
from twinsudoku.review import Reviewer
from twinsudoku.rules import compile_rules
from twinsudoku.settings import Level

Test = Callable[[Clues, Budget], bool]
"""Whether some of a pair's clues still make a puzzle of the kind that is wanted."""

_ORDERS = 100
_LEAST_SPARE_WORK, _SPARE_SHARE = 0.01, 0.05
"""Further orders get this much, and this share of the work so far."""
_FIRST_TRY = 0.01
"""The work that a count gets before it has to wait for the easier ones."""


@dataclass(frozen=True)
class Thinned:
    clues: Clues
    minimal: bool


def thin_pair(design: Design, pair: tuple[str, str], seed: int | None, budget: Budget) -> Thinned:
    clues = design.common_clues(*pair)
    assert clues
    switches = Switches.of(design.layout, rules=clues.rules)
    if design.logic:
        works = _by_logic(Reviewer(design, design.fixed, switches), pair, design.logic)
    else:
        works = by_counting(Counter(compile_rules(design.board.size, design.fixed), switches))
    spare_work = _LEAST_SPARE_WORK + _SPARE_SHARE * budget.spent_in_all
    return thin(works, clues, design.removable(clues), random.Random(seed), budget, spare_work)


def by_counting(counter: Counter) -> Test:
    def works(clues: Clues, budget: Budget) -> bool:
        counter.switch(clues.rules)
        return counter.count(clues.digits, 3, budget) == 2

    return works


def _by_logic(reviewer: Reviewer, pair: tuple[str, str], level: Level) -> Test:
    """A fair fork is itself a proof that there are just two solutions."""

    def works(clues: Clues, budget: Budget) -> bool:
        budget.check()
        return reviewer.fork(pair, clues, level, budget) is not None

    return works


def thin(
    works: Test,
    clues: Clues,
    tiers: list[list[Unit]],
    rng: random.Random,
    budget: Budget,
    spare_work: float,
) -> Thinned:
    """Try the clues of each tier in turn, and then in other orders while the spare work lasts."""
    best = _sweep(works, clues, _shuffled(tiers, rng), budget)
    if not best.minimal or best.clues == clues:
        return best
    spare = budget.part(work=spare_work)
    try:
        tiers = [[unit for unit in tier if works(clues.without(unit), spare)] for tier in tiers]
    except OutOfTimeError:
        return best
    for _ in range(min(_ORDERS, sum(map(len, tiers)) ** 2)):
        other = _sweep(works, clues, _shuffled(tiers, rng), spare)
        if not other.minimal:
            break
        best = min(best, other, key=_size)
    return best


def _sweep(works: Test, clues: Clues, order: list[Unit], budget: Budget) -> Thinned:
    """One decision for each clue is enough, since a clue that is needed stays needed."""
    work = _FIRST_TRY
    while order and not budget.exhausted:
        undecided = []
        for unit in order:
            try:
                if works(clues.without(unit), budget.part(work=work)):
                    clues = clues.without(unit)
            except OutOfTimeError:
                undecided.append(unit)
        order, work = undecided, work * 4
    return Thinned(clues, minimal=not order)


def _size(thinned: Thinned) -> tuple[int, int]:
    return len(filled_cells(thinned.clues.digits)), len(thinned.clues.rules)


def _shuffled(tiers: list[list[Unit]], rng: random.Random) -> list[Unit]:
    return [unit for tier in tiers for unit in rng.sample(tier, len(tier))]
