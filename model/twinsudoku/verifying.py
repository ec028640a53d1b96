"""A second opinion on a result, from each rule's plain meaning and from CP-SAT.

It never loads the counter.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from twinsudoku.board import Board
from twinsudoku.bounds import bound_by_theorem
from twinsudoku.budget import Budget
from twinsudoku.errors import InputError, OutOfTimeError
from twinsudoku.formats import parse_board
from twinsudoku.formats.documents import board_in_link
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
from twinsudoku.rules import Judge, compile_rules

_ABOUT_THE_PAIR = ("puzzle", "first", "second", "differing", "clues", "minimal")


@dataclass(frozen=True)
class Verdict:
    faults: list[str]
    unchecked: list[str]
    """The result's claims that were not put to the test."""
    finished: bool = True


def verify(result: Result, budget: Budget, link: object = None) -> Verdict:
    """`link` is the one that was stored with the result, if any."""
    faults = evident_faults(result)
    if not result.puzzle:
        faults += ["it has a link, but no puzzle"] if link else []
        return Verdict(faults, ["that no twin pair exists"] * (result.status == "infeasible"))
    unchecked = []
    if result.bound_source != "theorem":
        unchecked.append("that it is optimal" if result.status == "optimal" else "the bound")
    if not result.minimal:
        unchecked.append("minimality, which it does not claim")
    if faults:
        return Verdict(faults, unchecked)
    board = parse_board(result.board)
    try:
        faults = [*_link_faults(board, result, link), *_counting_faults(board, result, budget)]
    except OutOfTimeError:
        return Verdict([], unchecked, finished=False)
    return Verdict(faults, unchecked)


def evident_faults(result: Result) -> list[str]:
    """Return the faults that show without a search."""
    if result.status == "error":  # its file may never have become a board
        return list(_contradictions(result))
    try:
        board = parse_board(result.board)
    except InputError as error:
        return [f"its board cannot be read: {error}"]
    faults = [*_contradictions(result), *_bound_faults(board, result)]
    if result.status in ("optimal", "feasible"):
        faults += list(_malformed(board, result)) or _pair_faults(board, result)
    return faults


def _contradictions(result: Result) -> Iterator[str]:
    has_pair = result.status in ("optimal", "feasible")
    if not has_pair and any(getattr(result, name) is not None for name in _ABOUT_THE_PAIR):
        yield f"its status is {result.status}, yet it has a pair"
    if has_pair and result.reason:
        yield "it has a pair, and also a reason why there is none"
    if result.keep_givens and result.givens == "first":
        yield "it keeps the givens, yet only the first grid holds them"
    is_settled = result.status == "infeasible"
    if result.bound is not None and not has_pair and is_settled != (result.bound == 0):
        yield f"its status is {result.status}, with a bound of {result.bound}"
    for name in ("seconds", "work", "seed"):
        if not 0 <= (getattr(result, name) or 0) < math.inf:
            yield f"{name} is {getattr(result, name)}"


def _bound_faults(board: Board, result: Result) -> Iterator[str]:
    if (result.bound is None) != (result.bound_source is None):
        yield "a bound and its source must come together"
    elif result.bound is not None:
        limit = bound_by_theorem(compile_rules(board.size, board.rules))
        if result.bound_source == "theorem" and result.bound != limit:
            yield f"the bound, {result.bound}, is not the theorem's, which is {limit}"
        elif not 0 <= result.bound <= len(board.givens):
            yield f"the bound, {result.bound}, is not between 0 and {len(board.givens)}"


def _malformed(board: Board, result: Result) -> Iterator[str]:
    for name in (*_ABOUT_THE_PAIR, "givens", "bound"):
        if getattr(result, name) is None:
            yield f"{name} is missing"
    for name in ("puzzle", "first", "second"):
        text = getattr(result, name)
        if text is not None and (
            len(text) != len(board.givens) or text.strip(SYMBOLS[: board.size + 1])
        ):
            yield f"{name} is not {len(board.givens)} cells of size {board.size}"


def _pair_faults(board: Board, result: Result) -> Iterator[str]:
    puzzle, first, second = result.puzzle or "", result.first or "", result.second or ""
    judge = Judge(board.size, board.rules)
    for name, grid in (("first", first), ("second", second)):
        if fault := judge.fault(grid):
            yield f"the {name} grid {fault}"
            return
        if not holds(grid, puzzle):
            yield f"the {name} grid does not hold the puzzle's clues"
        if (name == "first" or result.givens == "both") and not holds(grid, board.givens):
            yield f"the {name} grid does not hold the givens"
    if result.keep_givens and not holds(puzzle, board.givens):
        yield "the puzzle does not keep the givens"
    if not judge.admits(first, second):
        yield "the pair breaks an across rule"
    differing, clues = len(differing_cells(first, second)), len(filled_cells(puzzle))
    if not differing:
        yield "the two grids are the same"
    if result.differing != differing:
        yield f"{differing} cells differ, not {result.differing}"
    if result.clues != clues:
        yield f"the puzzle has {clues} clues, not {result.clues}"
    if (result.bound or 0) < differing:
        yield f"the bound, {result.bound}, is below the {differing} cells that differ"
    elif (result.status == "optimal") != (result.bound == differing):
        yield f"its status is {result.status}, with a bound of {result.bound} for {differing}"


def _link_faults(board: Board, result: Result, link: object) -> Iterator[str]:
    if link is None:
        return
    try:
        linked = board_in_link(str(link))
        theirs = compile_rules(linked.size, linked.rules)
    except InputError as error:
        yield f"its link cannot be read: {error}"
        return
    ours = replace(compile_rules(board.size, board.rules), crossings=())
    if linked.givens != result.puzzle or theirs != ours:
        yield "its link opens another puzzle"


def _counting_faults(board: Board, result: Result, budget: Budget) -> Iterator[str]:
    from twinsudoku.sat.grid import other_solution

    puzzle, pair = result.puzzle or "", [result.first or "", result.second or ""]
    constraints, judge = compile_rules(board.size, board.rules), Judge(board.size, board.rules)

    def third_solution(clues: str) -> str | None:
        third = other_solution(constraints, clues, pair, budget)
        if third and (fault := judge.fault(third)):
            raise RuntimeError(f"a bug in twinsudoku: the model allows {third}, which {fault}")
        return third

    # A model that is too strict would miss a third solution. It shows if it loses the pair too.
    for grid in pair:
        if not other_solution(constraints, grid, (), budget):
            raise RuntimeError(f"a bug in twinsudoku: the model refuses {grid}")
    if third := third_solution(puzzle):
        yield f"the puzzle has a third solution, {third}"
        return
    for cell in filled_cells(puzzle) if result.minimal else ():
        if result.keep_givens and board.givens[cell] != BLANK:
            continue
        if not third_solution(with_cell(puzzle, cell, BLANK)):
            yield f"the puzzle is not minimal: {cell_name(cell, board.size)} can go"
            return
