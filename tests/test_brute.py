"""The oracle's one shortcut, against the definition."""

from itertools import permutations

from hypothesis import given

import brute
from strategies import boards, constraints_of, examples


@examples(10)
@given(boards(most=15))
def test_the_listed_twins_are_the_pairs_whose_common_cells_have_two_solutions(board):
    constraints = constraints_of(board)
    grids = brute.solutions(constraints, board.givens)
    by_definition = {pair for pair in permutations(grids, 2) if brute.are_twins(constraints, *pair)}
    assert all(map(constraints.obeyed_by, grids))
    assert set(brute.twins_among(grids, grids)) == by_definition
