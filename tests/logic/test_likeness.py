import random
from itertools import permutations, product

import pytest

import brute
from strategies import empty_board, shuffled_lines
from twinsudoku import Settings, solve
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question
from twinsudoku.logic import Reviewer
from twinsudoku.rules.facts import NO_FACTS
from twinsudoku.rules.layout import default_box_height
from twinsudoku.verifying.relatedness import related


def reviewer(size, taken=()):
    return Reviewer(Question(empty_board(size)), (), NO_FACTS, taken)


def some_pair(size, seed):
    result = solve(empty_board(size), Settings(work_limit=0.05, workers=1, seed=seed))
    return result.first, result.second


def scrambled(rng, size, *grids, turn=False):
    height = default_box_height(size)
    rows, columns = shuffled_lines(rng, size, height), shuffled_lines(rng, size, size // height)
    digits = SYMBOLS[1 : size + 1]
    labels = dict(zip(digits, rng.sample(digits, size), strict=True))
    cells = [c * size + r if turn else r * size + c for r, c in product(rows, columns)]
    return tuple("".join(labels[grid[cell]] for cell in cells) for grid in grids)


@pytest.mark.parametrize("size", [4, 6, 7, 8, 9, 12, 16])
def test_a_grid_is_related_to_its_images(size):
    rng, (grid, _) = random.Random(size), some_pair(size, 1)
    for turn in (False, default_box_height(size) ** 2 == size):
        (image,) = scrambled(rng, size, grid, turn=turn)
        assert reviewer(size).are_related((grid, image))
        assert related(grid, image)


def test_the_4x4_grids_make_two_classes():
    grids = brute.solutions(empty_board(4))
    for test in (related, lambda *pair: reviewer(4).are_related(pair)):
        assert sum(test(grids[0], other) for other in grids) in (96, 192)


def test_an_order_of_the_lines_that_breaks_the_bands_does_not_count():
    """It may still give a sudoku, such as this one does."""
    rng, found = random.Random(6), set()
    for seed in range(12):
        grid, _ = some_pair(6, seed)
        rows = [grid[start : start + 6] for start in range(0, 36, 6)]
        for order in permutations(rows):
            if brute.obeys(empty_board(6), other := "".join(order)) and rng.random() < 0.1:
                found.add(answer := reviewer(6).are_related((grid, other)))
                assert related(grid, other) == answer
    assert found == {True, False}


@pytest.mark.parametrize("size", [7, 9, 12])
def test_unlike_grids_are_not_related(size):
    pair = some_pair(size, 1)[0], some_pair(size, 2)[0]
    assert not reviewer(size).are_related(pair)
    assert not related(*pair)


@pytest.mark.parametrize("size", [6, 9, 16])
def test_a_taken_pair_is_known_in_any_guise_and_no_other_is(size):
    rng, pair = random.Random(size), some_pair(size, 1)
    critic, clues = reviewer(size, [pair]), Clues("." * size**2)
    for turn, order in product((False, size != 6), (1, -1)):
        assert critic.objects(scrambled(rng, size, *pair, turn=turn)[::order], clues)
    assert not critic.objects((pair[0], *scrambled(rng, size, pair[1])), clues)
