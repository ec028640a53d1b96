"""What a single line of text is: a row, some boards, a ruler or prose."""

import re
import unicodedata
from collections.abc import Container
from math import isqrt

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.base.json_values import brief
from twinsudoku.formats.text.cells import (
    BLANKS,
    DIGITS,
    FIRST_SIZE_WITH_LETTERS,
    LETTERS,
    SHORTEST_BOARD,
    SQUARES,
    refuse_region_map,
)
from twinsudoku.formats.text.prose import SOLUTION_NOTICE, Prose, link_fault
from twinsudoku.formats.text.rows import DATE, Cutter, marked_pencil_row, sheet_fields
from twinsudoku.formats.text.tokens import Row, Text, Token, as_cell, row_of

_LONGEST_ROW = 8192
"""In characters. Only a line of whole boards or candidate strings is ever longer."""
_DRAWING = str.maketrans(
    {chr(code): "+" for code in range(0x2500, 0x2580)}
    | dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|")
    | dict.fromkeys("─━═┄┅┈┉╌╍\u2013\u2014\u2212", "-")
    | dict.fromkeys("·•□", ".")
    | dict.fromkeys("\ufeff\u200b", "")
)
_BARE_ROW = re.compile(r"[0-9.]{9}")
_COMMENT = re.compile(r"(?<![,;])#(?!N/A|[A-Z/0]+[!?])|#(?!\w)|(?<!:)//")
"""A `#` may also start a field, such as a spreadsheet's `#N/A` or `#REF!`."""
_HASH_AS_BLANK = re.compile(r"(?=[#1-9]{4,256}$)(?=.*\d#+\d).*#.*#.*")
"""Such a line is no comment, so that the message can name its blank."""
_NUMBERED = re.compile(r"\s*\"?#\w[^,;\t]{0,30}[,;\t](?<![\d.]{16}.)")
"""A table's first field, such as `#12`."""
_WRAPPING = re.compile(r"\[/?code\]|^\s*[\[{(]+|[\]})]+[,;]?\s*$", re.I)
"""A forum's code tags, and the brackets around a row that no parser has taken."""
_FIELD = re.compile(r"[^\s,;:|\"'=&()<>\[\]{}]+")
_PATH = re.compile(r"^.*/(?=[0-9.]{81}$)")
_SCIENTIFIC = re.compile(r"\d[.,]\d+E\+(1[5-9]|[2-9]\d|\d{3})\b", re.I)


