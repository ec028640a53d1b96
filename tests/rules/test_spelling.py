"""Rules as people type them: names of several words, and ranges of cells."""

import pytest

from twinsudoku import Board, InputError
from twinsudoku.runs.jobs import board_key


def board(line):
    return Board(6, "." * 36, [line])


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("anti knight", "antiknight"),
        ("Anti-King", "antiking"),
        ("non_consecutive", "nonconsecutive"),
        ("region sum r1c2 r1c4", "regionsum r1c2 r1c4"),
        ("region-sum line r1c2 r1c4", "regionsum r1c2 r1c4"),
        ("x sum 12 left 3", "xsum 12 left 3"),
        ("diagonal x sum 7 r3c1 r2c2", "diagonalxsum 7 r3c1 r2c2"),
        ("equal sums r1c1 = r2c2 r2c3", "equalsums r1c1 = r2c2 r2c3"),
        ("look-and-say 23 r1c1 r2c4", "looksay 23 r1c1 r2c4"),
        ("white dot r1c1-r1c2", "white r1c1 r1c2"),
        ("Odd: r2c2, r3c3", "odd r2c2 r3c3"),
        ("cage 6 r1c1-r1c3", "cage 6 r1c1 r1c2 r1c3"),
        ("thermo r3c2 - r1c2", "thermo r3c2 r2c2 r1c2"),
        ("thermo r3c1..r1c3", "thermo r3c1 r2c2 r1c3"),
        ("arrow r1c1\N{EN DASH}r3c3", "arrow r1c1 r2c2 r3c3"),
        ("whisper r1c1-r1c3-r3c3 2", "whisper r1c1 r1c2 r1c3 r2c3 r3c3 2"),
        ("distinct r1c1-r2c3", "distinct r1c1 r1c2 r1c3 r2c1 r2c2 r2c3"),
        ("cage 10 r1c1:r2c2", "cage 10 r1c1 r1c2 r2c1 r2c2"),
        ("arrow r1c1-r1c2=r2c3-r4c3", "arrow r1c1 r1c2 = r2c3 r3c3 r4c3"),
        ("across r1c1-r1c2 allow 1-2", "across r1c1 r1c2 allow 1-2"),
    ],
)
def test_a_spelling_is_the_same_rule_with_the_same_key(typed, plain):
    assert board(typed) == board(plain)
    assert board_key(board(typed)) == board_key(board(plain))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("cage 10 r1c1-r2c2", "a diagonal or a square.* r1c1:r2c2"),
        ("thermo r1c1-r2c3", "several paths"),
        ("thermo r1c1:r2c2", "several paths"),
        ("palindrome r1c1-r1c3 r1c3-r3c3", "r1c3 is named twice"),
        ("odd r1c1-r1c7", "r1c7 is outside"),
        ("white r1c1-r1c3", "with 2 cells"),
        ("anti night", "did you mean antiknight"),
        ("little killer 3 r1c2 r2c1", "did you mean sum"),
        ("german whisper r1c1 r1c2", "did you mean whisper"),
    ],
)
def test_an_unclear_spelling_is_refused(typed, message):
    with pytest.raises(InputError, match=message):
        board(typed)
