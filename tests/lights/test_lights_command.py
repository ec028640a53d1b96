"""`twinsudoku lights`, from its input to its output."""

import json
import subprocess
import sys

import pytest

from twinsudoku.cli import main
from twinsudoku.lights.planner import Planner

CASE = "2 3\n1 0 0\n1 1 0\n0 1 1\n1 0 1\n"
ANSWER = "2\n0 1\n1 2 3\n"


@pytest.fixture
def lights(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags, encoding="utf-8"):
        (tmp_path / "panel.in").write_bytes(text.encode(encoding))
        return main(["lights", "panel.in", *flags]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CASE, "utf-8"),
        (CASE, "utf-8-sig"),
        (CASE.replace("\n", "\r\n"), "utf-16"),
        ("\n2 3\n\n100\n110\n \n011\n101", "utf-8"),
        ("2,3,\n1,0,0\n1,1,0\n,,\n0,1,1\n1,0,1\n", "utf-8"),
        (CASE.replace(" ", "\t"), "utf-8"),
    ],
)
def test_the_judges_format_however_it_was_saved(lights, text, encoding):
    assert lights(text, encoding=encoding) == (0, ANSWER, "")


def test_an_unchanged_panel_takes_no_moves(lights):
    assert lights("1 2\n01\n01\n") == (0, "0\n", "")


def test_no_plan_is_an_answer_with_a_reason(lights):
    status, out, err = lights("1 3\n100\n000\n")
    assert (status, out) == (0, "-1\n")
    assert "row 1 has 1 of 3 lamps lit" in err
    record = json.loads(lights("1 3\n100\n000\n", "--json")[1])
    assert (record["status"], record["moves"], record["shortest"]) == ("infeasible", None, False)


def test_json(lights):
    assert json.loads(lights(CASE, "--json")[1]) == {
        "status": "optimal",
        "shortest": True,
        "length": 2,
        "bound": 2,
        "reason": None,
        "moves": [[0, 1], [1, 2, 3]],
    }


def test_show_draws_each_move(lights):
    assert lights(CASE, "--show")[1].split("\n\n") == [
        "start\n  # . .\n  # # .",
        "move 1 of 2: flip row 1\n  . # # <\n  # # .",
        "move 2 of 2: swap columns 2 and 3\n  . # #\n  # . #\n    ^ ^\n",
    ]


def test_show_lists_the_moves_of_a_large_panel(lights):
    status, out, err = lights(f"1 40\n{'0' * 40}\n{'1' * 40}\n", "--show")
    assert (status, out) == (0, "1\n0 1\n")
    assert "--show draws up to 32" in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", ": the input is empty"),
        ("2\n", ", line 1: expected two whole numbers"),
        ("0 3\n", ", line 1: a panel needs at least one row"),
        ("1 3\n\n1 0\n101\n", ", line 3: too few cells; row 1 of the start needs 3 and has 2"),
        ("1 3\n101\n1011\n", ", line 3: too many cells; row 1 of the target needs 3 and has 4"),
        ("1 3\n1 2 1\n101\n", ", line 2: cell 2 holds '2'"),
        ("2 1\n1\n0\n1\n", ", line 4: too few rows; the input ends before row 2 of the target"),
        (CASE + "111\n", ", line 6: too many rows"),
    ],
)
def test_bad_input_gets_one_line(lights, text, message):
    status, out, err = lights(text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"panel.in{message}" in err


def test_a_bad_time_limit_is_refused(lights):
    status, _, err = lights(CASE, "--time-limit", "nan")
    assert status == 2 and "time-limit must be a number above 0" in err


def test_ctrl_c_prints_the_plan_so_far(lights, monkeypatch):
    def interrupted(self, time_limit):
        raise KeyboardInterrupt

    monkeypatch.setattr(Planner, "search", interrupted)
    status, out, _ = lights(CASE)
    assert (status, out) == (130, ANSWER)


def test_distinct_columns_load_no_heavy_library():
    script = (
        "import sys; from twinsudoku.cli import main; main(['lights']); "
        "print({'numba', 'numpy', 'ortools'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=CASE, capture_output=True, text=True, check=True
    )
    assert done.stdout == ANSWER + "set()\n"


def test_a_plan_that_is_not_proved_says_so(lights):
    case = "3 6\n100000\n010000\n001000\n010000\n001000\n000100\n"
    status, _, err = lights(case, "--time-limit", "1e-9")
    assert status == 0 and "not proved shortest: 3 moves, lower bound 2" in err
    assert lights(case)[2] == ""
