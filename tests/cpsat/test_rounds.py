"""The model and its cuts as a whole, and how workers share them."""

import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given

import brute
from strategies import empty_board, examples, question_of, questions
from twinsudoku import Board
from twinsudoku.base.budget import Budget
from twinsudoku.core.settings import Effort
from twinsudoku.core.standing import Standing
from twinsudoku.counter.encoding import digits_of
from twinsudoku.cpsat import rounds
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.regions import Regions
from twinsudoku.first_pass.workers import run_parts

SMALL = Board(4, "12" + "." * 14)


def proved(question, workers=1):
    standing, budget = Standing(question, Budget()), Budget()
    run_parts(["model"], standing, "", Effort(workers=workers, seed=0), budget)
    return standing, budget.spent


@examples(15)
@given(questions(most=60))
def test_several_workers_prove_the_optimum(question):
    if brute.solutions(question.board, limit=1):
        standing, _ = proved(question, workers=3)
        best = brute.optimum(question.board, question.mode)
        assert (standing.differing, standing.bound) == (best, best)


def test_symmetry_shortens_the_proof(monkeypatch):
    standing, work = proved(question_of(empty_board(4)))
    monkeypatch.setattr(rounds, "automorphisms", lambda _: [])
    plain, plain_work = proved(question_of(empty_board(4)))
    assert (standing.bound, standing.bound_source) == (plain.bound, "cpsat") == (12, "cpsat")
    assert work < plain_work / 2


def regions_of(workers):
    standing = Standing(question := question_of(SMALL), Budget())
    digits, sample = PairModel(question).open_digits(), digits_of(brute.solutions(SMALL))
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
    model, rng = PairModel(question_of(SMALL)), random.Random(0)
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
