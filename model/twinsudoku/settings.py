"""How to solve a board."""

import math
import os
import reprlib
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import UnionType
from typing import Any, Literal, get_args

from twinsudoku.errors import InputError

Method = Literal["auto", "cpsat"]
GivensMode = Literal["auto", "both", "first"]
ClueSymmetry = Literal["rot180", "rot90", "mirror", "diagonal"]
Level = Literal["singles", "basic"]
CLUE_KINDS = ("digits", "kropki", "xv", "inequality", "rules")

DEFAULT_TIME_LIMIT = 10.0
DEFAULT_COUNT_LIMIT = 1_000_000
MAX_WORKERS = 256
MAX_PUZZLES = 10_000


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
    clues: str = "digits"
    """The kinds of clue, with commas between them. A list of them does as well."""
    symmetry: ClueSymmetry | None = None
    pattern: str | None = None
    """The shape itself: `.` for an empty cell, and any other symbol for a marked one."""
    logic: Level | None = None
    """Admit only puzzles that have a fair fork at this level."""
    unrelated: bool = False
    puzzles: int = 1
    """How many different ones `solve_many` looks for."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            object.__setattr__(self, name, _plain(value))
        check_limit("time-limit", self.time_limit)
        check_limit("work-limit", self.work_limit)
        check_whole("target", self.target, least=1)
        check_whole("seed", self.seed, least=0)
        check_whole("workers", self.workers, least=1, most=MAX_WORKERS)
        _check_choice("method", self.method, get_args(Method))
        _check_choice("givens", self.givens, get_args(GivensMode))
        as_whole("puzzles", self.puzzles, least=1, most=MAX_PUZZLES)
        for name, flag in (("keep-givens", self.keep_givens), ("unrelated", self.unrelated)):
            if not isinstance(flag, bool):
                raise InputError(f"{name} must be true or false, not {flag!r}")
        if self.logic is not None:
            _check_choice("logic", self.logic, get_args(Level))
        if self.keep_givens and self.givens == "first":
            raise InputError("keep-givens needs the givens in both grids, but givens is 'first'")
        object.__setattr__(self, "cpsat", _plain_parameters(self.cpsat))
        object.__setattr__(self, "clues", _clue_kinds(self.clues))
        if self.symmetry is not None:
            _check_choice("symmetry", self.symmetry, get_args(ClueSymmetry))
        if self.pattern is not None:
            object.__setattr__(self, "pattern", _shape(self.pattern))
        marks = [kind for kind in self.clues.split(",") if kind not in ("digits", "rules")]
        if marks and self.method == "cpsat":
            raise InputError(f"the method cpsat cannot place {marks[0]} marks; use auto")


def time_limit_of(settings: Settings) -> float | None:
    """Return the time limit in force: a work limit alone switches the default off."""
    unlimited = settings.time_limit is None and settings.work_limit is None
    return DEFAULT_TIME_LIMIT if unlimited else settings.time_limit


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), MAX_WORKERS)
    return min(os.cpu_count() or 1, MAX_WORKERS)


def check_type(name: str, value: object, kind: type | UnionType) -> None:
    """Refuse a caller's argument that is not of this class, or of a union such as `A | None`."""
    if not isinstance(value, kind):
        kinds = get_args(kind) if isinstance(kind, UnionType) else (kind,)
        names = (each.__name__.replace("NoneType", "None") for each in kinds)
        raise InputError(f"{name} must be of type {' or '.join(names)}, not {reprlib.repr(value)}")


def as_limit(name: str, value: object) -> float:
    """Return seconds or work as a plain Python number."""
    number = _plain(value)
    is_number = isinstance(number, int | float) and not isinstance(number, bool)
    if not (is_number and 0 < number <= sys.float_info.max):
        raise InputError(f"{name} must be a number above 0, not {reprlib.repr(number)}")
    return float(number)


def as_whole(name: str, value: object, least: int, most: float = math.inf) -> int:
    number = _plain(value)
    if isinstance(number, bool) or not isinstance(number, int) or not least <= number <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {span}, not {reprlib.repr(number)}")
    return number


def check_limit(name: str, value: object) -> float | None:
    """As `as_limit`, for an argument that may be left out."""
    return None if value is None else as_limit(name, value)


def check_whole(name: str, value: object, least: int, most: float = math.inf) -> int | None:
    """As `as_whole`, for an argument that may be left out."""
    return None if value is None else as_whole(name, value, least, most)


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {reprlib.repr(value)}")


def _clue_kinds(value: object) -> str:
    """Return them in one spelling, so that stored runs are found however they were typed."""
    if isinstance(value, list | tuple | set | frozenset):
        value = ",".join(map(str, value))
    check_type("clues", value, str)
    kinds = str(value).lower().replace(",", " ").split()
    for kind in kinds or [""]:
        _check_choice("each kind of clue", kind, CLUE_KINDS)
    return ",".join(kind for kind in CLUE_KINDS if kind in kinds)


def _shape(value: object) -> str:
    check_type("pattern", value, str)
    shape = "".join("." if symbol == "." else "X" for symbol in "".join(str(value).split()))
    if not shape:
        raise InputError("the pattern is blank; write a symbol for each cell")
    if "." not in shape:
        raise InputError("the pattern leaves no cell empty; write each empty cell as a dot")
    return shape


def _plain_parameters(parameters: object) -> dict[str, Any]:
    if not isinstance(parameters, Mapping):
        raise InputError(f"cpsat must be a table of parameters, not {reprlib.repr(parameters)}")
    plain = {_plain(name): _plain(value) for name, value in parameters.items()}
    for name in plain:
        check_type("cpsat: a parameter's name", name, str)
    return plain


def _plain(value: Any) -> Any:
    """Return Python's own value for one of NumPy's, without the time it takes to import NumPy."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.tolist() if type(value).__module__ == "numpy" else value
