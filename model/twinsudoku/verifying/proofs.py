"""Searches again for what would make a claim of `optimal`, `infeasible` or `minimum` false."""

import random
from contextlib import suppress

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.board import Board
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings, available_cores
from twinsudoku.cpsat.hitting_sets import HittingSets
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.first_pass.finding import find_twin_pair
from twinsudoku.first_pass.workers import PartName
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.solving import prepare

_SHARE_OF_THE_OTHER_METHOD = 0.25
_NAMES = {"cpsat": "the CP-SAT model", "scan": "a scan"}
_ATTEMPTS: dict[str, list[tuple[PartName, ...]]] = {
    "scan": [("model",), ("scan", "search")],
    "cpsat": [("scan",), ("model",)],
}
"""By the source of the stored proof: the other method, and then the same."""


def prove_again(board: Board, result: Result, seconds: float) -> tuple[bool, str]:
    """Return whether the claim holds, and what showed it. `OutOfTimeError` means neither."""
    question, claimed = Question(board, result.wishes.provable), result.differing or 0
    claim = "no better pair exists" if claimed else "no twin pair exists"
    start = (result.first, result.second) if result.first and result.second else None
    effort = Settings(target=claimed + 1, seed=(result.seed or 0) + 1, workers=available_cores())
    prepare(effort)
    budget = Budget(seconds)
    allowance = budget.share(_SHARE_OF_THE_OTHER_METHOD)
    with suppress(OutOfTimeError):  # the first pass would only ask the counter again
        if not (start or other_solution(question.first_constraints, board.givens, (), allowance)):
            return True, f"{claim}, since CP-SAT finds no solution at all"
    for parts, share in zip(
        _ATTEMPTS[result.bound_source or "scan"], (allowance, budget), strict=True
    ):
        found = find_twin_pair(question, effort, share, start, parts=parts)
        if found.pair and found.differing > claimed:
            first, second = found.pair
            return False, f"a twin pair differs in {found.differing} cells: {first} and {second}"
        if found.bound <= claimed:
            is_same = found.bound_source == result.bound_source
            method = _NAMES[found.bound_source] + ", the same method as before" * is_same
            return True, f"{claim}, proved again by {method}"
    raise OutOfTimeError("the limit was reached before there was a proof or a better pair")


def prove_minimum_again(board: Board, result: Result, seconds: float) -> tuple[bool, str]:
    """As `prove_again`, for the claim that the pair needs so many clues."""
    question, pair = Question(board, result.wishes), (result.first or "", result.second or "")
    puzzle, fixed = finished_puzzle(board, result), set(question.fixed)
    clues = Clues(puzzle.givens, tuple(dict.fromkeys(r for r in puzzle.rules if r not in fixed)))
    prepare(Settings())
    sets = HittingSets(question, pair, clues, random.Random((result.seed or 0) + 1))
    if fewer := sets.smaller_than(clues.size, {}, Budget(seconds)):
        rules = "".join(f"; {rule.line(board.size)}" for rule in fewer.rules)
        return False, f"it is not minimum: {fewer.size} clues are enough: {fewer.digits}{rules}"
    return True, "no fewer clues serve this pair, proved again by hitting sets"
