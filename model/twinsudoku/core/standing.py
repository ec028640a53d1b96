"""The one best pair and the one bound that all parts and all workers share."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import SHARE_BEFORE_FEWEST, Pair, Question
from twinsudoku.core.result import BoundSource, Progress, Rating

_WORK_FOR_A_FIT = 0.005


class Watchers(NamedTuple):
    """Who is told how a run goes. They are called from worker threads."""

    on_progress: Callable[[Progress], None] | None = None
    on_scan: Callable[[float], None] | None = None
    """Is told what share of the exhaustive scan is done."""


NOBODY = Watchers()


class Draft(NamedTuple):
    """The puzzle of a pair, as far as it has been made."""

    clues: Clues
    minimal: bool = False
    rating: Rating | None = None
    minimum: bool | None = None


class Grading(Protocol):
    """Judges pairs by how hard their puzzles are; see `first_pass.grading`."""

    def is_due(self, *, for_a_long_shot: bool = False) -> bool: ...

    def draft(self, pair: Pair) -> Draft | None: ...

    def would_replace(self, pair: Pair) -> bool: ...

    def prefers(self, pair: Pair, rival: Pair) -> bool: ...


class Standing:
    def __init__(
        self,
        question: Question,
        clock: Budget,
        target: int | None = None,
        watchers: Watchers = NOBODY,
        review: Callable[[Pair], bool] = lambda _: True,
        grader: Grading | None = None,
    ) -> None:
        """`review` says whether a twin pair, in an order that the question admits, is wanted."""
        self.question, self.watchers, self.grader = question, watchers, grader
        self._clock, self._target, self._review = clock, target, review
        self._lock = threading.Lock()
        self.pair: Pair | None = None
        self.draft: Draft | None = None
        """What grading has made of the pair."""
        self.most_met = 0
        """The distance of the farthest twins, even if grading has turned them down."""
        self.differing, self._work_at_gain = 0, 0.0
        self.bound = question.bound_by_theorem
        self.bound_source: BoundSource = "theorem"
        self.reason: str | None = None
        """Why there is no pair."""
        self.model: bytes | None = None
        """The CP-SAT model as the run left it, if that was asked for."""
        self.fit: Callable[[Pair, Budget], None] | None = None
        """Under a limit on the changes, a pair counts only with a puzzle, which this looks for."""
        self.trace: list[Progress] = []
        self.settled = threading.Event()
        """Set once there is no reason to look further."""

    @property
    def work_since_gain(self) -> float:
        return self._clock.spent - self._work_at_gain

    @property
    def to_beat(self) -> int:
        """A pair is worth offering if it is more distant than this."""
        pair, differing = self.pair, self.differing
        return differing - bool(pair and self.grader and self.grader.would_replace(pair))

    def offer(self, first: str, second: str, *, budget: Budget | None = None) -> None:
        """Take two grids that are known to be twins, if they are wanted in some order.

        `fit` gets a moment. A proof needs its verdict, so it passes a budget, which may run out.
        """
        differing, grader, draft = len(differing_cells(first, second)), self.grader, None
        pair = self.in_wanted_order(first, second)
        with self._lock:
            tie = self.pair if differing == self.differing else None
        if not pair or (tie and not (grader and grader.prefers(pair, tie))):
            return
        if self.fit and budget:
            self.fit(pair, budget)
        elif self.fit:
            with suppress(OutOfTimeError):
                self.fit(pair, self._clock.part(work=_WORK_FOR_A_FIT))
        else:
            self.allow_for(differing)
            if not self.question.needs_grading or (grader and (draft := grader.draft(pair))):
                self.accept(pair, draft, tie)

    def in_wanted_order(self, first: str, second: str, least: int | None = None) -> Pair | None:
        """Return twins in an order that is wanted, if they are so distant or worth offering."""
        is_far = len(differing_cells(first, second)) >= (least or self.to_beat + 1)
        with self._lock:
            orders = ((first, second), (second, first)) * is_far
            wanted = (each for each in orders if self.question.admits(*each) and self._review(each))
            return next(wanted, None)

    def accept(self, pair: Pair, draft: Draft | None, tie: Pair | None = None) -> None:
        """Take a pair that meets every wish, if it is the best or is preferred to the `tie`."""
        differing = len(differing_cells(*pair))
        with self._lock:
            self.most_met = max(self.most_met, differing)
            if differing > self.differing:
                if self.question.wishes.fewest and not self.pair:
                    self._clock.shorten(SHARE_BEFORE_FEWEST)
                self.pair, self.draft, self.differing = pair, draft, differing
                self._work_at_gain = self._clock.spent
                self._record()
            elif tie is self.pair:
                self.pair = pair

    def settle_for(self, pair: Pair) -> None:
        """Take a pair that has won on other grounds, though it may be less distant."""
        self.pair, self.differing = pair, len(differing_cells(*pair))
        self.trace = [s._replace(differing=min(s.differing, self.differing)) for s in self.trace]
        if self.differing > self.trace[-1].differing:
            self._record()

    def allow_for(self, distance: int) -> None:
        """Keep the bound above twins that were met, whatever grading makes of them."""
        with self._lock:
            self.most_met = max(self.most_met, distance)

    def tighten(self, bound: int, source: BoundSource) -> None:
        """Take a proof that every twin pair that differs in more cells than this was met."""
        with self._lock:
            bound = max(bound, self.most_met)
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
