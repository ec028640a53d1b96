"""The examples in docs/text.md are read as it says."""

import re
from pathlib import Path

from twinsudoku.formats import read_boards

PAGE = (Path(__file__).parents[2] / "docs" / "text.md").read_text(encoding="utf-8")


def test_every_example_spells_the_same_givens():
    examples = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    found = [list(read_boards(text, notify=print)) for text in examples]
    assert {board.givens for boards in found for board in boards} == {"1..4.........3.1"}
    assert list(map(len, found)) == [1, 1, 2, *[1] * 9]
    assert [rule.line(4) for rule in found[5][0].rules] == ["regions aaab cabb ccdb cddd"]
    assert (found[0][0].title, found[0][0].author, len(found[0][0].rules)) == ("Monday", "Ann", 2)
