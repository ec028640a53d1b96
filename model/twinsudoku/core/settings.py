"""The flags of `solve`, each declared once.

To add a flag that shapes the puzzle, add a field to `Shaping`. The command line, `--config`,
`Settings`, the stored result and a batch's keys all follow from the fields. docs/method.md says
where it is then enforced.
"""

import math
import os
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from twinsudoku.base.arguments import as_limit, as_whole, check_choice, check_type, plain_value
from twinsudoku.base.errors import InputError

Method = Literal["auto", "cpsat"]
GivensMode = Literal["auto", "both", "first"]
ClueSymmetry = Literal["rot180", "rot90", "mirror", "diagonal"]
Level = Literal["singles", "basic", "tough", "expert"]
LEVELS: tuple[Level, ...] = get_args(Level)
EXACT_LEVELS = LEVELS[:2]
"""Their verdicts do not depend on the order of the steps, so a proof can rest on them."""
CLUE_KINDS = ("digits", "kropki", "xv", "inequality", "rules")

DEFAULT_TIME_LIMIT = 10.0
DEFAULT_COUNT_LIMIT = 1_000_000
MAX_WORKERS = 256
MAX_PUZZLES = 10_000

Value = TypeVar("Value")


class Kind(NamedTuple):
    """What a flag takes."""

    check: Callable[[str, Any], Any]
    """Takes the flag's name and a value, and returns the value in its usual form."""
    typed_as: type = str
    choices: tuple[str, ...] | None = None


def flag(default: Value, kind: Kind, help: str, metavar: str | None = None) -> Value:
    return field(default=default, metadata={"kind": kind, "help": help, "metavar": metavar})


def _one_of(literal: object) -> Kind:
    choices = get_args(literal)
    return Kind(lambda name, value: check_choice(name, value, choices), choices=choices)


def _whole(least: int, most: float = math.inf) -> Kind:
    return Kind(lambda name, value: as_whole(name, value, least, most), int)


