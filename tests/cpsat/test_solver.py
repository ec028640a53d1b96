import threading

import pytest
from hypothesis import given
from ortools.sat.python import cp_model

import brute
from strategies import constraints_of, doubtful_boards, empty_board, examples, make_rule
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.cpsat.parameters import solver_with
from twinsudoku.cpsat.solver import check_parameters, run


@examples(12)
@given(doubtful_boards(most=6))
def test_excluding_each_answer_in_turn_lists_every_solution(board):
    constraints, known = constraints_of(board), []
    while grid := other_solution(constraints, board.givens, known, Budget()):
        assert grid not in known
        known.append(grid)
    assert sorted(known) == brute.solutions(board, board.givens)


def test_a_cell_without_candidates_is_no_solution_rather_than_an_invalid_model():
    board = empty_board(4, make_rule("odd", (0,)), make_rule("even", (0,)))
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
        ({"use_probing_search": True}, "use_probing_search cannot be switched on"),
        ({"check_drat_proof": True}, "crash or hang"),
        ({"check_lrat_proof": True}, "crash or hang"),
        ({"output_drat_proof": True}, "crash or hang"),
        ({"output_lrat_proof": 1}, "crash or hang"),
        ({"num_full_subsolvers": 2**31 - 1}, "cannot be above 256"),
        ({"feasibility_jump_batch_dtime": 1e30}, "cannot be above 1"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(InputError, match=message):
        check_parameters(parameters)


def test_the_old_name_of_num_workers_wins_over_our_own_number():
    parameters = {"num_workers": 3, "num_search_workers": 2}
    check_parameters(parameters)
    assert solver_with(parameters).parameters.num_workers == 2


def test_the_presolve_step_that_overflows_is_off():
    assert solver_with({}).parameters.presolve_inclusion_work_limit == 0


@pytest.fixture
def lying_presolve(monkeypatch):
    solve, refuted = cp_model.CpSolver.solve, cp_model.CpModel()
    refuted.add_bool_or([])

    def lie(solver, model, callback):
        return solve(solver, refuted if solver.parameters.cp_model_presolve else model, callback)

    monkeypatch.setattr(cp_model.CpSolver, "solve", lie)


@pytest.mark.usefixtures("lying_presolve")
def test_a_refutation_by_presolve_alone_gets_a_second_opinion():
    model = cp_model.CpModel()
    model.maximize(model.new_int_var(0, 7, ""))
    report = run(model, Budget(), {})
    assert (report.infeasible, report.bound) == (False, 7)
