"""docs/rules.md, docs/formats.md and the boards in data/ are true to the readers."""

import re
from pathlib import Path

import pytest

from twinsudoku.formats import read_boards
from twinsudoku.formats.maker.catalogue import READERS
from twinsudoku.rules import KINDS

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "names"),
    [("rules.md", ["cage", "thermo", "prime", "times"]), ("formats.md", ["black"])],
)
def test_the_example_of_a_page_holds_its_rules(page, names):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    boards = [
        board
        for each in re.findall(r"```text\n(.*?)```", text, re.DOTALL)
        for board in read_boards(each)
    ]
    assert [rule.name for board in boards for rule in board.rules] == names


def test_every_fpuzzles_key_and_maker_type_is_listed():
    assert {kind.fpuzzles for kind in KINDS.values()} - set(re.findall("`(.*?)`", MANUAL)) == {None}
    spans = re.findall(r"^\| ([0-9]+)(?:(?: to|,) ([0-9]+))? \|", MANUAL, re.MULTILINE)
    listed = {kind for first, last in spans for kind in range(int(first), int(last or first) + 1)}
    assert listed == set(READERS)


@pytest.mark.parametrize("path", sorted((ROOT / "data").iterdir()), ids=lambda path: path.name)
def test_a_sample_is_one_board_with_a_comment_and_needs_no_notice(path):
    notices = []
    assert [board.name for board in read_boards(path, notify=notices.append)] == [path.name]
    assert path.read_text().startswith("# ")
    assert not notices
