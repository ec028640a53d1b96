"""What the player is told: the hint, the level, the setter's text, and the branches."""

import json
import re
from dataclasses import replace
from functools import cache

import pytest

from twinsudoku import Board, InputError, Settings, draw, link, read_boards, solutions, solve
from twinsudoku.explaining.route import Route
from twinsudoku.formats import fpuzzles_out
from twinsudoku.formats.documents import board_in_link
from twinsudoku.formats.links import link_json
from twinsudoku.formats.lz import pack
from twinsudoku.formats.results import result_to_dict

EASIER_WITH_DIGITS = Board(
    9, "7.........3..1..98..1.4...6...5......14.7.........9.3.......2...9...3.7..86.....5"
)
"""It takes basic logic to get r1c2 down to 4 and 6, and then singles."""
TWINS = Board(4, "..3434...34.4..3", title="Owls", author="A. Setter")
FIRST, SECOND = "1234341223414123", "2134342113424213"
SQUARE = "..343412..434321"
"""Only r1c1, r1c2, r3c1 and r3c2 differ."""
TRICKY = "[rules]\n\nantiking\nsolution: 1234\nThis puzzle has exactly two solutions. Find both."


@cache
def result():
    return solve(Board(4, "." * 16), Settings(seed=1, workers=1))


def opened(given, **flags):
    return json.loads(link_json(link(given, **flags)))


def onward(document):
    (address,) = re.findall(r"\((https://.*)\)", document["metadata"]["msgcorrect"])
    return json.loads(link_json(address))


def stored(document):
    return "".join(map(str, document["solution"]))


def givens(document):
    return "".join(str(cell.get("value", ".")) for row in document["grid"] for cell in row)


def test_the_stated_level_fits_what_is_shown():
    digits, cell = (opened(EASIER_WITH_DIGITS, hint=hint) for hint in (None, "cell"))
    assert re.search("r1c2.* holds 4 or 6.*by singles", digits["ruleset"], re.DOTALL)
    assert re.search("r1c2.* one of just two digits.*by basic", cell["ruleset"], re.DOTALL)
    assert cell["text"] == digits["text"]


def test_the_harder_branch_gives_the_level(solved):
    uneven = solved(TWINS, fork="r1c2", logic="expert", branches=("singles", "tough"))
    assert uneven.handout.level == "tough"


def test_without_a_hint_nothing_tells_two_solutions_from_many(tmp_path):
    board = replace(TWINS, rules=["code r1c1 1 2"])
    many = opened(Board(4, "." * 16, ["letters r1c1"], title="Owls", author="A. Setter"))
    hidden = opened(board, hint="none")
    assert hidden | {"grid": None} == many | {"grid": None}
    assert not re.search("(?i)each solution|two|both", json.dumps(hidden))
    (path,) = draw(board, tmp_path / "a.svg", puzzle_only=True, hint="none")
    assert not re.search("<!-- .*(two sol|star|singles)", path.read_text())


def test_a_board_is_credited_to_its_own_setter_and_drawn_with_no_word_of_a_search(tmp_path):
    assert opened(TWINS)["author"] == "A. Setter"
    (path,) = draw(TWINS, tmp_path / "a.svg", text="Hoot.")
    texts = re.findall("<!-- (.*?) -->", path.read_text())
    assert {"by A. Setter", "8 cells differ.", "Second solution", "Hoot."} <= {*texts}
    assert "search" not in " ".join(texts)


def test_draw_reads_boards_and_links(run, write, tmp_path):
    for source in (TWINS.givens, write(link(TWINS, hint="cell"), link(TWINS, branch=2))):
        assert run("draw", source, "--out", tmp_path / "a.svg", "--puzzle-only").status == 0
    assert "holds 1 or 2" in (tmp_path / "a.svg").read_text()
    assert "1 or 2" not in (tmp_path / "a-1.svg").read_text()
    assert "branch 2" in (tmp_path / "a-2.svg").read_text()


def test_a_code_says_which_solution_is_first():
    assert stored(opened(replace(TWINS, rules=["code r1c1 2 1"]), branch=1)) == SECOND
    with pytest.raises(InputError, match="break the rule code"):
        link(replace(TWINS, rules=["code r1c1 2 3"]))


