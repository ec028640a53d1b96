"""Shares one budget among many questions, so that a hard one does not starve the rest."""

import heapq
from collections.abc import Generator, Iterable, Iterator
from itertools import count
from typing import TypeVar

from twinsudoku.base.budget import Budget

Answer = TypeVar("Answer")
Question = Generator[None, None, Answer]
"""It yields whenever another may have a turn. If the budget runs out, it is never resumed."""

_FIRST_TRY = 0.002


def in_turns(questions: Iterable[Question[None]], budget: Budget) -> Question[None]:
    """Always go on with the question that has cost least so far."""
    waiting = [(0.0, place, question) for place, question in enumerate(questions)]
    while waiting:
        cost, place, question = heapq.heappop(waiting)
        before = budget.spent
        for _ in question:
            heapq.heappush(waiting, (cost + budget.spent - before, place, question))
            break
        yield


def ask(question: Question[None], budget: Budget) -> None:
    """Go on until it is answered or the budget is spent."""
    for _ in question:
        if budget.exhausted:
            return


def allowances() -> Iterator[float]:
    """Yield the work for each try of a search that has to start afresh."""
    return (_FIRST_TRY * 4**tries for tries in count())
