"""What the player of a link sees and reads."""

import json
import re
from dataclasses import replace
from itertools import combinations

import pytest

import brute
from definition import GRIDS, solutions_of
from twinsudoku import Board, InputError, Result, Settings, link, read_boards, solve
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.formats.handout import Handout
from twinsudoku.formats.links import link_json
from twinsudoku.formats.results import result_to_dict

FIRST, SECOND = "1234341223414123", "2134342113424213"
LEVELS = ("singles", "basic")
PLAIN = Result(
    name="board.txt",
    board="." * 16,
    status="feasible",
    givens="both",
    puzzle="..3434...34.4..3",
    first=FIRST,
    second=SECOND,
    differing=8,
    bound=12,
    bound_source="scan",
    clues=8,
    minimal=False,
    title="Owls",
    author="A. Setter",
)
FAIR = replace(PLAIN, fork="r1c2", logic="singles", related=True, rated_levels=LEVELS)
CODED = replace(FAIR, board=f"{'.' * 16}\n[rules]\ncode r1c2 r1c1 21 12")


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
    assert (document["title"], document["author"]) == ("Owls", "after A. Setter")
    assert "both solutions" in document["metadata"]["msgvalid"]


def test_a_link_does_not_tell_which_solution_is_first():
    assert link(FAIR) == link(replace(FAIR, first=SECOND, second=FIRST))


def test_a_fork_in_a_code_keeps_its_digits_to_itself():
    assert "holds one of just two digits" in opened(CODED)["ruleset"]


def test_only_a_result_that_expert_failed_on_warns_of_guessing():
    for levels, warns in ((LEVELS, False), ((*LEVELS, "tough", "expert"), True)):
        hard = Handout.of(Board(4, PLAIN.board), replace(PLAIN, rated_levels=levels))
        assert ("trial and error" in fpuzzles_json(hard)) == warns


@pytest.mark.parametrize(
    "result",
    [PLAIN, FAIR, CODED, replace(FAIR, board=f"{'.' * 16}\n[rules]\nwhite r1c3 r4c1")],
)
def test_a_saved_result_and_its_link_convert_to_that_same_link(run, write, result):
    for text in (json.dumps(result_to_dict(result)), link(result)):
        assert run("convert", write(text), "--to", "sudokupad") == (0, f"{link(result)}\n", "")


def test_a_board_that_has_changed_no_longer_claims_two_solutions(run, write):
    loosened = opened(FAIR) | {"grid": [[{}] * 4] * 4}
    misled = opened(FAIR) | {"ruleset": opened(FAIR)["ruleset"].replace("1 or 2", "1 or 3")}
    ran = run("convert", write(json.dumps(loosened)), "--to", "fpuzzles")
    assert "no longer true" in ran.err and "two solutions" not in ran.out
    ran = run("convert", write(json.dumps(misled)), "--to", "fpuzzles")
    assert "no longer true" in ran.err and "holds 1 or 2" in ran.out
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


def test_the_grid_form_keeps_the_heading_and_the_letters(run, write):
    saved = write(json.dumps(result_to_dict(replace(CODED, title="Owls\n[rules]"))))
    assert run("convert", saved, "--to", "grid").out.splitlines() == [
        *("# title: Owls [rules]", "# author: after A. Setter", "..34", "34..", ".34.", "4..3"),
        *("", "[rules]", "letters r1c2 r1c1"),
    ]
    assert run("convert", saved, "--to", "line").out == f"{CODED.puzzle}\n"


@pytest.mark.parametrize("cells", [(0,), (0, 1, 2, 3), (0, 5, 10, 15, 3, 6, 9, 12), range(13)])
def test_lettered_cells_never_become_clues(cells):
    rule = "letters " + " ".join(f"r{cell // 4 + 1}c{cell % 4 + 1}" for cell in cells)
    best = 0
    for a, b in combinations(GRIDS, 2):
        if (distance := brute.distance(a, b)) > best:
            clues = "".join(s if s == b[c] and c not in cells else "." for c, s in enumerate(a))
            if solutions_of(clues, []).bit_count() == 2:
                best = distance
    result = solve(Board(4, "." * 16, [rule]), Settings(seed=1, workers=1))
    assert (result.status, result.differing or 0) == ("optimal" if best else "infeasible", best)
    assert not best or {result.puzzle[cell] for cell in cells} == {"."}


def test_a_large_link_has_letters_and_a_key_and_reads_back():
    board = Board(12, "9AC" + "." * 141, ["only r2c1 1 11"])
    document, notices = opened(board), []
    assert [cell["value"] for cell in document["grid"][0][:3]] == [9, "A", "C"]
    assert document["grid"][1][0]["centerPencilMarks"] == [1, "B"]
    assert "A = 10, B = 11, C = 12." in document["ruleset"]
    assert (list(read_boards(link(board), notify=notices.append)), notices) == ([board], [])
    assert json.loads(fpuzzles_json(board))["grid"][0][2]["value"] == 12


def test_a_region_in_pieces_is_named_and_read_back():
    board, notices = Board(4, "." * 16, ["regions abab cdcd baba dcdc"]), []
    assert "r1c1 r1c3 r3c2 r3c4;" in opened(board)["ruleset"]
    assert (list(read_boards(link(board), notify=notices.append)), notices) == ([board], [])


def test_the_grid_form_is_read_back_whole(run, write):
    text = run("convert", write(json.dumps(result_to_dict(CODED))), "--to", "grid").out
    (board,) = read_boards(text)
    assert board == Board(4, CODED.puzzle, ["letters r1c2 r1c1"])
    assert (board.title, board.author) == ("Owls", "after A. Setter")
    assert json.loads(link_json(link(board, author="B")))["author"] == "B, after A. Setter"


def test_a_form_without_a_heading_refuses_one(run):
    ran = run("convert", "." * 16, "--to", "line", "--title", "New")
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
        (replace(FAIR, fork="r1c4"), "no fair fork"),
        (replace(FAIR, logic=None), "come together"),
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
