"""What the player of a link sees and reads."""

import json
import re
from dataclasses import replace

import pytest

from twinsudoku import Board, InputError, Result, link, read_boards
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.formats.links import link_json
from twinsudoku.formats.results import result_to_dict

FIRST, SECOND = "1234341223414123", "2134342113424213"
PLAIN = Result(
    name="board.txt",
    board="." * 16,
    status="feasible",
    puzzle="..3434...34.4..3",
    first=FIRST,
    second=SECOND,
    title="Owls",
    author="A. Setter",
)
FAIR = replace(PLAIN, fork="r1c2", logic="singles", related=True)


def opened(result_or_board):
    return json.loads(link_json(link(result_or_board)))


def with_rules(*lines, size=6):
    return opened(Board(size, "." * size**2, lines))


def middle(drawing):
    """Where SudokuPad puts it: the mean of its cells' rows and columns."""
    places = [map(int, name[1:].split("C")) for name in drawing["cells"]]
    return tuple(sum(each) / len(places) for each in zip(*places, strict=True))


def test_a_result_says_two_solutions_and_stars_its_fork():
    document = opened(FAIR)
    assert "exactly two solutions" in document["ruleset"]
    assert "r1c2 (row 1, column 2), holds 1 or 2." in document["ruleset"]
    assert [(middle(text), text["value"]) for text in document["text"]] == [((0.75, 2.25), "★")]
    assert (document["title"], document["author"]) == ("Owls", "A. Setter")


def test_a_link_does_not_tell_which_solution_is_first():
    assert link(FAIR) == link(replace(FAIR, first=SECOND, second=FIRST))


def test_a_fork_in_a_code_keeps_its_digits_to_itself():
    coded = replace(FAIR, board=f"{'.' * 16}\n[rules]\ncode r1c2 r1c1 21 12")
    assert "holds one of just two digits" in opened(coded)["ruleset"]


def test_only_a_rated_result_warns_of_guessing():
    assert "trial and error" in opened(replace(PLAIN, related=False))["ruleset"]
    assert opened(PLAIN)["ruleset"].endswith("exactly two solutions. Find both.")


@pytest.mark.parametrize(
    "result",
    [PLAIN, FAIR, replace(FAIR, logic="basic"), replace(PLAIN, related=True)]
    + [
        replace(FAIR, board=f"{'.' * 16}\n[rules]\n{rule}")
        for rule in ("code r1c2 2 1", "v r2c1 r2c4")
    ],
)
def test_a_saved_result_and_its_link_convert_to_that_same_link(run, write, result):
    for text in (json.dumps(result_to_dict(result)), link(result)):
        assert run("convert", write(text), "--to", "sudokupad") == (0, f"{link(result)}\n", "")


def test_a_board_that_has_changed_no_longer_claims_two_solutions(run, write):
    (puzzle,) = read_boards(link(FAIR))
    assert "two solutions" in opened(replace(puzzle, title="Other"))["ruleset"]
    assert "two solutions" not in opened(replace(puzzle, givens="." * 16))["ruleset"]
    ran = run("convert", write(link(FAIR), "[rules]", "odd r1c1"), "--to", "fpuzzles")
    assert "odd" in ran.out and "two solutions" not in ran.out


@pytest.mark.parametrize(
    ("author", "credit"),
    [
        ("B", "B, after A. Setter"),
        ("A. Setter", "A. Setter"),
        ("Setter", "Setter, after A. Setter"),
    ],
)
def test_the_original_setter_stays_credited(run, write, author, credit):
    text = link(FAIR)
    for _ in range(2):
        flags = "--author", author, "--title", "New"
        text = run("convert", write(text), "--to", "fpuzzles", *flags).out
        assert (json.loads(text)["author"], json.loads(text)["title"]) == (credit, "New")


def test_a_form_without_a_heading_refuses_one(run):
    ran = run("convert", "." * 16, "--to", "grid", "--title", "New")
    assert ran.status == 2 and "no place for a title" in ran.err


