import threading

from hypothesis import given

import brute
from strategies import empty_board, examples, problem_of, problems
from twinsudoku.budget import Budget
from twinsudoku.pair.model import PairModel


@examples(15)
@given(problems(most=40))
def test_without_cuts_the_model_finds_the_most_distant_two_grids(problem):
    grids = brute.second_grids(problem.design.board, problem.mode)
    distances = {
        (first, second): brute.distance(first, second)
        for first in grids
        for second in grids
        if brute.fits(first, problem.givens)
        and brute.meets_across(problem.design.board, first, second)
    }
    greatest, cells = max(distances.values(), default=0), len(problem.givens)
    model = PairModel(problem)
    found = model.solve(0, cells, Budget(), {})
    assert found.bound == greatest == max((distances[pair] for pair in found.pairs), default=0)
    beyond = model.solve(greatest, cells, Budget(), {})
    assert (beyond.pairs, beyond.bound) == ([], greatest)


def test_a_round_without_an_answer_proves_nothing():
    stop = threading.Event()
    stop.set()
    model = PairModel(problem_of(empty_board(9)))
    for budget in (Budget(work=1e-6), Budget(work=1e-6, stop=stop)):
        assert model.solve(10, 60, budget, {}).bound == 60
