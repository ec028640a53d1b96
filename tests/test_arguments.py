"""What `count`, `complete` and `solve_lights` make of a Python caller's arguments."""

import numpy as np
import pytest

from twinsudoku import Board, Count, Flip, InputError, complete, count, solve_lights

EMPTY = Board(4, "." * 16)


def test_numpy_numbers_are_numbers():
    counted = count(EMPTY, limit=np.uint8(255), time_limit=np.float32(600))
    assert repr(counted) == repr(Count(255, exact=False))
    assert complete(EMPTY, time_limit=np.int64(600)) == "1234341221434321"
    plan = solve_lights(np.zeros((1, 2), bool), np.ones((1, 2)), time_limit=np.float16(600))
    assert plan.moves == (Flip(0),)


@pytest.mark.parametrize("wrong", ["." * 16, [0] * 16, np.zeros(16), np.array(1j), {}, object()])
@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("board", count),
        ("board", complete),
        ("limit", lambda wrong: count(EMPTY, limit=wrong)),
        ("time-limit", lambda wrong: count(EMPTY, time_limit=wrong)),
        ("time-limit", lambda wrong: complete(EMPTY, time_limit=wrong)),
        ("start", lambda wrong: solve_lights(wrong, ["0"])),
        ("target", lambda wrong: solve_lights(["0"], wrong)),
        ("time_limit", lambda wrong: solve_lights(["0"], ["1"], time_limit=wrong)),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(name, call, wrong):
    with pytest.raises(InputError, match=f"^{name}"):
        call(wrong)


def test_none_is_refused_where_it_means_nothing():
    with pytest.raises(InputError, match=r"^limit"):
        count(EMPTY, limit=None)
    with pytest.raises(InputError, match=r"^time_limit"):
        solve_lights(["0"], ["1"], time_limit=None)
