import json
import tomllib

import pytest

from runs.samples import EASY, IMPOSSIBLE, rows, run, write_boards
from twinsudoku.core.result import Progress, Result
from twinsudoku.runs import runner
from twinsudoku.runs.jobs import Outcome
from twinsudoku.runs.tune import plots, tuning


def test_real_runs_are_measured_confirmed_and_resumed(tmp_path, monkeypatch, capsys):
    # With so wide a margin, no run here can end on the clock.
    monkeypatch.setattr("twinsudoku.runs.tune.analysis.MARGIN_SECONDS", 300)
    boards = write_boards(tmp_path / "boards", a=EASY[0], b=EASY[1], copy=EASY[0], no=IMPOSSIBLE)
    out = tmp_path / "out"
    words = ["tune", boards, "--out", out, "--max-time", 900, "--seeds", 2, "--jobs", 1]
    assert run(*words) == 1
    said = capsys.readouterr()
    assert "at most" in said.err
    assert "Left out (infeasible): no.txt" in said.out
    assert "confirmed on fresh seeds" in said.out
    saved = rows(out / "runs.jsonl")
    assert [row["phase"] for row in saved] == ["measure"] * 6 + ["confirm"] * 4
    assert len({row["seed"] for row in saved}) == 10
    assert saved[0]["trace"][-1][1:] == [saved[0]["differing"], saved[0]["bound"]]
    assert saved[0]["versions"]["ortools"] and saved[0]["hardware"]["cores"]
    assert (out / "goal.png").exists() and (out / "distance.png").exists()

    assert run(*words, "--json") == 1
    assert rows(out / "runs.jsonl") == saved
    recommended = tomllib.loads((out / "recommended.toml").read_text())
    assert recommended["time_limit"] == json.loads(capsys.readouterr().out)["time_limit"] < 900


class ScriptedPool:
    """Finds 12 cells after 1 s; with two workers, 13. A limit under 3 s gets only 11."""

    def __init__(self, _jobs):
        self.jobs = []
        self.submit = self.jobs.append

    def has_kernels(self):
        return False

    def capacity(self):
        return 1

    def collect(self, _seconds):
        job = self.jobs.pop()
        found = 11 if job.settings.time_limit < 3 else 11 + job.settings.workers
        fields = {"status": "feasible", "puzzle": ".", "differing": found, "minimal": True}
        yield Outcome(job, Result(name="", board="", trace=(Progress(1.0, found, 16),), **fields))

    def close(self):
        pass


@pytest.fixture
def scripted(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runner, "LocalPool", ScriptedPool)
    monkeypatch.setattr(tuning, "audit", lambda *_: None)  # the script's results have no grids
    monkeypatch.setattr(plots, "save_plots", lambda *_: [])
    boards = write_boards(tmp_path / "boards", a=EASY[0])

    def tune(*flags, status=0):
        assert run("tune", boards, "--out", tmp_path / "out", "--json", *flags) == status
        return json.loads(capsys.readouterr().out)

    return tune


def test_a_limit_that_fresh_seeds_refute_is_doubled(scripted):
    first, second = scripted()["trials"]
    assert (first["passed"], second["passed"]) == (False, True)
    assert second["limit"] == 2 * first["limit"] == scripted()["time_limit"]


def test_more_seeds_add_only_the_new_runs(scripted, tmp_path):
    scripted("--seeds", 2)
    scripted("--seeds", 3)
    assert [row["phase"] for row in rows(tmp_path / "out/runs.jsonl")].count("measure") == 3


def test_settings_in_one_folder_are_held_to_one_best_known(scripted):
    assert scripted()["confirmed"]
    comparisons = scripted("--workers", 2)["comparisons"]
    met = {each["settings"]["workers"]: each["smallest_limit"] is not None for each in comparisons}
    assert met == {1: False, 2: True}


def test_a_shorter_limit_is_read_off_the_stored_runs(scripted, tmp_path):
    whole = scripted("--max-time", 20)
    stored = rows(tmp_path / "out/runs.jsonl")
    shorter = scripted("--max-time", 8)
    assert rows(tmp_path / "out/runs.jsonl") == stored
    assert (shorter["max_time"], shorter["time_limit"]) == (8, whole["time_limit"])
    assert [each["settings"]["time_limit"] for each in shorter["comparisons"]] == [20, 8]
    scripted("--max-time", 30)
    assert len(rows(tmp_path / "out/runs.jsonl")) == len(stored) + 5


def test_what_came_after_a_shorter_limit_does_not_count(scripted):
    scripted("--max-time", 20)
    report = scripted("--max-time", 1, status=1)
    assert (report["smallest_limit"], report["ladder"][-1]["with_pair"]) == (None, 0)


def test_a_typed_limit_wins_over_the_file(scripted, tmp_path):
    config = tmp_path / "tune.toml"
    config.write_text("max_time = 7\ntime_limit = 4\n")
    assert scripted("--config", config)["max_time"] == 7
    assert scripted("--config", config, "--time-limit", 5)["max_time"] == 5


@pytest.mark.parametrize("flag", ["--max-time=0", "--seeds=0", "--share=90", "--gap=-1"])
def test_bad_flags_are_named(tmp_path, capsys, flag):
    assert run("tune", write_boards(tmp_path, a=EASY[0]), "--out", tmp_path / "out", flag) == 2
    assert f"{flag[2:].partition('=')[0]} must be" in capsys.readouterr().err
