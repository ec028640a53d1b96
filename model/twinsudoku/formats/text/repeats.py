"""Leaves out the grids that only restate the puzzle before them."""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from twinsudoku.base.grid import BLANK, holds
from twinsudoku.formats.text.cells import Entry, Notify


def without_restatements(entries: Iterator[Entry], notify: Notify) -> Iterator[Entry]:
    ahead = deque(islice(entries, 2))
    while ahead:
        puzzle = ahead.popleft()
        ahead.extend(islice(entries, 1))
        if ahead and (BLANK not in ahead[0].board.givens or puzzle.is_drawn):
            repeats, what = _restatements(puzzle, ahead)
            if repeats:
                notify(f"line {ahead[0].line}: {what}, not as another board")
            for _ in range(repeats):
                ahead.popleft()
                ahead.extend(islice(entries, 1))
        yield puzzle


def _restatements(puzzle: Entry, ahead: deque[Entry]) -> tuple[int, str]:
    """Return how many of the next two grids are the same puzzle again, and what they are."""
    givens = puzzle.board.givens
    if puzzle.document or BLANK not in givens or not _extends(puzzle, ahead[0]):
        return 0, ""
    if _is_full(ahead[0].board.givens, puzzle.board.size):
        return 1, "a full grid that completes the puzzle before it was taken as its solution"
    if puzzle.is_drawn and not puzzle.has_pencil_marks and givens.strip(BLANK):
        # Simple Sudoku copies the givens, then perhaps the player's grid, then the pencil marks.
        for place, entry in enumerate(ahead, 1):
            if entry.is_drawn and entry.has_pencil_marks and _extends(ahead[0], entry):
                return place, "a grid with pencil marks was taken as a game of the puzzle before it"
    return 0, ""


def _extends(puzzle: Entry, other: Entry) -> bool:
    if other.document or other.preceded_by or other.board.size != puzzle.board.size:
        return False
    return holds(other.board.givens, puzzle.board.givens)


def _is_full(grid: str, size: int) -> bool:
    lines = ((grid[at * size : (at + 1) * size], grid[at::size]) for at in range(size))
    return BLANK not in grid and all(len(set(line)) == size for line in chain.from_iterable(lines))
