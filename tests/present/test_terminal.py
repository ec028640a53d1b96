import io
import re
import sys

import pytest

from twinsudoku.core.board import Board
from twinsudoku.core.result import Progress
from twinsudoku.present.terminal import progress_line, show_result

SMALL = Board(4, "." * 16)
JIGSAW = Board(4, "." * 16, ["regions aaab cabb ccdb cddd"])


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def shown(capsys, result_for):
    def show(board, **changes):
        show_result(board, result_for(board, **changes))
        return capsys.readouterr().out

    return show


def test_a_result_in_full(shown):
    assert shown(SMALL).splitlines() == [
        "board.txt",
        "Puzzle         First solution  Second solution",
        "┌─────┬─────┐  ┌─────┬─────┐   ┌─────┬─────┐",
        "│ . . │ 3 4 │  │ 1*2*│ 3 4 │   │ 2*1*│ 3 4 │",
        "│ 3 4 │ . . │  │ 3 4 │ 1*2*│   │ 3 4 │ 2*1*│",
        "├─────┼─────┤  ├─────┼─────┤   ├─────┼─────┤",
        "│ . 3 │ 4 . │  │ 2*3 │ 4 1*│   │ 1*3 │ 4 2*│",
        "│ 4 . │ . 3 │  │ 4 1*│ 2*3 │   │ 4 2*│ 1*3 │",
        "└─────┴─────┘  └─────┴─────┘   └─────┴─────┘",
        "* marks the cells that differ.",
        "Digits added: r1c3=3; r1c4=4; r2c1=3; r2c2=4; r3c2=3; r3c3=4; r4c1=4; r4c4=3.",
        "",
        "This puzzle has exactly two solutions. Find both.",
        "8 of 16 cells differ: not proved best.",
        "8 clues; minimal: none can go.",
        "1.50 s, seed 7.",
        "..3434...34.4..3",
    ]


def test_jigsaw_walls_follow_the_regions(shown):
    assert [line[:17] for line in shown(JIGSAW).splitlines()[2:11]] == [
        "┌───────────┬───┐",
        "│ .   .   3 │ 4 │",
        "├───┐   ┌───┘   │",
        "│ 3 │ 4 │ .   . │",
        "│   └───┼───┐   │",
        "│ .   3 │ 4 │ . │",
        "│   ┌───┘   └───┤",
        "│ 4 │ .   .   3 │",
        "└───┴───────────┘",
    ]


@pytest.mark.parametrize(
    ("size", "width", "shelves"), [(9, 80, 1), (9, 60, 2), (9, 40, 3), (16, 130, 1), (16, 80, 3)]
)
def test_grids_stack_to_fit_and_the_puzzle_line_stays_whole(
    shown, monkeypatch, size, width, shelves
):
    monkeypatch.setenv("COLUMNS", str(width))
    lines = shown(Board(size, "." * size**2)).splitlines()
    assert sum(line.startswith("┌") for line in lines) == shelves
    assert max(len(line) for line in lines if "│" in line) <= width
    assert len(lines[-1]) == size**2


def test_the_boards_alphabet_is_used(shown):
    text = shown(Board(16, "." * 256, alphabet=".0123456789ABCDEF"))
    assert "│ 0*1*2 3 │" in text and "G" not in text


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"bound": 12}, "differ: not proved best, but CP-SAT rules out more than 12."),
        ({"related": True}, "The grids are related"),
        ({"related": False}, "The grids are unrelated"),
        ({"related": False}, "No fair fork"),
        ({"keep_givens": True, "symmetry": "mirror"}, "the symmetry mirror and the givens kept;"),
        ({"status": "optimal", "bound": 8, "bound_source": "scan"}, "differ: proved best, by a s"),
        ({"minimal": False}, "cut short"),
        ({"keep_givens": True}, "givens kept; minimal: no other can go"),
        ({"givens": "first"}, "Only the first solution"),
        (
            {"status": "infeasible", "reason": "r1c1 and r1c2 clash"},
            "exists (r1c1 and r1c2 clash).",
        ),
        ({"status": "unknown", "reason": "out of time"}, "but none was found (out of time)."),
    ],
)
def test_the_summary_says_how_it_ended(shown, changes, sentence):
    assert sentence in shown(SMALL, **changes)


def test_only_the_digits_that_changed_are_listed(shown):
    text = shown(Board(4, "1.3434...34.4..."))
    assert "\nDigits added: r4c4=3.\nDigits removed: r1c1=1.\n" in text


def test_the_boards_setter_is_credited_as_its_source(shown):
    assert shown(Board(4, "." * 16, author="A. Setter")).splitlines()[1] == "after A. Setter"


def test_a_region_in_pieces_is_named(shown):
    text = shown(Board(4, "." * 16, ["regions aabb aabb ccdd dcdc"]))
    assert "lie apart: r3c1 r3c2 r4c2 r4c4;" in " ".join(text.split())
    assert "apart" not in shown(JIGSAW)


def test_the_fork_is_marked_and_explained(shown):
    text = shown(SMALL, fork="r1c2", logic="basic", branches=("singles",) * 2, related=True)
    assert "│ . ? │ 3 4 │" in text
    assert "The cell marked ?, r1c2 (row 1, column 2), holds 1 or 2." in text
    assert "by singles" in text and "No fair fork" not in text


def test_a_fork_in_a_code_keeps_its_letter(shown):
    board = Board(4, "." * 16, ["code r1c2 2 1"])
    text = shown(board, fork="r1c2", logic="basic", related=True)
    assert "│ . a │ 3 4 │" in text and "The cell marked a, r1c2" in text


def test_an_unrated_result_claims_nothing_of_forks_or_relations(shown):
    assert not re.search("fork|related|trial", shown(SMALL))


def test_a_rule_of_the_whole_board_is_a_sentence_and_walls_need_none(shown):
    text = shown(Board(4, "." * 16, [*JIGSAW.rules, "negative xv", "diagonals"]))
    assert "sum to neither 10 nor 5." in text and "either long diagonal" in text
    assert "Not drawn" not in text


def test_titles_are_only_text(shown):
    text = shown(Board(4, "." * 16, title="[red]a[/] :smile: \x1b[2J"))
    assert text.startswith("[red]a[/] :smile: \\x1b[2J (board.txt)\n")


def test_an_ascii_stream_gets_ascii(monkeypatch, result_for):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", stream)
    show_result(SMALL, result_for(SMALL, name="é.txt"))
    text = stream.buffer.getvalue().decode()
    assert "\\xe9.txt" in text and "+-----+-----+" in text and "| 1*2*| 3 4 |" in text


def test_progress_shows_on_a_terminal(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress_line("[b]name") as report:
        report(Progress(2.0, 58, 65))
    assert "best 58, bound 65  [b]name" in terminal.getvalue()
    assert terminal.getvalue().endswith("\x1b[2K")  # the line is erased


def test_progress_shows_how_far_the_scan_is(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress_line("name") as report:
        report(0.999)
        report(Progress(2.0, 58, 65))
    assert "best 58, bound 65, 99% of rows scanned  name" in terminal.getvalue()


def test_progress_is_silent_elsewhere(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    with progress_line("name") as report:
        report(Progress(2.0, 58, 65))
    assert capsys.readouterr() == ("", "")
