"""What the first pass is asked."""

from dataclasses import dataclass
from typing import Literal

from twinsudoku.constraints import Constraints
from twinsudoku.grid import BLANK, holds

Pair = tuple[str, str]

_FEWEST_CLUES_OF_A_CLASSIC_PUZZLE = 17
"""McGuire, Tugemann and Civario, "There is no 16-clue Sudoku" (2012)."""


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
        return bool(self.constraints.across) or self.givens != self.shared_givens

    @property
    def theoretical_bound(self) -> int:
        cells, anything = len(self.givens), (1 << self.constraints.size) - 1
        if self.constraints.is_classic_layout and set(self.constraints.candidates) == {anything}:
            # One more clue, in any differing cell, would make the puzzle unique.
            return cells - (_FEWEST_CLUES_OF_A_CLASSIC_PUZZLE - 1)
        return cells

    def admits(self, first: str, second: str) -> bool:
        """Say whether two grids, in this order, hold the givens and meet the `across` rules."""
        return (
            holds(first, self.givens)
            and holds(second, self.shared_givens)
            and self.constraints.admits(first, second)
        )
