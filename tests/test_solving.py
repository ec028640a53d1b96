import random
import threading
from dataclasses import replace

import pytest
from hypothesis import given

import brute
from strategies import (
    DATA,
    constraints_of,
    empty_board,
    examples,
    make_rule,
    question_of,
    random_grid,
    tasks,
)
from twinsudoku import Board, Settings, read_boards, solve, solving
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import BLANK
from twinsudoku.core.clues import Clues
from twinsudoku.core.standing import Draft
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.cpsat.proof import Prover
from twinsudoku.first_pass.search.search import FreeSearcher
from twinsudoku.formats import parse_board
from twinsudoku.rules.compiler import compile_layout
from twinsudoku.second_pass import recount, thinning

AMPLE = Settings(work_limit=60, workers=1, seed=0)
FULL = Board(4, random_grid(random.Random(0), 4))
PART_FILLED = Board(4, FULL.givens[:5] + BLANK * 11)


def assert_is_the_optimum(board, result):
    question = question_of(board, result.givens)
    twins = brute.admissible_twins(question.board, question.mode)
    best = max((brute.distance(*pair) for pair in twins), default=0)
    assert (result.status, result.bound) == ("optimal" if twins else "infeasible", best)
    assert parse_board(result.board).givens == board.givens
    if not twins:
        assert result.reason
        assert result.puzzle is None
        return
    pair = (result.first, result.second)
    assert pair in twins
    assert result.differing == brute.distance(*pair) == best
    assert result.clues == len(result.puzzle.replace(BLANK, ""))
    assert result.minimal
    assert other_solution(question.constraints, result.puzzle, pair, Budget()) is None
    assert all(brute.fits(grid, result.puzzle) for grid in pair)
    if board.size == 4:
        spare = brute.spare_clues(question.board, result.puzzle)
        assert all(result.keep_givens and board.givens[cell] != BLANK for cell in spare)


@examples(12)
@given(tasks(most=100))
def test_all_parts_together_prove_the_optimum(task):
    board, mode = task
    assert_is_the_optimum(board, solve(board, replace(AMPLE, givens=mode, workers=3)))


@examples(12)
@given(tasks(most=30))
def test_the_model_and_its_cuts_alone_prove_the_optimum(task):
    board, mode = task
    result = solve(board, replace(AMPLE, givens=mode, method="cpsat"))
    assert_is_the_optimum(board, result)
    assert result.bound_source == "cpsat"


@pytest.mark.parametrize(
    ("board", "changes", "applied"),
    [
        (empty_board(4), {"workers": 16}, "both"),
        (PART_FILLED, {}, "both"),
        (PART_FILLED, {"givens": "first"}, "first"),
        (PART_FILLED, {"keep_givens": True}, "both"),
        (FULL, {}, "first"),
        (FULL, {"givens": "both"}, "both"),
        (FULL, {"keep_givens": True}, "both"),
        (empty_board(4, make_rule("across", (), ("all", "same"))), {}, "both"),
        (empty_board(4, make_rule("across", (), ("all", "differ"))), {}, "both"),
        (empty_board(4, make_rule("nonconsecutive")), {}, "both"),
    ],
)
def test_the_givens_modes(board, changes, applied):
    result = solve(board, replace(AMPLE, **changes))
    assert result.givens == applied
    assert_is_the_optimum(board, result)


def test_kept_givens_stay_even_if_they_could_go():
    result = solve(PART_FILLED, replace(AMPLE, keep_givens=True))
    assert brute.fits(result.puzzle, PART_FILLED.givens)
    assert brute.spare_clues(PART_FILLED, result.puzzle)


@pytest.mark.parametrize("path", sorted(DATA.glob("*.txt")), ids=lambda path: path.stem)
def test_every_sample_board_gets_a_pair(path):
    for board in read_boards(path):
        result = solve(board, replace(AMPLE, target=4, work_limit=4))
        constraints, pair = constraints_of(board), (result.first, result.second)
        assert result.differing == brute.distance(*pair) <= result.bound
        assert brute.fits(result.first, board.givens)
        assert brute.meets_across(board, *pair)
        assert other_solution(constraints, brute.agreement(*pair), pair, Budget()) is None


@pytest.mark.parametrize(("size", "method"), [(9, "auto"), (6, "cpsat")])
def test_a_seed_and_a_work_limit_repeat_exactly(size, method):
    settings = Settings(work_limit=0.5, workers=1, method=method)
    drawn = solve(empty_board(size), settings)
    again = solve(empty_board(size), replace(settings, seed=drawn.seed))
    assert replace(drawn, seconds=0) == replace(again, seconds=0)
    assert [step[1:] for step in drawn.trace] == [step[1:] for step in again.trace]


