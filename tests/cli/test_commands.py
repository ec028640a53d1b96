import json
from xml.etree import ElementTree

import pytest

import brute
from strategies import constraints_of, empty_board
from twinsudoku import Board, read_boards

PLAIN = constraints_of(empty_board(4))
OPEN, CLASHING = "12" + "." * 14, "1..1" + "." * 12
GRIDS = brute.solutions(empty_board(4), OPEN)
SOLVE = ("solve", "--work-limit", 10, "--workers", 1, "--seed", 5)


def test_solve_answers_a_list_in_order(run, write):
    ran = run(*SOLVE, "--json", write(OPEN, CLASHING, GRIDS[0]))
    best, clash, full = ran.results
    assert ran.status == 1
    assert (best["format"], best["status"], best["seed"]) == (3, "optimal", 5)
    assert best["differing"] == best["bound"] == brute.optimum(Board(4, OPEN), "both")
    assert (clash["status"], clash["puzzle"]) == ("infeasible", None)
    assert all(cell in clash["reason"] for cell in ("r1c1", "r1c4"))
    assert (full["givens"], full["first"]) == ("first", GRIDS[0])


def test_solve_draws_what_it_would_print_as_json(run):
    (result,) = run(*SOLVE, "--json", OPEN).results
    ran = run(*SOLVE, OPEN)
    digits = "".join(symbol for symbol in ran.out if symbol.isdigit())
    assert ran.status == 0
    assert str(result["differing"]) in ran.out
    for row in (slice(start, start + 4) for start in range(0, 16, 4)):
        shown = "".join(result[name][row] for name in ("puzzle", "first", "second"))
        assert shown.replace(".", "") in digits


def test_no_pair_in_time_is_status_1_and_unknown(run):
    ran = run("solve", "." * 256, "--work-limit", 1e-9, "--json")
    assert (ran.status, ran.results[0]["status"]) == (1, "unknown")


def test_the_link_holds_the_puzzle_and_its_rules_but_no_across_rule(run, write):
    path = write(OPEN, "[rules]", "white r2c1 r2c2", "across r1c1 same")
    (result,) = run(*SOLVE, "--json", "--link", path).results
    (linked,) = read_boards(result["link"])
    solutions = brute.solutions(linked, linked.givens)
    assert linked.givens == result["puzzle"]
    assert [rule.name for rule in linked.rules] == ["white"]
    assert solutions == sorted([result["first"], result["second"]])


def test_a_picture_for_a_board_and_one_for_each_of_a_list(run, write, tmp_path):
    assert run(*SOLVE, OPEN, "--picture", tmp_path / "one.svg").status == 0
    assert run(*SOLVE, write(OPEN, CLASHING), "--picture", tmp_path / "each.svg").status == 1
    pictures = sorted(tmp_path.glob("*.svg"))
    assert [path.stem for path in pictures] == ["each-1", "each-2", "one"]
    assert all(ElementTree.parse(path).getroot().tag.endswith("svg") for path in pictures)


