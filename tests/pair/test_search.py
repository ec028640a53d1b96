import random

import pytest

import brute
from strategies import constraints_of, empty_board, problem_of, random_grid
from twinsudoku import Board, Settings, solving
from twinsudoku.board import Rule
from twinsudoku.budget import Budget
from twinsudoku.grid import BLANK, SYMBOLS
from twinsudoku.pair.standing import Standing
from twinsudoku.pair.symmetry import symmetries
from twinsudoku.sat.grid import other_solution

LATIN = Rule("boxes", words=("none",))
FULL = random_grid(random.Random(0), 9)
TOO_LARGE_TO_SCAN = {
    "plain": empty_board(6),
    "classic": empty_board(9),
    "latin": empty_board(7),
    "links": empty_board(6, Rule("thermo", (0, 7, 14)), Rule("white", (20, 21))),
    "short groups": empty_board(8, Rule("antiking")),
    "across": empty_board(6, Rule("across", (), ("all", "forbid", "1-2", "3-4"))),
    "givens": Board(9, FULL[:12] + BLANK * 69),
    "first grid fixed": Board(9, FULL),
}


@pytest.mark.parametrize("board", TOO_LARGE_TO_SCAN.values(), ids=TOO_LARGE_TO_SCAN)
def test_every_pair_that_is_offered_is_a_twin_pair(board, monkeypatch):
    offers = []

    class Listening(Standing):
        def offer(self, first, second):
            offers.append((first, second))
            super().offer(first, second)

    solving.prepare(Settings())
    monkeypatch.setattr(solving, "Standing", Listening)
    result = solving.solve(board, Settings(work_limit=0.4, workers=2, seed=1))
    constraints = constraints_of(board)
    assert {result.first, result.second} in map(set, offers)
    farthest = sorted(set(offers), key=lambda pair: brute.distance(*pair))[-12:]
    for pair in farthest + offers[:: len(offers) // 8 + 1]:
        assert pair[0] != pair[1]
        assert all(map(constraints.obeyed_by, pair))
        assert other_solution(constraints, brute.agreement(*pair), pair, Budget()) is None


def image(symmetry, grid):
    return "".join(
        SYMBOLS[symmetry.values[SYMBOLS.index(grid[cell]) - 1] + 1] for cell in symmetry.cells
    )


@pytest.mark.parametrize(
    "rules",
    [
        (),
        (LATIN,),
        (Rule("diagonal", words=("up",)),),
        (LATIN, Rule("antiknight")),
        (Rule("odd", (0,)), Rule("even", (15,))),
        (Rule("thermo", (0, 15)),),
        (Rule("thermo", (1, 4)), Rule("white", (10, 15))),
        (LATIN, Rule("v", (5, 10))),
    ],
)
def test_a_symmetry_maps_the_solutions_onto_themselves(rules):
    board = empty_board(4, *rules)
    grids = set(brute.solutions(constraints_of(board), board.givens))
    found = symmetries(problem_of(board))
    assert found
    for symmetry in found:
        assert {image(symmetry, grid) for grid in grids} == grids


@pytest.mark.parametrize("size", [5, 6, 8, 9, 12, 16])
def test_symmetries_of_larger_boards(size):
    board, grid = empty_board(size), random_grid(random.Random(size), size)
    found = symmetries(problem_of(board))
    assert found
    for symmetry in found:
        assert constraints_of(board).obeyed_by(image(symmetry, grid))
        assert image(symmetry, image(symmetry, grid)) == grid


def test_a_symmetry_keeps_the_givens():
    board = Board(4, "12" + BLANK * 14)
    grids = set(brute.solutions(constraints_of(board), board.givens))
    assert all(
        {image(each, grid) for grid in grids} == grids for each in symmetries(problem_of(board))
    )
