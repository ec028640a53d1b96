"""SudokuPad's short format."""

import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.formats.documents import board_in_link


def read(code):
    return board_in_link(f"https://sudokupad.app/scf{code}")


@pytest.mark.parametrize(
    ("code", "givens"),
    [("123", "123"), ("0B4", ".1.4"), ("xa7", "9.....6...7"), ("o" * 13 + "A5", "." * 80 + "5")],
)
def test_a_character_is_a_digit_and_some_blanks(code, givens):
    board = read(code)
    assert (board.givens, board.rules) == (givens.ljust(81, "."), ())


@pytest.mark.parametrize("cells", ["5*", "5" + "o" * 13 + "A"])
def test_options_follow_a_star_or_the_last_cell(cells):
    board = read(f"{cells}tFive%20**%20stars*xaNobody*w?setting=1")
    assert (board.title, board.author) == ("Five * stars", "Nobody")
    assert [rule.name for rule in board.rules] == ["diagonals", *["distinct"] * 4]
    assert [rule.cells[::8] for rule in board.rules[1:]] == [(10, 30), (14, 34), (46, 66), (50, 70)]


@pytest.mark.parametrize(("code", "message"), [("12z", "'z' among"), ("1*q", "option 'q'")])
def test_an_unknown_character_is_refused(code, message):
    with pytest.raises(InputError, match=message):
        read(code)
