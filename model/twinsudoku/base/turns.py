"""Shares one budget among tasks, by counted work and never by the clock.

So a run with one worker and a seed repeats exactly, and a run with a short limit is the beginning
of one with a long limit.
"""

import heapq
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError

Answer = TypeVar("Answer")
Task = Generator[float | None, None, Answer]
"""It yields after each short piece of work, so that another may have a turn.

It may yield its share of the time, relative to the usual 1. A share of 0 says that it had nothing
to do, and it is asked again after another's turn. If the budget runs out, it is never resumed.
"""


def in_turns(tasks: Iterable[Task[None]], budget: Budget) -> Task[None]:
    """Always go on with the task that has had least so far. End once none has anything to do."""
    waiting = [(0.0, place, task) for place, task in enumerate(tasks)]
    resting: list[tuple[int, Task[None]]] = []
    while waiting:
        had, place, task = heapq.heappop(waiting)
        before = budget.spent
        try:
            if (share := next(task)) == 0:
                resting.append((place, task))
                continue
            heapq.heappush(waiting, (had + (budget.spent - before) / (share or 1), place, task))
        except StopIteration:
            pass
        while resting:  # a task earns no credit by resting
            heapq.heappush(waiting, (had, *resting.pop()))
        yield None


def finish(task: Task[None], budget: Budget) -> None:
    """Go on until the task is done or the budget is spent."""
    with suppress(OutOfTimeError):
        for _ in task:
            budget.check()


def on_threads(work: Callable[[int, Budget], None], workers: int, budget: Budget) -> None:
    """Call `work` for each worker, with a budget of its own. If one fails, all stop."""
    abandoned = threading.Event()

    def begin(worker: int) -> None:
        if not (worker and budget.exhausted):
            with suppress(OutOfTimeError):
                work(worker, budget.part(stop=abandoned))

    if workers == 1:
        begin(0)
        return
    with ThreadPoolExecutor(workers) as threads:
        try:
            running = [threads.submit(begin, worker) for worker in range(workers)]
            wait(running, return_when=FIRST_EXCEPTION)
        finally:
            abandoned.set()
    for each in running:
        each.result()
