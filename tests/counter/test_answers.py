import random
import re
from itertools import permutations

import pytest
from hypothesis import given

import brute
from strategies import (
    constraints_of,
    doubtful_boards,
    empty_board,
    examples,
    make_rule,
    random_board,
    with_wild_givens,
)
from twinsudoku import Board, Count, complete, count
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, with_cell
from twinsudoku.counter import Counter
from twinsudoku.counter.clash import explain_clash
from twinsudoku.counter.smallest import smallest_solution
from twinsudoku.counter.triage import first_solutions


def first_by_backtracking(board):
    return next(brute.each_solution(board, board.givens), None)


@examples(15)
@given(doubtful_boards(sizes=(4, 5, 6, 7, 9), most=50))
def test_complete_and_count_agree_with_backtracking(board):
    grids = brute.solutions(board, board.givens)
    assert complete(board) == min(grids, default=None)
    assert count(board) == Count(len(grids), exact=True)
    assert count(board, limit=3) == Count(min(len(grids), 3), exact=len(grids) < 3)


@pytest.mark.parametrize("size", range(4, 11))
def test_the_smallest_grid_of_an_empty_board(size):
    assert complete(empty_board(size)) == first_by_backtracking(empty_board(size))


@pytest.mark.parametrize("size", [9, 12, 16])
def test_the_smallest_completion_of_large_boards(size):
    board = random_board(random.Random(size), size, 40, plain=True)
    assert complete(board) == first_by_backtracking(board)


def test_running_out_of_work_is_not_no_solution():
    board = empty_board(16)
    with pytest.raises(OutOfTimeError):
        smallest_solution(Counter(constraints_of(board)), board.givens, Budget(work=1e-4))


class StalledCounter(Counter):
    def solutions(self, puzzle, limit, budget):
        raise OutOfTimeError


@examples(10)
@given(doubtful_boards(most=4))
def test_the_model_answers_when_the_counter_stalls(board):
    grids = brute.solutions(board, board.givens)
    found = first_solutions(StalledCounter(constraints_of(board)), board.givens, 2, Budget())
    assert len(set(found)) == len(found) == min(len(grids), 2)
    assert set(found) <= set(grids)


def named_givens(board, reason):
    givens = BLANK * board.size**2
    for row, column, symbol in re.findall(r"r(\d+)c(\d+)=(\w)", reason):
        givens = with_cell(givens, (int(row) - 1) * board.size + int(column) - 1, symbol)
    return givens


@pytest.mark.parametrize("seed", range(10))
def test_the_givens_that_are_named_do_clash(seed):
    rng = random.Random(seed)
    board = random_board(rng, 4 + seed % 2, 10)
    while first_by_backtracking(board):
        board = with_wild_givens(rng, board)
        if BLANK not in board.givens:
            board = random_board(rng, board.size, 10)
    constraints = constraints_of(board)
    named = named_givens(board, explain_clash(board, Counter(constraints), Budget()))
    assert brute.fits(board.givens, named)
    assert named.strip(BLANK)
    assert not brute.solutions(board, named, 1)
    cells = [cell for cell, symbol in enumerate(named) if symbol != BLANK]
    if len(cells) > 2:
        assert all(brute.solutions(board, with_cell(named, each, BLANK), 1) for each in cells)


def test_a_clash_that_there_was_no_time_to_narrow_is_still_a_clash():
    board = Board(4, "12.." + "..3." + "...." + "4...")
    constraints = constraints_of(board)
    named = named_givens(board, explain_clash(board, Counter(constraints), Budget(work=0)))
    assert not brute.solutions(board, named, 1)


def test_contradictory_rules_blame_no_given():
    rules = tuple(make_rule("thermo", cells) for cells in permutations((5, 10)))
    board = Board(4, "1" + BLANK * 15, rules)
    reason = explain_clash(board, Counter(constraints_of(board)), Budget())
    assert "the rules contradict each other" in reason


def test_a_given_is_not_blamed_for_a_link_that_no_grid_could_obey():
    board = Board(4, "12" + BLANK * 14, ["palindrome r1c1 r1c2"])
    reason = explain_clash(board, Counter(constraints_of(board)), Budget())
    assert "the rules contradict each other, whatever" in reason