@pytest.mark.parametrize("branch", [1, 2])
def test_a_branch_is_checked_and_leads_to_the_other(branch):
    ours, other = (result().first, result().second)[:: 1 if branch == 1 else -1]
    document = opened(result(), branch=branch, text="Hoot.")
    following = onward(document)
    for each, grid in ((document, ours), (following, other)):
        assert [*solutions(Board(4, givens(each)))] == [stored(each)] == [grid]
        assert each["ruleset"].endswith("by singles.\n\nHoot.")
    assert "both solutions" in following["metadata"]["msgcorrect"]


def test_a_link_that_is_too_long_is_named_and_not_held(monkeypatch):
    monkeypatch.setattr(fpuzzles_out, "_LONGEST_INNER_LINK", 100)
    assert opened(TWINS, branch=1)["metadata"]["msgcorrect"].endswith("the link to branch 2.")


def test_a_branch_without_a_hint_is_an_ordinary_puzzle():
    document = opened(TWINS, branch=2, hint="none")
    assert stored(document) == SECOND and not {"text", "metadata"} & document.keys()
    assert document["ruleset"].endswith("holds 1 to 4 once.")


def test_a_branch_gives_no_digit_of_a_code(tmp_path):
    coded = replace(result(), board=f"{'.' * 16}\n[rules]\nletters {result().fork}")
    usual, other = (givens(opened(each, branch=1)) for each in (result(), coded))
    assert usual != other and [*solutions(Board(4, other))] == [coded.first]
    with pytest.raises(InputError, match="part of a code"):
        link(Board(4, SQUARE, ["letters r1c1 r1c2 r3c1 r3c2"]), branch=1)
    (path,) = draw(replace(TWINS, rules=["code r1c1 1 2"]), tmp_path / "a.svg", branch=1)
    assert not re.search("(?i)second|differ", path.read_text())


def test_without_a_fair_fork_each_branch_is_rated_by_itself(monkeypatch):
    monkeypatch.setattr(Route, "_has_fair_fork", lambda *_: False)
    assert "trial and error" in opened(TWINS)["ruleset"]
    document = opened(TWINS, branch=1)
    assert [*solutions(Board(4, givens(document)))] == [FIRST]
    assert document["ruleset"].endswith("by singles.")


