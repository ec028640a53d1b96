"""A second opinion on a result.

The puzzle is checked by each rule's plain meaning and by CP-SAT, without the counter.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from twinsudoku.base.arguments import check_limit, check_type
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import differing_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question
from twinsudoku.core.result import LOGIC_EDITION, Result
from twinsudoku.formats import parse_board
from twinsudoku.formats.documents import board_in_link
from twinsudoku.formats.handout import players_puzzle
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.rules import Judge, compile_rules
from twinsudoku.verifying.claims import has_wide_rules, rating_faults, surely_stays_fair
from twinsudoku.verifying.evident import evident_faults

_LEAST_PROOF_SECONDS, _PROOF_TIME_FACTOR = 10, 3
Proof = Callable[[Board, Result, float], tuple[bool, str]]


@dataclass(frozen=True)
class Verdict:
    faults: list[str]
    unchecked: list[str]
    """The result's claims that were not put to the test."""
    finished: bool = True
    """False if the time limit cut the check short."""
    confirmed: tuple[str, ...] = ()
    """The claims that were shown to hold."""

    def __bool__(self) -> bool:
        return self.finished and not self.faults


def verify(result: Result, *, time_limit: float | None = None) -> Verdict:
    """Recheck a result from scratch. The verdict is true if the check ended and found no fault."""
    check_type("result", result, Result)
    return verify_with_link(result, None, check_limit("time-limit", time_limit))


def verify_with_link(result: Result, link: object, time_limit: float | None) -> Verdict:
    """`link` is the one that was stored with the result, if any."""
    faults = evident_faults(result) + ["it has a link, but no puzzle"] * bool(
        link and not result.puzzle
    )
    if faults or result.status == "error":
        return Verdict(faults, [])
    board, budget = parse_board(result.board), Budget(time_limit)
    confirmed, unchecked = _scope(board, result)
    try:
        if result.puzzle:
            faults = [*_link_faults(board, result, link), *_counting_faults(board, result, budget)]
        usual = max(_PROOF_TIME_FACTOR * result.seconds, _LEAST_PROOF_SECONDS)
        for prove in _proofs_to_repeat(board, result):
            if not faults:
                holds, finding = prove(board, result, budget.seconds_left if time_limit else usual)
                (confirmed if holds else faults).append(finding)
    except OutOfTimeError:
        return Verdict([], unchecked, finished=False)
    return Verdict(faults, unchecked, confirmed=() if faults else tuple(confirmed))


def _proofs_to_repeat(board: Board, result: Result) -> Sequence[Proof]:
    has_proof = _has_proof_to_repeat(board, result)
    if not (has_proof or result.minimum):
        return []
    from twinsudoku.verifying.proofs import prove_again, prove_minimum_again

    return [prove_minimum_again] * bool(result.minimum) + [prove_again] * has_proof


def _has_proof_to_repeat(board: Board, result: Result) -> bool:
    """Today's logic may admit pairs that an earlier edition turned down."""
    logic_has_grown = result.required_logic and result.logic_edition != LOGIC_EDITION
    return (
        result.status in ("optimal", "infeasible")
        and (result.differing or 0) < Question(board, result.wishes).bound_by_theorem
        and not result.extended
        and not (logic_has_grown and has_wide_rules(board))
    )


def _scope(board: Board, result: Result) -> tuple[list[str], list[str]]:
    """Return the claims about the puzzle that are checked, and all those that are not."""
    checked, unchecked = [], []
    if result.puzzle:
        is_wide = has_wide_rules(finished_puzzle(board, result))
        checked.append(f"exactly two solutions, {result.differing} cells apart")
        if result.changes is not None:
            checked.append(f"{result.changes} change{'s' * (result.changes != 1)} to the board")
        if not result.minimal:
            unchecked.append("minimality, which it does not claim")
        elif is_wide and result.required_logic:
            unchecked.append("that the logic needs every clue")
        else:
            checked.append(f"no {'added ' * (result.max_changes is not None)}clue can go")
        if is_wide and result.rated_levels and result.logic != result.rated_levels[0]:
            unchecked.append("that no easier fork exists")
    unchecked += ["the constraints that extend added"] * result.extended
    by_theorem = (result.bound or 0) >= Question(board, result.wishes).bound_by_theorem
    if not (by_theorem or result.bound is None or _has_proof_to_repeat(board, result)):
        claims = {"optimal": "that it is optimal", "infeasible": "that no twin pair exists"}
        unchecked.append(claims.get(result.status, "the bound"))
    return checked, unchecked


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
    puzzle, pair = result.puzzle or "", (result.first or "", result.second or "")
    # Under --hint none, nothing but its one further given shows that a link is a branch.
    branches = (with_cell(puzzle, c, grid[c]) for c in differing_cells(*pair) for grid in pair)
    if linked.givens not in chain([puzzle], branches) or theirs != ours:
        yield "its link opens another puzzle"


def _counting_faults(board: Board, result: Result, budget: Budget) -> Iterator[str]:
    from twinsudoku.cpsat.one_grid import other_solution

    question, pair = Question(board, result.wishes), [result.first or "", result.second or ""]
    puzzle = finished_puzzle(board, result)

    def third_solution(puzzle: Board) -> str | None:
        constraints = compile_rules(board.size, puzzle.rules)
        third = other_solution(constraints, puzzle.givens, pair, budget)
        if third and (fault := Judge(board.size, puzzle.rules).fault(third)):
            raise RuntimeError(f"a bug in twinsudoku: the model allows {third}, which {fault}")
        return third

    # A model that is too strict would miss a third solution. It shows if it loses the pair too.
    for grid in pair:
        if not other_solution(compile_rules(board.size, puzzle.rules), grid, (), budget):
            raise RuntimeError(f"a bug in twinsudoku: the model refuses {grid}")
    if third := third_solution(puzzle):
        yield f"the puzzle has a third solution, {third}"
        return
    # The letters of a code bear on which fork a walkthrough takes.
    yield from rating_faults(lettered := players_puzzle(board, result), result, budget)
    everything, fixed = Clues(puzzle.givens, puzzle.rules), set(question.fixed)
    letters = lettered.rules[len(puzzle.rules) :]
    for clue in chain(*question.removable(everything)) if result.minimal else ():
        digits, rules = everything.without(clue)
        fewer = replace(puzzle, givens=digits, rules=rules)
        may_go = fixed.isdisjoint(clue.rules) and not third_solution(fewer)
        if may_go and surely_stays_fair(replace(fewer, rules=rules + letters), result, budget):
            lines = ", ".join(rule.line(board.size) for rule in clue.rules)
            name = lines or question.layout.names(clue.cells)
            yield f"the puzzle is not minimal: {name[:80]} can go"
            return
