"""The examples in docs/text.md are read as it says."""

import re
from pathlib import Path

from twinsudoku.formats import read_boards

PAGE = (Path(__file__).parents[2] / "docs" / "text.md").read_text(encoding="utf-8")


def test_every_example_spells_the_same_board():
    examples = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    found = [[board.givens for board in read_boards(text, notify=print)] for text in examples]
    board = ["1..4.........3.1"]
    assert found == [board, board * 2, *[board] * 7]
