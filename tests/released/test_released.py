"""What users stored with a release still opens. Each folder here was written by that release."""

import pickle
import shutil
from dataclasses import dataclass, fields
from pathlib import Path

import pytest

import twinsudoku
from twinsudoku.core.settings import Kind, flag
from twinsudoku.runs.jobs import chosen_settings

STORED = Path(__file__).parent
RELEASES = ["format1", "format2"]
BATCH = "--work-limit 1 --puzzles 2 --clues digits,kropki --logic basic"
"""Of `format2/batch`."""


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("name", ["solved.jsonl", "batch/results.jsonl", "tuning/runs.jsonl"])
def test_stored_results_are_confirmed(release, name, run):
    ran = run("verify", path := STORED / release / name)
    assert ran.status == 0
    assert len(ran.out.splitlines()) == len(path.read_text().splitlines())


@pytest.mark.parametrize(
    ("command", "source", "journal", "flags"),
    [
        ("batch", "format1/boards", "format1/batch/results.jsonl", "--work-limit 1"),
        ("tune", "format1/boards/xv.txt", "format1/tuning/runs.jsonl", "--max-time 1 --seeds 2"),
        ("batch", "format2/boards", "format2/batch/results.jsonl", BATCH),
        (
            "tune",
            "format2/boards/dot.txt",
            "format2/tuning/runs.jsonl",
            "--max-time 1 --seeds 2 --keep-givens",
        ),
    ],
)
def test_a_stored_folder_resumes_with_nothing_solved_again(
    command, source, journal, flags, stored, run
):
    ran = run(command, stored / source, "--out", (stored / journal).parent, *flags.split())
    assert "saved in" in ran.err
    assert (stored / journal).read_bytes() == (STORED / journal).read_bytes()


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_stored_picture_is_ours_unless_the_user_has_replaced_it(stored, run, is_replaced):
    folder = stored / "format2"
    if is_replaced:
        (folder / "batch/pictures/puzzle-dot.svg").write_text("<svg>mine</svg>")
    flags = [*BATCH.split(), "--puzzles", 1, "--pictures"]
    ran = run("batch", folder / "boards/dot.txt", "--out", folder / "batch", *flags)
    assert ran.status == (2 if is_replaced else 0)


def test_stored_output_among_the_boards_is_not_read_as_boards(stored, run):
    folder = stored / "format2"
    (folder / "solved.jsonl").unlink()
    ran = run("batch", folder, "--out", folder / "batch", *BATCH.split(), "--json")
    assert {result["name"] for result in ran.results} == {"boards/dot.txt", "boards/empty.txt"}
    assert "notice" not in ran.err


def test_a_folder_whose_first_row_was_torn_resumes(stored, run):
    journal = stored / "format2/batch/results.jsonl"
    journal.write_bytes(journal.read_bytes()[:40])
    assert run("batch", stored / "format2/boards/dot.txt", "--out", journal.parent).status == 0


@pytest.mark.parametrize("release", RELEASES)
def test_stored_settings_are_read(release, run):
    config = STORED / release / "tuning" / "recommended.toml"
    ran = run("solve", "12" + "." * 14, "--config", config, "--work-limit", 1, "--json")
    assert ran.results[0]["puzzle"]


def test_a_rule_keeps_the_name_cells_and_words_that_stored_keys_were_made_of():
    (board,) = twinsudoku.read_boards(STORED / "format1" / "boards" / "spellings.txt")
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


def test_a_new_setting_leaves_the_stored_keys_alone():
    @dataclass(frozen=True, kw_only=True)
    class Later(twinsudoku.Settings):
        novelty: str = flag("digits", Kind(lambda _, value: value), "a later flag")

    assert len(fields(Later)) > len(fields(twinsudoku.Settings))
    assert chosen_settings(Later(work_limit=1.0)) == {"work_limit": 1.0}
