"""Programs and files of the first release keep working. That release wrote all of `format1/`."""

import inspect
import json
import pickle
import re
import shutil
from dataclasses import dataclass, fields
from pathlib import Path

import pytest

import twinsudoku
from twinsudoku.core.settings import Kind, flag
from twinsudoku.runs.jobs import chosen_settings

STORED = Path(__file__).parent / "format1"
FLAGS = json.loads((STORED / "flags.json").read_text())
CALLS = {
    "Board": ("size givens rules name title alphabet", ""),
    "Count": ("solutions exact", ""),
    "Flip": ("row", ""),
    "Progress": ("seconds differing bound", ""),
    "Result": (
        "",
        "name board status reason givens keep_givens puzzle first second differing bound "
        "bound_source clues minimal seconds work seed trace",
    ),
    "Settings": ("", "time_limit work_limit target seed workers method givens keep_givens cpsat"),
    "Swap": ("left right", ""),
    "complete": ("board", "time_limit"),
    "count": ("board", "limit time_limit"),
    "read_boards": ("source", "notify alphabet"),
    "solve": ("board settings", "on_progress stop"),
    "solve_lights": ("start target", "time_limit"),
}
"""The arguments by place, and those by name."""


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.mark.parametrize("name", CALLS)
def test_a_call_takes_the_arguments_that_it_took(name):
    by_place, by_name = map(str.split, CALLS[name])
    signature = inspect.signature(getattr(twinsudoku, name))
    bound = signature.bind(*by_place, **dict.fromkeys(by_name))
    assert [bound.arguments[each] for each in by_place] == by_place


def test_no_name_is_lost_or_hidden_by_a_module():
    for name in (*CALLS, "InputError", "LightsPlan", "OutOfTimeError"):
        assert name in twinsudoku.__all__
        assert callable(getattr(twinsudoku, name))


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_the_flags_that_it_had(command, run):
    assert set(re.findall(r"--[a-z-]+", run(command, "--help").out)) >= set(FLAGS[command])


def test_a_rule_keeps_its_name_cells_and_words_as_written():
    (board,) = twinsudoku.read_boards(STORED / "boards" / "spellings.txt")
    copy = pickle.loads(pickle.dumps(board))
    assert (copy, hash(copy)) == (board, hash(board))
    assert [(rule.name, rule.cells, rule.words) for rule in copy.rules] == [
        ("boxes", (), ("2", "x", "2")),
        ("white", (0, 1), ("01",)),
        ("whisper", (8, 12), ("2",)),
        ("only", (15,), ("4", "1", "3", "3")),
        ("forbid", (5, 9), ("2-1", "1-2")),
        ("across", (2,), ("differ",)),
    ]


def test_a_result_shows_itself_in_a_notebook():
    result = twinsudoku.solve(twinsudoku.Board(4, "12" + "." * 14))
    assert "<svg" in result._repr_svg_()


@pytest.mark.parametrize("path", ["solved.jsonl", "batch/results.jsonl", "tuning/runs.jsonl"])
def test_stored_results_are_confirmed(path, run):
    ran = run("verify", STORED / path)
    assert ran.status == 0
    assert len(ran.out.splitlines()) == len((STORED / path).read_text().splitlines())


@pytest.mark.parametrize(
    ("command", "source", "journal", "flags"),
    [
        ("batch", "boards", "batch/results.jsonl", ["--work-limit", 1]),
        ("tune", "boards/xv.txt", "tuning/runs.jsonl", ["--max-time", 1, "--seeds", 2]),
    ],
)
def test_a_stored_folder_resumes_with_nothing_solved_again(
    command, source, journal, flags, stored, run
):
    ran = run(command, stored / source, "--out", (stored / journal).parent, *flags)
    assert "saved in" in ran.err
    assert (stored / journal).read_bytes() == (STORED / journal).read_bytes()


def test_a_new_setting_leaves_the_stored_keys_alone():
    @dataclass(frozen=True, kw_only=True)
    class Later(twinsudoku.Settings):
        novelty: str = flag("digits", Kind(lambda _, value: value), "a later flag")

    assert len(fields(Later)) > len(fields(twinsudoku.Settings))
    assert chosen_settings(Later(work_limit=1.0)) == {"work_limit": 1.0}


def test_stored_settings_are_read(run):
    config = STORED / "tuning" / "recommended.toml"
    (result,) = run("solve", "12" + "." * 14, "--config", config, "--json").results
    assert result["puzzle"]
