"""`tough`, `expert` and `at_least`, and the choice among equally distant pairs."""

from dataclasses import replace

import pytest

import brute
from strategies import empty_board, question_of
from twinsudoku import Board, InputError, Settings, explain, solve, verify
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name, with_cell
from twinsudoku.core.settings import LEVELS, Effort
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.first_pass.grading import Grader
from twinsudoku.logic import rating

PUZZLES = {
    "basic": ".3...16..72.6.......6...7.1.1..5...9.4..1..8.5.9..41.6.9....3.....8....7..2.9...5",
    "tough": "7...9.....1......2..4....5....2....19...6..7......3.........9....5.7..6..2.1....3",
    "expert": "...........8..9.........34..3.6.....4...5.........7..85..3..1...6..4..2...7..8..9",
}
UNFAIR = ".3....1..4......2.65...8..7...3.........4......7..9..8...6..4......5..3...8..7..9"
FAIR = "..5...4......7...18..5..........63...7......26..8.......3..48..........9.1..2..7."
QUICK = {"workers": 1, "seed": 1}
OPEN = Board(9, "3...9.....9.....6....7..4....73..1.89...2.........8...5.41..7...6.....2....8....4")


def branch_levels(result):
    cell = next(cell for cell in range(81) if cell_name(cell, 9) == result.fork)
    puzzles = (with_cell(result.puzzle, cell, grid[cell]) for grid in (result.first, result.second))
    return tuple(explain(Board(9, puzzle)).level for puzzle in puzzles)


def only_pair(puzzle, **flags):
    return solve(Board(9, puzzle), Settings(keep_givens=True, **QUICK, **flags))


@pytest.fixture(scope="module", params=PUZZLES)
def graded(request):
    level = request.param
    return level, only_pair(PUZZLES[level], logic=level, at_least=level)


def test_both_branches_have_just_the_level_that_was_asked(graded):
    level, result = graded
    assert result.branches == branch_levels(result) == (level, level)
    told = explain(result)
    assert (told.level, told.fork, told.score) == (level, result.fork, result.score)
    assert verify(result)


def test_the_search_meets_a_floor_with_a_minimal_puzzle():
    level = "basic"
    result = solve(
        empty_board(9), Settings(logic=level, at_least=level, target=30, work_limit=9, **QUICK)
    )
    assert (result.branches, result.minimal) == ((level, level), True)
    assert verify(result)


def test_verify_refuses_a_false_difficulty(graded):
    level, result = graded
    easier = LEVELS[LEVELS.index(level) - 1]
    free = replace(result, at_least=None, required_logic=None, minimal=False)
    for false, fault in (
        (replace(free, branches=(easier, level)), f"harder than {easier}"),
        (replace(free, logic=easier, branches=None, score=None), "no fair fork"),
        (replace(free, logic=None, fork=None, branches=None, score=None), "too hard"),
        (replace(result, branches=(easier, level)), "at least"),
    ):
        assert fault in verify(false).faults[0]


def test_verify_refuses_a_branch_that_is_easier_than_it_says():
    result = solve(empty_board(9), Settings(logic="singles", target=50, **QUICK))
    false = replace(result, required_logic=None, minimal=False, score=None, rated_levels=("basic",))
    false = replace(false, logic="basic", branches=("basic", "basic"))
    assert "easier than basic" in verify(false).faults[0]


@pytest.mark.parametrize("method", ["auto", "cpsat"])
def test_the_bound_allows_for_pairs_that_are_turned_down(method):
    settings = Settings(
        at_least="tough", work_limit=0.2 if method == "auto" else 0.8, method=method, **QUICK
    )
    result = solve(empty_board(4), settings)
    assert (result.status, result.bound) == ("unknown", brute.optimum(empty_board(4), "both"))
    assert "at least tough" in result.reason
    assert verify(result)


def test_a_higher_level_reaches_at_least_the_optimum_of_a_lower():
    free, basic, expert = (
        solve(OPEN, Settings(logic=level, work_limit=0.5, **QUICK))
        for level in (None, "basic", "expert")
    )
    assert basic.differing < expert.differing <= free.differing == expert.bound
    assert verify(expert)


def test_a_floor_asks_for_a_fair_fork_and_cannot_be_above_the_ceiling():
    assert Settings(at_least="basic").logic == "expert"
    with pytest.raises(InputError, match="at-least is tough, which is above logic, basic"):
        Settings(logic="basic", at_least="tough")


def test_without_a_floor_the_fork_lets_the_player_skip_the_hard_step():
    assert only_pair(PUZZLES["basic"], logic="basic").branches == ("singles", "basic")


@pytest.mark.parametrize("order", [(UNFAIR, FAIR), (FAIR, UNFAIR)])
def test_of_two_equally_distant_pairs_the_fair_one_stays(order):
    question, clock = question_of(empty_board(9)), Budget()
    clock.spend(100)
    standing = Standing(question, clock, grader=Grader(question, Effort(seed=1), clock))
    for puzzle in order:
        standing.offer(*Counter.of(question).solutions(puzzle, 2, clock))
    assert brute.agreement(*standing.pair) == FAIR


def test_a_rating_that_runs_out_of_work_claims_only_the_levels_that_it_tried(monkeypatch):
    monkeypatch.setattr(rating, "_MOST_WORK", 10)
    result = solve(Board(9, UNFAIR), Settings(keep_givens=True, work_limit=0.01, **QUICK))
    assert result.logic is None
    assert "expert" not in result.rated_levels
    assert solve(Board(9, UNFAIR), Settings(keep_givens=True, **QUICK)).rated_levels == LEVELS


def test_a_result_stays_true_when_its_grids_are_swapped():
    result = only_pair(PUZZLES["basic"], logic="basic")
    assert len(set(result.branches)) == 2
    assert verify(replace(result, first=result.second, second=result.first))
