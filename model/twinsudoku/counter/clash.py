"""Says why a board has no solution."""

import random
from itertools import combinations

from twinsudoku.board import Board
from twinsudoku.budget import Budget
from twinsudoku.constraints import Constraints
from twinsudoku.counter.counter import Counter
from twinsudoku.errors import OutOfTimeError
from twinsudoku.grid import BLANK, SYMBOLS, cell_name, filled_cells, with_cell

_WORK_FOR_A_COUNT = 0.2
_WORK_FOR_MORE_ORDERS = 0.01
_ORDERS = 8


def explain_clash(board: Board, counter: Counter, budget: Budget) -> str:
    """Name a small set of givens that leave no solution, for a board known to have none."""
    clashing = _direct_clash(board.givens, counter.constraints)
    if clashing is None:
        clashing = _smallest_core(board.givens, counter, budget)
    names = [
        f"{cell_name(cell, board.size)}={board.alphabet[SYMBOLS.index(board.givens[cell])]}"
        for cell in clashing
    ]
    if not names:
        return "no solution: the rules contradict each other, whatever the givens"
    if len(names) == 1:
        return f"no solution: the given {names[0]} clashes with the rules"
    return f"no solution: the givens {', '.join(names[:-1])} and {names[-1]} clash"


def _direct_clash(givens: str, constraints: Constraints) -> list[int] | None:
    if not all(constraints.candidates):
        return []
    values = {cell: SYMBOLS.index(givens[cell]) - 1 for cell in filled_cells(givens)}
    for cell, value in values.items():
        if not constraints.candidates[cell] >> value & 1:
            return [cell]
    for group in constraints.groups:
        for a, b in combinations([cell for cell in group if cell in values], 2):
            if values[a] == values[b]:
                return [a, b]
    for a, b, table in constraints.links:
        if a in values and b in values and not table[values[a]] >> values[b] & 1:
            return [a, b]
    return None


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
