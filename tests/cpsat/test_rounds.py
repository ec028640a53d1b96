"""The model and its cuts as a whole, and how workers share them."""

import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given

import brute
from strategies import empty_board, examples, problem_of, problems
from twinsudoku import Board
from twinsudoku.base.budget import Budget
from twinsudoku.core.standing import Standing
from twinsudoku.counter.encoding import digits_of
from twinsudoku.cpsat import rounds
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.regions import Regions
from twinsudoku.first_pass.workers import run_model_alone

SMALL = Board(4, "12" + "." * 14)


def proved(problem, workers=1):
    standing, budget = Standing(problem, Budget()), Budget()
    run_model_alone(standing, {}, workers, 0, budget)
    return standing, budget.spent


@examples(15)
@given(problems(most=60))
def test_several_workers_prove_the_optimum(problem):
    if brute.solutions(problem.design.board, limit=1):
        standing, _ = proved(problem, workers=3)
        best = brute.optimum(problem.design.board, problem.mode)
        assert (standing.differing, standing.bound) == (best, best)


def test_symmetry_shortens_the_proof(monkeypatch):
    standing, work = proved(problem_of(empty_board(4)))
    monkeypatch.setattr(rounds, "automorphisms", lambda _: [])
    plain, plain_work = proved(problem_of(empty_board(4)))
    assert (standing.bound, standing.bound_source) == (plain.bound, "cpsat") == (12, "cpsat")
    assert work < plain_work / 2


def regions_of(workers):
    standing = Standing(problem := problem_of(SMALL), Budget())
    digits, sample = PairModel(problem).open_digits(), digits_of(brute.solutions(SMALL))
    return standing, Regions(standing, workers, digits, sample), sample


@pytest.mark.parametrize("workers", [1, 2, 3, 8])
def test_the_regions_hold_each_second_once_and_are_of_like_size(workers):
    _, regions, sample = regions_of(workers)
    held = [regions.take(Budget()) for _ in range(workers)]
    inside = np.array(
        [
            all((grid[cell] == digit) == holds for (cell, digit), holds in region.choices)
            for region, grid in product(held, sample)
        ]
    ).reshape(workers, -1)
    assert set(inside.sum(axis=0)) == {1}
    assert inside.sum(axis=1).max() <= 2 * inside.sum(axis=1).min()


def test_a_solve_keeps_to_its_region():
    model, rng = PairModel(problem_of(SMALL)), random.Random(0)
    for (cell, digit), holds in product(rng.sample(model.open_digits(), 3), (True, False)):
        pairs = model.solve(0, 16, Budget(), {}, [((cell, digit), holds)]).pairs
        assert {second[cell] == str(digit) for _, second in pairs} == {holds}


def test_the_bound_is_the_highest_of_all_regions():
    standing, regions, _ = regions_of(2)
    one, other, before = regions.take(Budget()), regions.take(Budget()), standing.bound
    regions.give_back(one, 0)
    assert standing.bound == before
    assert regions.take(Budget(seconds=0)) is None
    regions.give_back(other, 7)
    assert (standing.bound, standing.bound_source) == (7, "cpsat")
