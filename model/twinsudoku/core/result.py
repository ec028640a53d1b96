"""What solving a board gives."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from twinsudoku.core.settings import Level, Shaping, Wishes, flags_of

Status = Literal["optimal", "feasible", "infeasible", "unknown", "error"]
BoundSource = Literal["cpsat", "scan", "theorem"]

LOGIC_EDITION = 2
"""Raise it when a level gains a step. Edition 1 saw less under rules over many cells."""

_STORED_AS = {"clues": "clue_kinds", "logic": "required_logic"}
"""A result's own `clues` is their number, and its own `logic` is its rating."""


class Progress(NamedTuple):
    """The state of a run just after its best pair or its bound improved."""

    seconds: float
    differing: int
    """0 while there is no pair."""
    bound: int


class Rating(NamedTuple):
    """How hard a puzzle is, as the fields of a result."""

    rated_levels: tuple[Level, ...]
    logic: Level | None = None
    fork: str | None = None
    branches: tuple[Level, ...] | None = None
    score: float | None = None


@dataclass(frozen=True, kw_only=True)
class Result(Shaping):
    """The fields of `solve --json`. Those about the pair are `None` when there is no pair."""

    name: str
    board: str
    """The board as text, with its rules."""
    status: Status
    reason: str | None = None
    givens: Literal["both", "first"] | None = None
    puzzle: str | None = None
    first: str | None = None
    second: str | None = None
    differing: int | None = None
    bound: int | None = None
    bound_source: BoundSource | None = None
    clues: int | None = None
    minimal: bool | None = None
    minimum: bool | None = None
    """Under `fewest`: whether it was proved that no smaller set of the pair's clues serves."""
    changes: int | None = None
    """Under `max_changes`: the givens and rules that were lost, and the clues that were gained."""
    seconds: float = 0.0
    work: float = 0.0
    """The work counted on all workers together, in the units of `work_limit`."""
    seed: int | None = None
    puzzle_rules: tuple[str, ...] | None = None
    """The finished puzzle's rules, as lines. `None` with a pair means just the board's."""
    clue_kinds: str = "digits"
    required_logic: Level | None = None
    """The setting `logic`."""
    at_least: Level | None = None
    logic: Level | None = None
    """The lowest of `rated_levels` at which the puzzle has a fair fork."""
    fork: str | None = None
    """That cell, such as `r4c2`."""
    branches: tuple[Level, ...] | None = None
    """The lowest level that finishes `first`, and `second`, once the fork's digit is given."""
    score: float | None = None
    """Orders puzzles by difficulty, also within a level."""
    related: bool | None = None
    """`None` with a pair means that the result was stored unrated."""
    rated_levels: tuple[Level, ...] = ()
    """The levels that the rating knew and had time for. It says nothing of any other."""
    logic_edition: int = 1
    """Of the levels' steps, by which the rating, `minimal` and the bound were judged."""
    extended: bool = False
    """Whether `extend` chose among the pairs. The status and the bound are then about those."""
    title: str = ""
    author: str = ""
    trace: tuple[Progress, ...] = field(default=(), repr=False, compare=False)
    """Every improvement, in order. It is no part of the JSON form."""
    model: bytes | None = field(default=None, repr=False, compare=False)
    """What `export_model` saves. It is no part of the JSON form either."""

    @property
    def wishes(self) -> Wishes:
        """What was asked, with `givens` as it was applied."""
        stored = {
            each.name: getattr(self, _STORED_AS.get(each.name, each.name))
            for each in fields(Wishes)
        }
        return Wishes(**{name: value for name, value in stored.items() if value is not None})

    def _repr_svg_(self) -> str | None:
        from twinsudoku.present.publishing import notebook_picture

        return notebook_picture(self)


def stored_wishes(wishes: Wishes) -> dict[str, Any]:
    """Return them as the fields of a result."""
    return {_STORED_AS.get(name, name): value for name, value in flags_of(Wishes, wishes).items()}
