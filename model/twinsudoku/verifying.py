"""A second opinion on a result, from CP-SAT. It never loads the counter."""

from collections.abc import Iterator
from dataclasses import dataclass

from twinsudoku.board import Board
from twinsudoku.budget import Budget
from twinsudoku.constraints import Constraints
from twinsudoku.errors import InputError, OutOfTimeError
from twinsudoku.formats import parse_board
from twinsudoku.grid import (
    BLANK,
    SYMBOLS,
    cell_name,
    differing_cells,
    filled_cells,
    holds,
    with_cell,
)
from twinsudoku.result import Result
from twinsudoku.rules import compile_rules
from twinsudoku.sat.grid import other_solution


@dataclass(frozen=True)
class Verdict:
    faults: list[str]
    unchecked: list[str]
    """The result's claims that were not put to the test."""
    finished: bool = True


def verify(result: Result, budget: Budget) -> Verdict:
    if result.status == "error":  # its file may never have become a board
        return _without_pair(result)
    try:
        board = parse_board(result.board)
    except InputError as error:
        return Verdict([f"its board cannot be read: {error}"], [])
    if result.status in ("infeasible", "unknown"):
        return _without_pair(result)
    constraints = compile_rules(board.size, board.rules)
    unchecked = ["that it is optimal" if result.status == "optimal" else "the bound"]
    if not result.minimal:
        unchecked.append("minimality, which it does not claim")
    if faults := list(_malformed(board, result)) or list(_plain_faults(board, constraints, result)):
        return Verdict(faults, unchecked)
    try:
        return Verdict(list(_counting_faults(board, constraints, result, budget)), unchecked)
    except OutOfTimeError:
        return Verdict([], unchecked, finished=False)


def _without_pair(result: Result) -> Verdict:
    if result.puzzle or result.first or result.second or result.differing or result.clues:
        return Verdict([f"its status is {result.status}, yet it has a pair"], [])
    return Verdict([], ["that no twin pair exists"] if result.status == "infeasible" else [])


def _malformed(board: Board, result: Result) -> Iterator[str]:
    for name in ("puzzle", "first", "second", "givens", "differing", "bound", "clues", "minimal"):
        if getattr(result, name) is None:
            yield f"{name} is missing"
    for name in ("puzzle", "first", "second"):
        text = getattr(result, name)
        if text is not None and (
            len(text) != len(board.givens) or text.strip(SYMBOLS[: board.size + 1])
        ):
            yield f"{name} is not {len(board.givens)} cells of size {board.size}"


def _plain_faults(board: Board, constraints: Constraints, result: Result) -> Iterator[str]:
    """Yield the faults that need no search."""
    puzzle, first, second = result.puzzle or "", result.first or "", result.second or ""
    for name, grid in (("first", first), ("second", second)):
        if not constraints.obeyed_by(grid):
            yield f"the {name} grid is incomplete or breaks a rule"
            return
        if not holds(grid, puzzle):
            yield f"the {name} grid does not hold the puzzle's clues"
        if (name == "first" or result.givens == "both") and not holds(grid, board.givens):
            yield f"the {name} grid does not hold the givens"
    if result.keep_givens and not holds(puzzle, board.givens):
        yield "the puzzle does not keep the givens"
    if not constraints.admits(first, second):
        yield "the pair breaks an across rule"
    differing, clues = len(differing_cells(first, second)), len(filled_cells(puzzle))
    if not differing:
        yield "the two grids are the same"
    if result.differing != differing:
        yield f"{differing} cells differ, not {result.differing}"
    if result.clues != clues:
        yield f"the puzzle has {clues} clues, not {result.clues}"
    if not differing <= (result.bound or 0) <= len(puzzle):
        yield f"the bound, {result.bound}, is not between {differing} and {len(puzzle)}"
    elif (result.status == "optimal") != (result.bound == differing):
        yield f"its status is {result.status}, with a bound of {result.bound} for {differing}"


def _counting_faults(
    board: Board, constraints: Constraints, result: Result, budget: Budget
) -> Iterator[str]:
    puzzle, pair = result.puzzle or "", [result.first or "", result.second or ""]
    if third := other_solution(constraints, puzzle, pair, budget):
        yield f"the puzzle has a third solution, {third}"
        return
    for cell in filled_cells(puzzle) if result.minimal else ():
        if result.keep_givens and board.givens[cell] != BLANK:
            continue
        if not other_solution(constraints, with_cell(puzzle, cell, BLANK), pair, budget):
            yield f"the puzzle is not minimal: {cell_name(cell, board.size)} can go"
            return


def evident_faults(result: Result) -> list[str]:
    """Return the faults that show without a search."""
    if result.status not in ("optimal", "feasible"):
        return _without_pair(result).faults
    try:
        board = parse_board(result.board)
        constraints = compile_rules(board.size, board.rules)
    except InputError as error:
        return [f"its board cannot be read: {error}"]
    return list(_malformed(board, result)) or list(_plain_faults(board, constraints, result))