class Tokeniser:
    def __init__(
        self, alphabet: str | None, prose: Prose, blank_rows: Container[tuple[str, int]] | None
    ) -> None:
        self._alphabet = alphabet
        self._prose = prose
        self._cutter = Cutter(alphabet, blank_rows)

    def __call__(self, number: int, line: str) -> list[Token]:
        if _BARE_ROW.fullmatch(line) and not self._alphabet and not DATE.fullmatch(line):
            return [Row(number, line)]  # only for speed
        if not line.isascii():
            line = unicodedata.normalize("NFKC", line).translate(_DRAWING)
        is_short = len(line) <= _LONGEST_ROW
        if is_short and (marked := marked_pencil_row(line)):
            return [row_of(number, marked, fenced=True)]
        code = line if _HASH_AS_BLANK.fullmatch(line) else _COMMENT.split(line, 1)[0]
        comment, found = line[len(code) :], []
        is_comment = bool(comment) and not code.strip(" \t\"'")
        if not is_comment:
            found = self._cutter.row(number, _WRAPPING.sub("", code)) if is_short else []
            found = found or self._boards(number, code)
        may_be_name = comment and not found and (not is_comment or _NUMBERED.match(line))
        if may_be_name and (boards := self._boards(number, line)):
            return boards
        if comment:
            self._prose.remark(number, comment, is_comment=True)
        return found or [None if is_comment else self._text(number, code)]

    def _boards(self, number: int, line: str) -> list[Token]:
        """Find the boards on a line that may also have names, ratings, counts or solutions."""
        fields = [each for each in _FIELD.findall(line) if len(each) >= SHORTEST_BOARD]
        if link_fault(line):  # it may end in a board, or hold a code that looks much like one
            fields = [_PATH.sub("", field) for field in fields]
            fields = [
                field for field in fields if self._cutter.are_symbols(field, isqrt(len(field)))
            ]
        fields = [field for field in fields if self._share_of_cells(field) >= 0.8]
        if not any(set(field) & set("0" + BLANKS) for field in fields) and _SCIENTIFIC.search(line):
            raise InputError(
                f"line {number}: a spreadsheet has rounded this board to a number; "
                "import the column as text"
            )
        if not fields:
            return []
        longest = min(max(map(len, fields)), 81)
        fields = [  # the others are ids
            each
            for each in fields
            if 2 * len(each) > longest or (len(each) in SQUARES and "." in each)
        ]
        boards = list(filter(_has_blanks, fields)) or list(dict.fromkeys(fields))
        for field in fields:
            refuse_region_map(number, field)
        for board in boards:
            if not self._cutter.are_symbols(
                board, width := min(round(len(board) ** 0.5), SIZES[-1])
            ):
                raise InputError(f"line {number}: {self._fault(board, width)}")
        if len(boards) < len(fields):
            self._prose.tell(number, SOLUTION_NOTICE)
        for field in set(fields):
            line = line.replace(field, " ")
        self._prose.remark(number, line)
        return [Row(number, board.upper(), is_whole=True) for board in boards]

    def _text(self, number: int, line: str) -> Text:
        text = line.strip(' \t,;"')
        fields = sheet_fields(line) if len(line) <= _LONGEST_ROW else []
        width = min(len(fields), SIZES[-1])
        strays = [each for each in fields if not self._cutter.are_cells([as_cell(each)] * width)]
        if width >= SIZES[0] and 0 < 2 * len(set(strays)) < width:
            fault = f"the field {brief(strays[0])} is neither a digit nor a blank"
            is_suspect = len(set(strays)) == 1 and sum(map(bool, fields)) > 2
            return Text(number, text, fault, is_suspect)
        symbols = "".join(_FIELD.findall(text))
        is_prose = not symbols or self._share_of_cells(symbols) < 0.75
        if is_prose or DATE.search(text[:100]) or link_fault(text):
            return Text(number, text)
        fault = self._fault(symbols, len(symbols))
        if len(symbols) > 2 * SIZES[-1]:
            raise InputError(f"line {number}: {fault}")
        return Text(number, text, fault, is_suspect=True)

    def _fault(self, symbols: str, width: int) -> str:
        letters = LETTERS if width >= FIRST_SIZE_WITH_LETTERS and not self._alphabet else ""
        for place, symbol in enumerate(symbols, 1):
            if symbol.upper() not in self._cutter.plain and symbol.upper() not in letters:
                return f"cell {place} is {brief(symbol)}, which is neither a digit nor a blank"
        if len(symbols) < SIZES[0]:
            return f"{brief(symbols)} is too short for a row, which has at least {SIZES[0]} cells"
        return f"{brief(symbols)} mixes digits, blanks or separators as no one form does"

    def _share_of_cells(self, symbols: str) -> float:
        large = len(symbols) >= 0.9 * FIRST_SIZE_WITH_LETTERS**2 and not self._alphabet
        known = self._cutter.plain.union(LETTERS) if large else self._cutter.plain
        upper = symbols.upper()
        share = sum(map(upper.count, known)) / len(upper)
        # One stray symbol among digits is a blank that is not known, and must be named.
        has_own_blank = len(upper) >= SIZES[0] and len(set(upper) - known) == 1
        return 1 if has_own_blank and len(set(upper) & set(DIGITS[:9])) > 1 else share


def _has_blanks(board: str) -> bool:
    """A full grid in an alphabet that starts at 0 holds as many zeros as it has rows."""
    size = SQUARES.get(len(board), 0)
    is_digit = size >= FIRST_SIZE_WITH_LETTERS and board.count("0") == size
    return not set(board.upper()).isdisjoint(BLANKS if is_digit else BLANKS + "0")
