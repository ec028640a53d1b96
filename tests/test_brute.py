"""The oracle's one shortcut, against the definition."""

from itertools import permutations

from hypothesis import given

import brute
from strategies import boards, examples


@examples(10)
@given(boards(most=15))
def test_the_listed_twins_are_the_pairs_whose_common_cells_have_two_solutions(board):
    grids = brute.solutions(board, board.givens)
    by_definition = {pair for pair in permutations(grids, 2) if brute.are_twins(board, *pair)}
    assert all(brute.obeys(board, each) for each in grids)
    assert set(brute.twins_among(grids, grids)) == by_definition
