"""An unsound cut seldom changes an optimum, so each cut is tested against every twin pair."""

import random
from collections import Counter
from dataclasses import replace
from itertools import permutations, product

import pytest
from hypothesis import given

import brute
from strategies import constraints_of, empty_board, examples, problem_of, problems, seeds
from twinsudoku.board import Board, Rule
from twinsudoku.budget import Budget
from twinsudoku.grid import SYMBOLS
from twinsudoku.pair.cuts import Cut, CutFinder
from twinsudoku.pair.model import PairModel

LATIN = Rule("boxes", words=("none",))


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


def examine(constraints, grids, seed, pairs):
    """Return some random pairs of the grids, each with its cuts and the twins met on the way."""
    rng = random.Random(seed)
    finder = CutFinder(constraints, rng)
    drawn = [tuple(rng.sample(grids, 2)) for _ in range(pairs if len(grids) > 1 else 0)]
    return [(pair, *finder.examine(pair, Budget())) for pair in drawn]


def assert_cuts_are_exact(constraints, grids, seed, pairs):
    twins = set(brute.twins_among(grids, grids))
    examined = examine(constraints, grids, seed, pairs)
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


@examples(25)
@given(problems(most=80), seeds)
def test_cuts_exclude_their_own_pair_and_no_twin_pair(problem, seed):
    assert_cuts_are_exact(problem.constraints, brute.second_grids(problem), seed, pairs=12)


@pytest.mark.parametrize(
    "rules",
    [
        (),
        (LATIN,),
        (LATIN, Rule("distinct", (0, 5, 10)), Rule("distinct", (3, 6)), Rule("distinct", (7, 13))),
        (LATIN, Rule("thermo", (9, 0)), Rule("slowthermo", (2, 7, 13)), Rule("odd", (4,))),
        (LATIN, Rule("forbid", (1, 14), ("1-2", "2-4", "3-3")), Rule("slowthermo", (12, 6))),
    ],
)
def test_cuts_on_boards_without_givens(rules):
    """Here a refill depends most on its surroundings, and the solutions are too many to list."""
    board = empty_board(4, *rules)
    constraints = constraints_of(board)
    assert_cuts_are_exact(constraints, brute.solutions(constraints, board.givens), 0, pairs=15)


def test_cuts_with_short_groups():
    """A 4x4 is too tight for this: there, a refill's own digits decide whether it is blocked."""
    rules = tuple(Rule("distinct", cells) for cells in ((6, 12, 18), (9, 13, 21), (5, 17), (8, 24)))
    board = Board(5, "12345" + "." * 20, rules)
    constraints = constraints_of(board)
    assert_cuts_are_exact(constraints, brute.solutions(constraints, board.givens), 0, pairs=6)


def pairs_of_the_model(problem, cuts):
    model = PairModel(problem)
    for cut in cuts:
        model.add_cut(cut)
    model._model.clear_objective()
    found = model.solve(0, len(problem.givens), Budget(), {"enumerate_all_solutions": True})
    return set(found.pairs)


def assert_clauses_match_cuts(problem, seed):
    constraints, grids = problem.constraints, brute.second_grids(problem)
    cuts = {cut for _, cuts, _ in examine(constraints, grids, seed, pairs=6) for cut in cuts}
    admitted = pairs_of_the_model(problem, sorted(cuts, key=repr))
    assert admitted >= set(brute.admissible_twins(problem))
    assert admitted == {
        pair
        for pair in product([grid for grid in grids if brute.fits(grid, problem.givens)], grids)
        if pair[0] != pair[1]
        and brute.meets_across(constraints, *pair)
        and not any(violates(cut, pair) for cut in cuts)
    }


@examples(15)
@given(problems(most=24), seeds)
def test_the_model_admits_exactly_the_pairs_that_violate_no_cut(problem, seed):
    assert_clauses_match_cuts(problem, seed)


@pytest.mark.parametrize("seed", range(4))
def test_the_clause_of_a_cut_with_blockers(seed):
    """Real blockers seldom decide anything on a board this small, so these cuts are made up."""
    rng, problem = random.Random(seed), problem_of(Board(4, "12" + "." * 14))
    grids = brute.second_grids(problem)
    placed = [(cell, int(symbol)) for cell, symbol in enumerate(rng.choice(grids))]
    cut = Cut((placed[rng.randrange(8, 16)],), tuple(placed[4:6]), may_stand_alone=False)
    expected = {pair for pair in permutations(grids, 2) if not violates(cut, pair)}
    assert any(violates(replace(cut, blockers=()), pair) for pair in expected)
    assert pairs_of_the_model(problem, [cut]) == expected


@pytest.mark.parametrize("digits", ["12", "23"])
def test_a_cut_with_two_refills_needs_the_blockers_of_both(digits):
    """Three cells that turn only as one, and a fourth that can block either turn."""
    turns = ("1-2", "2-3", "3-1")
    rules = [Rule("allow", pair, turns) for pair in ((0, 1), (1, 2))]
    rules += [Rule("forbid", (0, 9), ("1-1", "2-2", "3-3"))]
    loose = replace(
        constraints_of(empty_board(4, *rules)),
        groups=(),
        candidates=tuple(0b1111 if cell in (0, 1, 2, 9) else 1 for cell in range(16)),
    )
    grids = brute.solutions(loose, "." * 16)
    ours, theirs = (next(g for g in grids if g[0] + g[9] == d + "4") for d in digits)
    cuts, twins = CutFinder(loose, random.Random(0)).examine((ours, theirs), Budget())
    assert not twins
    assert [cut.may_stand_alone for cut in cuts] == [False, False]
    for cut in cuts:
        assert_refills_exist(grids, cut)
