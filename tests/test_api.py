import pickle
import subprocess
import sys
import time
from dataclasses import replace
from itertools import islice

import numpy as np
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


@pytest.fixture(scope="module")
def dotted():
    board = twinsudoku.Board(4, "." * 16, title="Zw\u00f6lf")
    return twinsudoku.solve(board, twinsudoku.Settings(clues="kropki", work_limit=0.1, seed=1))


def test_a_masked_cell_is_a_blank():
    digits = np.ma.masked_greater(np.tile([1, 2, 3, 9], (4, 1)), 2)
    assert twinsudoku.Board(4, digits).givens == "12.." * 4


def test_listings_may_be_interleaved_with_each_other_and_with_counts():
    board = twinsudoku.Board(5, "12345" + "2" + "." * 19)
    pairs = []
    for pair in zip(twinsudoku.solutions(board), twinsudoku.solutions(board), strict=True):
        twinsudoku.count(board, limit=2)
        pairs.append(pair)
    assert sorted(pairs) == [(grid, grid) for grid in brute.solutions(board)]


def test_a_listing_is_lazy_and_heeds_its_limits():
    empty = twinsudoku.Board(9, "." * 81)
    grids = twinsudoku.solutions(empty)
    seen = set(islice(grids, 4096))
    twinsudoku.count(replace(empty, givens="11" + "." * 79))
    assert len(seen.union(islice(grids, 5000))) == 9096
    assert len(list(twinsudoku.solutions(empty, limit=5000))) == 5000
    assert list(twinsudoku.solutions(replace(empty, givens="11" + "." * 79))) == []
    with pytest.raises(twinsudoku.OutOfTimeError):
        list(twinsudoku.solutions(empty, time_limit=0.01))
    with pytest.raises(twinsudoku.InputError, match="limit must be"):
        twinsudoku.solutions(empty, limit=0)


def test_the_callers_time_is_not_charged_to_a_listing(monkeypatch):
    grids = twinsudoku.solutions(twinsudoku.Board(9, "." * 81), limit=9000, time_limit=60)
    next(grids)
    clock = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + 100)
    assert len(list(grids)) == 8999


def test_saved_results_load_whole_and_the_commands_read_them(tmp_path, run, dotted):
    none = twinsudoku.solve(twinsudoku.Board(4, "11" + "." * 14))
    twinsudoku.save_results(iter([dotted, none]), path := tmp_path / "saved.jsonl")
    assert twinsudoku.load_results(path) == [dotted, none]
    assert run("verify", path).status == 0
    twinsudoku.save_results(dotted, str(path))
    assert run("count", path).out == "2\n"


def test_a_refused_save_leaves_the_old_file(tmp_path, dotted):
    twinsudoku.save_results(dotted, path := tmp_path / "saved.jsonl")
    for bad in ([dotted, "text"], replace(dotted, differing="16"), None):
        with pytest.raises(twinsudoku.InputError, match="must be"):
            twinsudoku.save_results(bad, path)
    for place in (tmp_path, tmp_path / "missing" / "saved.jsonl"):
        with pytest.raises(twinsudoku.InputError, match="ordinary file"):
            twinsudoku.save_results(dotted, place)
    assert twinsudoku.load_results(path) == [dotted]


def test_a_verdict_is_true_only_if_the_check_ended_with_no_fault(dotted):
    assert twinsudoku.verify(dotted)
    assert not twinsudoku.verify(replace(dotted, differing=1))
    assert not twinsudoku.verify(dotted, time_limit=1e-9)


def test_a_result_is_analysed_as_its_finished_puzzle(dotted):
    advice = twinsudoku.analyse(dotted)
    assert (advice.solutions, advice.spare_rules) == (2, ())
    with pytest.raises(twinsudoku.InputError, match="no puzzle"):
        twinsudoku.analyse(twinsudoku.solve(twinsudoku.Board(4, "11" + "." * 14)))
