"""The limit on a pair's distance that needs no search."""

from twinsudoku.rules.primitives import Constraints, Group

_FEWEST_CLUES_OF_A_CLASSIC_PUZZLE = 17
"""McGuire, Tugemann and Civario, "There is no 16-clue Sudoku" (2012)."""


def bound_by_theorem(constraints: Constraints, *, has_marks: bool) -> int:
    """The constraints are all the board's, since those that may go are clues of another kind."""
    cells = constraints.size**2
    is_plain = constraints.is_classic_layout and all(
        isinstance(i, Group) for i in constraints.items
    )
    if is_plain and not has_marks:
        # One more clue, in any differing cell, would make the puzzle unique.
        return cells - (_FEWEST_CLUES_OF_A_CLASSIC_PUZZLE - 1)
    return cells
