"""The outcome of a tuning, and its forms as JSON and as a file for `--config`."""

import json
import math
import textwrap
from dataclasses import asdict, dataclass, replace
from typing import Any

from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings
from twinsudoku.runs.folder import FORMAT
from twinsudoku.runs.jobs import chosen_settings
from twinsudoku.runs.tune.analysis import Need, Rung, ladder, need, smallest_limit
from twinsudoku.runs.tune.traces import NEVER, BoardRuns, Goal


@dataclass(frozen=True)
class Trial:
    """Real runs at one limit, on seeds that played no part in choosing it."""

    limit: float
    runs: int
    meeting_goal: int
    above_best_known: int
    passed: bool
    without_pair: tuple[str, ...] = ()
    """The boards on which a run found no pair at all."""


@dataclass(frozen=True)
class Comparison:
    """One of the settings that the folder holds runs of."""

    settings: dict[str, Any]
    runs: int
    smallest_limit: float
    current: bool


@dataclass(frozen=True, kw_only=True)
class Report:
    goal: Goal
    settings: Settings
    max_time: float
    boards: list[BoardRuns]
    """The neediest first."""
    left_out: list[Result]
    """Unreadable files, boards proved to have no twin pair, and runs that failed."""
    trials: list[Trial]
    comparisons: list[Comparison]

    @property
    def smallest_limit(self) -> float:
        return smallest_limit(self.boards, self.goal)

    @property
    def confirmed(self) -> bool:
        return bool(self.trials) and self.trials[-1].passed

    @property
    def time_limit(self) -> float:
        """The confirmed limit, or else the longest measured, which comes closest to the goal."""
        return self.trials[-1].limit if self.confirmed else self.max_time

    def rungs(self) -> list[Rung]:
        return ladder(self.boards, self.goal, self.max_time) if self.boards else []

    def needs(self) -> list[Need]:
        return [need(board, self.goal) for board in self.boards]

    def verdict(self) -> str:
        if not self.boards:
            return "No board could be measured, so there is no limit to recommend."
        if self.confirmed:
            return f"Recommended time limit: {self.time_limit:g} s, confirmed on fresh seeds."
        fallback = f"The longest limit measured, {self.max_time:g} s, comes closest."
        if self.smallest_limit == NEVER:
            return f"No limit up to {self.max_time:g} s meets the goal. {fallback}"
        return f"No limit was confirmed: fresh seeds missed the goal. {fallback}"


def report_to_dict(report: Report) -> dict[str, Any]:
    """Return the JSON form, in which a time that was never reached is `null`."""
    return {
        "format": FORMAT,
        "goal": asdict(report.goal),
        "seed": report.settings.seed,
        "max_time": report.max_time,
        "smallest_limit": _finite(report.smallest_limit),
        "time_limit": report.time_limit if report.boards else None,
        "confirmed": report.confirmed,
        "ladder": [asdict(rung) for rung in report.rungs()],
        "boards": [_fields(each) for each in report.needs()],
        "trials": [asdict(trial) for trial in report.trials],
        "comparisons": [_fields(each) for each in report.comparisons],
        "left_out": [
            {"name": each.name, "status": each.status, "reason": each.reason}
            for each in report.left_out
        ],
    }


def recommendation(report: Report) -> str:
    """Return the limit as TOML, with the settings that it was measured under and holds for."""
    chosen = chosen_settings(replace(report.settings, time_limit=report.time_limit))
    parameters = chosen.pop("cpsat", {})
    about = f"Goal: {report.goal}. {report.verdict()}"
    lines = [f"# twinsudoku settings, format {FORMAT}"]
    lines += [f"# {line}" for line in textwrap.wrap(about, 90)]
    lines += [f"{name} = {_toml(value)}" for name, value in chosen.items()]
    if parameters:
        lines += ["", "[cpsat]"]
        lines += [f"{_toml(name)} = {_toml(value)}" for name, value in parameters.items()]
    return "".join(f"{line}\n" for line in lines)


def _toml(value: object) -> str:
    """Floats aside, whose infinity JSON spells otherwise, a JSON value is also a TOML value."""
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def _fields(record: Need | Comparison) -> dict[str, Any]:
    return {name: _finite(value) for name, value in asdict(record).items()}


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value