def test_flags_win_over_the_config_file(run, write):
    lines = ["seed = 7", "keep-givens = true", "json = true", "work_limit = 1e-9", "workers = 1"]
    config = write(*lines, name="settings.toml")
    (stored,) = run("solve", OPEN, "--config", config).results
    flags = ("--seed", 8, "--no-keep-givens", "--work-limit", 10)
    (typed,) = run("solve", OPEN, "--config", config, *flags).results
    assert (stored["seed"], stored["keep_givens"], stored["status"]) == (7, True, "unknown")
    assert (typed["seed"], typed["keep_givens"], typed["status"]) == (8, False, "optimal")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("time_limt = 2", "did you mean time_limit"),
        ("time_limit = 'long'", "time-limit must be"),
        ("json = 1", "json must be"),
        ("seed = = 1", "line 1"),
    ],
)
def test_a_bad_config_file_is_named_with_the_cause(run, write, line, cause):
    ran = run("solve", OPEN, "--config", write(line, name="settings.toml"))
    assert (ran.status, ran.out) == (2, "")
    assert "settings.toml" in ran.err
    assert cause in ran.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "COMMAND"),
        (("solve", "missing.txt"), "missing.txt"),
        (("solve", OPEN, "--config", "missing.toml"), "missing.toml"),
        (("solve", OPEN, "--time-limit", "nan"), "time-limit"),
        (("solve", OPEN, "--workers", 0), "workers"),
        (("solve", OPEN, "--keep-givens", "--givens", "first"), "keep-givens"),
        (("solve", OPEN, "--cpsat", "num_worker=1"), "num_workers"),
        (("solve", OPEN, "--picture", "puzzle.bmp"), "puzzle.bmp"),
        (("count", OPEN, "--limit", 0), "limit"),
        (("complete", OPEN, "--time-limit", 0), "time-limit"),
        (("verify", "missing.jsonl"), "missing.jsonl"),
    ],
)
def test_bad_usage_is_status_2_with_the_cause(run, words, cause):
    ran = run(*words)
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_count_prints_a_line_for_each_board(run, write):
    path = write(OPEN, CLASHING, GRIDS[0])
    assert run("count", path)[:2] == (0, f"{len(GRIDS)}\n0\n1\n")
    assert run("count", path, "--limit", 2)[:2] == (0, "2+\n0\n1\n")


def test_a_count_that_runs_out_of_work_is_marked(run):
    ran = run("count", "." * 81, "--work-limit", 0.001)
    assert (ran.status, ran.out[-2:]) == (0, "+\n")


def test_count_lists_the_solutions(run):
    assert sorted(run("count", OPEN, "--list").out.split()) == GRIDS
    some = run("count", OPEN, "--list", "--limit", 3)
    assert len(set(some.out.split()) & set(GRIDS)) == 3
    assert "there may be more" in some.err


def test_complete_prints_the_smallest_solution_or_none(run, write):
    rows = [GRIDS[0][start : start + 4] for start in range(0, 16, 4)]
    assert run("complete", OPEN)[:2] == (0, "\n".join(rows) + "\n")
    ran = run("complete", "--line", write(CLASHING, OPEN))
    assert ran[:2] == (1, f"none\n{GRIDS[0]}\n")
    assert "r1c1=1 and r1c4=1" in ran.err


def test_verify_confirms_what_solve_printed_and_finds_the_false_line(run, write):
    (result,) = run(*SOLVE, "--json", OPEN).results
    true, false = json.dumps(result), json.dumps(result | {"puzzle": "." * 16, "clues": 0})
    confirmed = run("verify", write(true))
    assert confirmed.status == 0
    assert "no better pair exists, proved again" in confirmed.out
    mixed = run("verify", write(true, false, true))
    assert mixed.status == 1
    assert ["FALSE" in line for line in mixed.out.splitlines()] == [False, True, False]
    broken = run("verify", write(true, "{"))
    assert broken.status == 2
    assert "line 2" in broken.err


def test_verify_does_not_pass_a_file_without_results(run, write):
    empty = run("verify", write(""))
    assert empty.status == 2
    assert "no result found" in empty.err


def test_a_typed_zero_is_not_replaced_by_the_config(run, write, tmp_path):
    config = write("jobs = 1", name="settings.toml")
    refused = run(
        "batch", write("." * 16), "--out", tmp_path / "o", "--jobs", 0, "--config", config
    )
    assert refused.status == 2
    assert "jobs must be" in refused.err


def test_a_saved_result_without_a_puzzle_gets_one_notice(run, write):
    saved = run("solve", write("." * 16, "11" + "." * 14), "--json").out
    ran = run("count", write(saved, name="saved.jsonl"))
    assert (ran.out, ran.err.count("notice")) == ("2\n", 1)


def test_a_booklet_says_when_it_repeats_a_pair(run, write, tmp_path):
    saved = write(run("solve", "." * 16, "--json").out * 2)
    ran = run("draw", saved, "--out", tmp_path / "book.pdf", "--paper", "a4")
    assert "the same two solutions" in ran.err
