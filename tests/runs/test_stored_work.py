"""What is made of the files that an output folder already holds. Jobs run in this process."""

import pytest

from runs.samples import EASY, pair_of, rewrite, rows, run, summary, write_boards
from twinsudoku import Board, Settings, formats, solve
from twinsudoku.runs.tune import plots


@pytest.fixture
def command(tmp_path, solved):
    boards = write_boards(tmp_path / "boards", a=EASY[0])
    return lambda name, *flags: run(name, boards, "--out", tmp_path / "out", "--seed", 1, *flags)


@pytest.mark.parametrize("name", ["results.jsonl", "interrupted.jsonl"])
def test_improving_starts_from_the_stored_pair_once(command, solved, tmp_path, name):
    journal = tmp_path / "out/results.jsonl"
    command("batch", "--work-limit", 10)
    (stored,) = rewrite(journal, status="feasible", bound=16)
    journal.rename(journal.with_name(name))
    for _ in range(2):
        assert command("batch", "--work-limit", 20, "--improve") == 0
    assert [job.start for job in solved] == [None, pair_of(stored)]
    assert (rows(journal)[-1]["status"], pair_of(rows(journal)[-1])) == ("optimal", pair_of(stored))


@pytest.mark.parametrize(
    ("damage", "flags"),
    [({}, []), ({}, ["--improve", "--keep-givens"]), ({"clues": 0}, ["--improve"])],
    ids=["not asked for", "another question", "a false proof"],
)
def test_nothing_is_carried_over(command, solved, tmp_path, damage, flags):
    command("batch", "--work-limit", 10)
    rewrite(tmp_path / "out/results.jsonl", **damage)
    assert command("batch", "--work-limit", 20, *flags) == 0
    assert [job.start for job in solved] == [None, None]


def test_a_start_that_is_no_twin_pair_is_passed_over():
    apart = "1234341221434321", "2143432112343412"
    assert solve(Board(4, "." * 16), Settings(work_limit=10), start=apart).differing == 12


def test_a_row_that_ignores_its_settings_is_false(command, solved, tmp_path):
    command("batch", "--work-limit", 10, "--keep-givens")
    rewrite(tmp_path / "out/results.jsonl", keep_givens=False)
    assert command("batch", "--work-limit", 10, "--keep-givens") == 0
    assert len(solved) == 2


@pytest.mark.parametrize(
    "damage", [{"differing": 16}, {"trace": [[0.1, 16, 16]]}, {"board_key": "another"}]
)
def test_a_tuning_does_its_false_runs_again(command, tmp_path, monkeypatch, damage):
    monkeypatch.setattr(plots, "save_plots", lambda *_: [])
    monkeypatch.setattr("twinsudoku.runs.tune.analysis.MARGIN_SECONDS", 900)
    journal, flags = tmp_path / "out/runs.jsonl", ["--max-time", 900, "--seeds", 1]
    command("tune", *flags)
    true, false = rows(journal), rewrite(journal, **damage)
    assert command("tune", *flags) == 0
    assert rows(journal.with_suffix(".damaged")) == false
    assert [*map(pair_of, rows(journal))] == [*map(pair_of, true)]


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("batch", "summary.csv", "name,status,price\nrent,paid,900\n"),
        ("batch", "results.jsonl", '{"name": "another program"}\n'),
        ("batch", "results.jsonl", '{"format": 1, "name": "saved by solve --json"}\n'),
        ("batch", "results.damaged", "a list of repairs"),
        ("batch", "interrupted.jsonl", "[1]\n"),
        ("batch", "twinsudoku.json", "my notes"),
        ("tune", "twinsudoku.json", '{"format": 2, "seed": 1}'),
        ("batch", "twinsudoku.json", '{"time_limit": 5}'),
        ("tune", "recommended.toml", "time_limit = 5\n"),
        ("tune", "goal.png", "a goal, by Matplotlib"),
        ("tune", "distance-2.png", "a view"),
    ],
)
def test_a_file_that_is_not_ours_stops_the_command(command, tmp_path, capsys, name, file, content):
    path = tmp_path / "out" / file
    path.parent.mkdir()
    path.write_text(content)
    assert command(name) == 2
    assert f"{path}: twinsudoku did not write this" in capsys.readouterr().err
    assert [each.read_text() for each in path.parent.iterdir()] == [content]


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("summary.csv", lambda text: text + b"a note of mine\r\n"),
        ("pictures/puzzle-a.svg", lambda text: text + b"<!-- retouched -->"),
        ("twinsudoku.json", lambda _: b"my notes"),
    ],
)
def test_a_file_that_was_edited_is_the_users(command, solved, tmp_path, name, edit):
    command("batch", "--work-limit", 10, "--pictures")
    path = tmp_path / "out" / name
    path.write_bytes(edited := edit(path.read_bytes()))
    assert command("batch", "--work-limit", 20, "--pictures") == 2
    assert (path.read_bytes(), len(solved)) == (edited, 1)


def test_the_picture_of_a_later_puzzle_is_checked_before_any_work(command, solved, tmp_path):
    (mine := tmp_path / "p-a~2.png").write_text("mine")
    assert command("batch", "--puzzles", 2, "--picture", tmp_path / "p.png") == 2
    assert (mine.read_text(), solved) == ("mine", [])


def test_a_journal_is_not_its_own_input(command, tmp_path, capsys):
    command("batch", "--work-limit", 10)
    assert run("batch", tmp_path / "out/results.jsonl", "--out", tmp_path / "out") == 2
    assert "this is the input" in capsys.readouterr().err


def test_boards_in_the_output_folder_are_read_whatever_their_names(solved, tmp_path):
    write_boards(tmp_path / "pictures", a=EASY[0])
    names = ["b.svg", "pictures.json", "runs.jsonl"]
    for name, board in zip(names, EASY[1:], strict=False):
        (tmp_path / name).write_text(board)
    for _ in range(2):
        assert run("batch", tmp_path, "--out", tmp_path, "--work-limit", 10, "--pictures") == 0
        assert {row["name"] for row in summary(tmp_path)} == {"pictures/a.txt", *names}
    assert (tmp_path / "pictures.json").read_text() == EASY[2]


def test_a_hidden_board_is_named(command, tmp_path, capsys):
    write_boards(tmp_path / "boards", **{".b": EASY[1]})
    assert command("batch", "--work-limit", 10) == 0
    assert ".b.txt" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["batch", "tune"])
def test_as_read_reaches_the_reader(command, tmp_path, monkeypatch, name):
    heard = []
    monkeypatch.setattr(formats, "read_boards", lambda _, **how: heard.append(how["as_read"]) or ())
    (config := tmp_path / "flags.toml").write_text("as-read = true")
    for flags in ([], ["--as-read"], ["--config", config]):
        command(name, *flags)
    assert heard == [False, True, True]