def test_a_large_branch_stores_what_its_player_can_type(run):
    grid = "".join(
        "123456789ABC"[(r % 3 * 4 + r // 3 + c) % 12] for r in range(12) for c in range(12)
    )
    board = Board(12, re.sub("[159]", ".", grid[:24]) + grid[24:])
    assert stored(opened(board, branch=1)) in solutions(board)
    (document,) = run("convert", link(board), "--to", "fpuzzles", "--branch", 1).results
    assert set(document["solution"]) == set(range(1, 13))


def test_only_two_solutions_have_branches_or_a_hint():
    with pytest.raises(InputError, match="it has one solution"):
        link(Board(4, "." + FIRST[1:]), branch=1)
    with pytest.warns(UserWarning, match="only the rules, since it has more than two"):
        link(Board(4, "." * 16), hint="cell")


def test_an_old_result_is_rated_and_no_level_is_stated_if_that_runs_out(monkeypatch):
    old = replace(result(), branches=None, score=None, rated_levels=("singles", "basic"))
    assert link(old) == link(result())
    monkeypatch.setattr("twinsudoku.present.difficulty.ALLOWANCE", 1e-9)
    assert opened(old)["ruleset"].endswith("with no guessing.")
    assert opened(TWINS)["ruleset"].endswith("Find both.")


def test_a_board_that_cannot_be_counted_in_time_gets_a_notice(monkeypatch):
    monkeypatch.setattr("twinsudoku.present.solved._WORK_FOR_A_COUNT", 0)
    with pytest.warns(UserWarning, match="could not be counted"):
        assert "two solutions" not in opened(TWINS)["ruleset"]


@pytest.mark.parametrize("hint", ["digits", "cell", "none"])
@pytest.mark.parametrize("branch", [None, 1, 2])
def test_our_links_read_back_and_keep_what_they_told(run, hint, branch):
    address = link(result(), hint=hint, branch=branch, text=TRICKY)
    assert run("count", address) == (0, "1\n" if branch else "2\n", "")
    assert run("convert", address, "--to", "sudokupad") == (0, f"{address}\n", "")


def test_a_rule_added_to_the_prose_is_not_taken_for_the_text():
    document = opened(TWINS, text="Hoot.")
    for added in ("\nOdd cells are grey.", "\nOdd.\nMore.", " Odd."):
        with pytest.warns(UserWarning, match="prose"):
            list(read_boards(json.dumps(document | {"ruleset": document["ruleset"] + added})))
    with pytest.warns(UserWarning, match="prose"):
        edited = document["ruleset"].replace("Hoot.", "Hoot.Odd.")
        list(read_boards(json.dumps(document | {"ruleset": edited})))


def test_an_edited_branch_keeps_its_givens(run):
    document = opened(TWINS, branch=1)
    document["grid"][0][0]["value"] = 3
    ran = run("convert", json.dumps(document), "--to", "fpuzzles", "--as-read")
    assert givens(ran.results[0]) == givens(document) and "solution" not in ran.results[0]


def test_the_words_of_an_earlier_release_are_still_ours(run):
    document = opened(Board(4, TWINS.givens, ["letters r1c1"]), hint="none")
    rules = document["ruleset"].split("\n")[0]
    code = "Each solution spells a code in the lettered cells, read in the order a."
    hard = (
        "This puzzle has exactly two solutions. Find both.\n"
        "Expect trial and error: no way was found with basic logic and one either-or choice.\n"
    )
    for told in (code, hard + code):
        text = json.dumps(document | {"ruleset": f"{rules}\n\n{told}"})
        assert run("count", text) == (0, "2\n", "")
    assert "by singles" in run("convert", text, "--to", "fpuzzles").out


@pytest.mark.parametrize(
    "flags", ["--hint none --text antiking", "--branch 2", "--hint cell", "--hint none --branch 1"]
)
def test_solve_takes_the_flags_and_verify_takes_its_link(run, write, tmp_path, flags):
    words = ["solve", "." * 16, "--seed", 1, "--workers", 1, "--json", *flags.split()]
    assert run(*words)[:2] == (2, "")
    ran = run(*words, "--link", "--picture", tmp_path / "a.svg")
    saved = write(ran.out)
    assert run("verify", saved).status == 0
    again = run("convert", saved, "--to", "sudokupad", *flags.split())
    assert again.out.strip() == ran.results[0]["link"]
    assert run("draw", saved, "--out", tmp_path / "b.svg", *flags.split()).status == 0
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_solve_keeps_a_result_that_has_no_branch_to_give(run, write):
    board = write(SQUARE, "[rules]", "letters r1c1 r1c2 r3c1 r3c2")
    ran = run("solve", board, "--workers", 1, "--json", "--link", "--branch", 1)
    assert ran.status == 2 and ran.results[0]["puzzle"] and not ran.results[0]["link"]


def test_a_branch_that_checks_another_grid_is_no_link_to_the_puzzle():
    document = opened(TWINS, branch=1)
    assert board_in_link(link(TWINS, branch=1)) == TWINS
    with pytest.raises(InputError, match="does not solve"):
        board_in_link("fpuzzles" + pack(json.dumps(document | {"solution": [*SECOND]})))


def test_a_bare_form_takes_a_branch_but_no_words(run, write):
    saved = write(json.dumps(result_to_dict(result())))
    line = run("convert", saved, "--to", "line", "--branch", 2).out.strip()
    assert [*solutions(Board(4, line))] == [result().second]
    assert "no place for a hint" in run("convert", saved, "--to", "grid", "--text", "Hoot.").err


def test_a_batch_takes_the_words_from_a_config_and_redraws_when_they_change(run, write, tmp_path):
    words = ["batch", write("." * 16), "--out", tmp_path / "out", "--jobs", 1, "--pictures"]
    pictures = []
    for line in ('text = "Look twice."', 'hint = "none"'):
        assert run(*words, "--config", write(line, name="told.toml")).status == 0
        pictures += [path.read_text() for path in (tmp_path / "out/pictures").glob("*.svg")]
    assert ["Look twice." in each for each in pictures] == [True, False]
