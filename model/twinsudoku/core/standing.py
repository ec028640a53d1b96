"""The one best pair and the one bound that all parts and all workers share."""

import threading
from collections.abc import Callable

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.problem import Pair, Problem
from twinsudoku.core.result import BoundSource, Progress


class Standing:
    def __init__(
        self,
        problem: Problem,
        clock: Budget,
        target: int | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        on_scan: Callable[[float], None] | None = None,
    ) -> None:
        self.problem, self._clock = problem, clock
        self._target, self._on_progress = target, on_progress
        self.on_scan = on_scan
        """Is told what share of the exhaustive scan is done."""
        self._lock = threading.Lock()
        self._reviewer = problem.reviewer() if problem.is_choosy else None
        self.pair: Pair | None = None
        self.differing = 0
        self.bound = problem.theoretical_bound
        self.bound_source: BoundSource = "theorem"
        self.reason: str | None = None
        """Why there is no pair."""
        self.trace: list[Progress] = []
        self.settled = threading.Event()
        """Set once there is no reason to look further."""

    def offer(self, first: str, second: str) -> None:
        """Take two grids that are known to be twins, if in some order they are admissible."""
        differing = len(differing_cells(first, second))
        with self._lock:
            for pair in ((first, second), (second, first)):
                if differing > self.differing and self._admits(pair):
                    self.pair, self.differing = pair, differing
                    self._record()

    def tighten(self, bound: int, source: BoundSource) -> None:
        """Take a proof that no admissible twin pair differs in more cells than this."""
        with self._lock:
            if bound < self.bound:
                self.bound, self.bound_source = bound, source
                self._record()
            elif bound == self.bound == self.differing:
                self.bound_source = source

    def _admits(self, pair: Pair) -> bool:
        if not self.problem.admits(*pair):
            return False
        if self._reviewer is None:
            return True
        clues = self.problem.design.common_clues(*pair)
        return clues is not None and not self._reviewer.objects(pair, clues)

    def _record(self) -> None:
        progress = Progress(self._clock.elapsed, self.differing, self.bound)
        self.trace.append(progress)
        if self.differing >= min(self.bound, self._target or self.bound):
            self.settled.set()
        if self._on_progress:
            self._on_progress(progress)
