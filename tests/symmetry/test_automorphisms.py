"""A false symmetry seldom changes an optimum, so each is tested against every twin pair."""

import random
from itertools import combinations, product

import numpy as np
import pytest

import brute
from brute import image
from definition import GRIDS, Definition, random_task, standing_for
from strategies import empty_board, question_of
from twinsudoku import Board, Settings
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter
from twinsudoku.first_pass.scan.classes import earliest_of_each_class
from twinsudoku.first_pass.scan.listing import Listing
from twinsudoku.symmetry.automorphisms import Automorphism, automorphisms, free_values


def swaps(values):
    for a, b in combinations(values, 2):
        yield Automorphism(tuple(range(16)), tuple({a: b, b: a}.get(v, v) for v in range(4)))


def assert_keeps_every_twin_pair(board, settings):
    """Return how many automorphisms were found."""
    definition = Definition(board, settings, settings.givens)
    question = standing_for(board, settings).question
    found = [*automorphisms(question), *swaps(free_values(question))]
    for each, cells in product(found, (question.eligible, question.required)):
        assert {each.cells[cell] for cell in cells} == cells
    firsts = [a for a in range(len(GRIDS)) if definition.firsts >> a & 1]
    firsts = random.Random(0).sample(firsts, min(len(firsts), 6 if found else 0))
    place = {grid: at for at, grid in enumerate(GRIDS)}
    for a, b in product(firsts, range(len(GRIDS))):
        if definition.are_twins(a, b):
            for each in found:
                assert definition.are_twins(*(place[image(GRIDS[at], each)] for at in (a, b))), each
    seconds = {grid for grid in GRIDS if definition.seconds >> place[grid] & 1}
    for each in swaps(free_values(question, of_seconds_alone=True)):
        assert {image(grid, each) for grid in seconds} == seconds
    return len(found)


@pytest.mark.parametrize("seed", range(300, 330))
def test_random_boards_and_flags(seed):
    assert_keeps_every_twin_pair(*random_task(seed))


@pytest.mark.parametrize(
    ("givens", "rules", "flags"),
    [
        ("", [], {}),
        ("1234", [], {}),
        ("1..............2", [], {}),
        ("12", [], {"givens": "first"}),
        ("1.....1", ["odd r4c4"], {"givens": "first"}),
        ("1", [], {"keep_givens": True, "symmetry": "diagonal"}),
        ("", [], {"symmetry": "rot90"}),
        ("", [], {"symmetry": "mirror"}),
        ("", [], {"pattern": "XX....X...X.X..."}),
        ("", [], {"clues": "kropki"}),
        ("", [], {"clues": "digits,inequality"}),
        ("", ["white r1c1 r1c2"], {"clues": "xv,inequality"}),
        ("", ["thermo r1c1 r1c2 r1c3", "thermo r4c4 r4c3 r4c2"], {}),
        ("", ["cage 4 r1c1 r1c2", "cage 6 r4c3 r4c4"], {}),
        ("", ["sandwich 2 row 1"], {}),
        ("", ["odd r1c1", "even r1c2"], {"clues": "digits,rules", "givens": "first"}),
        ("", ["across r1c1 r2c3 differ"], {}),
        ("", ["across r1c1 same"], {}),
        ("", ["across all forbid 1-2 2-3 3-1"], {}),
        ("", ["code r1c1 r1c2 12 23"], {}),
    ],
)
def test_symmetric_boards(givens, rules, flags):
    board = Board(4, givens.ljust(16, BLANK), rules)
    assert assert_keeps_every_twin_pair(board, Settings(**{"givens": "both", **flags}))


def finished(steps):
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def listed(question):
    listing = Listing(Counter.of(question), question.givens, free_values(question))
    finished(listing.fill(Budget()))
    return listing


@pytest.mark.parametrize(
    "board",
    [
        empty_board(4),
        Board(4, "." * 16, ["odd r2c2"]),
        Board(5, "12......12.1..22..1...2.1"),
        Board(6, "123......123231......231312......312"),
    ],
)
def test_a_listing_and_its_relabellings_hold_each_solution_once(board):
    listing = listed(question_of(board))
    cells, grids = range(board.size**2), listing.counter.encoding.unpack(listing.grids)
    relabellings = [Automorphism(cells, row) for row in listing.relabellings().tolist()]
    assert len(relabellings) > 1
    assert sorted(image(*each) for each in product(grids, relabellings)) == brute.solutions(board)


@pytest.mark.parametrize(("size", "classes"), [(4, 2), (5, 2), (6, 49)])
def test_the_classes_of_the_empty_boards_are_the_known_ones(size, classes):
    question = question_of(empty_board(size))
    places = finished(earliest_of_each_class(listed(question), automorphisms(question), Budget()))
    assert len(places) == classes


@pytest.mark.parametrize("rules", [["diagonal up"], ["odd r1c1"], ["across r1c1 r1c2 forbid 1-2"]])
def test_each_class_is_given_by_its_earliest_grid(rules):
    question = question_of(Board(4, "." * 16, ["boxes none", *rules]))
    listing, found = listed(question), list(automorphisms(question))
    met, earliest = set(), []
    for place, grid in enumerate(listing.counter.encoding.unpack(listing.grids)):
        earliest += [place] * (grid not in met)
        news = {grid} - met
        while news:
            met |= news
            news = {image(*each) for each in product(news, found)} - met
    places = finished(earliest_of_each_class(listing, found, Budget()))
    assert np.array_equal(places, earliest)


def test_a_choosy_proof_keeps_to_the_symmetries_of_the_plain_board():
    """Only they keep related grids related, and a pair like an earlier one."""
    board, plain = Board(4, "." * 16, ["boxes none"]), set(GRIDS)

    def keeps_boxes(question):
        return [{image(grid, each) for grid in plain} == plain for each in automorphisms(question)]

    assert not all(keeps_boxes(question_of(board)))
    assert set(keeps_boxes(question_of(board, unrelated=True))) == {True}
    assert set(keeps_boxes(Question(board, taken=(tuple(GRIDS[:2]),)))) == {True}


def test_under_logic_rules_must_map_to_rules():
    """The two halves allow the same, but a player infers more from that of a single rule."""
    rules = ["allow r1c1 r1c2 1-2 2-1", "allow r4c4 r4c3 1-2 2-1 3-4", "forbid r4c4 r4c3 3-4"]
    board, half_turn = Board(4, "." * 16, rules), tuple(reversed(range(16)))
    assert half_turn in [each.cells for each in automorphisms(question_of(board))]
    fair = question_of(board, logic="singles")
    assert half_turn not in [each.cells for each in automorphisms(fair)]
