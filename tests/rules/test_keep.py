"""`keep RULE`: the rule stays in the puzzle, and is otherwise just that rule."""

import pickle
from dataclasses import replace

import pytest

from twinsudoku import Board, InputError, Settings, count, read_boards, solve, verify
from twinsudoku.formats import board_text, parse_board
from twinsudoku.formats.fpuzzles_out import sudokupad_link
from twinsudoku.formats.handout import Handout
from twinsudoku.formats.writer import FORMS
from twinsudoku.runs.jobs import board_key

CAGE, DOT = "cage 3 r1c1 r1c2", "white r3c1 r4c1"
PLAIN, KEPT = (Board(4, "." * 16, [word + CAGE, DOT]) for word in ("", "Keep "))
FLAGS = Settings(clues="digits,rules", givens="first", work_limit=20, workers=1, seed=1)


def test_a_kept_rule_stays_and_verify_insists_on_it():
    line = "odd r1c1"  # once r1c1 is given, it says nothing
    plain, kept = (solve(Board(4, "1" + "." * 15, [w + line]), FLAGS) for w in ("", "keep "))
    assert (plain.puzzle_rules, kept.puzzle_rules) == ((), (line,))
    assert verify(kept)
    assert f"lacks the rule {line}" in verify(replace(plain, board=kept.board)).faults[0]


def test_it_survives_text_and_results(tmp_path):
    own = Board(4, "." * 16, ['define low(a) dot "Low.": a < 3', "keep low r1c1"])
    for board in (KEPT, own):
        (path := tmp_path / "board.txt").write_text("\n".join(FORMS["grid"]([Handout(board)])))
        assert board.kept
        assert [*read_boards(path)] == [parse_board(board_text(board))] == [board]
        assert pickle.loads(pickle.dumps(board)).kept == board.kept
    assert f"keep {CAGE}" in FORMS["grid"]([Handout.of(KEPT, solve(KEPT, FLAGS))])


def test_it_is_not_passed_over_as_a_title():
    with pytest.raises(InputError, match=r"under a \[rules\] line"):
        list(read_boards(f"keep antiknight\n{'.' * 16}\n"))


def test_it_is_another_board_with_the_same_meaning():
    assert KEPT != PLAIN
    assert board_key(KEPT) != board_key(PLAIN)
    assert (count(KEPT), sudokupad_link(KEPT)) == (count(PLAIN), sudokupad_link(PLAIN))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("keep", "followed by a rule"),
        ("keep keep odd r1c1", "followed by a rule"),
        ("keep r1c1", "is no rule"),
        ('define keep(a) dot "Low.": a < 3', "keep"),
    ],
)
def test_a_misuse_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        Board(4, "." * 16, [line])
