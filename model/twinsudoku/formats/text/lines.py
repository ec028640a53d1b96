"""What a single line of text is: a row, some boards, a ruler or prose."""

import csv
import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from math import isqrt

from twinsudoku.errors import InputError
from twinsudoku.formats.source import brief
from twinsudoku.formats.text.cells import (
    BLANKS,
    DIGITS,
    FIRST_SIZE_WITH_LETTERS,
    LETTERS,
    SHORTEST_BOARD,
    SQUARES,
    refuse_region_map,
)
from twinsudoku.formats.text.frames import cells_by_position
from twinsudoku.formats.text.prose import SOLUTION_NOTICE, Prose, link_fault
from twinsudoku.formats.text.tokens import Row, Ruler, Text, Token, are_labels, as_cell, row_of
from twinsudoku.grid import BLANK, SIZES

RULER_BLANKS = "-*_"
"""Blanks that people also draw lines with."""

_LONGEST_ROW = 8192
"""In characters. Only a line of whole boards or candidate strings is ever longer."""
_DRAWING = str.maketrans(
    {chr(code): "+" for code in range(0x2500, 0x2580)}
    | dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|")
    | dict.fromkeys("─━═┄┅┈┉╌╍\u2013\u2014\u2212", "-")
    | dict.fromkeys("·•□", ".")
    | dict.fromkeys("\ufeff\u200b", "")
)
_COMMENT = re.compile(r"(?<![,;])#|#(?!\w)|(?<!:)//")  # `#N/A` is a field
_NUMBERED = re.compile(r"\s*\"?#\w[^,;\t]{0,30}[,;\t](?<![\d.]{16}.)")
_WRAPPING = re.compile(r"\[/?code\]|^\s*[\[{(]+|[\]})]+[,;]?\s*$", re.I)
"""A forum's code tags, and the brackets around a row that no parser has taken."""
_RULER = re.compile(r"[-=+|!*_~.:' \t]+|[-=+|.,:;'`/\\ ]*(?:---|===)[-=+|.,:;'`/\\ ]*")
_DATE = re.compile(
    r"((?:19|20)\d\d([-./])\d\d?\2\d\d?|\d\d?([-./])\d\d?\3(19|20)\d\d)([ T][\d:]+)?"
)
_LABEL = re.compile(r"[A-Z]|R(OW)? ?\d+")
_PENCIL_MARKER = re.compile(r"[-+*#^@%~()\[\]{}a-zA-Z]")
_SPACES_AS_BLANKS = re.compile(r"(?=.*[1-9] +[1-9])[1-9 ]{81}")
_FIELD = re.compile(r"[^\s,;:|\"'=&()<>\[\]{}]+")
_PATH = re.compile(r".*/(?=[0-9.]{81}$)")
_SCIENTIFIC = re.compile(r"\d[.,]\d+E\+(1[5-9]|[2-9]\d|\d{3})\b", re.I)


