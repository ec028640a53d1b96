"""CP-SAT improves a pair by neighbourhoods."""

import random
from itertools import permutations

import pytest

import brute
from cpsat.models import built
from strategies import empty_board, question_of
from twinsudoku import Board, Settings, solve
from twinsudoku.base.budget import Budget
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.cpsat import walks
from twinsudoku.cpsat.building import Blueprint, solve_round
from twinsudoku.cpsat.neighbourhoods import neighbourhood
from twinsudoku.cpsat.proof import Proof

ALONE = {"method": "cpsat", "workers": 1, "seed": 1}


@pytest.mark.parametrize("clues", ["digits", "digits,kropki"])
def test_a_neighbourhood_has_the_most_distant_twins_of_its_grids(clues, monkeypatch):
    question, rng = question_of(empty_board(6), clues=clues), random.Random(1)
    counter, listed = Counter.of(question), []
    centre = (counter.solution(question.givens, Budget()),) * 2
    monkeypatch.setattr(
        counter, "broken_facts", lambda g, f=counter.broken_facts: listed.extend(g) or f(g)
    )
    cuts = neighbourhood(built(question).pair, centre, None, 25, counter, rng, Budget())
    assert 2 < len(listed) < 25
    twins = [p for p in permutations(listed, 2) if counter.are_twins(question, p, Budget())]
    pairs, bound = solve_round(cuts.pair, range(1, 37), Budget(), {}, rng)
    assert set(pairs) <= set(twins)
    assert bound == brute.distance(*pairs[-1]) == max(brute.distance(*pair) for pair in twins)


def test_neighbourhoods_with_a_tie_are_what_gets_the_model_far(monkeypatch):
    def reached():
        return solve(empty_board(9), Settings(work_limit=1.6, target=52, **ALONE)).differing or 0

    tied = reached()
    monkeypatch.setattr(walks, "symmetries", lambda _: iter(()))
    assert tied >= 52
    assert tied >= reached() + 5


def test_a_walk_under_marks_and_a_symmetry_gives_twins():
    for flags in ({"clues": "digits,xv"}, {"symmetry": "rot180"}):
        result = solve(Board(6, "." * 36), Settings(work_limit=0.8, target=14, **ALONE, **flags))
        assert result.differing >= 14


def test_beside_the_search_it_earns_its_time_by_gains():
    question, clock = question_of(empty_board(9)), Budget()
    proof = Proof(Standing(question, clock), Blueprint(question))
    proof.build(Budget())
    walker, shares = walks.Walker(proof, {}, random.Random(1), leads=False), []
    shares.append(walker.share)
    clock.spend(2)
    shares.append(walker.share)
    while not proof.standing.pair:
        walker.step(Budget())
    shares.append(walker.share)
    far = solve(empty_board(9), Settings(target=56, workers=1, seed=1))
    proof.standing.offer(far.first, far.second)
    assert walker.share == shares[0] == 0 < shares[1] < shares[2]
