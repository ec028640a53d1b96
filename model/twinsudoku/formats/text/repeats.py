"""Leaves out the grids that only restate the puzzle before them."""

from collections.abc import Iterator
from itertools import chain, islice

from twinsudoku.base.grid import BLANK, holds
from twinsudoku.formats.source import Tell
from twinsudoku.formats.text.tokens import Entry


def without_restatements(entries: Iterator[Entry], tell: Tell) -> Iterator[Entry]:
    ahead = list(islice(entries, 3))
    while ahead:
        puzzle, *ahead = ahead
        count, what = _restatements(puzzle, ahead) if ahead else (0, "")
        if count:
            tell(ahead[0].line, f"{what}, not as another board")
        ahead = [*ahead[count:], *islice(entries, count + 1)]
        yield puzzle


def _restatements(puzzle: Entry, ahead: list[Entry]) -> tuple[int, str]:
    """Return how many of the next two grids are the same puzzle again, and what they are."""
    givens = puzzle.board.givens
    if puzzle.document or BLANK not in givens:
        return 0, ""
    if _is_full(ahead[0].board.givens, ahead[0].board.size) and _extends(puzzle, ahead[0]):
        return 1, "a full grid that completes the puzzle before it was taken as its solution"
    if puzzle.is_drawn and not puzzle.has_pencil_marks and givens.strip(BLANK):
        # Simple Sudoku copies the givens, then perhaps the player's grid, then the pencil marks.
        for place, entry in enumerate(ahead, 1):
            is_marked = entry.is_drawn and entry.has_pencil_marks
            if is_marked and _extends(puzzle, ahead[0]) and _extends(ahead[0], entry):
                return place, "a grid with pencil marks was taken as a game of the puzzle before it"
    return 0, ""


def _extends(puzzle: Entry, other: Entry) -> bool:
    if other.document or other.preceded_by or other.board.size != puzzle.board.size:
        return False
    return holds(other.board.givens, puzzle.board.givens)


def _is_full(grid: str, size: int) -> bool:
    lines = ((grid[at * size : (at + 1) * size], grid[at::size]) for at in range(size))
    return BLANK not in grid and all(len(set(line)) == size for line in chain.from_iterable(lines))
