import random
import threading
from collections import Counter
from itertools import permutations, product

import pytest
from hypothesis import given
from ortools.sat.python import cp_model

import brute
from brute import image
from cpsat.models import allows, built
from strategies import DATA, empty_board, examples, question_of, questions
from twinsudoku import Board, Settings, read_boards, solve
from twinsudoku.base.budget import Budget
from twinsudoku.cpsat.building import solve_round
from twinsudoku.cpsat.ordering import put_before, put_before_image
from twinsudoku.symmetry.automorphisms import automorphisms

KINDS = ("all_diff", "table", "linear", "automaton")


def solved(question, distances, budget=None):
    return solve_round(built(question).pair, distances, budget or Budget(), {}, random.Random(0))


@pytest.mark.parametrize("flags", [{"workers": 1}, {"workers": 4}, {"target": 4}])
def test_every_default_solve_runs_the_model_as_specified(flags, monkeypatch):
    models, solve_model = [], cp_model.CpSolver.solve

    def spy(solver, model, *rest):
        models.append(model.clone().proto)
        return solve_model(solver, model, *rest)

    monkeypatch.setattr(cp_model.CpSolver, "solve", spy)
    rules = ["white r1c1 r2c2", "cage 5 r3c3 r4c4", "sandwich 0 row 1", "across r2c1 forbid 1-2"]
    solve(Board(4, "." * 16, rules), Settings(seed=1, **flags))
    proto = models[0]
    kinds = Counter(k for each in proto.constraints for k in KINDS if getattr(each, f"has_{k}")())
    assert (kinds["all_diff"], kinds["table"], kinds["automaton"]) == (2 * 12, 2 + 1, 2)
    names = [each.name for each in proto.variables]
    assert {"first_r1c1", "second_r4c4", "differs_r2c3"} <= set(names)
    assert [names[each] for each in proto.objective.vars] == ["distance"]
    assert list(proto.variables[names.index("first_r1c1")].domain) == [1, 4]


@pytest.mark.parametrize("name", ["empty_9x9", "part_filled"])
def test_the_model_has_a_turn_on_a_9x9_that_is_settled_at_once(name, monkeypatch):
    sizes, solve_model = [], cp_model.CpSolver.solve

    def spy(solver, model, *rest):
        sizes.append(sum(each.has_all_diff() for each in model.proto.constraints))
        return solve_model(solver, model, *rest)

    monkeypatch.setattr(cp_model.CpSolver, "solve", spy)
    solve(next(read_boards(DATA / f"{name}.txt")), Settings(target=4, workers=2, seed=1))
    assert sizes[0] >= 2 * 27


def test_the_first_turn_keeps_the_alldifferents_whole_only_on_a_nearly_full_board(monkeypatch):
    largest, solve_model = [], cp_model.CpSolver.solve

    def spy(solver, model, *rest):
        largest.append(solver.parameters.max_alldiff_domain_size)
        return solve_model(solver, model, *rest)

    monkeypatch.setattr(cp_model.CpSolver, "solve", spy)
    for givens, is_expanded in ("12343412........", False), ("." * 16, True):
        largest.clear()
        assert solve(Board(4, givens), Settings(seed=1, workers=1)).status == "optimal"
        assert (largest[0] > 1) == is_expanded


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
    greatest, beyond = max(distances.values(), default=0), len(question.givens) + 1
    found = solved(question, range(1, beyond))
    assert found.bound == greatest == max((distances[pair] for pair in found.pairs), default=0)
    assert solved(question, range(greatest + 1, beyond)) == ([], greatest)


def test_a_round_without_an_answer_proves_nothing():
    stop = threading.Event()
    stop.set()
    for budget in (Budget(work=1e-6), Budget(work=1e-6, stop=stop)):
        assert solved(question_of(empty_board(9)), range(11, 61), budget).bound == 60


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
    model, found = built(question), list(automorphisms(question))
    for each in found:
        put_before_image(model, each, Budget())
    if not question.is_ordered:
        put_before(model, model.second, Budget())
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