class Tokeniser:
    def __init__(
        self, alphabet: str | None, prose: Prose, blank_rows: Container[tuple[str, int]] | None
    ) -> None:
        """`blank_rows` has each of `RULER_BLANKS`, with a width, that is a blank in this file.

        Without it, every line that can be cells is cells.
        """
        self._alphabet = alphabet
        self._prose = prose
        self._blank_rows = blank_rows
        self._plain = frozenset(BLANKS + "0" + (alphabet or "123456789"))

    def __call__(self, number: int, line: str) -> list[Token]:
        if not line.isascii():
            line = unicodedata.normalize("NFKC", line).translate(_DRAWING)
        is_short = len(line) <= _LONGEST_ROW
        if is_short and (marked := _marked_pencil_row(line)):
            return [row_of(number, marked, fenced=True)]
        code = _COMMENT.split(line, 1)[0]
        comment, found = line[len(code) :], []
        is_comment = bool(comment) and not code.strip(" \t\"'")
        if not is_comment:
            found = self._row(number, _WRAPPING.sub("", code)) if is_short else []
            found = found or self._boards(number, code)
        may_be_name = comment and not found and (not is_comment or _NUMBERED.match(line))
        if may_be_name and (boards := self._boards(number, line)):
            return boards
        if comment:
            self._prose.remark(number, comment, is_comment=True)
        return found or [None if is_comment else self._text(number, code)]

    def _row(self, number: int, line: str) -> list[Token]:
        """Read a line that holds nothing but cells and what sets them apart."""
        fields = _sheet_fields(line)
        cells = list(map(as_cell, fields))
        written = [field for field, cell in zip(fields, cells, strict=True) if cell]
        if len(written) == 1 and max(map(len, cells)) >= SIZES[0]:
            line = written[0]  # a spreadsheet has padded or quoted an ordinary line
        elif self._are_cells(cells):
            # If blanks are written out, a last delimiter does not start another cell.
            if all(cells[:-1]) and not cells[-1] and len(cells) > SIZES[0]:
                return [row_of(number, cells[:-1], cells)]
            return [row_of(number, cells)]
        elif set(map(len, fields)) == {len(fields)}:
            line = " ".join(fields)  # a row in each field
        text = line.strip()
        if not text.strip(' \t,;"\x0c\x1a'):
            return [None]
        if _DATE.fullmatch(text) and text[0] != "0":
            return [Text(number, text)]
        is_empty = not text.strip("| \t")
        if _RULER.fullmatch(text) and not is_empty and self._is_ruler(re.sub(r"[|!\s]", "", text)):
            return [Ruler()]
        groups = text.split()
        is_square = len(groups) == SIZES[-1] and set(map(len, groups)) == {SIZES[-1]}
        if is_square and self._are_symbols("".join(groups), SIZES[-1]):  # a 16x16, or 4x4 boards
            return [Row(number, group.upper()) for group in groups]
        if readings := list(self._readings(line)):
            return [row_of(number, *readings, fenced="|" in text or "!" in text)]
        return [Ruler()] if is_empty else []

    def _readings(self, line: str) -> Iterator[Sequence[str]]:
        """Yield the ways to cut a line with spaces and bars into cells, the likeliest first."""
        groups = line.replace("|", " ").replace("!", " ").split()
        symbols = "".join(groups)
        parts = line.strip().split("|")
        is_framed = len(parts) > 2 and not parts[0] and not parts[-1]
        table = list(map(as_cell, parts[1:-1] if is_framed else parts))
        is_written_out = not set(" ".join(table)).isdisjoint(BLANKS)
        if self._are_cells(table) and (all(table) or not is_written_out):  # or else a double bar
            yield table
        elif are_labels(table):
            return
        if is_framed and not is_written_out:
            framed = cells_by_position(parts[1:-1])
            yield from (cells for cells in framed if self._are_symbols(symbols, len(cells)))
        cells = list(map(as_cell, groups))
        lengths = set(map(len, cells))
        is_apart = self._are_cells(cells) and (
            len(lengths) > 1 or max(lengths) <= 2 or all(map(_is_list, cells))
        )
        if _SPACES_AS_BLANKS.fullmatch(line) and not (is_apart and len(cells) == 9):
            yield line.replace(" ", BLANK)
        elif is_apart:
            yield cells
        if is_apart and len(cells) >= FIRST_SIZE_WITH_LETTERS:
            return
        are_boards = len(groups) > 1 and max(lengths) >= SHORTEST_BOARD
        if len(symbols) >= SIZES[0] and not are_boards and self._are_symbols(symbols, len(symbols)):
            is_spoilt = len(lengths) > 1 and len(groups) >= SIZES[0] and len(symbols) > SIZES[-1]
            yield cells if is_spoilt else symbols.upper()  # the decoder will name the cell

    def _are_cells(self, cells: list[str]) -> bool:
        """Tell one field for each cell (`9 14 0`, `19 7 29`) from words and from runs of cells."""
        count = len(cells)
        if count < SIZES[0]:
            return False
        if count > SIZES[0] and _LABEL.fullmatch(cells[0]):
            cells = cells[1:]
        long = [cell for cell in cells if len(cell) > 1]
        if count >= FIRST_SIZE_WITH_LETTERS and all(len(c) == 2 and c.isdigit() for c in long):
            long = []
        are_lists = count <= SIZES[-1] and set("".join(long)) <= set(
            self._alphabet or DIGITS[:count]
        )
        return (not long or are_lists) and self._are_symbols("".join(cells), count)

    def _is_ruler(self, symbols: str) -> bool:
        used = set(symbols)
        if len(used) == 1 and symbols[0] in RULER_BLANKS:
            rows = self._blank_rows
            return rows is not None and (symbols[0], len(symbols)) not in rows
        return used != {"."} and (not used <= set("._*") or len(symbols) < SIZES[0])

    def _boards(self, number: int, line: str) -> list[Token]:
        """Find the boards on a line that may also have names, ratings, counts or solutions."""
        fields = [each for each in _FIELD.findall(line) if len(each) >= SHORTEST_BOARD]
        if link_fault(line):  # it may end in a board, or hold a code that looks much like one
            fields = [_PATH.sub("", field) for field in fields]
            fields = [field for field in fields if self._are_symbols(field, isqrt(len(field)))]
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
            if not self._are_symbols(board, width := min(round(len(board) ** 0.5), SIZES[-1])):
                raise InputError(f"line {number}: {self._fault(board, width)}")
        if len(boards) < len(fields):
            self._prose.tell(number, SOLUTION_NOTICE)
        for field in set(fields):
            line = line.replace(field, " ")
        self._prose.remark(number, line)
        return [Row(number, board.upper(), is_whole=True) for board in boards]

    def _text(self, number: int, line: str) -> Text:
        text = line.strip(' \t,;"')
        fields = _sheet_fields(line) if len(line) <= _LONGEST_ROW else []
        width = min(len(fields), SIZES[-1])
        strays = [each for each in fields if not self._are_cells([as_cell(each)] * width)]
        if width >= SIZES[0] and 0 < 2 * len(set(strays)) < width:
            fault = f"the field {brief(strays[0])} is neither a digit nor a blank"
            is_suspect = len(set(strays)) == 1 and sum(map(bool, fields)) > 2
            return Text(number, text, fault, is_suspect)
        symbols = "".join(_FIELD.findall(text))
        is_prose = not symbols or self._share_of_cells(symbols) < 0.75
        if is_prose or _DATE.search(text[:100]) or link_fault(text):
            return Text(number, text)
        fault = self._fault(symbols, len(symbols))
        if len(symbols) > 2 * SIZES[-1]:
            raise InputError(f"line {number}: {fault}")
        return Text(number, text, fault, is_suspect=True)

    def _fault(self, symbols: str, width: int) -> str:
        letters = LETTERS if width >= FIRST_SIZE_WITH_LETTERS and not self._alphabet else ""
        for place, symbol in enumerate(symbols, 1):
            if symbol.upper() not in self._plain and symbol.upper() not in letters:
                return f"cell {place} is {brief(symbol)}, which is neither a digit nor a blank"
        if len(symbols) < SIZES[0]:
            return f"{brief(symbols)} is too short for a row, which has at least {SIZES[0]} cells"
        return f"{brief(symbols)} mixes digits, blanks or separators as no one form does"

    def _are_symbols(self, symbols: str, width: int) -> bool:
        """Tell the cells of a row of this width from a word that happens to use their letters."""
        letters = "".join(symbol for symbol in set(symbols) if symbol.upper() not in self._plain)
        if not letters:
            return True
        if self._alphabet or width < FIRST_SIZE_WITH_LETTERS or not letters.isascii():
            return False
        allowed = DIGITS if set(symbols) & set("123456789") else LETTERS[:width]
        one_case = letters.isupper() or letters.islower()
        return set(letters.upper()) <= set(allowed) and (one_case or width >= SIZES[-1])

    def _share_of_cells(self, symbols: str) -> float:
        large = len(symbols) >= 0.9 * FIRST_SIZE_WITH_LETTERS**2 and not self._alphabet
        known = self._plain.union(LETTERS) if large else self._plain
        upper = symbols.upper()
        share = sum(map(upper.count, known)) / len(upper)
        has_own_blank = share and len(upper) >= SIZES[0] and len(set(upper) - known) == 1
        return 1 if has_own_blank and set(upper) & set(DIGITS[:9]) else share


