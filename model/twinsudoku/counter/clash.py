"""Says why a board has no solution."""

import random
from contextlib import suppress
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, filled_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.counter.counter import WORK_PER_CONSTRAINT, Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules import compile_rules, layout_of
from twinsudoku.rules.groups import Partition
from twinsudoku.rules.primitives import Constraints, members

_WORK_FOR_A_COUNT = 0.2
_WORK_FOR_THE_RULES_ALONE = 2.0
_WORK_FOR_MORE_ORDERS = 0.01
_ORDERS = 8
_MOST_RULES_NAMED = 3
_CONTRADICTION = "the rules contradict each other, whatever the givens"


def explain_clash(board: Board, counter: Counter, budget: Budget) -> str:
    """For a board that is known to have no solution. The counter has all its rules."""
    return f"no solution: {name_clash(board, counter, budget)}"


def name_clash(board: Board, counter: Counter, budget: Budget, noun: str = "given") -> str:
    """Name a small set of givens and rules that leave no solution.

    Givens are blamed outright only if they repeat a digit, or the rules alone have a solution.
    """
    clashing, doubt = _repeat(board.givens, counter.constraints), ""
    if not clashing:
        try:
            allowance = budget.part(work=_WORK_FOR_THE_RULES_ALONE)
            if board.rules and not first_solutions(counter, BLANK * board.size**2, 1, allowance):
                return _CONTRADICTION
        except OutOfTimeError:
            doubt = ", unless the rules contradict each other"
        if not (clashing := _smallest_core(board.givens, counter, budget)):
            return _CONTRADICTION
    *others, last = (
        f"{cell_name(cell, board.size)}={board.alphabet[SYMBOLS.index(board.givens[cell])]}"
        for cell in clashing
    )
    core = "".join(given if cell in clashing else BLANK for cell, given in enumerate(board.givens))
    under = _rules_at_fault(replace(board, givens=core), budget.part(work=_WORK_FOR_A_COUNT))
    if others:
        return f"the {noun}s {', '.join(others)} and {last} clash{under}{doubt}"
    return f"the {noun} {last} clashes{under}{doubt}"


def _rules_at_fault(board: Board, budget: Budget) -> str:
    """Drop each rule without which there is still, provably, no solution."""
    rules = puzzle_rules(board)
    for rule in sorted(rules, key=lambda rule: bool(rule.cells)):  # a negative rule before its dots
        layout, fewer = layout_of(board.size, rules), tuple(each for each in rules if each != rule)
        if budget.exhausted:
            break
        if isinstance(rule, Partition) or any(rule in each.rests_on(layout) for each in fewer):
            continue
        constraints = compile_rules(board.size, fewer)
        budget.spend(len(constraints.items) * WORK_PER_CONSTRAINT)
        with suppress(OutOfTimeError):
            if not Counter(constraints).count(board.givens, 1, budget):
                rules = fewer
    lines = [f"'{r.line(board.size)[:80]}'" for r in rules if not isinstance(r, Partition)]
    if not lines:
        return ""
    named = f" {' and '.join(lines)}" if len(lines) <= _MOST_RULES_NAMED else ""
    return f" with the rule{'s' * (len(lines) > 1)}{named}"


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
