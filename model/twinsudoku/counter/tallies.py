"""Counts a list of boards on several threads, in order and in flat memory."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from typing import TypeVar

from twinsudoku.base.budget import Budget
from twinsudoku.core.board import Board, BoardRun
from twinsudoku.counter.answers import Count, count_within, counter_for
from twinsudoku.counter.encoding import digits_of, digits_of_lines
from twinsudoku.counter.kernels.counting import UNFINISHED

_LEAST_TO_A_CALL = 256
_AHEAD = 8
"""Tasks for each thread, so that a slow one at the head does not leave the others idle."""

Answer = TypeVar("Answer")
Piece = str | Board
"""Lines of the answer, or a board that needs a search of its own for its line."""


def load_kernels_for(runs: list[BoardRun]) -> None:
    """Take the first two runs of a list, and see to it that only this thread has to compile."""
    model = runs[0].model
    counter = counter_for(model)
    if sum(run.length for run in runs) > 1:
        counter.quick_counts(digits_of([model.givens])[:0], 1)


def tallies(
    runs: Iterable[BoardRun],
    limit: int,
    new_budget: Callable[[threading.Event], Budget],
    workers: int,
    stop: threading.Event,
) -> Generator[str, None, None]:
    """Yield the counts as lines, many at a time. After a stop, one more may come, cut short.

    Most boards take microseconds, so a first stage tries a whole run in one call. It leaves the
    others to a second, in which each has a thread and a budget to itself.
    """
    ended = threading.Event()  # so that no search outlives a reader that has gone away

    def line(board: Board) -> str:
        counter = counter_for(board)
        budget = new_budget(stop).part(stop=ended)
        return f"{count_within(counter, board.givens, limit, budget)}\n"

    tasks = (partial(_pieces, run, limit) for run in _joined(runs))
    tried: Generator[list[Piece], None, None] = _in_order(tasks, workers, stop)
    with closing(tried):
        pieces = chain.from_iterable(tried)
        rest = (each if isinstance(each, str) else partial(line, each) for each in pieces)
        yield from _in_order(rest, workers, stop, on_end=ended.set)


def _joined(runs: Iterable[BoardRun]) -> Iterator[BoardRun]:
    """Join short runs that have the same size and rules."""
    for _, alike in groupby(runs, lambda run: (run.model.size, run.model.rules)):
        givens, length = [], 0
        for run in alike:
            givens.append(run.givens)
            if (length := length + run.length) >= _LEAST_TO_A_CALL:
                yield BoardRun(run.model, "".join(givens))
                givens, length = [], 0
        if givens:
            yield BoardRun(run.model, "".join(givens))


def _pieces(run: BoardRun, limit: int) -> list[Piece]:
    model, cells = run.model, len(run.model.givens)
    counts = [UNFINISHED]
    if run.length > 1:
        counts = counter_for(model).quick_counts(digits_of_lines(run.givens, cells), limit).tolist()
    spelt = {each: f"{Count(each, each < limit)}\n" for each in set(counts)}
    if UNFINISHED not in spelt:
        return ["".join(map(spelt.__getitem__, counts))]
    pieces: list[Piece] = []
    answers = zip(counts, run.givens.split(), strict=True)
    for is_open, alike in groupby(answers, lambda answer: answer[0] == UNFINISHED):
        if is_open:
            pieces += [replace(model, givens=givens) for _, givens in alike]
        else:
            pieces.append("".join(spelt[count] for count, _ in alike))
    return pieces


def _in_order(
    tasks: Iterable[Answer | Callable[[], Answer]],
    workers: int,
    stop: threading.Event,
    on_end: Callable[[], None] = lambda: None,
) -> Generator[Answer, None, None]:
    """Yield what each task returns. One that is no function is its own answer."""
    pool, pending = ThreadPoolExecutor(workers), deque[Future[Answer]]()
    try:
        for task in tasks:
            if callable(task):
                pending.append(pool.submit(task))
            else:
                pending.append(Future())
                pending[-1].set_result(task)
            while pending and (len(pending) > _AHEAD * workers or pending[0].done()):
                yield pending.popleft().result()
                if stop.is_set():
                    return
        for future in pending:
            yield future.result()
            if stop.is_set():
                return
    finally:
        on_end()
        pool.shutdown(cancel_futures=True)
