"""The examples in docs/formats.md and the boards in data/ are read as they say."""

import re
from pathlib import Path

import pytest

from twinsudoku.formats import parse_board, read_boards
from twinsudoku.rules.catalogue import DEFINITIONS

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")


def test_each_example_of_a_form_holds_its_boards():
    examples = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
    sizes = [[board.size for board in read_boards(text, notify=print)] for text in examples]
    assert sizes == [[4], [6], [9, 4], *[[4]] * 7]


def test_every_rule_has_an_example_that_compiles():
    table = MANUAL.partition("| Example | Meaning |")[2].partition("\n\n")[0]
    firsts = [row.split("|")[1] for row in table.strip().splitlines()]
    names = set()
    for line in re.findall("`(.*?)`", "".join(firsts)):
        size = 6 if line == "boxes 3x2" else 4
        names |= {rule.name for rule in parse_board(f"{'.' * size**2}[rules]{line}").rules}
    assert names == set(DEFINITIONS)


@pytest.mark.parametrize("path", sorted((ROOT / "data").iterdir()), ids=lambda path: path.name)
def test_a_sample_is_one_board_with_a_comment_and_needs_no_notice(path):
    notices = []
    assert [board.name for board in read_boards(path, notify=notices.append)] == [path.name]
    assert path.read_text().startswith("# ")
    assert not notices
