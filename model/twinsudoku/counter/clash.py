"""Says why a board has no solution."""

import random

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, filled_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.counter.counter import Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules.primitives import Constraints, members

_WORK_FOR_A_COUNT = 0.2
_WORK_FOR_THE_RULES_ALONE = 2.0
_WORK_FOR_MORE_ORDERS = 0.01
_ORDERS = 8


def explain_clash(board: Board, counter: Counter, budget: Budget) -> str:
    """Name a small set of givens that leave no solution, for a board known to have none.

    Givens are blamed outright only if they repeat a digit, or the rules alone have a solution.
    """
    clashing, doubt = _repeat(board.givens, counter.constraints), ""
    if not clashing:
        try:
            allowance = budget.part(work=_WORK_FOR_THE_RULES_ALONE)
            if board.rules and not first_solutions(counter, BLANK * board.size**2, 1, allowance):
                return "no solution: the rules contradict each other, whatever the givens"
        except OutOfTimeError:
            doubt = ", unless the rules contradict each other"
        clashing = _smallest_core(board.givens, counter, budget)
    names = [
        f"{cell_name(cell, board.size)}={board.alphabet[SYMBOLS.index(board.givens[cell])]}"
        for cell in clashing
    ]
    if not names:
        return "no solution: the rules contradict each other, whatever the givens"
    if len(names) == 1:
        return f"no solution: the given {names[0]} clashes with the rules{doubt}"
    return f"no solution: the givens {', '.join(names[:-1])} and {names[-1]} clash{doubt}"


def _repeat(givens: str, constraints: Constraints) -> list[int]:
    for cell in filled_cells(givens):
        for peer in members(constraints.peers[cell]):
            if givens[peer] == givens[cell]:
                return [cell, peer]
    return []


def _smallest_core(givens: str, counter: Counter, budget: Budget) -> list[int]:
    order = filled_cells(givens)
    shuffler = random.Random(0)
    best = _core(givens, order, counter, budget)
    spare = budget.part(work=_WORK_FOR_MORE_ORDERS)
    for _ in range(_ORDERS):
        shuffler.shuffle(order)
        best = min(best, _core(givens, order, counter, spare), key=len)
    return best


def _core(givens: str, order: list[int], counter: Counter, budget: Budget) -> list[int]:
    """Drop each given without which there is still, provably, no solution."""
    for cell in order:
        fewer = with_cell(givens, cell, BLANK)
        try:
            if not counter.count(fewer, 1, budget.part(work=_WORK_FOR_A_COUNT)):
                givens = fewer
        except OutOfTimeError:
            continue
    return filled_cells(givens)