def _true_or_false(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return value


def _clue_kinds(name: str, value: object) -> str:
    """Return them in one spelling, so that stored runs are found however they were typed."""
    if isinstance(value, list | tuple | set | frozenset):
        value = ",".join(map(str, value))
    check_type(name, value, str)
    kinds = str(value).lower().replace(",", " ").split()
    for kind in kinds or [""]:
        check_choice("each kind of clue", kind, CLUE_KINDS)
    return ",".join(kind for kind in CLUE_KINDS if kind in kinds)


def _pattern(name: str, value: object) -> str:
    check_type(name, value, str)
    pattern = "".join("." if symbol == "." else "X" for symbol in "".join(str(value).split()))
    if not pattern:
        raise InputError("the pattern is blank; write a symbol for each cell")
    if "." not in pattern:
        raise InputError("the pattern leaves no cell empty; write each empty cell as a dot")
    return pattern


def _path(name: str, value: Any) -> str:
    check_type(name, value, str | os.PathLike)
    if not (path := os.fsdecode(value)):
        raise InputError(f"{name} needs a file's name")
    return path


def _parameters(name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a table of parameters, not {reprlib.repr(value)}")
    plain = {plain_value(key): plain_value(each) for key, each in value.items()}
    for key in plain:
        check_type(f"{name}: a parameter's name", key, str)
    return plain


_SWITCH, _LIMIT = Kind(_true_or_false, bool), Kind(as_limit, float)


@dataclass(frozen=True, kw_only=True)
class Shaping:
    """The flags that shape the puzzle, and that a result stores under the same names."""

    keep_givens: bool = flag(False, _SWITCH, "the givens stay in the puzzle")
    symmetry: ClueSymmetry | None = flag(
        None, _one_of(ClueSymmetry), "the symmetry of the puzzle's digits and marks"
    )
    free_marks: bool = flag(False, _SWITCH, "the symmetry governs the digits, and not the marks")
    pattern: str | None = flag(
        None, Kind(_pattern), "just where the digits stand: a file or a line, . for empty", "CELLS"
    )
    unrelated: bool = flag(
        False, _SWITCH, "the second grid is not the first one mirrored or relabelled"
    )
    fewest: bool = flag(
        False, _SWITCH, "then look for fewer clues, among pairs that are distant enough"
    )
    max_changes: int | None = flag(
        None, _whole(0), "the board loses and gains at most N clues in all", "N"
    )


@dataclass(frozen=True, kw_only=True)
class Wishes(Shaping):
    """All that says which puzzle is wanted. A result stores some under other names or types."""

    givens: GivensMode = flag(
        "auto",
        _one_of(GivensMode),
        "which grids hold the givens (auto: both, but first if the board has one solution)",
    )
    clues: str = flag(
        "digits",
        Kind(_clue_kinds),
        f"what may be a clue, with commas: {', '.join(CLUE_KINDS)} (default: digits)",
        "KINDS",
    )
    logic: Level | None = flag(
        None, _one_of(Level), "a player can finish at this level, after one choice of two digits"
    )
    at_least: Level | None = flag(
        None, _one_of(Level), "neither branch can be finished below this level"
    )

    def __post_init__(self) -> None:
        _check_flags(self)
        if self.keep_givens and self.givens == "first":
            raise InputError("keep-givens needs the givens in both grids, but givens is 'first'")
        if self.at_least:
            object.__setattr__(self, "logic", self.logic or LEVELS[-1])
            if self.logic in levels_below(self.at_least):
                raise InputError(f"at-least is {self.at_least}, which is above logic, {self.logic}")

    @property
    def has_floor(self) -> bool:
        return self.at_least not in (None, LEVELS[0])

    @property
    def has_high_ceiling(self) -> bool:
        return self.logic not in (None, *EXACT_LEVELS)

    @property
    def provable(self) -> "Wishes":
        """The wishes that a bound is about: all but the floor, and a level that is not exact."""
        logic = None if self.has_high_ceiling else self.logic
        return replace(Wishes(**flags_of(Wishes, self)), logic=logic, at_least=None, fewest=False)


@dataclass(frozen=True, kw_only=True)
class Effort:
    """How hard to look. None of it changes which pair is the best."""

    time_limit: float | None = flag(None, _LIMIT, "seconds for each board (default: 10)", "S")
    work_limit: float | None = flag(None, _LIMIT, "stop on counted work; a unit is about 1 s", "W")
    target: int | None = flag(None, _whole(1), "stop looking once N cells differ", "N")
    seed: int | None = flag(None, _whole(0), "default: one is drawn and reported", "N")
    workers: int | None = flag(
        None, _whole(1, MAX_WORKERS), "threads a board (default: the cores; 1 in batch, tune)", "N"
    )
    method: Method = flag("auto", _one_of(Method), "cpsat: the model and its cuts alone")
    export_model: str | None = flag(
        None,
        Kind(_path),
        "save the CP-SAT model with its cuts; as text if PATH ends in .txt",
        "PATH",
    )
    cpsat: Mapping[str, bool | int | float | str] = field(
        default_factory=dict,
        hash=False,
        metadata={"kind": Kind(_parameters, dict), "help": "a CP-SAT parameter; may be repeated"},
    )

    def __post_init__(self) -> None:
        _check_flags(self)

    @property
    def seconds(self) -> float | None:
        """The time limit in force: a work limit alone turns the default off."""
        unlimited = self.time_limit is None and self.work_limit is None
        return DEFAULT_TIME_LIMIT if unlimited else self.time_limit


@dataclass(frozen=True, kw_only=True)
class Settings(Wishes, Effort):
    """The flags of `twinsudoku solve`, under the same names."""

    puzzles: int = flag(1, _whole(1, MAX_PUZZLES), "N different puzzles, each with the limit", "N")


def levels_below(level: Level) -> tuple[Level, ...]:
    return LEVELS[: LEVELS.index(level)]


def flags_of(kind: type[Shaping | Effort], source: object) -> dict[str, Any]:
    """Return the values that an object has for the flags of one of the classes above."""
    return {each.name: getattr(source, each.name) for each in fields(kind)}


def _check_flags(flags: Wishes | Effort) -> None:
    for each in fields(flags):
        value = plain_value(getattr(flags, each.name))
        if not (value is None and each.default is None):
            value = each.metadata["kind"].check(each.name.replace("_", "-"), value)
        object.__setattr__(flags, each.name, value)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), MAX_WORKERS)
    return min(os.cpu_count() or 1, MAX_WORKERS)
