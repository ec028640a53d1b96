"""The faults of a result that show without a search."""

import math
from collections.abc import Iterator

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS, cell_name, differing_cells, filled_cells, holds
from twinsudoku.core.board import Board
from twinsudoku.core.clues import local_rules
from twinsudoku.core.question import Question, puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import levels_below
from twinsudoku.formats import parse_board
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.rules import Judge, Rule

_ABOUT_THE_PAIR = ("puzzle", "first", "second", "differing", "clues", "minimal")
_RATING = ("logic", "fork", "branches", "score", "related")


def evident_faults(result: Result) -> list[str]:
    if result.status == "error":  # its file may never have become a board
        return list(_contradictions(result))
    try:
        board = parse_board(result.board)
    except InputError as error:
        return [f"its board cannot be read: {error}"]
    try:
        question = Question(board, result.wishes)
    except InputError as error:
        return [f"its settings cannot be met: {error}"]
    faults = [*_contradictions(result), *_bound_faults(question, result)]
    if result.status in ("optimal", "feasible"):
        faults += list(_malformed(board, result)) or _pair_faults(question, result)
    return faults


def _contradictions(result: Result) -> Iterator[str]:
    has_pair = result.status in ("optimal", "feasible")
    if not has_pair and any(
        getattr(result, name) is not None
        for name in (*_ABOUT_THE_PAIR, *_RATING, "changes", "minimum")
    ):
        yield f"its status is {result.status}, yet it has a pair"
    yield from _rating_contradictions(result) if has_pair else ()
    if has_pair and result.minimum and not result.minimal:
        yield "it claims the fewest clues, but not that each is needed"
    if has_pair and result.reason:
        yield "it has a pair, and also a reason why there is none"
    is_settled = result.status == "infeasible"
    if result.bound is not None and not has_pair and is_settled != (result.bound == 0):
        yield f"its status is {result.status}, with a bound of {result.bound}"
    for name in ("seconds", "work", "seed"):
        if not 0 <= (getattr(result, name) or 0) < math.inf:
            yield f"{name} is {getattr(result, name)}"


def _rating_contradictions(result: Result) -> Iterator[str]:
    if (result.logic is None) != (result.fork is None):
        yield "a fork and its level must come together"
    levels, wanted = result.rated_levels, result.required_logic
    if result.logic and result.logic not in levels:
        yield f"it is rated {result.logic}, which is none of its rated levels"
    elif wanted and (not result.logic or wanted in levels_below(result.logic)):
        yield f"it was to have a fair fork at the level {wanted}, and names none"
    branches, own = result.branches, result.logic
    if result.score is not None and not own:
        yield "it has a score, but no level"
    if branches is not None and (
        not own or len(branches) != 2 or any(own in levels_below(each) for each in branches)
    ):
        yield "it needs two branches, and neither can be above the puzzle's level"
    if result.at_least and (not branches or set(branches) & set(levels_below(result.at_least))):
        yield f"both branches were to be at least {result.at_least}, and it does not say so"
    if result.unrelated and result.related is not False:
        yield "its grids were to be unrelated, and it does not say that they are"


def _bound_faults(question: Question, result: Result) -> Iterator[str]:
    board = question.board
    if (result.bound is None) != (result.bound_source is None):
        yield "a bound and its source must come together"
    elif result.bound is not None:
        limit = question.bound_by_theorem
        if result.bound_source == "theorem" and result.bound < limit:  # a looser one holds too
            yield f"the bound, {result.bound}, is below the theorem's, which is {limit}"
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


def _pair_faults(question: Question, result: Result) -> Iterator[str]:
    puzzle, first, second = result.puzzle or "", result.first or "", result.second or ""
    board = question.board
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
    yield from _clue_faults(question, result, rules)
    if result.max_changes is not None or result.changes is not None:
        changes = len(differing_cells(board.givens, puzzle)) + len(
            {*puzzle_rules(board)} ^ {*rules}
        )
        if result.changes != changes:
            yield f"the puzzle makes {changes} changes to the board, not {result.changes}"
        if result.max_changes is not None and changes > result.max_changes:
            yield f"its {changes} changes are over the limit of {result.max_changes}"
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


def _clue_faults(question: Question, result: Result, rules: tuple[Rule, ...]) -> Iterator[str]:
    """Yield the ways in which the puzzle has other clues than its settings allow."""
    size, shown = question.board.size, set(filled_cells(result.puzzle or ""))
    for cells, fault in (
        (shown - question.eligible, "may hold no clue"),
        (question.required - shown, "must hold a clue"),
        ({cell for each in shown for cell in question.orbits[each]} - shown, "breaks the symmetry"),
    ):
        if cells:
            yield f"{cell_name(min(cells), size)} {fault}"
    for edge in question.edges.bare_images(rules)[:1]:
        names = question.layout.names(question.marks[edge][0].cells)
        yield f"the edge {names} has no mark, which breaks the symmetry"
    allowed = question.common_clues(result.first or "", result.second or "")
    own, present = puzzle_rules(question.board), set(rules)
    may_go = set(local_rules(own)) - question.board.kept if question.lets_rules_go else set()
    staying = [rule for rule in own if rule not in may_go]
    permitted = {*own, *allowed.rules} if allowed else present
    for strays, fault in (
        ([rule for rule in staying if rule not in present], "lacks the rule"),
        ([rule for rule in rules if rule not in permitted], "may not have"),
    ):
        if strays:
            yield f"the puzzle {fault} {strays[0].line(size)[:80]}"
