"""The one best pair and the one bound that all parts and all workers share."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.result import BoundSource, Progress


class Watchers(NamedTuple):
    """Who is told how a run goes. They are called from worker threads."""

    on_progress: Callable[[Progress], None] | None = None
    on_scan: Callable[[float], None] | None = None
    """Is told what share of the exhaustive scan is done."""


NOBODY = Watchers()


class Standing:
    def __init__(
        self,
        question: Question,
        clock: Budget,
        target: int | None = None,
        watchers: Watchers = NOBODY,
        review: Callable[[Pair], bool] = lambda _: True,
    ) -> None:
        """`review` says whether a twin pair, in an order that the question admits, is wanted."""
        self.question, self.watchers = question, watchers
        self._clock, self._target, self._review = clock, target, review
        self._lock = threading.Lock()
        self.pair: Pair | None = None
        self.differing, self._work_at_gain = 0, 0.0
        self.bound = question.bound_by_theorem
        self.bound_source: BoundSource = "theorem"
        self.reason: str | None = None
        """Why there is no pair."""
        self.model: bytes | None = None
        """The CP-SAT model as the run left it, if that was asked for."""
        self.trace: list[Progress] = []
        self.settled = threading.Event()
        """Set once there is no reason to look further."""

    @property
    def work_since_gain(self) -> float:
        return self._clock.spent - self._work_at_gain

    def offer(self, first: str, second: str) -> None:
        """Take two grids that are known to be twins, if they are wanted in some order."""
        differing = len(differing_cells(first, second))
        with self._lock:
            for pair in ((first, second), (second, first)):
                is_better = differing > self.differing
                if is_better and self.question.admits(*pair) and self._review(pair):
                    self.pair, self.differing = pair, differing
                    self._work_at_gain = self._clock.spent
                    self._record()

    def tighten(self, bound: int, source: BoundSource) -> None:
        """Take a proof that no twin pair that is wanted differs in more cells than this."""
        with self._lock:
            if bound < self.bound:
                self.bound, self.bound_source = bound, source
                self._record()
            elif bound == self.bound == self.differing:
                self.bound_source = source

    def _record(self) -> None:
        progress = Progress(self._clock.elapsed, self.differing, self.bound)
        self.trace.append(progress)
        if self.differing >= min(self.bound, self._target or self.bound):
            self.settled.set()
        if self.watchers.on_progress:
            self.watchers.on_progress(progress)
