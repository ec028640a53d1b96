"""What the first pass is asked."""

from dataclasses import dataclass
from typing import Literal

from twinsudoku.bounds import bound_by_theorem
from twinsudoku.constraints import Constraints
from twinsudoku.grid import BLANK, holds

Pair = tuple[str, str]


@dataclass(frozen=True)
class Problem:
    constraints: Constraints
    givens: str
    mode: Literal["both", "first"]

    @property
    def shared_givens(self) -> str:
        """The givens that the second grid must hold too."""
        return self.givens if self.mode == "both" else BLANK * len(self.givens)

    @property
    def is_ordered(self) -> bool:
        """Whether a pair may be admissible in one order only."""
        return bool(self.constraints.crossings) or self.givens != self.shared_givens

    @property
    def theoretical_bound(self) -> int:
        return bound_by_theorem(self.constraints)

    def admits(self, first: str, second: str) -> bool:
        """Say whether two grids, in this order, hold the givens and meet the `across` rules."""
        return (
            holds(first, self.givens)
            and holds(second, self.shared_givens)
            and self.constraints.admits(first, second)
        )
