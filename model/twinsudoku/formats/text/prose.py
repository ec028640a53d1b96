"""Watches the text that is passed over, so that no board and no rule is lost in silence."""

import difflib
import re

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.base.json_values import brief
from twinsudoku.formats.links import is_link
from twinsudoku.formats.rule_text import looks_like_rule, rule_names
from twinsudoku.formats.text.cells import Notify

SOLUTION_NOTICE = "a full grid beside a puzzle was taken as its solution, not as another board"

_NOT_APPLIED = "this text is not applied; rules go under a [rules] line"
_MAY_BE_A_BOARD = "text that may hold a board, its solution or a map of regions was skipped"
_VARIANTS = (
    "anti ,antiking,argyle,arrow,asterisk,cage,center dot,centre dot,consecutive,constraint,"
    "diagonal,disjoint,entropic,even odd,fortress,futoshiki,girandola,greater,hyper,inequalit,"
    "irregular,jigsaw,killer,knight,kropki,latin,miracle,nonomino,nrc,odd even,palindrome,"
    "quadruple,region,renban,rule,samurai,sandwich,skyscraper,squiggl,sudoku x,sudokux,"
    "thermo,toroidal,variant,whisper,windo,x sudoku,xsudoku,xv"
)
_SITES = {
    "penpa": "Penpa",
    "interactive-sudoku-solver": "Interactive Sudoku Solver (ISS)",
    "sudokuwiki": "SudokuWiki",
    "sudoku.coach": "Sudoku Coach",
    "sudokuexchange": "Sudoku Exchange",
    "puzz.link": "puzz.link",
    "pzv.jp": "PUZ-PRE",
}
_ADDRESS = re.compile(r"\w://\S|\w\.[a-z]{2,6}/\S*[?#]\S")
_LIKE_A_BOARD = re.compile(r"(?:[0-9.*_][ ,;|\"'\[\]]{0,8}){16}|[A-Za-z0-9.]{36}")
_AS_SPACES = str.maketrans("-_/", "   ")


class Prose:
    def __init__(self, notify: Notify, has_rules: bool) -> None:
        self.notify = notify
        self._has_rules = has_rules
        self._run = (0, 0, 0)
        """The latest lines of text of one length: the first's number, the length, how many."""

    def tell(self, number: int, notice: str) -> None:
        self.notify(f"line {number}: {notice}")

    def title(self, number: int, text: str) -> None:
        """Pass over a whole line."""
        if fault := link_fault(text):
            self.tell(number, f"{fault}; it was skipped")
            return
        self.remark(number, text)
        if text.isalpha() and difflib.get_close_matches(text[:30].lower(), rule_names(), 1, 0.85):
            self.tell(number, _NOT_APPLIED)
        length = len(re.sub(r"[\s,;|]", "", text))
        first, before, count = self._run
        is_next = length == before and number <= first + 2 * count  # a ruler may lie between
        first, _, count = self._run = (first, length, count + 1) if is_next else (number, length, 1)
        if count == length >= SIZES[0]:
            self.tell(first, _MAY_BE_A_BOARD)

    def remark(self, number: int, text: str, is_comment: bool = False) -> None:
        """Pass over a comment, or what stands beside a board."""
        # A comment in a file with rules is most likely about those rules.
        if not (is_comment and self._has_rules) and names_a_variant(text):
            self.tell(number, _NOT_APPLIED)
        if (_LIKE_A_BOARD.search(text) and text.strip(" #/.*_")) or is_link(text):
            self.tell(number, _MAY_BE_A_BOARD)

    def refuse_rule(self, number: int, line: str) -> None:
        text = line.partition("#")[0].strip(' \t,;"')
        if text.startswith("//"):
            return
        if "[rules]" in text.lower():
            raise InputError(f"line {number}: [rules] must start a line of its own")
        if looks_like_rule(text):
            raise InputError(
                f"line {number}: {brief(text)} is a rule, so it belongs under a [rules] line "
                "after the last board"
            )


def names_a_variant(text: str) -> bool:
    return any(map(text.lower().translate(_AS_SPACES).__contains__, _VARIANTS.split(",")))


def link_fault(text: str) -> str | None:
    """Say why the link in this text, if it has one, gave no board."""
    if not _ADDRESS.search(text[:2000]):
        return None
    for mark, site in _SITES.items():
        if mark in text.lower():
            return f"this link is in the format of {site}, which cannot be read"
    return "this link cannot be read offline"
