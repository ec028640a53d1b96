"""The flags that shape a puzzle, from the command line to the files that come out."""

import json

import pytest

EMPTY = "." * 16
SHAPE = "X...\n..XX\n..XX\n....\n"
CODE = (EMPTY, "[rules]", "code r1c1 r1c2 12 34")


@pytest.fixture
def dotted(run, write):
    (result,) = run("solve", EMPTY, "--clues", "kropki", "--json", "--link").results
    return result, write(json.dumps(result), name="result.jsonl")


def test_a_result_is_read_as_its_finished_puzzle(run, dotted):
    result, path = dotted
    assert result["clues"] == 0
    assert sorted(run("count", path, "--list").out.split()) == sorted(
        [result["first"], result["second"]]
    )
    assert run("convert", path, "--to", "grid").out.splitlines()[6:] == result["puzzle_rules"]
    assert run("convert", path, "--to", "sudokupad").out.strip() == result["link"]
    assert run("verify", path).status == 0


def test_a_code_is_none_of_the_puzzles_rules(run, write):
    (result,) = run("solve", write(*CODE, "odd r4c4"), "--json").results
    assert result["puzzle_rules"] == ["odd r4c4"]


def test_a_result_without_a_puzzle_is_left_out_with_a_notice(run, write, dotted):
    failed = run("solve", "11" + "." * 14, "--json").out.strip()
    ran = run("count", write(failed, json.dumps(dotted[0])))
    assert ran.out == "2\n"
    assert "no puzzle" in ran.err


def test_a_shape_comes_from_a_line_a_file_or_a_config(run, write, tmp_path):
    write(SHAPE.replace("X", "#").replace("\n", "\r\n"), name="shape.txt")
    config = write('pattern = "shape.txt"', 'clues = ["digits"]', name="settings.toml")
    line = SHAPE.replace("\n", "")
    for flags in (["--pattern", line], ["--pattern", tmp_path / "shape.txt"], ["--config", config]):
        (result,) = run("solve", EMPTY, "--json", *flags).results
        assert [symbol == "." for symbol in result["puzzle"]] == [symbol == "." for symbol in line]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--pattern", "heart.txt"], "heart.txt: No such file"), (["--pattern", "X...."], "5 cells")],
)
def test_a_bad_shape_is_one_line(run, flags, message):
    ran = run("solve", EMPTY, *flags)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert message in ran.err


def test_a_code_is_lettered_and_never_given_away(run, write):
    board = write(*CODE)
    rows = run("solve", board).out.splitlines()
    assert rows[3].split()[1:3] == ["a", "b"]
    (result,) = run("solve", board, "--json").results
    assert [result[grid][:2] for grid in ("first", "second")] == ["12", "34"]
    ran = run("convert", write(json.dumps(result)), "--to", "fpuzzles")
    document = json.loads(ran.out)
    assert [(text["cells"][0], text["value"]) for text in document["text"][-2:]] == [
        ("R1C1", "a"),
        ("R1C2", "b"),
    ]
    assert "lettered" in document["ruleset"]
    assert "34" not in document["ruleset"]
    again = run("convert", write(ran.out), "--to", "fpuzzles")
    assert (again.out, again.err) == (ran.out, "")


def test_the_terminal_draws_marks_and_lists_the_other_rules(run, write):
    lines = ["white r1c1 r1c2", "thermo r4c1 r3c1", "v r2c2 r2c3", "cage 9 r4c3 r4c4"]
    out = run("solve", write("." * 36, "[rules]", *lines), "--target", 4).out
    rows = out.splitlines()
    assert (rows[3][4], rows[5][8], rows[8][2]) == ("○", "V", "\N{LOGICAL OR}")
    assert "Not drawn, but part of the puzzle: cage 9 r4c3 r4c4." in out


def test_the_output_lists_what_was_removed(run, write):
    board = write("1234" + "." * 12, "[rules]", "white r1c1 r1c2", "odd r1c1")
    out = run("solve", board, "--clues", "digits,rules", "--seed", 1, "--workers", 1).out
    (result,) = run(
        "solve", board, "--clues", "digits,rules", "--seed", 1, "--workers", 1, "--json"
    ).results
    gone = [line for line in ("white r1c1 r1c2", "odd r1c1") if line not in result["puzzle_rules"]]
    assert gone
    assert f"Removed: {'; '.join(gone)}." in out


def test_an_allowed_change_that_ends_as_a_clue_gets_a_notice(run, write):
    board = write("1" + "." * 15, "[rules]", "across r1c1 allow 1-2")
    assert "clue in r1c1" in run("solve", board, "--keep-givens").err


def test_a_batch_stores_and_resumes_such_results(run, write, tmp_path):
    command = ["batch", write(EMPTY), "--out", tmp_path / "out", "--jobs", 1, "--json"]
    (result,) = run(*command, "--clues", "xv,digits", "--symmetry", "rot180").results
    assert (result["clue_kinds"], result["symmetry"]) == ("digits,xv", "rot180")
    again = run(*command, "--clues", "digits, XV", "--symmetry", "rot180")
    assert "0 to solve" in again.err
    assert again.results == [result]
