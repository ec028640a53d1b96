"""An unsound cut seldom changes an optimum, so each cut is tested against every twin pair."""

import random
from collections import Counter
from dataclasses import replace
from itertools import permutations, product

import pytest
from hypothesis import given

import brute
from cpsat.models import all_pairs, allows, built
from definition import GRIDS, Definition, random_task
from strategies import (
    WIDE_LINES,
    constraints_of,
    empty_board,
    examples,
    fitting_rule,
    make_rule,
    question_of,
    questions,
    random_grid,
    seeds,
)
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.core.board import Board
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter as SolutionCounter
from twinsudoku.cpsat.refills import Refill, RefillFinder
from twinsudoku.rules.primitives import Constraints, Domain, Link
from twinsudoku.symmetry.automorphisms import automorphisms

LATIN = make_rule("boxes", words=("none",))


def applies(cut, grid):
    return all(grid[cell] == SYMBOLS[digit] for cell, digit in cut.digits) and not any(
        grid[cell] == SYMBOLS[digit] for cell, digit in cut.blockers
    )


def violates(cut, pair):
    """The cut as a predicate, on either grid of the pair."""
    differing = {cell for cell, (a, b) in enumerate(zip(*pair, strict=True)) if a != b}
    cells = {cell for cell, _ in cut.digits}
    if not cells <= differing or (cut.may_stand_alone and cells == differing):
        return False
    return any(applies(cut, grid) for grid in pair)


def examine(board, grids, seed, pairs):
    """Return some random pairs of the grids, each with its cuts and the twins met on the way."""
    rng = random.Random(seed)
    finder = RefillFinder(constraints_of(board), rng)
    drawn = [tuple(rng.sample(grids, 2)) for _ in range(pairs if len(grids) > 1 else 0)]
    return [(pair, *finder.examine(pair, brute.agreement(*pair), Budget())) for pair in drawn]


def assert_cuts_are_exact(board, grids, seed, pairs):
    twins = set(brute.twins_among(grids, grids))
    examined = examine(board, grids, seed, pairs)
    for pair, cuts, met in examined:
        assert any(violates(cut, pair) for cut in cuts) == (pair not in twins)
        assert set(met) <= twins
        assert pair in met or pair not in twins
    twins_of = {grid: [] for grid in grids}
    for first, second in twins:
        twins_of[first].append(second)
    for cut in {cut for _, cuts, _ in examined for cut in cuts}:
        for first in grids:
            if applies(cut, first):
                assert not any(violates(cut, (first, second)) for second in twins_of[first]), cut
        assert_refills_exist(grids, cut)


def assert_refills_exist(grids, cut):
    """The reason why a cut is sound: wherever it applies, its cells can be refilled."""
    cells = dict(cut.digits)
    fillings = 2 if cut.may_stand_alone else 3
    emptied = Counter("".join(s for c, s in enumerate(grid) if c not in cells) for grid in grids)
    for grid in grids:
        if applies(cut, grid):
            assert emptied["".join(s for c, s in enumerate(grid) if c not in cells)] >= fillings


@examples(15)
@given(questions(most=80), seeds)
def test_cuts_exclude_their_own_pair_and_no_twin_pair(question, seed):
    assert_cuts_are_exact(
        question.board, brute.second_grids(question.board, question.mode), seed, pairs=12
    )


@pytest.mark.parametrize(
    "rules",
    [
        (),
        (LATIN,),
        (
            LATIN,
            make_rule("distinct", (0, 5, 10)),
            make_rule("distinct", (3, 6)),
            make_rule("distinct", (7, 13)),
        ),
        (
            LATIN,
            make_rule("thermo", (9, 0)),
            make_rule("slowthermo", (2, 7, 13)),
            make_rule("odd", (4,)),
        ),
        (
            LATIN,
            make_rule("forbid", (1, 14), ("1-2", "2-4", "3-3")),
            make_rule("slowthermo", (12, 6)),
        ),
    ],
)
def test_cuts_on_boards_without_givens(rules):
    """Here a refill depends most on its surroundings, and the solutions are too many to list."""
    board = empty_board(4, *rules)
    assert_cuts_are_exact(board, brute.solutions(board, board.givens), 0, pairs=15)


@pytest.mark.parametrize(
    "rules",
    [[], ["boxes none", "thermo r1c1 r2c3", "thermo r4c4 r3c2"], ["boxes none", "white r1c2 r3c3"]],
)
def test_the_images_of_cuts(rules):
    board = Board(4, "." * 16, rules)
    grids, found = brute.solutions(board), list(automorphisms(question_of(board)))
    cuts = {cut for _, cuts, _ in examine(board, grids, 0, pairs=2) for cut in cuts}
    images = {cut.image(by) for cut in cuts for by in found[-3:] + found[:2]}
    assert images - cuts
    for image in images:
        assert_refills_exist(grids, image)


