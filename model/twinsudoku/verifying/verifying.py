"""A second opinion on a result, from each rule's plain meaning and from CP-SAT.

It never loads the counter.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, cast

from twinsudoku.base.arguments import check_limit, check_type
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import (
    SYMBOLS,
    cell_name,
    differing_cells,
    filled_cells,
    holds,
)
from twinsudoku.core.board import Board
from twinsudoku.core.bounds import bound_by_theorem
from twinsudoku.core.question import Clues, Design
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings
from twinsudoku.formats import parse_board
from twinsudoku.formats.documents import board_in_link
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.rules import Judge, Rule, compile_rules
from twinsudoku.verifying.claims import (
    has_wide_rules,
    rating_contradictions,
    rating_faults,
    surely_stays_fair,
)

_ABOUT_THE_PAIR = ("puzzle", "first", "second", "differing", "clues", "minimal")
LOGIC_NEEDS_ALL = "that the logic needs every clue"
_RATING = ("logic", "fork", "related")


@dataclass(frozen=True)
class Verdict:
    faults: list[str]
    unchecked: list[str]
    """The result's claims that were not put to the test."""
    finished: bool = True
    """False if the time limit cut the check short."""

    def __bool__(self) -> bool:
        return self.finished and not self.faults


def verify(result: Result, *, time_limit: float | None = None) -> Verdict:
    """Recheck a result from scratch. The verdict is true if the check ended and found no fault."""
    check_type("result", result, Result)
    return verify_within(result, Budget(check_limit("time-limit", time_limit)))


def verify_within(result: Result, budget: Budget, link: object = None) -> Verdict:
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
    if result.related is not None and has_wide_rules(finished_puzzle(board, result)):
        unchecked += ["that no easier fork exists"] * (result.logic != "singles")
        unchecked += [LOGIC_NEEDS_ALL] * bool(result.required_logic and result.minimal)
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
    try:
        design = _design(board, result)
    except InputError as error:
        return [f"its settings cannot be met: {error}"]
    faults = [*_contradictions(result), *_bound_faults(design, result)]
    if result.status in ("optimal", "feasible"):
        faults += list(_malformed(board, result)) or _pair_faults(design, result)
    return faults


def _design(board: Board, result: Result) -> Design:
    settings = Settings(
        keep_givens=result.keep_givens,
        clues=result.clue_kinds,
        symmetry=cast(Any, result.symmetry),
        pattern=result.pattern,
    )
    return Design(board, settings)


def _contradictions(result: Result) -> Iterator[str]:
    has_pair = result.status in ("optimal", "feasible")
    if not has_pair and any(
        getattr(result, name) is not None for name in _ABOUT_THE_PAIR + _RATING
    ):
        yield f"its status is {result.status}, yet it has a pair"
    yield from rating_contradictions(result) if has_pair else ()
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


def _bound_faults(design: Design, result: Result) -> Iterator[str]:
    board = design.board
    if (result.bound is None) != (result.bound_source is None):
        yield "a bound and its source must come together"
    elif result.bound is not None:
        limit = bound_by_theorem(
            compile_rules(board.size, board.rules), has_marks=design.places_marks
        )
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


def _pair_faults(design: Design, result: Result) -> Iterator[str]:
    puzzle, first, second = result.puzzle or "", result.first or "", result.second or ""
    board = design.board
    try:
        rules = finished_puzzle(board, result).rules
        judge, puzzles_judge = Judge(board.size, board.rules), Judge(board.size, rules)
    except InputError as error:
        yield f"its puzzle's rules cannot be read: {error}"
        return
    for name, grid in (("first", first), ("second", second)):
        solves_the_board = name == "first" or result.givens == "both"
        if fault := puzzles_judge.fault(grid) or (solves_the_board and judge.fault(grid)):
            yield f"the {name} grid {fault}"
            return
        if not holds(grid, puzzle):
            yield f"the {name} grid does not hold the puzzle's clues"
        if solves_the_board and not holds(grid, board.givens):
            yield f"the {name} grid does not hold the givens"
    if result.keep_givens and not holds(puzzle, board.givens):
        yield "the puzzle does not keep the givens"
    yield from _shape_faults(design, result, rules)
    if not judge.admits(first, second):
        yield "the pair breaks a code or an across rule"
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


def _shape_faults(design: Design, result: Result, rules: tuple[Rule, ...]) -> Iterator[str]:
    """Yield the ways in which the puzzle has other clues than its settings allow."""
    size, shown = design.board.size, set(filled_cells(result.puzzle or ""))
    for cells, fault in (
        (shown - design.eligible, "may hold no clue"),
        (design.required - shown, "must hold a clue"),
        ({cell for each in shown for cell in design.orbits[each]} - shown, "breaks the symmetry"),
    ):
        if cells:
            yield f"{cell_name(min(cells), size)} {fault}"
    allowed = design.common_clues(result.first or "", result.second or "")
    staying = design.puzzle(Clues(design.board.givens)).rules
    present = set(rules)
    permitted = {*staying, *allowed.rules} if allowed else present
    for strays, fault in (
        ([rule for rule in staying if rule not in present], "lacks the rule"),
        ([rule for rule in rules if rule not in permitted], "may not have"),
    ):
        if strays:
            yield f"the puzzle {fault} {strays[0].line(size)[:80]}"


def _link_faults(board: Board, result: Result, link: object) -> Iterator[str]:
    if link is None:
        return
    try:
        linked = board_in_link(str(link))
        theirs = compile_rules(linked.size, linked.rules)
    except InputError as error:
        yield f"its link cannot be read: {error}"
        return
    ours = compile_rules(board.size, finished_puzzle(board, result).rules)
    if linked.givens != result.puzzle or theirs != ours:
        yield "its link opens another puzzle"


def _counting_faults(board: Board, result: Result, budget: Budget) -> Iterator[str]:
    from twinsudoku.cpsat.grid import other_solution

    design, pair = _design(board, result), [result.first or "", result.second or ""]
    puzzle, fixed = finished_puzzle(board, result), set(design.fixed)
    clues = Clues(puzzle.givens, tuple(rule for rule in puzzle.rules if rule not in fixed))

    def third_solution(clues: Clues) -> str | None:
        rules = design.puzzle(clues).rules
        third = other_solution(compile_rules(board.size, rules), clues.digits, pair, budget)
        if third and (fault := Judge(board.size, rules).fault(third)):
            raise RuntimeError(f"a bug in twinsudoku: the model allows {third}, which {fault}")
        return third

    # A model that is too strict would miss a third solution. It shows if it loses the pair too.
    for grid in pair:
        if not other_solution(compile_rules(board.size, puzzle.rules), grid, (), budget):
            raise RuntimeError(f"a bug in twinsudoku: the model refuses {grid}")
    if third := third_solution(clues):
        yield f"the puzzle has a third solution, {third}"
        return
    yield from rating_faults(puzzle, result, budget)
    for unit in chain(*design.removable(clues)) if result.minimal else ():
        fewer = clues.without(unit)
        if not third_solution(fewer) and surely_stays_fair(design.puzzle(fewer), result, budget):
            name = unit.line(board.size) if isinstance(unit, Rule) else design.layout.names(unit)
            yield f"the puzzle is not minimal: {name[:80]} can go"
            return