@pytest.mark.parametrize("method", ["auto", "cpsat"])
@pytest.mark.parametrize("work", [1e-9, 1e-4, 3e-3, 0.03])
def test_a_tiny_limit_makes_no_false_claim(method, work):
    best = brute.optimum(PART_FILLED, "first")
    result = solve(PART_FILLED, replace(AMPLE, work_limit=work, method=method, givens="first"))
    assert result.status != "infeasible"
    assert (result.differing or 0) <= best <= result.bound
    assert (result.status == "optimal") == (result.differing == result.bound)


@pytest.mark.parametrize(
    ("givens", "opener"), [("1234" + BLANK * 12, Prover), (BLANK * 16, FreeSearcher)]
)
def test_the_search_opens_only_among_many_solutions(monkeypatch, givens, opener):
    def announce(part, budget):
        raise LookupError(type(part).__name__)

    solving.prepare(AMPLE)
    monkeypatch.setattr(Prover, "open", announce)
    monkeypatch.setattr(FreeSearcher, "step", announce)
    with pytest.raises(LookupError, match=opener.__name__):
        solve(Board(4, givens), AMPLE)


def test_a_stop_before_the_start_is_unknown():
    stop = threading.Event()
    stop.set()
    result = solve(empty_board(9), AMPLE, stop=stop)
    assert result.status == "unknown"
    assert "stopped" in result.reason


def test_a_stop_keeps_the_best_so_far():
    stop, reports = threading.Event(), []

    def stop_at_a_pair(progress):
        reports.append(progress)
        if progress.differing:
            stop.set()

    result = solve(empty_board(9), replace(AMPLE, workers=2), on_progress=stop_at_a_pair, stop=stop)
    assert result.status == "feasible"
    assert reports == list(result.trace)
    assert reports[-1][1:] == (result.differing, result.bound)


def test_a_target_ends_the_run_and_proves_nothing():
    result = solve(empty_board(9), replace(AMPLE, target=30))
    assert result.status == "feasible"
    assert 30 <= result.differing < result.bound
    assert result.work < AMPLE.work_limit / 2


def test_a_failure_in_one_worker_ends_them_all():
    def fail(_):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        solve(empty_board(9), replace(AMPLE, workers=3), on_progress=fail)


def test_a_puzzle_with_a_third_solution_is_never_printed(monkeypatch):
    monkeypatch.setattr(solving, "thin_pair", lambda *_: Draft(Clues(BLANK * 16), minimal=True))
    with pytest.raises(RuntimeError, match="recount"):
        solve(PART_FILLED, AMPLE)


@pytest.mark.parametrize(("is_thinned", "status"), [(True, "optimal"), (False, "unknown")])
def test_a_recount_that_runs_out_of_time_claims_only_what_was_counted(
    is_thinned, status, monkeypatch
):
    def stall(counter, puzzle, wanted, budget):
        assert budget.work_left <= AMPLE.work_limit
        raise OutOfTimeError

    monkeypatch.setattr(recount, "first_solutions", stall)
    if not is_thinned:
        monkeypatch.setattr(thinning, "thin", lambda _, puzzle, *rest: Draft(puzzle, False))
    result = solve(PART_FILLED, AMPLE)
    assert (result.status, result.puzzle is not None) == (status, is_thinned)


def test_a_start_is_kept_under_any_limit_unless_it_is_no_twin_pair():
    best = solve(empty_board(4), AMPLE)
    brief = replace(AMPLE, work_limit=1e-9)
    assert solve(empty_board(4), brief, start=(best.first, best.second)).differing == best.differing
    apart = best.first.translate(str.maketrans("1234", "2341"))
    assert (solve(empty_board(4), brief, start=(best.first, apart)).differing or 0) < 16


@pytest.mark.parametrize(
    "arguments",
    [
        {"board": "." * 16},
        {"settings": {"seed": 1}},
        {"on_progress": []},
        {"stop": True},
        {"start": "12"},
    ],
)
def test_an_argument_of_the_wrong_type_is_named(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        solve(**{"board": FULL} | arguments)


def test_a_board_that_repeats_a_rule_is_compiled_once():
    compile_layout.cache_clear()
    solve(Board(4, "." * 16, ["white r1c1 r1c2", "white r1c1 r1c2"]), Settings(workers=1))
    assert compile_layout.cache_info().misses == 1
