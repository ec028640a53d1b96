"""The fast path: lists of one-line 9x9 puzzles, which run to millions, many lines at once."""

import re
from collections.abc import Iterator
from itertools import takewhile

from twinsudoku.formats.source import Lines
from twinsudoku.formats.text.prose import SOLUTION_NOTICE, Prose, names_a_variant
from twinsudoku.grid import BLANK

_CELL = "0-9A-P._*xX-"
_REMARK = rf"(?:.{{0,15}}|(?:[^{_CELL}]*+[{_CELL}]{{0,15}}+(?![{_CELL}]))*+)"
"""Text with no run of cells as long as a board."""
_LINE = re.compile(
    r"(?:[0-9a-f]{1,12}+[ ,;\t])?"  # an id
    r"(?![1-9]{81}|[_*]{81})"  # a solution and a ruler need more care
    r"([0-9._*xX]{81})"
    r"(?:(?::1)?([ ,;:\t])[1-9]{81})?"  # its solution
    rf"([ ,;:#\t]{_REMARK})?"
    rf"|(#{_REMARK})| *"  # or else a comment or an empty line
)
_BLANKS_AS_DOTS = str.maketrans(dict.fromkeys("0_*xX", BLANK))


def listed_puzzles(lines: Lines, prose: Prose) -> list[str]:
    """Take some of the next lines, as far as they are such a list, and return their givens."""
    ahead = lines.ahead()
    if not ahead or not _LINE.fullmatch(ahead[0]):
        return []
    if set(map(len, ahead)) == {81} and not _without_figures("".join(ahead)):  # no need to match
        puzzles = _with_dots(iter(ahead))
        if all(BLANK in puzzle for puzzle in puzzles):
            lines.skip(len(ahead))
            return puzzles
    matches = [match.groups() for match in takewhile(bool, map(_LINE.fullmatch, ahead)) if match]
    givens, solutions, remarks, comments = zip(*matches, strict=True)
    if any(solutions):
        first = list(map(bool, solutions)).index(True)
        prose.tell(lines.number + 1 + first, SOLUTION_NOTICE)
    words = _without_figures("\n".join(filter(None, {*remarks, *comments})))
    if names_a_variant(words):
        for number, (_, _, remark, comment) in enumerate(matches, lines.number + 1):
            prose.refuse_rule(number, remark or "")
            prose.remark(number, remark or comment or "", is_comment=not remark)
    lines.skip(len(matches))
    return _with_dots(filter(None, givens))


def _without_figures(text: str) -> str:
    return text.encode(errors="replace").translate(None, b"0123456789.").decode()


def _with_dots(puzzles: Iterator[str]) -> list[str]:
    return "\n".join(puzzles).translate(_BLANKS_AS_DOTS).splitlines()
