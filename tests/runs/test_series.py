"""Several puzzles a board, and the flags about logic. Jobs run in this process."""

import json
import tomllib

import pytest

from runs.samples import EASY, pair_of, rewrite, rows, run, summary, write_boards

ROOMY = "123456" + "456123" + "2" + "." * 23
"""It has many puzzles that differ, and the best are soon proved."""


@pytest.fixture
def command(tmp_path, solved):
    boards = write_boards(tmp_path / "boards", a=ROOMY)
    return lambda *flags, name="batch": run(
        name, boards, "--out", tmp_path / "out", "--seed", 1, "--work-limit", 0.05, *flags
    )


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "out" / "results.jsonl"


def numbers(jobs):
    return [job.number for job in jobs]


def test_more_puzzles_are_added_to_those_that_are_stored(command, solved, journal):
    for flags in ([], ["--puzzles", 3], ["--puzzles", 3], ["--puzzles", 2]):
        assert command("--logic", "singles", *flags) == 0
    assert numbers(solved) == [row["number"] for row in rows(journal)] == [1, 2, 3]
    assert [pair_of(vars(each)) for each in solved[2].others] == list(
        map(pair_of, rows(journal)[:2])
    )
    assert len({frozenset(pair_of(row)) for row in rows(journal)}) == 3
    assert [
        (line["number"], line["logic"], line["fork"], line["related"])
        for line in summary(journal.parent)
    ] == [
        (str(row["number"]), "singles", row["fork"], str(row["related"]))
        for row in rows(journal)[:2]
    ]


def test_a_lost_puzzle_is_found_again_and_the_later_ones_are_kept_if_they_fit(
    command, solved, journal
):
    command("--puzzles", 3)
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text(lines[0] + lines[1][:50] + "\n" + lines[2])
    assert command("--puzzles", 3) == 0
    assert numbers(solved) == [1, 2, 3, 2]
    assert len(summary(journal.parent)) == 3


def test_a_later_puzzle_is_not_kept_after_another_pair(command, solved, journal):
    command("--puzzles", 2)
    first, second = rows(journal)
    moved = second | {"key": first["key"]}
    journal.write_text(json.dumps(moved) + "\n" + json.dumps(second) + "\n")
    command("--puzzles", 2)
    assert len({frozenset(pair_of(line)) for line in summary(journal.parent)}) == 2
    assert numbers(solved) == [1, 2, 2]


def test_too_few_puzzles_come_with_a_notice_and_are_not_sought_again(
    command, solved, journal, tmp_path, capsys
):
    write_boards(tmp_path / "boards", a=EASY[0], copy=EASY[0])
    for _ in range(2):
        assert command("--puzzles", 50, "--work-limit", 5) == 0
        found = len(solved) - 1
        assert (
            f"copy.txt: only {found} of 50 puzzles: every twin pair is" in capsys.readouterr().err
        )
    assert [line["name"] for line in summary(journal.parent)] == ["a.txt"] * found + [
        "copy.txt"
    ] * found
    assert len(rows(journal)) == 2 * len(solved)
    assert run("verify", journal) == 0


def test_improving_loses_no_puzzle_and_is_done_once(command, solved, journal):
    command("--puzzles", 3)
    before = rewrite(journal, status="feasible", bound=36, bound_source="theorem")
    for _ in range(2):
        assert command("--puzzles", 3, "--work-limit", 0.06, "--improve") == 0
    assert numbers(solved) == [1, 2, 3] * 2
    assert all(job.start in map(pair_of, before) for job in solved[3:])
    assert len({job.start for job in solved[3:]}) == 3


def test_a_row_found_without_the_logic_that_is_asked_for_is_false(command, solved, journal):
    command("--logic", "basic")
    rewrite(journal, required_logic=None)
    command("--logic", "basic")
    assert numbers(solved) == [1, 1]


def test_tune_holds_runs_only_to_those_of_the_same_design(
    command, solved, journal, capsys, monkeypatch
):
    monkeypatch.setattr("twinsudoku.runs.tune.plots.save_plots", lambda *_: [])
    flags = ["--seeds", 1, "--json"]
    command(*flags, name="tune")
    command(*flags, "--symmetry", "rot90", "--logic", "basic", "--puzzles", 4, name="tune")
    plain, shaped = (json.loads(line) for line in capsys.readouterr().out.splitlines())
    assert shaped["boards"][0]["best_known"] < plain["boards"][0]["best_known"]
    stored = tomllib.loads(journal.with_name("recommended.toml").read_text())
    assert (stored["puzzles"], stored["logic"]) == (4, "basic")
    assert set(numbers(solved)) == {1}
