import os
from contextlib import closing
from dataclasses import replace

import pytest

from runs.samples import EASY, write_boards
from twinsudoku.base.files import Saver
from twinsudoku.core.settings import Settings
from twinsudoku.formats import parse_board, read_boards
from twinsudoku.runs.inventory import Inventory
from twinsudoku.runs.jobs import Job, with_defaults


def listed(source, out):
    with closing(Inventory(source, out, read_boards)) as inventory:
        return [each.name for each in inventory.boards()], [e.name for e in inventory.failures()]


def test_boards_are_named_by_their_path_in_natural_order(tmp_path):
    write_boards(tmp_path, b10=EASY[0], b9=EASY[1])
    write_boards(tmp_path / "more", b9=f"{EASY[2]}\n{EASY[3]}")
    names = ["b9.txt", "b10.txt", "more/b9.txt:1", "more/b9.txt:2"]
    assert listed(tmp_path, tmp_path / "out") == (names, [])
    assert listed(tmp_path / "b9.txt", tmp_path / "out") == (["b9.txt"], [])


def test_loops_and_our_own_files_are_passed_over_and_the_rest_is_named(tmp_path):
    write_boards(tmp_path, a=EASY[0], **{".hidden": "x"})
    write_boards(tmp_path / ".git", config="x")
    write_boards(tmp_path / "out" / "more", mine="x")
    (tmp_path / "loop").symlink_to(tmp_path)
    for folder in (tmp_path, tmp_path / "out"):
        Saver().save(folder / "summary.csv", b"ours")
    assert listed(tmp_path, tmp_path / "out") == (["a.txt"], [])
    with closing(Inventory(tmp_path, tmp_path / "out", read_boards)) as inventory:
        assert [path.name for path in inventory.unread] == [".git", ".hidden.txt", "mine.txt"]


def test_each_unreadable_file_is_one_failure(tmp_path):
    write_boards(tmp_path, a=EASY[0], short="123\n45")
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    (tmp_path / "link").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe")
    assert listed(tmp_path, tmp_path / "out") == (
        ["a.txt"],
        ["binary", "link", "pipe", "short.txt"],
    )


def job(text=EASY[0], **settings):
    return Job.of(parse_board(text), with_defaults(Settings(**{"seed": 1} | settings)))


def test_a_job_is_known_by_content_not_by_name_or_spelling():
    renamed = replace(parse_board(EASY[0]), name="other")
    assert Job.of(renamed, with_defaults(Settings(seed=1))).key == job().key
    assert job(time_limit=10, workers=1, method="auto").key == job().key
    ruled = job(f"{EASY[0]}\n[rules]\ndisjoint\ndiagonals")
    assert ruled.key == job(f"{EASY[0]}\n[rules]\nDiagonals\ndisjoint").key != job().key


@pytest.mark.parametrize(
    "change",
    [
        {"text": EASY[1]},
        {"seed": 2},
        {"time_limit": 3},
        {"work_limit": 10},
        {"workers": 2},
        {"target": 4},
        {"keep_givens": True},
        {"cpsat": {"linearization_level": 1}},
    ],
    ids=str,
)
def test_any_change_makes_a_new_job_but_only_board_and_seed_a_new_seed(change):
    assert job(**change).key != job().key
    reseeded = job(**change).settings.seed != job().settings.seed
    assert reseeded == ("text" in change or "seed" in change)


def test_keys_stay_as_stored_runs_have_them():
    assert (job().key, job().settings.seed) == ("e92dfab209c88c808321eb5d303a34aa", 114572017)
