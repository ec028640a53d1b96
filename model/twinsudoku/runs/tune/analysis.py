"""What each time limit would have bought, and the smallest that meets a goal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from statistics import fmean, median_high

from twinsudoku.runs.tune.traces import NEVER, BoardRuns, Goal

MARGIN_FACTOR = 2.0
MARGIN_SECONDS = 0.1
"""A busy machine delays a run by a fixed amount, which no factor on a few milliseconds covers."""


@dataclass(frozen=True)
class Rung:
    """One limit. The shares run from 0 to 1; the gap of a run without a pair is the distance."""

    limit: float
    with_pair: float
    at_best: float
    proved: float
    meets_goal: float
    mean_gap: float
    worst_gap: int


@dataclass(frozen=True)
class Need:
    """One board. A time is the median over its runs, and `NEVER` if that run did not get there."""

    name: str
    best_known: int
    runs: int
    runs_at_best: int
    runs_proved: int
    seconds_to_find: float
    seconds_to_prove: float
    limit: float
    """At which this board, taken alone, meets the goal."""
    runs_missing_goal: int


def ladder(boards: Sequence[BoardRuns], goal: Goal, longest: float) -> list[Rung]:
    """Return the rungs 1 ms, 2 ms, 5 ms, 10 ms and so on, and the longest limit."""
    steps = (float(f"{digit}e{power}") for power in count(-3) for digit in (1, 2, 5))
    limits = [*takewhile(lambda limit: limit < longest, steps), longest]
    return [_rung(boards, goal, limit) for limit in limits]


def limits_needed(boards: Sequence[BoardRuns], goal: Goal) -> list[float]:
    """Return the limit at which each run meets the goal, shortest first."""
    return sorted(goal.limit_needed(run, each.best_known) for each in boards for run in each.runs)


def smallest_limit(boards: Sequence[BoardRuns], goal: Goal) -> float:
    """Return the limit from which the goal is met, or `NEVER`."""
    limits = limits_needed(boards, goal)
    return limits[goal.runs_needed(len(limits)) - 1] if limits else NEVER


def with_margin(limit: float, longest: float) -> float:
    """Add the margin and round up to two digits, but stay within what was measured."""
    padded = limit * MARGIN_FACTOR + MARGIN_SECONDS
    unit = 10.0 ** (math.floor(math.log10(padded)) - 1)
    return min(float(f"{math.ceil(round(padded / unit, 9)) * unit:.2g}"), longest)


def need(board: BoardRuns, goal: Goal) -> Need:
    found = [run.seconds_to_find(max(1, board.best_known)) for run in board.runs]
    proved = [run.seconds_to_prove() for run in board.runs]
    return Need(
        name=board.board.name,
        best_known=board.best_known,
        runs=len(board.runs),
        runs_at_best=len(found) - found.count(NEVER),
        runs_proved=len(proved) - proved.count(NEVER),
        seconds_to_find=median_high(found),
        seconds_to_prove=median_high(proved),
        limit=smallest_limit([board], goal),
        runs_missing_goal=limits_needed([board], goal).count(NEVER),
    )


def neediest_first(boards: Sequence[BoardRuns], goal: Goal) -> list[BoardRuns]:
    def burden(board: BoardRuns) -> tuple[float, int]:
        needs = need(board, goal)
        return needs.limit, needs.runs_missing_goal

    return sorted(boards, key=burden, reverse=True)


def _rung(boards: Sequence[BoardRuns], goal: Goal, limit: float) -> Rung:
    runs = [(run, each.best_known) for each in boards for run in each.runs]
    reached = [(run.distance_at(limit), best) for run, best in runs]
    gaps = [max(0, best - distance) for distance, best in reached if best] or [0]
    return Rung(
        limit=limit,
        with_pair=fmean(distance > 0 for distance, _ in reached),
        at_best=fmean(distance >= max(1, best) for distance, best in reached),
        proved=fmean(run.limit_for(run.seconds_to_prove()) <= limit for run, _ in runs),
        meets_goal=fmean(goal.limit_needed(run, best) <= limit for run, best in runs),
        mean_gap=fmean(gaps),
        worst_gap=max(gaps),
    )
