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
from twinsudoku.cpsat import proof as proof_module
from twinsudoku.cpsat.building import Blueprint, solve_round
from twinsudoku.cpsat.proof import Proof
from twinsudoku.cpsat.regions import Region
from twinsudoku.first_pass.workers import run_parts

SMALL = Board(4, "12" + "." * 14)


def proved(question, workers=1):
    standing, budget = Standing(question, Budget()), Budget()
    proof = Proof(standing, Blueprint(question), workers)
    run_parts(["model"], proof, "", Effort(workers=workers, seed=0), budget)
    return standing, budget.spent


@examples(8)
@given(questions(most=60))
def test_several_workers_prove_the_optimum(question):
    standing, _ = proved(question, workers=3)
    best = brute.optimum(question.board, question.mode)
    assert (standing.differing, standing.bound) == (best, best)


def test_symmetry_shortens_the_proof(monkeypatch):
    standing, work = proved(question_of(empty_board(4)))
    monkeypatch.setattr(proof_module, "automorphisms", lambda _: [])
    plain, plain_work = proved(question_of(empty_board(4)))
    assert (standing.bound, standing.bound_source) == (plain.bound, "cpsat") == (12, "cpsat")
    assert work < plain_work / 2


def proof_of(workers):
    question = question_of(SMALL)
    proof = Proof(Standing(question, Budget()), Blueprint(question), workers)
    proof.build(Budget())
    return proof


def regions_of(workers):
    proof = proof_of(workers)
    return proof.standing, proof.regions, digits_of(brute.solutions(SMALL))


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
    proof, rng = proof_of(1), random.Random(0)
    for (cell, digit), holds in product([(10, 1), (15, 3), (5, 4)], (True, False)):
        model = proof.model_of(Region((((cell, digit), holds),), 16))
        pairs = solve_round(model, range(1, 17), Budget(), {}, rng).pairs
        assert {second[cell] == str(digit) for _, second in pairs} == {holds}


def test_the_bound_is_the_highest_of_all_regions():
    standing, regions, _ = regions_of(2)
    one, other, before = regions.take(Budget()), regions.take(Budget()), standing.bound
    regions.give_back(one, 0)
    assert standing.bound == before
    assert regions.take(Budget(seconds=0)) is None
    regions.give_back(other, 7)
    assert (standing.bound, standing.bound_source) == (7, "cpsat")
