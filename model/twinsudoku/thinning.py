"""The second pass: remove clues for as long as the count stays at two."""

import random
from dataclasses import dataclass

from twinsudoku.board import Board
from twinsudoku.budget import Budget
from twinsudoku.counter import Counter
from twinsudoku.errors import OutOfTimeError
from twinsudoku.grid import BLANK, common_clues, filled_cells, with_cell
from twinsudoku.settings import Settings

_ORDERS = 100
_LEAST_SPARE_WORK, _SPARE_SHARE = 0.01, 0.05
"""Further orders get this much, and this share of the work so far."""
_FIRST_TRY = 0.01
"""The work that a count gets before it has to wait for the easier ones."""


@dataclass(frozen=True)
class Thinned:
    puzzle: str
    minimal: bool


def thin_pair(
    counter: Counter, board: Board, pair: tuple[str, str], settings: Settings, budget: Budget
) -> Thinned:
    """Try the added clues first, and then the givens unless they are to be kept."""
    puzzle = common_clues(*pair)
    added = [cell for cell in filled_cells(puzzle) if board.givens[cell] == BLANK]
    given = [cell for cell in filled_cells(puzzle) if board.givens[cell] != BLANK]
    tiers = [added] if settings.keep_givens else [added, given]
    spare_work = _LEAST_SPARE_WORK + _SPARE_SHARE * budget.spent_in_all
    return thin(counter, puzzle, tiers, random.Random(settings.seed), budget, spare_work)


def thin(
    counter: Counter,
    puzzle: str,
    tiers: list[list[int]],
    rng: random.Random,
    budget: Budget,
    spare_work: float,
) -> Thinned:
    """Try the clues of each tier in turn, and then in other orders while the spare work lasts."""
    best = _sweep(counter, puzzle, _shuffled(tiers, rng), budget)
    if not best.minimal or best.puzzle == puzzle:
        return best
    spare = budget.part(work=spare_work)
    try:
        tiers = [[cell for cell in tier if _can_go(counter, puzzle, cell, spare)] for tier in tiers]
    except OutOfTimeError:
        return best
    for _ in range(min(_ORDERS, sum(map(len, tiers)) ** 2)):
        other = _sweep(counter, puzzle, _shuffled(tiers, rng), spare)
        if not other.minimal:
            break
        best = min(best, other, key=lambda each: len(filled_cells(each.puzzle)))
    return best


def _sweep(counter: Counter, puzzle: str, order: list[int], budget: Budget) -> Thinned:
    """One decision for each clue is enough, since a clue that is needed stays needed."""
    work = _FIRST_TRY
    while order and not budget.exhausted:
        undecided = []
        for cell in order:
            try:
                if _can_go(counter, puzzle, cell, budget.part(work=work)):
                    puzzle = with_cell(puzzle, cell, BLANK)
            except OutOfTimeError:
                undecided.append(cell)
        order, work = undecided, work * 4
    return Thinned(puzzle, minimal=not order)


def _can_go(counter: Counter, puzzle: str, cell: int, budget: Budget) -> bool:
    return counter.count(with_cell(puzzle, cell, BLANK), 3, budget) == 2


def _shuffled(tiers: list[list[int]], rng: random.Random) -> list[int]:
    return [cell for tier in tiers for cell in rng.sample(tier, len(tier))]
