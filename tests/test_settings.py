import math
import pickle

import pytest

from twinsudoku import InputError, Settings


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("time_limit", [0, -1, math.inf, math.nan, 10**400, "5", True]),
        ("work_limit", [0, math.nan]),
        ("target", [0, 1.5]),
        ("seed", [-1, "1", False]),
        ("workers", [0, 10**6, 2.0]),
        ("method", ["scan", None]),
        ("givens", ["second"]),
        ("keep_givens", ["yes", 1]),
        ("cpsat", ["num_workers=1"]),
    ],
)
def test_a_bad_value_is_refused_under_the_name_of_its_flag(name, values):
    for value in values:
        with pytest.raises(InputError, match=f"^{name.replace('_', '-')} must be"):
            Settings(**{name: value})


def test_pinned_givens_must_be_in_both_grids():
    with pytest.raises(InputError, match="keep-givens"):
        Settings(keep_givens=True, givens="first")


def test_settings_can_be_sent_to_another_process():
    settings = Settings(time_limit=0.5, seed=0, cpsat={"symmetry_level": 1})
    assert pickle.loads(pickle.dumps(settings)) == settings
