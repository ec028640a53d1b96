"""The example lines of docs/rules.md."""

import re
from pathlib import Path

from twinsudoku.core.board import Board

MANUAL = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
SIZE = 6
EXAMPLES = [
    line
    for row in re.findall(r"^\| (`.*?) \|", MANUAL, re.MULTILINE)
    for line in re.findall("`(.*?)`", row)
]


def board_with(*lines, size=SIZE):
    return Board(size, "." * size**2, lines)