@pytest.mark.parametrize(
    ("cells", "sign", "place"),
    [
        ("r2c2 r2c3", "<", (2, 2.5)),
        ("r2c3 r2c2", ">", (2, 2.5)),
        ("r2c2 r3c2", "\N{LOGICAL AND}", (2.5, 2)),
        ("r3c2 r2c2", "\N{LOGICAL OR}", (2.5, 2)),
    ],
)
def test_a_sign_points_at_the_smaller_digit_and_is_read_back(cells, sign, place):
    document = with_rules(f"thermo {cells}")
    assert "thermometer" not in document
    assert [(text["value"], middle(text)) for text in document["text"]] == [(sign, place)]
    (board,) = read_boards(json.dumps(document))
    assert [rule.line(6) for rule in board.rules] == [f"thermo {cells}"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["v r2c1 r2c4"], ["r2c1 r2c4 sum to 5", "on a thin red line"]),
        (["v r2c1 r2c4", "x r2c2 r2c3"], ["r2c2 r2c3 sum to 10"]),
        (["contains r1c1 r1c2 r4c1 r4c2 3"], ["circle drawn amid r1c1 r1c2 r4c1 r4c2"]),
        (["thermo r1c1 r1c2 r1c4"], ["r1c1 r1c2 r1c4", "only passes over"]),
        (["arrow r1c1 r1c3 r1c4"], ["r1c3 r1c4", "only passes over"]),
        (["cage 7 r1c1 r3c3"], ["r1c1 r3c3", "several parts"]),
        (["clone r1c1 r1c2 r3c1 r3c2", "clone r1c6 r6c6"], ["r3c1 r3c2", "r6c6"]),
        (["whisper r1c1 r1c2 2", "whisper r3c1 r3c2"], ["r1c2 differ by at least 2", "r3c1 r3c2"]),
        (["odd r1c1", "thermo r1c1 r1c2 r1c3"], ["r1c1 is odd", "r1c1 r1c2 r1c3"]),
        (["even r1c1", "arrow r1c1 r1c2 r1c3"], ["r1c1 is even"]),
        (["palindrome r1c3 r2c3 r3c4", "thermo r1c1 r1c2 r1c3"], ["r1c3 r2c3 r3c4"]),
        (["renban r1c1 r1c2 r1c3", "between r1c1 r1c2 r1c3"], ["r1c3 lie strictly"]),
        (["rowindex r1c1", "columnindex r1c1"], ["r1c1 is in row R", "r1c1 is in column C"]),
        (["only r1c1 1 12"], ["r1c1 is one of 1 12"]),
    ],
)
def test_cells_are_named_where_the_drawing_would_mislead(lines, words):
    prose = with_rules(*lines, size=12)["ruleset"]
    assert [each for each in words if each not in prose] == []


def test_clear_drawings_need_no_names():
    lines = [
        "thermo r1c1 r1c2 r1c3",
        "odd r3c3",
        "renban r1c2 r2c2",
        "v r5c1 r5c2",
        "only r6c6 1 2",
    ]
    assert "(r)" not in with_rules(*lines)["ruleset"]


def test_a_distant_mark_is_tied_to_its_cells():
    assert [line["lines"] for line in with_rules("v r2c1 r2c4")["line"]] == [[["R2C1", "R2C4"]]]


def test_a_prime_size_gets_no_walls_around_its_rows():
    document = with_rules(size=5)
    assert document["grid"] == [[{"region": None}] * 5] * 5
    assert "no boxes" in document["ruleset"]
    assert list(read_boards(json.dumps(document))) == [Board(5, "." * 25)]


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        ("." * 16, "must be of type Result or Board"),
        (Result(name="", board="." * 16, status="unknown"), "no puzzle"),
        (replace(FAIR, fork="r5c1"), "the fork"),
        (replace(FAIR, fork="r1c3"), "the fork"),
        (replace(FAIR, logic=None), "no level"),
    ],
)
def test_what_cannot_be_linked_is_refused(thing, message):
    with pytest.raises(InputError, match=message):
        link(thing)


@pytest.mark.parametrize(
    ("rules", "warned"),
    [
        (["white r1c1 r1c2"], ["dots"]),
        (["white r1c1 r1c2", "nonconsecutive"], []),
        (["black r1c1 r1c2", "v r2c1 r2c2", "negative xv"], ["dots"]),
        (["black r1c1 r1c2", "v r2c1 r2c2", "negative kropki"], ["Xs and Vs"]),
    ],
)
def test_the_player_is_told_when_a_missing_mark_means_nothing(rules, warned):
    text = json.loads(fpuzzles_json(Board(6, "." * 36, rules)))["ruleset"]
    assert re.findall(r"Not all possible (.*?) are", text) == warned
