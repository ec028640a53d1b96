"""What the model of one grid is told about cages loses no solution."""

import pytest

import brute
from twinsudoku import Board
from twinsudoku.base.budget import Budget
from twinsudoku.cpsat.one_grid import other_solution
from twinsudoku.rules import compile_rules


@pytest.mark.parametrize(
    "rule", ["cage 7 r2c1 r3c3 r4c2", "sum 6 r2c1 r3c3", "sum 5 r2c1 r2c3", "cage 2 r2c1 r3c3"]
)
def test_it_lists_just_the_solutions(rule):
    board, found = Board(4, "1234" + "." * 12, [rule]), []
    while grid := other_solution(compile_rules(4, board.rules), board.givens, found, Budget()):
        found.append(grid)
    assert sorted(found) == sorted(brute.solutions(board))