def test_cuts_with_short_groups():
    """A 4x4 is too tight for this: there, a refill's own digits decide whether it is blocked."""
    rules = tuple(
        make_rule("distinct", cells) for cells in ((6, 12, 18), (9, 13, 21), (5, 17), (8, 24))
    )
    board = Board(5, "12345" + "." * 20, rules)
    assert_cuts_are_exact(board, brute.solutions(board, board.givens), 0, pairs=6)


@pytest.mark.parametrize("name", WIDE_LINES)
def test_cuts_under_each_rule_over_many_cells(name):
    """On an open 4x4 Latin square, so that a refill meets many different surroundings."""
    rng = random.Random(name)
    bare = empty_board(4) if name == "regionsum" else empty_board(4, LATIN)
    grid = random_grid(rng, 4, bare.rules)
    board = empty_board(4, *bare.rules, fitting_rule(rng, bare, grid, [name, name, name, "cage"]))
    assert_cuts_are_exact(board, brute.solutions(board), 0, pairs=4)


def pairs_of_the_model(question, cuts):
    model = built(question)
    for cut in cuts:
        model.add_refill(cut, Budget())
    return all_pairs(model)


def assert_clauses_match_cuts(question, seed):
    board, grids = question.board, brute.second_grids(question.board, question.mode)
    cuts = {cut for _, cuts, _ in examine(board, grids, seed, pairs=6) for cut in cuts}
    admitted = pairs_of_the_model(question, sorted(cuts, key=repr))
    assert admitted >= set(brute.admissible_twins(question.board, question.mode))
    assert admitted == {
        pair
        for pair in product([grid for grid in grids if brute.fits(grid, question.givens)], grids)
        if pair[0] != pair[1]
        and brute.meets_across(board, *pair)
        and not any(violates(cut, pair) for cut in cuts)
    }


@examples(8)
@given(questions(most=24), seeds)
def test_the_model_admits_exactly_the_pairs_that_violate_no_cut(question, seed):
    assert_clauses_match_cuts(question, seed)


@pytest.mark.parametrize("seed", range(4))
def test_the_clause_of_a_cut_with_blockers(seed):
    """Real blockers seldom decide anything on a board this small, so these cuts are made up."""
    rng, question = random.Random(seed), question_of(Board(4, "12" + "." * 14))
    grids = brute.second_grids(question.board, question.mode)
    placed = [(cell, int(symbol)) for cell, symbol in enumerate(rng.choice(grids))]
    cut = Refill((placed[rng.randrange(8, 16)],), tuple(placed[4:6]), may_stand_alone=False)
    expected = {pair for pair in permutations(grids, 2) if not violates(cut, pair)}
    assert any(violates(replace(cut, blockers=()), pair) for pair in expected)
    assert pairs_of_the_model(question, [cut]) == expected


@pytest.mark.parametrize("digits", ["12", "23"])
def test_a_cut_with_two_refills_needs_the_blockers_of_both(digits):
    """Three cells that turn only as one, and a fourth that can block either turn."""
    turns = ("1-2", "2-3", "3-1")
    rules = [make_rule("allow", pair, turns) for pair in ((0, 1), (1, 2))]
    rules += [make_rule("forbid", (0, 9), ("1-1", "2-2", "3-3"))]
    links = [
        item for item in constraints_of(empty_board(4, *rules)).items if isinstance(item, Link)
    ]
    fixed = [Domain(cell, 1) for cell in range(16) if cell not in (0, 1, 2, 9)]
    loose = Constraints(4, (*fixed, *links))
    fillings = product(("123", "231", "312"), "1234")
    grids = [f"{turn}111111{other}111111" for turn, other in fillings if turn[0] != other]
    ours, theirs = (next(g for g in grids if g[0] + g[9] == d + "4") for d in digits)
    cuts, twins = RefillFinder(loose, random.Random(0)).examine(
        (ours, theirs), brute.agreement(ours, theirs), Budget()
    )
    assert not twins
    assert [cut.may_stand_alone for cut in cuts] == [False, False]
    for cut in cuts:
        assert_refills_exist(grids, cut)


@pytest.mark.parametrize("seed", range(300, 306))
def test_a_cut_for_every_third_grid_leaves_just_the_twins(seed):
    board, settings = random_task(seed)
    question, definition = Question(board, settings), Definition(board, settings, settings.givens)
    counter, model = SolutionCounter.of(question), built(question)
    grids = counter.solutions("." * 16, 999, Budget())
    for grid, broken in zip(grids, counter.broken_facts(grids), strict=True):
        model.add_third(grid, broken, range(16), Budget())
    pairs = [pair for pair in permutations(grids, 2) if question.admits(*pair)]
    pairs = random.Random(seed).sample(pairs, min(len(pairs), 400))
    twins = [pair for pair in pairs if definition.are_twins(*map(GRIDS.index, pair))]
    assert all(allows(model, pair) for pair in twins[:6])
    assert not any(allows(model, pair) for pair in [p for p in pairs if p not in twins][:6])
