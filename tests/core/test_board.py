"""What `Board` takes from a program."""

import numpy as np
import pytest

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.formats import parse_board

ROWS = [[1, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 4]]
GIVENS = "1....2.........4"


@pytest.mark.parametrize("givens", [ROWS, np.array(ROWS), np.ravel(ROWS), np.array(ROWS, float)])
def test_givens_may_be_numbers(givens):
    assert Board(np.int64(4), givens) == Board(4, GIVENS)


def test_numbers_above_9_become_letters():
    assert Board(16, [10, 16] + [0] * 254).givens.rstrip(".") == "AG"


def test_rules_may_be_lines_a_text_or_rules():
    text = "Cage 3 r1c1 r1c2  # why not\n\nantiking"
    expected = parse_board(f"{GIVENS}\n[rules]\n{text}")
    assert len(expected.rules) == 2
    for rules in (text, [text], iter(text.splitlines()), [expected.rules[0], "antiking"]):
        assert Board(4, GIVENS, rules) == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"size": 3}, "sizes run from 4 to 16"),
        ({"size": "4"}, "whole number"),
        ({"size": 4.0}, "whole number"),
        ({"givens": "1"}, "needs 16 cells, not 1"),
        ({"givens": ".5" + "." * 14}, "r1c2 holds '5'"),
        ({"givens": None}, "4 rows of 4 numbers"),
        ({"givens": [[1], [2, 3]]}, "4 rows of 4 numbers"),
        ({"givens": [10**400] * 16}, "4 rows of 4 numbers"),
        ({"givens": [0, 1.5] + [0] * 14}, "r1c2 holds 1.5"),
        ({"givens": [None] * 16}, "r1c1 holds nan"),
        ({"rules": None}, "a list of lines"),
        ({"rules": [3]}, "a line of text"),
        ({"rules": ["cage 3 r5c5"]}, "outside the 4x4"),
        ({"title": 3}, "title must be text"),
        ({"alphabet": ".AB"}, "4 symbols"),
    ],
)
def test_anything_else_is_refused(changes, message):
    with pytest.raises(InputError, match=message):
        Board(**{"size": 4, "givens": GIVENS} | changes)
