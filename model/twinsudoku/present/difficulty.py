"""Rates what comes to be published without a rating. A fixed allowance of work bounds the wait."""

from contextlib import suppress
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import differing_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import LEVELS
from twinsudoku.formats.handout import Fork, Handout
from twinsudoku.rules.across import coded_cells
from twinsudoku.rules.syntax import parse_cell

ALLOWANCE = 5.0


def rated(puzzle: Board, result: Result, printed_fork: int | None = None) -> Result:
    """Return the result with a full rating, or as it is if that takes too long."""
    if result.branches or (LEVELS[-1] in result.rated_levels and not result.fork):
        return result
    from twinsudoku.logic import BoardRater

    if result.fork:
        printed_fork = parse_cell(result.fork, puzzle.size)
    with suppress(OutOfTimeError):
        rating = BoardRater(puzzle, _pair(result), printed_fork).follow(Budget(work=ALLOWANCE))
        return replace(result, **rating._asdict())
    return result


def cell_to_give(puzzle: Board, result: Result) -> int:
    """Return the fork. Without one, or if it is in a code, return another cell that differs."""
    from twinsudoku.explaining.route import branch_level

    pair, budget, coded = _pair(result), Budget(work=ALLOWANCE), coded_cells(puzzle.rules)
    cells = [cell for cell in differing_cells(*pair) if cell not in coded]
    if not cells:
        raise InputError("a branch would give part of a code away: only lettered cells differ")
    if (fork := parse_cell(result.fork or "", puzzle.size)) in cells:
        return fork
    with suppress(OutOfTimeError):
        for cell in cells:
            if (level := result.logic) and all(
                branch_level(puzzle, cell, grid, budget, level) for grid in pair
            ):
                return cell
    return cells[0]


def branch(puzzle: Board, result: Result, cell: int, number: int) -> Handout:
    """Return the puzzle with this cell given, as the first solution has it or the second."""
    from twinsudoku.explaining.route import branch_level

    grid = _pair(result)[number - 1]
    given = replace(puzzle, givens=with_cell(puzzle.givens, cell, grid[cell]))
    handout = Handout(given, fork=Fork(cell), branch=number, solution=grid)
    with suppress(OutOfTimeError):
        level = branch_level(puzzle, cell, grid, Budget(work=ALLOWANCE))
        return replace(handout, level=level, needs_guessing=not level)
    return handout


def _pair(result: Result) -> tuple[str, str]:
    return result.first or "", result.second or ""
