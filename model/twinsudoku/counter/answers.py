"""`count`, `solutions` and `complete`: the counter's answers for whole boards."""

import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from twinsudoku.base.arguments import as_whole, check_limit, check_type, check_whole
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK
from twinsudoku.core.board import Board, Rule
from twinsudoku.core.settings import DEFAULT_COUNT_LIMIT, available_cores
from twinsudoku.counter.clash import explain_clash
from twinsudoku.counter.counter import Counter
from twinsudoku.counter.smallest import smallest_solution
from twinsudoku.counter.triage import first_solutions, solution_blocks
from twinsudoku.rules import compile_rules


@dataclass(frozen=True, slots=True)
class Count:
    solutions: int
    exact: bool
    """False if a limit stopped the count, so that there may be more."""

    def __str__(self) -> str:
        return f"{self.solutions}{'' if self.exact else '+'}"


def count(
    board: Board, *, limit: int = DEFAULT_COUNT_LIMIT, time_limit: float | None = None
) -> Count:
    """Count a board's solutions, up to the limit."""
    check_type("board", board, Board)
    limit, time_limit = as_whole("limit", limit, least=1), check_limit("time-limit", time_limit)
    return count_within(counter_for(board), board.givens, limit, Budget(time_limit))


def solutions(
    board: Board, *, limit: int | None = None, time_limit: float | None = None
) -> Iterator[str]:
    """Yield a board's solutions as they are found, in no particular order.

    Raises `OutOfTimeError` once the search alone has taken `time_limit`.
    """
    check_type("board", board, Board)
    limit, time_limit = check_whole("limit", limit, least=1), check_limit("time-limit", time_limit)
    # A counter of its own, since the caller may count or list again between two solutions.
    counter = Counter(counter_for(board).constraints)
    return _listing(counter, board.givens, limit or sys.maxsize, time_limit or math.inf)


def _listing(counter: Counter, givens: str, limit: int, seconds: float) -> Iterator[str]:
    budget = Budget(seconds)
    if not first_solutions(counter, givens, 1, budget):
        return
    counter.begin(givens)
    while limit and not counter.finished:
        budget.check()
        grids = counter.encoding.unpack(counter.advance(limit, budget))
        limit, seconds = limit - len(grids), budget.seconds_left
        yield from grids
        budget = Budget(seconds)


def complete(board: Board, *, time_limit: float | None = None) -> str | None:
    """Return a board's lexicographically smallest solution, or `None` if it has none.

    Raises `OutOfTimeError` if the time limit passes first.
    """
    check_type("board", board, Board)
    time_limit = check_limit("time-limit", time_limit)
    return smallest_solution(counter_for(board), board.givens, Budget(time_limit))


def why_no_solution(board: Board, time_limit: float | None) -> str:
    return explain_clash(board, counter_for(board), Budget(time_limit))


def counter_for(board: Board) -> Counter:
    """Return this thread's counter for the board's rules, with its kernels loaded."""
    return _counter(board.size, board.rules, threading.get_ident())


@lru_cache(maxsize=16 + 2 * available_cores())
def _counter(size: int, rules: tuple[Rule, ...], _thread: int) -> Counter:
    counter = Counter(compile_rules(size, rules))
    counter.begin(BLANK * size**2)
    counter.advance(0, Budget())
    return counter


def count_within(
    counter: Counter,
    givens: str,
    limit: int,
    budget: Budget,
    on_found: Callable[[list[str]], None] | None = None,
) -> Count:
    found = 0
    with suppress(OutOfTimeError):
        for block in solution_blocks(counter, givens, limit, budget):
            found += len(block)
            if on_found and len(block):
                on_found(counter.encoding.unpack(block))
        return Count(found, exact=found < limit)
    return Count(found, exact=False)
