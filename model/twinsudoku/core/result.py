"""What solving a board gives."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from twinsudoku.core.settings import Level, Shaping, Wishes, flags_of

Status = Literal["optimal", "feasible", "infeasible", "unknown", "error"]
BoundSource = Literal["cpsat", "scan", "theorem"]


class Progress(NamedTuple):
    """The state of a run just after its best pair or its bound improved."""

    seconds: float
    differing: int
    """0 while there is no pair."""
    bound: int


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
    seconds: float = 0.0
    work: float = 0.0
    """The work counted on all workers together, in the units of `work_limit`."""
    seed: int | None = None
    puzzle_rules: tuple[str, ...] | None = None
    """The finished puzzle's rules, as lines. `None` with a pair means just the board's."""
    clue_kinds: str = "digits"
    required_logic: Level | None = None
    """The setting `logic`."""
    logic: Level | None = None
    """The lowest level at which the puzzle has a fair fork."""
    fork: str | None = None
    """That cell, such as `r4c2`."""
    related: bool | None = None
    """`None` with a pair means that the result was stored unrated, so `logic` says nothing."""
    title: str = ""
    author: str = ""
    trace: tuple[Progress, ...] = field(default=(), repr=False, compare=False)
    """Every improvement, in order. It is no part of the JSON form."""

    @property
    def wishes(self) -> Wishes:
        """What was asked, with `givens` as it was applied."""
        return Wishes(
            givens=self.givens or "auto",
            clues=self.clue_kinds,
            logic=self.required_logic,
            **flags_of(Shaping, self),
        )

    def _repr_svg_(self) -> str | None:
        from twinsudoku.present.publishing import notebook_picture

        return notebook_picture(self)