def _sheet_fields(line: str) -> list[str]:
    delimiters = [each for each in ";,\t" if each in line and not (each == "\t" and "|" in line)]
    if not delimiters and '"' not in line:
        return [line]
    delimiter = max(delimiters, key=line.count, default=",")
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [field.strip().strip("'") for field in fields]


def _has_blanks(board: str) -> bool:
    """A full grid in an alphabet that starts at 0 holds as many zeros as it has rows."""
    size = SQUARES.get(len(board), 0)
    is_digit = size >= FIRST_SIZE_WITH_LETTERS and board.count("0") == size
    return not set(board.upper()).isdisjoint(BLANKS if is_digit else BLANKS + "0")


def _is_list(symbols: str) -> bool:
    """Return whether these look like pencil marks, which are written in rising order."""
    return list(symbols) == sorted(set(symbols) & set(DIGITS))


def _marked_pencil_row(line: str) -> list[str] | None:
    """Read pencil marks of which a forum post has flagged some, as in `19* 7 #29 -35`."""
    groups = line.replace("|", " ").split()
    if len(groups) not in SIZES or len(set(map(len, groups))) == 1:  # such as boxes with * blanks
        return None
    marker = _PENCIL_MARKER if len(groups) < FIRST_SIZE_WITH_LETTERS else re.compile("[*#^@]")
    lists = [marker.sub("", group) for group in groups]
    fit = all(each and _is_list(each) and each[-1] <= DIGITS[len(lists) - 1] for each in lists)
    return lists if fit and lists != groups and max(map(len, lists)) > 1 else None
