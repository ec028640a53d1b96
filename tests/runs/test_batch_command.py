import json
import shutil
from importlib.metadata import version

import pytest

from runs.samples import EASY, IMPOSSIBLE, NO_LIMIT, rows, run, summary, write_boards
from twinsudoku.runs import runner


def batch(folder, *flags):
    return run("batch", folder / "boards", "--out", folder / "out", *NO_LIMIT, *flags)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    write_boards(folder / "boards", a=EASY[0], b=EASY[1], copy=EASY[0], list="\n".join(EASY[2:5]))
    assert batch(folder, "--jobs", 2) == 0
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


@pytest.fixture
def journal(folder):
    return folder / "out" / "results.jsonl"


def test_every_board_has_a_row_and_a_copy_is_solved_once(folder, journal):
    saved = {row["name"]: row for row in rows(journal)}
    names = ["a.txt", "b.txt", "copy.txt", "list.txt:1", "list.txt:2", "list.txt:3"]
    assert sorted(row["name"] for row in rows(journal)) == names
    assert [row["name"] for row in summary(folder / "out")] == names
    assert {row["status"] for row in saved.values()} == {"optimal"}
    assert saved["copy.txt"] == saved["a.txt"] | {"name": "copy.txt"}


def test_renaming_deleting_and_other_jobs_solve_nothing(folder, journal, capsys):
    before = journal.read_bytes()
    (folder / "boards/b.txt").rename(folder / "boards/renamed.txt")
    (folder / "boards/list.txt").unlink()
    assert batch(folder, "--jobs", 1, "--json") == 0
    assert journal.read_bytes() == before
    printed = [json.loads(line)["name"] for line in capsys.readouterr().out.splitlines()]
    assert printed == ["a.txt", "copy.txt", "renamed.txt"]
    assert [row["name"] for row in summary(folder / "out")] == printed


def test_a_rerun_does_what_is_torn_edited_or_failed(folder, journal):
    saved = {row["name"]: row for row in rows(journal)}
    pair = dict.fromkeys(
        ["bound", "bound_source", "minimal", "puzzle", "first", "second", "differing", "clues"]
    )
    pair |= dict.fromkeys(["logic", "fork", "branches", "score", "related"])
    failed = saved.pop("list.txt:1") | {"status": "error", "reason": "it died"} | pair
    torn = json.dumps(saved.pop("list.txt:2"))[:30]
    journal.write_text("".join(json.dumps(row) + "\n" for row in [*saved.values(), failed]) + torn)
    write_boards(folder / "boards", b=IMPOSSIBLE, broken="123\n45")
    assert batch(folder, "--jobs", 1) == 1
    assert rows(journal)[:4] == list(saved.values())
    assert [(row["name"], row["status"]) for row in rows(journal)[5:]] == [
        ("broken.txt", "error"),
        ("b.txt", "infeasible"),
        ("list.txt:1", "optimal"),
        ("list.txt:2", "optimal"),
    ]
    assert summary(folder / "out")[1]["status"] == "infeasible"
    before = journal.read_bytes()
    assert batch(folder) == 1
    assert journal.read_bytes() == before


def store(journal, saved):
    journal.write_text("".join(json.dumps(row) + "\n" for row in saved))


def test_rows_record_their_version(journal):
    assert {row["versions"]["twinsudoku"] for row in rows(journal)} == {version("twinsudoku")}


def test_false_rows_are_set_aside_and_solved_again(folder, journal, capsys):
    true = {row["name"]: row for row in rows(journal)}
    false = [
        true["b.txt"] | {"first": "x"},
        true["list.txt:1"] | {"differing": 16, "bound": 16},
        true["a.txt"] | {"key": true["list.txt:2"]["key"], "name": "list.txt:2"},
    ]
    store(journal, [true["a.txt"], true["copy.txt"], *false, true["list.txt:3"]])
    assert batch(folder, "--jobs", 1) == 0
    assert "line 3 (false: first is not 16 cells" in capsys.readouterr().err
    assert rows(journal.with_suffix(".damaged")) == false
    again = {row["name"]: row["puzzle"] for row in rows(journal)}
    assert again == {name: row["puzzle"] for name, row in true.items()}


def test_a_false_row_does_not_hide_the_true_one_before_it(folder, journal):
    saved = rows(journal)
    store(journal, [*saved, saved[0] | {"clues": 0}])
    assert batch(folder) == 0
    assert rows(journal) == saved


def test_improving_keeps_proofs_under_any_other_effort(folder, journal, capsys):
    seconds = {row["name"]: row["seconds"] for row in rows(journal)}
    flags = ["--improve", "--json", "--time-limit", 77, "--seed", 5, "--method", "cpsat"]
    assert batch(folder, *flags) == 0
    said, stored = capsys.readouterr(), journal.read_bytes()
    assert "0 to solve" in said.err
    printed = map(json.loads, said.out.splitlines())
    assert {row["name"]: row["seconds"] for row in printed} == seconds
    assert batch(folder, *flags) == batch(folder, *flags[1:]) == 0
    assert journal.read_bytes() == stored


def test_results_do_not_depend_on_order_or_jobs(journal, tmp_path):
    def puzzles(path):
        return {(row["board"], row["seed"], row["puzzle"], row["second"]) for row in rows(path)}

    write_boards(tmp_path / "boards", all="\n".join(reversed(EASY[:5])))
    assert batch(tmp_path, "--jobs", 1, "--seed", rows(journal)[0]["batch_seed"]) == 0
    assert puzzles(tmp_path / "out/results.jsonl") == puzzles(journal)


def test_pictures_get_distinct_names_and_are_drawn_once(folder):
    for name in ("list.txt", "copy.txt"):
        (folder / "boards" / name).unlink()
    (folder / "boards/b.txt").rename(folder / "boards/a.sdk")
    assert batch(folder, "--pictures") == 0
    drawn = {path: path.stat().st_mtime_ns for path in folder.glob("out/pictures/*.svg")}
    assert {path.name for path in drawn} == {"puzzle-a.svg", "puzzle-a~2.svg"}
    assert all("<svg" in path.read_text() for path in drawn)
    assert batch(folder, "--pictures") == 0
    assert {path: path.stat().st_mtime_ns for path in drawn} == drawn


def test_more_jobs_than_cores_get_a_warning(folder, monkeypatch, capsys):
    monkeypatch.setattr(runner, "available_cores", lambda: 4)
    batch(folder)
    assert "warning" not in capsys.readouterr().err
    batch(folder, "--jobs", 5)
    assert "warning" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing"], "missing: no such directory"),
        (["empty"], "empty: no board files"),
        (["boards", "--jobs", "0"], "jobs must be"),
        (["boards", "--out", "boards/a.txt"], "must be a folder"),
        (["boards", "--picture", "a.gif"], "gif"),
        (["boards", "--picture", "missing/a.png"], "no folder missing"),
        (["boards", "--cpsat", "no_such_parameter=1"], "no_such_parameter"),
        (["boards", "--alphabet", "AA"], "alphabet"),
        (["boards", "--scheduler", "tpc://127.0.0.1:8786"], "unknown address scheme"),
        (["boards", "--scheduler", ""], "needs an address"),
    ],
)
def test_bad_usage_gets_one_line(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    write_boards(tmp_path / "boards", a=EASY[0])
    write_boards(tmp_path / "empty")
    assert run("batch", *words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
