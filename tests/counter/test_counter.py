import random
import threading

import pytest
from hypothesis import given

import brute
from strategies import (
    constraints_of,
    doubtful_boards,
    empty_board,
    examples,
    givens_as_rules,
    make_rule,
    random_board,
    seeds,
    with_wild_givens,
)
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SIZES, with_cell
from twinsudoku.core.board import Board
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of
from twinsudoku.counter.kernels.counting import UNFINISHED
from twinsudoku.cpsat.one_grid import other_solution

CLASSIC = constraints_of(empty_board(9))


def assert_lists_every_solution(board):
    constraints = constraints_of(board)
    listed = Counter(constraints).solutions(board.givens, 10**6, Budget())
    assert sorted(listed) == brute.solutions(board, board.givens)


@examples(20)
@given(doubtful_boards())
def test_the_general_solver_lists_what_backtracking_does(board):
    assert_lists_every_solution(board)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("plain", [True, False])
def test_every_size(size, plain):
    rng = random.Random(size)
    board = random_board(rng, size, 30, plain=plain)
    assert_lists_every_solution(board)
    assert_lists_every_solution(with_wild_givens(rng, board))


@examples(8)
@given(seeds)
def test_the_band_solver_lists_what_backtracking_does(seed):
    rng = random.Random(seed)
    board = random_board(rng, 9, 100, plain=True)
    parities = tuple(make_rule(name, (rng.randrange(81),)) for name in ("odd", "even"))
    pencilled = empty_board(9, *givens_as_rules(board.givens))
    assert Counter(constraints_of(pencilled)).encoding.has_bands
    assert_lists_every_solution(board)
    assert_lists_every_solution(with_wild_givens(rng, board))
    assert_lists_every_solution(Board(9, board.givens, parities))
    listed = Counter(constraints_of(pencilled)).solutions(pencilled.givens, 10**6, Budget())
    assert sorted(listed) == brute.solutions(empty_board(9), board.givens)


def test_more_full_groups_than_the_solver_seeks_hidden_singles_in():
    rng = random.Random(0)
    board = random_board(rng, 6, 200, plain=True)
    grid = brute.solutions(board, board.givens, 1)[0]
    places = [[cell for cell in range(36) if grid[cell] == symbol] for symbol in "123456"]
    fixed = [[cell for cell in cells if board.givens[cell] != BLANK] or cells for cells in places]
    groups = {tuple(map(rng.choice, [*fixed[:-1], places[-1]])) for _ in range(400)}
    crowded = Board(
        6, board.givens, tuple(make_rule("distinct", cells) for cells in sorted(groups))
    )
    assert len(constraints_of(crowded).items) > 64
    assert_lists_every_solution(crowded)


def pigeonholes(rng):
    """Return a sparse 9x9 board whose top left box has two cells left for three digits.

    The other digits crowd the opposite box, which draws the guesses away.
    """
    a, b, c, *others = rng.sample("123456789", 9)
    givens = BLANK * 81
    for cells in ((3, 4, 5), (15, 16, 17), (27, 36, 45)):
        for cell, symbol in zip(cells, rng.sample([a, b, c], 3), strict=True):
            givens = with_cell(givens, cell, symbol)
    for cell, symbol in zip(
        rng.sample([60, 61, 62, 69, 70, 71, 78, 79, 80], 6), others, strict=True
    ):
        givens = with_cell(givens, cell, symbol)
    return givens


def test_sparse_boards_with_no_solution_are_refuted_with_little_work():
    counter, handed_over = Counter(CLASSIC), 0
    for seed in range(8):
        givens = pigeonholes(random.Random(seed))
        assert other_solution(CLASSIC, givens, [], Budget()) is None
        assert counter.count(givens, 1, Budget(work=0.1)) == 0
        handed_over += not counter.solver["in_bands"]
    assert handed_over


@pytest.mark.parametrize("seed", range(4))
def test_the_hand_over_loses_and_repeats_no_solution(seed):
    board = random_board(random.Random(seed), 9, 100, plain=True)
    expected, counter = brute.solutions(empty_board(9), board.givens), Counter(CLASSIC)
    for before in (1, len(expected) // 2):
        counter.begin(board.givens)
        listed = counter.encoding.unpack(counter.advance(before, Budget()))
        counter.solver["fruitless"] = 10**6  # as if the band solver had been failing for long
        while not counter.finished:
            listed += counter.encoding.unpack(counter.advance(7, Budget()))
        assert not counter.solver["in_bands"]
        assert sorted(listed) == expected


@pytest.mark.parametrize(("size", "plain"), [(6, False), (9, True), (9, False), (12, True)])
def test_a_search_resumes_where_its_budget_ended(size, plain):
    board = random_board(random.Random(1), size, 60, plain=plain)
    counter, listed, slices = Counter(constraints_of(board)), [], 0
    counter.begin(board.givens)
    while not counter.finished:
        listed += counter.encoding.unpack(counter.advance(100, Budget(work=1e-9)))
        slices += 1
    assert slices >= len(listed) > 1
    assert sorted(listed) == brute.solutions(board, board.givens)


@pytest.mark.parametrize("size", [6, 9])
def test_a_spent_budget_is_an_error_and_leaves_the_counter_usable(size):
    board = random_board(random.Random(2), size, 50, plain=True)
    counter, stop = Counter(constraints_of(board)), threading.Event()
    stop.set()
    for budget in (Budget(work=0.001), Budget(stop=stop)):
        with pytest.raises(OutOfTimeError):
            counter.count(BLANK * size**2, 10**9, budget)
    expected = brute.solutions(board, board.givens)
    assert sorted(counter.solutions(board.givens, 100, Budget())) == expected


@pytest.mark.parametrize("size", [6, 9, 16])
def test_a_limit_is_met_exactly_across_blocks(size):
    board = empty_board(size)
    counter = Counter(constraints_of(board))
    listed = counter.solutions(board.givens, 9001, Budget())
    assert len(set(listed)) == len(listed) == 9001
    assert all(brute.obeys(board, each) for each in listed[::500])


@pytest.mark.parametrize("limit", [1, 2, 5000])
def test_quick_counts_are_right_or_left_open(limit):
    rng = random.Random(3)
    puzzles = [with_wild_givens(rng, random_board(rng, 6, 20, plain=True)).givens for _ in range(8)]
    board = empty_board(6)
    counter = Counter(constraints_of(board))
    *counts, endless = counter.quick_counts(digits_of([*puzzles, BLANK * 36]), limit)
    assert counts == [len(brute.solutions(board, each, limit)) for each in puzzles]
    assert endless in (limit, UNFINISHED)
