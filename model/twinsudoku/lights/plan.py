"""Moves, and the plans made of them. Rows and columns count from 0."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Flip:
    """Switch every lamp of a row."""

    row: int


@dataclass(frozen=True, slots=True)
class Swap:
    """Exchange two columns."""

    left: int
    right: int


Move = Flip | Swap


@dataclass(frozen=True, kw_only=True)
class LightsPlan:
    """The moves that lead from the start to the target, or the reason why none do."""

    status: Literal["optimal", "feasible", "infeasible"]
    """`optimal` is proved shortest; `feasible` works, but a shorter plan may exist."""
    moves: tuple[Move, ...] = ()
    bound: int | None = None
    """No plan has fewer moves. `None` when there is no plan."""
    reason: str | None = None
    """Why there is no plan."""
