"""Finished runs, as the limits at which each of them would have got somewhere."""

import math
from dataclasses import dataclass, replace

from twinsudoku.base.arguments import check_whole
from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.core.result import Progress, Result

NEVER = math.inf
"""The limit that a run needs for something it did not reach."""


@dataclass(frozen=True)
class Run:
    result: Result
    trace: tuple[Progress, ...]
    time_limit: float
    first_pass_share: float
    cut_at: float = NEVER
    """The second at which `trace` was cut off. The `result` is that of the whole run."""

    def within(self, limit: float) -> "Run":
        """Return the run as a limit no longer than its own would have left it."""
        if limit == self.time_limit:
            return self
        end = limit * self.first_pass_share
        trace = tuple(step for step in self.trace if step.seconds <= end)
        return replace(self, trace=trace, time_limit=limit, cut_at=end)

    def distance_at(self, limit: float) -> int:
        """Return the differing cells that this limit would have given; 0 without a pair."""
        reached = (step.differing for step in self.trace if self.limit_for(step.seconds) <= limit)
        return max(reached, default=0)

    def seconds_to_find(self, distance: int) -> float:
        return next((step.seconds for step in self.trace if step.differing >= distance), NEVER)

    def seconds_to_prove(self) -> float:
        if self.result.status != "optimal":
            return NEVER
        proofs = (step.seconds for step in self.trace if 0 < step.differing == step.bound)
        seconds = next(proofs, self.result.seconds)
        return seconds if seconds <= self.cut_at else NEVER

    def limit_for(self, seconds: float) -> float:
        """Return the limit whose first pass lasts this long."""
        if seconds == NEVER:
            return NEVER
        # A run may overstep its share a little; what it found then, it found under its own limit.
        return min(seconds / self.first_pass_share, self.time_limit)


@dataclass(frozen=True)
class BoardRuns:
    board: Board
    runs: tuple[Run, ...]
    best_known: int
    """The distance that runs are held to; 0 if no run found a pair."""

    @property
    def best(self) -> Result:
        return max((run.result for run in self.runs), key=lambda result: result.differing or 0)


@dataclass(frozen=True, kw_only=True)
class Goal:
    share: float = 0.9
    """Of the runs that must meet it."""
    gap: int = 0
    """The cells by which a run may fall short of the best known."""
    proved: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise InputError(f"share must be above 0 and at most 1, such as 0.9, not {self.share}")
        check_whole("gap", self.gap, least=0)

    def __str__(self) -> str:
        return f"{self.share * 100:.4g}% of runs {self.demand}"

    @property
    def demand(self) -> str:
        if self.proved:
            return "proved optimal"
        if self.gap:
            return f"within {self.gap} of the best known distance"
        return "at the best known distance"

    def limit_needed(self, run: Run, best_known: int) -> float:
        if self.proved:
            return run.limit_for(run.seconds_to_prove())
        return run.limit_for(run.seconds_to_find(max(1, best_known - self.gap)))

    def runs_needed(self, runs: int) -> int:
        return max(1, math.ceil(round(self.share * runs, 9)))  # 0.55 * 100 is a hair over 55
