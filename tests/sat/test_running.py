import threading

import pytest
from hypothesis import given

import brute
from strategies import constraints_of, doubtful_boards, empty_board, examples
from twinsudoku.board import Rule
from twinsudoku.budget import Budget
from twinsudoku.errors import InputError, OutOfTimeError
from twinsudoku.sat.grid import other_solution
from twinsudoku.sat.running import check_parameters


@examples(12)
@given(doubtful_boards(most=6))
def test_excluding_each_answer_in_turn_lists_every_solution(board):
    constraints, known = constraints_of(board), []
    while grid := other_solution(constraints, board.givens, known, Budget()):
        assert grid not in known
        known.append(grid)
    assert sorted(known) == brute.solutions(constraints, board.givens)


def test_a_cell_without_candidates_is_no_solution_rather_than_an_invalid_model():
    board = empty_board(4, Rule("odd", (0,)), Rule("even", (0,)))
    assert other_solution(constraints_of(board), board.givens, [], Budget()) is None


def test_a_spent_or_stopped_budget_is_not_no_solution():
    board, stop = empty_board(16), threading.Event()
    stop.set()
    for budget in (Budget(work=0), Budget(work=1e-4, stop=stop)):
        with pytest.raises(OutOfTimeError):
            other_solution(constraints_of(board), board.givens, [], budget)


def test_a_run_is_charged_the_same_work_every_time():
    board, budgets = empty_board(6), [Budget(), Budget()]
    grids = {other_solution(constraints_of(board), board.givens, [], each) for each in budgets}
    assert len(grids) == 1
    assert budgets[0].spent == budgets[1].spent > 0


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"num_worker": 2}, "did you mean num_workers"),
        ({"num_workers": "many"}, "cannot be 'many'"),
        ({"search_branching": "sideways"}, "cannot be 'sideways'"),
        ({"max_time_in_seconds": -1.0}, "refuses its parameters"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(InputError, match=message):
        check_parameters(parameters)
