"""Uses the solution that an editor stored to tell whether a rule was missed in reading."""

from collections.abc import Callable
from functools import lru_cache

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import SYMBOLS, cell_name, filled_cells
from twinsudoku.core.board import Board
from twinsudoku.formats.leftovers import DRAWINGS, PROSE, Reading
from twinsudoku.rules import Judge

_WORK_FOR_A_COUNT = 10.0
_BLANKS = ("", ".", "?")


def settled(reading: Reading, notify: Callable[[str], None], *, as_read: bool) -> Board:
    """Return the board, unless its stored solution shows that it is not the setter's puzzle."""
    board, stored = reading.board, _grid(reading.solution, reading.board.size)
    doubts = [PROSE] * reading.has_prose + [DRAWINGS] * reading.has_drawings
    if stored and (fault := _fault(board, stored)):
        doubts.insert(0, f"the stored solution {fault}")
    grids = _two_solutions(board, notify) if stored and doubts else None
    if grids and len(grids) == 1:
        doubts = [] if grids[0] == stored else [f"the stored solution {fault}; it may be stale"]
    elif grids is not None and not as_read:
        raise InputError(
            "a rule has probably been missed: there is a stored solution, but the rules read have "
            f"{'several solutions' if grids else 'none'}, and {'; '.join(doubts)}. "
            "--as-read goes on with the rules read"
        )
    for doubt in doubts:
        notify(doubt)
    return board


def true_solution(reading: Reading) -> str:
    """Return the stored solution if it solves the board, and otherwise nothing."""
    grid = _grid(reading.solution, reading.board.size)
    return "" if not grid or _fault(reading.board, grid) else grid


def _grid(values: list[object], size: int) -> str:
    """Return nothing for one that has blanks. What is no digit of ours becomes a `?`."""
    words = [str(value).strip().upper() if value is not None else "" for value in values]
    # Zeros are blanks, except in a puzzle that has the digit 0 once in each row.
    if set(words) & set(_BLANKS) or words.count("0") not in (0, size):
        return ""
    symbols = {word: s for n, s in enumerate(SYMBOLS[1 : size + 1], 1) for word in (s, str(n))}
    return "".join(symbols.get(word, "?") for word in words)


def _fault(board: Board, grid: str) -> str | None:
    if "?" in grid or len(grid) != board.size**2:
        return f"is not {board.size**2} digits from 1 to {board.size}"
    for cell in filled_cells(board.givens):
        if grid[cell] != board.givens[cell]:
            return f"differs from the given in {cell_name(cell, board.size)}"
    return Judge(board.size, board.rules).fault(grid)


def _two_solutions(board: Board, notify: Callable[[str], None]) -> list[str] | None:
    """Return `None` if the count takes too long."""
    from twinsudoku.jit.announcing import announcing_compilation

    with announcing_compilation(notify):
        return _counted(board)


@lru_cache(maxsize=1024)  # a long file is read twice
def _counted(board: Board) -> list[str] | None:
    from twinsudoku.counter.answers import counter_for
    from twinsudoku.counter.triage import first_solutions

    try:
        return first_solutions(counter_for(board), board.givens, 2, Budget(work=_WORK_FOR_A_COUNT))
    except OutOfTimeError:
        return None
