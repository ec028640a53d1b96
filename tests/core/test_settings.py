import json
import math
import pickle

import numpy as np
import pytest

from twinsudoku import InputError, Settings
from twinsudoku.base.arguments import check_type


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("time_limit", [0, -1, math.inf, math.nan, 10**400, "5", True, np.True_, np.ones(2)]),
        ("work_limit", [0, math.nan]),
        ("target", [0, 1.5]),
        ("seed", [-1, "1", False]),
        ("workers", [0, 10**6, 2.0, np.float32(2)]),
        ("method", ["scan", None, np.array(["auto", "auto"])]),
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


def test_numpy_values_are_stored_as_plain_ones():
    plain = {"time_limit": 2.5, "work_limit": 3, "seed": 7, "keep_givens": True, "method": "cpsat"}
    wrapped = {name: np.array([value])[0] for name, value in plain.items()}
    ours = Settings(**wrapped, cpsat={"symmetry_level": np.int8(1), "use_lns": np.False_})
    theirs = Settings(**plain, cpsat={"symmetry_level": 1, "use_lns": False})
    assert json.dumps(vars(ours)) == json.dumps(vars(theirs))


def test_a_parameter_is_named_by_text():
    with pytest.raises(InputError, match="name must be of type str, not 1"):
        Settings(cpsat={1: 1})


def test_a_wrong_type_is_named_with_the_right_ones():
    check_type("settings", None, Settings | None)
    with pytest.raises(InputError, match=r"^settings must be of type Settings or None, not \{\}$"):
        check_type("settings", {}, Settings | None)


def test_a_blank_pattern_is_called_blank():
    with pytest.raises(InputError, match="the pattern is blank"):
        Settings(pattern=" \n")
