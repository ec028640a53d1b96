import random
import threading
from itertools import permutations, product

import pytest
from hypothesis import given

import brute
from brute import image
from strategies import empty_board, examples, question_of, questions
from twinsudoku import Board
from twinsudoku.base.budget import Budget
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.solver import run
from twinsudoku.symmetry.automorphisms import automorphisms


@examples(15)
@given(questions(most=40))
def test_without_cuts_the_model_finds_the_most_distant_two_grids(question):
    grids = brute.second_grids(question.board, question.mode)
    distances = {
        (first, second): brute.distance(first, second)
        for first in grids
        for second in grids
        if brute.fits(first, question.givens) and brute.meets_across(question.board, first, second)
    }
    greatest, cells = max(distances.values(), default=0), len(question.givens)
    model = PairModel(question)
    found = model.solve(0, cells, Budget(), {})
    assert found.bound == greatest == max((distances[pair] for pair in found.pairs), default=0)
    beyond = model.solve(greatest, cells, Budget(), {})
    assert (beyond.pairs, beyond.bound) == ([], greatest)


def test_a_round_without_an_answer_proves_nothing():
    stop = threading.Event()
    stop.set()
    model = PairModel(question_of(empty_board(9)))
    for budget in (Budget(work=1e-6), Budget(work=1e-6, stop=stop)):
        assert model.solve(10, 60, budget, {}).bound == 60


def allows(model, pair):
    fixed = model._model.clone()
    for grid, symbols in zip((model._first, model._second), pair, strict=True):
        for literals, symbol in zip(grid.literals, symbols, strict=True):
            fixed.add_bool_or([fixed.get_bool_var_from_proto_index(literals[int(symbol)].index)])
    return bool(run(fixed, Budget(), {"cp_model_presolve": False}).solutions)


@pytest.mark.parametrize(
    ("givens", "rules", "mode"),
    [
        ("1234", [], "both"),
        ("1.....1", [], "both"),
        ("", ["diagonals"], "both"),
        ("", ["diagonals", "across r1c1 r4c4 forbid 1-2 2-3 3-1"], "both"),
        ("1", ["disjoint", "diagonal up", "odd r4c4"], "first"),
    ],
)
def test_one_pair_of_each_class_stays(givens, rules, mode):
    question = question_of(Board(4, givens.ljust(16, "."), rules), mode)
    model, found = PairModel(question), list(automorphisms(question))
    for each in found:
        model.put_before_image(each, Budget())
    if not question.is_ordered:
        model.put_before_second(Budget())
    model.load(Budget())
    grids, rng = brute.second_grids(question.board, mode), random.Random(0)
    pairs = [pair for pair in permutations(grids, 2) if question.admits(*pair)]
    dropped = 0
    for pair in rng.sample(pairs, 8):
        news, alike = {pair}, set()
        while news:
            alike |= news
            swapped = set() if question.is_ordered else {each[::-1] for each in news}
            images = {(image(a, by), image(b, by)) for (a, b), by in product(news, found)}
            news = (images | swapped) - alike
        assert allows(model, min(alike))
        dropped += not allows(model, max(alike))
    assert dropped >= 6
