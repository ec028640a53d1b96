"""Searches again for a pair that would make a claim of `optimal` or `infeasible` false."""

from contextlib import suppress

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.core.board import Board
from twinsudoku.core.question import Question
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Effort, available_cores
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.first_pass.finding import find_twin_pair
from twinsudoku.first_pass.workers import PartName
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
    effort = Effort(target=claimed + 1, seed=(result.seed or 0) + 1, workers=available_cores())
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
