"""The fast path: lists of one-line 9x9 puzzles, which run to millions, many lines at once."""

import re

from twinsudoku.base.grid import BLANK
from twinsudoku.formats.source import Lines
from twinsudoku.formats.text.cells import LETTERS, SHORTEST_BOARD, refuse_region_map
from twinsudoku.formats.text.prose import SOLUTION_NOTICE, check_label, names_a_variant
from twinsudoku.formats.text.tokens import Reading

WIDTH = 82
"""Of a puzzle with its line break."""

_MANY = 100
"""Fewer lines are not worth remembering, nor the loading of NumPy."""
_LINE = re.compile(
    r"(?:(?:[0-9a-f]{1,12}+[ ,;\t])?+"  # an id
    r"(?![1-9]{81}|[_*]{81})([0-9._*xX]{81})"  # a solution and a ruler need more care
    r"(?:[ ,;:#\t].*+)?"  # a remark
    r"|#(?!(?i:\s*(?:title|author)\s*:)).*+| *+)\n"  # or else a comment or an empty line
    r"|(?s:.*)\0"  # Any other line ends the list: all the rest is one last match.
)
_BLANKS_AS_DOTS = str.maketrans(dict.fromkeys("0_*xX", BLANK))
_DIGITS_AS_ONES = bytes.maketrans(b"123456789", b"1" * 9)
_CELLS_AS_ONES = bytes.maketrans(f"023456789{LETTERS}._*xX-".encode(), b"1" * 31)


class Lists:
    """The lists of one file. It is read twice, but its remarks are looked through only once."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._checked: dict[int, int] = {}
        """For the line that starts a run: how many lines were found to hold no further board."""

    def take(self, lines: Lines) -> str:
        """Take some of the next lines, and return their givens, each with a line break."""
        if bare := lines.take_block(_is_bare):
            return bare.translate(_BLANKS_AS_DOTS) if "0" in bare else bare
        ahead, first = lines.ahead(), lines.number + 1
        if first in self._checked:
            puzzles = _leading_puzzles(ahead[: self._checked[first]])
        else:  # one line first, since a file may have several boards on every line
            puzzles = self._check(first, ahead[:1]) and self._check(first, ahead)
        if len(puzzles) >= _MANY:
            self._checked[first] = len(puzzles)
        lines.skip(len(puzzles))
        return "\n".join([*filter(None, puzzles), ""]).translate(_BLANKS_AS_DOTS)

    def _check(self, first: int, lines: list[str]) -> list[str]:
        puzzles = _leading_puzzles(lines)
        text = "\n".join(lines[: len(puzzles)]).encode(errors="replace")
        runs = text.translate(_CELLS_AS_ONES).count(b"1" * SHORTEST_BOARD)
        if others := runs / (81 // SHORTEST_BOARD) - len(puzzles) + puzzles.count(""):
            before, *solutions = text.translate(_DIGITS_AS_ONES).split(b"1" * 81)
            if others != len(solutions):
                return self._check(first, lines[: len(puzzles) // 2])
            self._reading.tell(first + before.count(b"\n"), SOLUTION_NOTICE)
        words = b" ".join(set(text.translate(None, b"0123456789.").split(b"\n"))).decode()
        has_words = names_a_variant(words) or re.search(r"rc\b", words.lower())  # as in r1c1
        for number, puzzle in enumerate(puzzles, first):
            refuse_region_map(number, puzzle)
            if has_words:
                check_label(self._reading, number, lines[number - first].replace(puzzle, ""))
        return puzzles


def _leading_puzzles(lines: list[str]) -> list[str]:
    """Return the givens of each line, or "" for a comment, as far as they are such a list."""
    return _LINE.findall("\n".join([*lines, "\0"]))[:-1]


def _is_bare(text: str) -> bool:
    """Whether each line is 81 digits and dots, with too many blanks for a map of regions."""
    count, over = divmod(len(text), WIDTH)
    if over or count < _MANY or not text.isascii() or text[WIDTH - 1 :: WIDTH].strip("\n"):
        return False
    import numpy as np

    codes = np.frombuffer(text.encode(), np.uint8)
    # In ASCII the dot, the slash and the digits are neighbours.
    if codes.max() > ord("9") or np.count_nonzero(codes < ord(".")) != count or "/" in text:
        return False
    is_given = (codes > ord("0")).view(np.uint8).reshape(count, WIDTH)
    return bool(np.einsum("lc->l", is_given).max() < 81 - 9)
