"""How to solve a board."""

import math
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from twinsudoku.errors import InputError

Method = Literal["auto", "cpsat"]
GivensMode = Literal["auto", "both", "first"]

DEFAULT_TIME_LIMIT = 10.0
DEFAULT_COUNT_LIMIT = 1_000_000
MAX_WORKERS = 256


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The flags of `twinsudoku solve`, under the same names."""

    time_limit: float | None = None
    """Seconds for both passes. With neither limit set, it is 10."""
    work_limit: float | None = None
    target: int | None = None
    seed: int | None = None
    workers: int | None = None
    method: Method = "auto"
    givens: GivensMode = "auto"
    keep_givens: bool = False
    cpsat: Mapping[str, bool | int | float | str] = field(default_factory=dict, hash=False)
    """CP-SAT parameters by name."""

    def __post_init__(self) -> None:
        check_limit("time-limit", self.time_limit)
        check_limit("work-limit", self.work_limit)
        check_whole("target", self.target, least=1)
        check_whole("seed", self.seed, least=0)
        check_whole("workers", self.workers, least=1, most=MAX_WORKERS)
        _check_choice("method", self.method, get_args(Method))
        _check_choice("givens", self.givens, get_args(GivensMode))
        if not isinstance(self.keep_givens, bool):
            raise InputError(f"keep-givens must be true or false, not {self.keep_givens!r}")
        if self.keep_givens and self.givens == "first":
            raise InputError("keep-givens needs the givens in both grids, but givens is 'first'")
        if not isinstance(self.cpsat, Mapping):
            raise InputError(f"cpsat must be a table of parameters, not {self.cpsat!r}")


def time_limit_of(settings: Settings) -> float | None:
    """Return the time limit in force: a work limit alone switches the default off."""
    unlimited = settings.time_limit is None and settings.work_limit is None
    return DEFAULT_TIME_LIMIT if unlimited else settings.time_limit


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), MAX_WORKERS)
    return min(os.cpu_count() or 1, MAX_WORKERS)


def check_limit(name: str, value: object) -> None:
    if value is None:
        return
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not (is_number and 0 < cast(float, value) <= sys.float_info.max):
        raise InputError(f"{name} must be a number above 0, not {value!r}")


def check_whole(name: str, value: object, least: int, most: float = math.inf) -> None:
    if value is None:
        return
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {span}, not {value!r}")


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
