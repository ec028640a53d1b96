import pickle
import subprocess
import sys

import pytest

import brute
import twinsudoku


def test_every_public_name_exists_and_no_other():
    assert [getattr(twinsudoku, name).__name__ for name in twinsudoku.__all__] == twinsudoku.__all__
    with pytest.raises(AttributeError):
        twinsudoku.Counter  # noqa: B018


def test_reading_a_board_loads_no_solver():
    code = "import sys, twinsudoku; list(twinsudoku.read_boards('.' * 16)); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "ortools"} & set(loaded)


def test_from_a_typed_board_to_a_puzzle():
    (board,) = twinsudoku.read_boards("12" + "." * 14)
    grids = brute.solutions(board, board.givens)
    assert str(twinsudoku.count(board)) == str(len(grids))
    assert str(twinsudoku.count(board, limit=2)) == "2+"
    assert twinsudoku.complete(board) == grids[0]
    result = twinsudoku.solve(board, twinsudoku.Settings(work_limit=10))
    assert str(twinsudoku.count(twinsudoku.Board(4, result.puzzle))) == "2"
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(("size", "givens"), [(3, "." * 9), (4, "." * 15), (4, "." * 15 + "5")])
def test_a_malformed_board_is_refused(size, givens):
    with pytest.raises(twinsudoku.InputError):
        twinsudoku.Board(size, givens)


@pytest.mark.parametrize("limits", [{"limit": 0}, {"time_limit": -1}])
def test_bad_limits_are_refused(limits):
    with pytest.raises(twinsudoku.InputError, match="limit must be"):
        twinsudoku.count(twinsudoku.Board(4, "." * 16), **limits)
