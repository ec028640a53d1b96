"""The fast path: lists of one-line 9x9 puzzles, which run to millions, many lines at once."""

import re
from itertools import takewhile

from twinsudoku.grid import BLANK

_LINE = re.compile(
    r"(?:[0-9a-f]{1,12}+[ ,;\t])?"  # an id
    r"(?![1-9]{81}|[_*]{81})"  # a solution and a ruler need more care
    r"([0-9._*xX]{81})"
    r"(?:[ ,;:#\t].*)?"  # a remark
    r"|#.*| *"  # or else a comment or an empty line
)
_BLANKS_AS_DOTS = str.maketrans(dict.fromkeys("0_*xX", BLANK))


def leading_puzzles(lines: list[str]) -> tuple[int, list[str]]:
    """Return how many lines from the start are such a list, and the givens on them."""
    if not lines or not _LINE.fullmatch(lines[0]):
        return 0, []
    if set(map(len, lines)) == {81} and not without_figures(lines):  # no need to match each
        puzzles = _with_dots(lines)
        if all(BLANK in puzzle for puzzle in puzzles):
            return len(lines), puzzles
    matches = list(takewhile(bool, map(_LINE.fullmatch, lines)))
    return len(matches), _with_dots([match[1] for match in matches if match and match[1]])


def without_figures(lines: list[str]) -> str:
    """Return all that the lines hold besides digits and dots."""
    return "".join(lines).encode(errors="replace").translate(None, b"0123456789.").decode()


def _with_dots(puzzles: list[str]) -> list[str]:
    return "\n".join(puzzles).translate(_BLANKS_AS_DOTS).splitlines()
