import random
import threading
from functools import partial
from itertools import count as numbers

import pytest

from strategies import random_board, with_wild_givens
from twinsudoku import Board, count
from twinsudoku.base.budget import Budget
from twinsudoku.core.board import BoardRun
from twinsudoku.counter import tallies as module
from twinsudoku.counter.tallies import tallies

UNLIMITED = partial(Budget, None, None)
EMPTY, FORCED = Board(9, "." * 81), Board(4, "123434122143432.")


def tallied(boards, limit=10**18, workers=2, stop=None):
    return tallies(map(BoardRun.of, boards), limit, UNLIMITED, workers, stop or threading.Event())


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("limit", [2, 6000])
def test_a_mixed_list_is_answered_in_order(workers, limit, monkeypatch):
    monkeypatch.setattr(module, "_LEAST_TO_A_CALL", 3)
    rng, boards = random.Random(5), []
    for size in (4, 6, 9, 12, 16, 4):
        board = random_board(rng, size, 3, plain=size > 6)
        boards += [board, *(with_wild_givens(rng, board) for _ in range(3))]
        boards.insert(-2, Board(size, "." * size**2, board.rules))
    answers = "".join(tallied(boards, limit, workers))
    assert answers.split() == [str(count(board, limit=limit)) for board in boards]


def test_slow_boards_are_counted_side_by_side(monkeypatch):
    together = threading.Barrier(2, timeout=30)
    monkeypatch.setattr(module, "count_within", lambda *_: together.wait())
    assert sorted(tallied([EMPTY, EMPTY])) == ["0\n", "1\n"]


def test_an_endless_list_is_read_only_a_little_ahead():
    taken = numbers()
    answers = tallied(FORCED for _ in taken)
    assert set(next(answers).split()) == {"1"}
    answers.close()
    assert next(taken) < 10_000


def test_a_stop_cuts_the_current_count_short_and_ends_the_list():
    stop = threading.Event()
    answers = tallied([FORCED, FORCED, EMPTY, EMPTY, FORCED], stop=stop)
    assert next(answers) == "1\n1\n"
    threading.Timer(0.05, stop.set).start()
    (last,) = answers
    assert last.endswith("+\n")


def test_no_search_outlives_its_reader():
    before = threading.active_count()
    answers = tallied([FORCED, FORCED, EMPTY, EMPTY])
    next(answers)
    answers.close()
    assert threading.active_count() <= before
