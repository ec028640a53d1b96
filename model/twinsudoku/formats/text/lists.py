"""The fast path: lists of one-line 9x9 puzzles, which run to millions, many lines at once."""

import re

from twinsudoku.base.grid import BLANK
from twinsudoku.formats.source import Lines
from twinsudoku.formats.text.cells import LETTERS, SHORTEST_BOARD, refuse_region_map
from twinsudoku.formats.text.prose import SOLUTION_NOTICE, Prose, names_a_variant

WIDTH = 82
"""Of a puzzle with its line break."""

_WORTH_NUMPY = 100
_LINE = re.compile(
    r"(?:(?:[0-9a-f]{1,12}+[ ,;\t])?+"  # an id
    r"(?![1-9]{81}|[_*]{81})"  # a solution and a ruler need more care
    r"([0-9._*xX]{81})"
    r"(?:[ ,;:#\t].*+)?"  # a remark
    r"|#.*+| *+)\n"  # or else a comment or an empty line
    r"|(?s:.*)\0"  # Any other line ends the list: all the rest is one last match.
)
_BLANKS_AS_DOTS = str.maketrans(dict.fromkeys("0_*xX", BLANK))
_SOLUTION = b"1" * 81
_DIGITS_AS_ONES = bytes.maketrans(b"123456789", b"1" * 9)
_CELLS_AS_ONES = bytes.maketrans(f"023456789{LETTERS}._*xX-".encode(), b"1" * 31)


def leading_puzzles(lines: list[str]) -> list[str]:
    """Return the givens of each line, or "" for a comment, as far as they are such a list."""
    if not lines or not _LINE.match(lines[0] + "\n"):
        return []
    return _LINE.findall("\n".join(lines) + "\n\0")[:-1]


class Lists:
    """The lists of one file. It is read twice, but its remarks are looked through only once."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._checked = 0
        """The number of the last line whose remark was looked through."""
        self._has_more_boards = False
        """Whether some remark may be a board, and needs the tokeniser in each reading."""

    def take(self, lines: Lines) -> str:
        """Take some of the next lines, and return their givens, each with a line break."""
        if bare := lines.take_block(_is_bare):
            return bare.translate(_BLANKS_AS_DOTS) if "0" in bare else bare
        ahead, first = lines.ahead(), lines.number + 1
        if first <= self._checked and not self._has_more_boards:
            found = leading_puzzles(ahead)
        else:  # one line first, since a file may have several boards on every line
            found = self._checked_list(first, ahead[:1]) and self._checked_list(first, ahead)
        lines.skip(len(found))
        return "\n".join([*filter(None, found), ""]).translate(_BLANKS_AS_DOTS)

    def _checked_list(self, first: int, lines: list[str]) -> list[str]:
        found = leading_puzzles(lines)
        lines = lines[: len(found)]
        text = "\n".join(lines).encode(errors="replace")
        runs = text.translate(_CELLS_AS_ONES).count(b"1" * SHORTEST_BOARD)
        if others := runs / (81 // SHORTEST_BOARD) - len(found) + found.count(""):
            text = text.translate(_DIGITS_AS_ONES)
            if others != text.count(_SOLUTION):
                self._has_more_boards = True
                return self._checked_list(first, lines[: len(lines) // 2])
            self._prose.tell(first + text.count(b"\n", 0, text.find(_SOLUTION)), SOLUTION_NOTICE)
        if names_a_variant(" ".join(set(_without_figures(lines).split("\n")))):
            for number, (line, puzzle) in enumerate(zip(lines, found, strict=True), first):
                self._prose.refuse_rule(number, line)
                self._prose.remark(number, line.replace(puzzle, ""), is_comment=not puzzle)
        for number, puzzle in enumerate(found, first):
            refuse_region_map(number, puzzle)
        self._checked = max(self._checked, first + len(found) - 1)
        return found


def _without_figures(lines: list[str]) -> str:
    text = "\n".join(lines).encode(errors="replace")
    return text.translate(None, b"0123456789.").decode().strip()


def _is_bare(text: str) -> bool:
    """Whether each line is 81 digits and dots, with too many blanks for a map of regions."""
    count, over = divmod(len(text), WIDTH)
    if over or count < _WORTH_NUMPY or not text.isascii() or text[WIDTH - 1 :: WIDTH].strip("\n"):
        return False
    import numpy as np

    codes = np.frombuffer(text.encode(), np.uint8)
    # In ASCII the dot, the slash and the digits are neighbours.
    if codes.max() > ord("9") or np.count_nonzero(codes < ord(".")) != count or "/" in text:
        return False
    is_given = (codes > ord("0")).view(np.uint8).reshape(count, WIDTH)
    return bool(np.einsum("lc->l", is_given).max() < 81 - 9)
