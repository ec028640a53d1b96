"""The one tokeniser: what a single line of text is, whatever form its file is in."""

import csv
import re
import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass

from twinsudoku.errors import InputError
from twinsudoku.formats.source import brief
from twinsudoku.formats.text.cells import BLANKS, DIGITS, FIRST_SIZE_WITH_LETTERS, LETTERS
from twinsudoku.grid import SIZES

RULER_BLANKS = "-*_"
"""Blanks that people also draw lines with."""

_SHORTEST_BOARD = SIZES[0] ** 2
_LONGEST_ROW = 4096
"""In characters. Only a single field, a board or a candidate string, is ever longer."""
_DRAWING = str.maketrans(
    {chr(code): "+" for code in range(0x2500, 0x2580)}
    | dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|")
    | dict.fromkeys("─━═┄┅┈┉╌╍\u2013\u2014\u2212", "-")
    | dict.fromkeys("·•□", ".")
    | dict.fromkeys("\ufeff\u200b", "")
)
_COMMENT = re.compile(r"#|(?<!:)//")
_WRAPPING = re.compile(r"\[/?code\]|^\s*\[+(?=\s*[\d'\"])|(?<=[\d'\"])\s*\]+[,;]?\s*$", re.I)
"""A forum's code tags, and the brackets around a row of a program's list."""
_BETWEEN_LISTS = re.compile(r"\] ?, ?\[")
_RULER = re.compile(r"[-=+|!*_~.:' \t]+")
_DATE = re.compile(r"(\d{4}([-./])\d\d?\2\d\d?|\d\d?([-./])\d\d?\3(19|20)\d\d)([ T][\d:]+)?")
_PENCIL_MARKER = re.compile(r"[*#^@]+(?=[1-9])|(?<=[1-9])[*#^@]+")
_SPACES_AS_BLANKS = re.compile(r"(?=.*[1-9] +[1-9])[1-9 ]{81}")
_FIELD = re.compile(r"[^\s,;:|\"'=()<>\[\]]+")
_WHOLE_FLOAT = re.compile(r"^([0-9]+)[.,]0+$")
_SCIENTIFIC = re.compile(r"\d[.,]\d+E\+(1[5-9]|[2-9]\d|\d{3})\b", re.I)


@dataclass(slots=True)
class Cells:
    """A row of a grid or a whole board. Each item of `cells` is one cell as it was written."""

    line: int
    cells: Sequence[str]
    is_fenced: bool = False
    """Whether bars or empty fields show that it is a row, however many cells it has."""
    is_field: bool = False
    """Whether other text on the line shows that it is a whole board."""
    rest: str = ""
    """That other text."""

    @property
    def is_unwritten(self) -> bool:
        """Return whether it is only delimiters: a row of blanks, or just an empty row."""
        return not any(self.cells)


@dataclass(slots=True)
class Text:
    """A title or other prose."""

    line: int
    text: str
    fault: str | None = None
    """If it is so like cells that it may be a spoilt row: what keeps it from being one."""


@dataclass(slots=True)
class Ruler:
    """A line drawn between the bands of a grid."""


Token = Cells | Text | Ruler | None
"""`None` is an empty line or a comment."""


class Tokeniser:
    def __init__(
        self, alphabet: str | None, blank_rows: Container[tuple[str, int]] | None = None
    ) -> None:
        """`blank_rows` has each of `RULER_BLANKS`, with a width, that is a blank in this file.

        Without it, every line that can be cells is cells.
        """
        self._alphabet = alphabet
        self._blank_rows = blank_rows
        self._plain = frozenset(BLANKS + "0" + (alphabet or "123456789"))

    def __call__(self, number: int, line: str) -> Token:
        if not line.isascii():
            line = unicodedata.normalize("NFKC", line).translate(_DRAWING)
        if line.lstrip(" \t\"'").startswith(("#", "//")):
            return None
        if len(line) <= _LONGEST_ROW:
            if groups := _marked_pencil_row(line):
                return Cells(number, groups, is_fenced=True)
            line = _WRAPPING.sub("", _BETWEEN_LISTS.sub(",", line))
        line = _COMMENT.split(line, 1)[0]
        if len(line) <= _LONGEST_ROW:
            fields = _sheet_fields(line)
            written = [field for field in fields if field]
            if len(written) == 1 and len(written[0]) >= SIZES[0]:
                line = written[0]  # a spreadsheet has padded or quoted an ordinary line
            elif len(fields) >= SIZES[0] and (cells := self._sheet_row(fields)):
                return Cells(number, cells, is_fenced="" in cells)
            if not line.strip(' \t,;"\x0c\x1a'):
                return None
            if token := self._drawn_line(number, line):
                return token
        return self._board_among_fields(number, line) or self._text(number, line.strip(' \t,;"'))

    def _sheet_row(self, fields: list[str]) -> list[str] | None:
        cells = [_WHOLE_FLOAT.sub(r"\1", field) for field in fields]
        short = max(map(len, cells)) <= min(len(cells), SIZES[-1])
        if short and self._are_symbols("".join(cells), len(cells)):
            return [cell.upper() for cell in cells]
        return None

    def _drawn_line(self, number: int, line: str) -> Token:
        """Read a line that holds nothing but cells, bars and rulers."""
        if cells := _cells_by_position(line):
            return Cells(number, cells, is_fenced=True)
        text = line.strip()
        groups = text.replace("|", " ").replace("!", " ").split()
        symbols = "".join(groups)
        if _RULER.fullmatch(text) and self._is_ruler(symbols):
            return Ruler()
        if _DATE.fullmatch(text) and text[0] != "0":
            return Text(number, text)
        if len(symbols) < SIZES[0] or not self._are_symbols(symbols, len(symbols)):
            return None
        groups = [group.upper() for group in groups]
        is_fenced = "|" in text or "!" in text
        if _SPACES_AS_BLANKS.fullmatch(line) and not (len(groups) == 9 and _are_cells(groups)):
            return Cells(number, line.replace(" ", "."))
        if _are_cells(groups):
            return Cells(number, groups, is_fenced)
        lengths = set(map(len, groups))
        if len(groups) > 1 and max(lengths) >= _SHORTEST_BOARD:
            if len(lengths) > 1 or len(groups) != len(groups[0]):
                return None  # a board beside its rating or its solution
        elif len(lengths) > 1 and len(groups) >= SIZES[0] and len(symbols) > SIZES[-1]:
            return Cells(number, groups, is_fenced)  # spoilt: the decoder will name the cell
        return Cells(number, symbols.upper(), is_fenced)

    def _is_ruler(self, symbols: str) -> bool:
        used = set(symbols)
        if len(used) == 1 and symbols[0] in RULER_BLANKS:
            rows = self._blank_rows
            return rows is not None and (symbols[0], len(symbols)) not in rows
        return used != {"."} and (not used <= set("._*") or len(symbols) < SIZES[0])

    def _board_among_fields(self, number: int, line: str) -> Cells | None:
        """Find the board on a line that also has a name, a rating, a count or a solution."""
        fields = [each for each in _FIELD.findall(line) if len(each) >= _SHORTEST_BOARD]
        fields = [field for field in fields if self._share_of_cells(field) >= 0.8]
        if not any(set(field) & set("0" + BLANKS) for field in fields) and _SCIENTIFIC.search(line):
            raise InputError(
                f"line {number}: a spreadsheet has rounded this board to a number; "
                "import the column as text"
            )
        if not fields:
            return None
        longest = min(max(map(len, fields)), 81)
        fields = [field for field in fields if 2 * len(field) > longest]  # the others are ids
        board = fields[0]
        if not set(board) & set("0x" + BLANKS):  # a solution may come before its puzzle
            puzzles = (each for each in fields if len(each) == len(board) and each != board)
            board = next((each for each in puzzles if set(each) & set("0x" + BLANKS)), board)
        if not self._are_symbols(board, _widest_row(len(board))):
            raise InputError(f"line {number}: {self._fault(board, _widest_row(len(board)))}")
        return Cells(number, board.upper(), is_field=True, rest=line.replace(board, " "))

    def _text(self, number: int, text: str) -> Text:
        fields = _sheet_fields(text) if len(text) <= _LONGEST_ROW else []
        strays = [
            field
            for field in fields
            if field and not self._sheet_row([field] * min(len(fields), SIZES[-1]))
        ]
        if len(strays) == 1 and len(fields) >= SIZES[0] and sum(map(bool, fields)) > 2:
            return Text(number, text, f"the field {brief(strays[0])} is neither a digit nor blank")
        symbols = "".join(_FIELD.findall(text))
        if not symbols or self._share_of_cells(symbols) < 0.75 or _DATE.search(text[:100]):
            return Text(number, text)
        fault = self._fault(symbols, len(symbols))
        if len(symbols) > 2 * SIZES[-1]:
            raise InputError(f"line {number}: {fault}")
        return Text(number, text, fault)

    def _fault(self, symbols: str, width: int) -> str:
        letters = LETTERS if width >= FIRST_SIZE_WITH_LETTERS and not self._alphabet else ""
        for place, symbol in enumerate(symbols, 1):
            if symbol.upper() not in self._plain and symbol.upper() not in letters:
                return f"cell {place} is {brief(symbol)}, which is neither a digit nor a blank"
        if len(symbols) < SIZES[0]:
            return f"{brief(symbols)} is too short for a row, which has at least {SIZES[0]} cells"
        return f"{brief(symbols)} mixes symbols or separators that no one form has"

    def _are_symbols(self, symbols: str, width: int) -> bool:
        """Tell the cells of a row of this width from a word that happens to use their letters."""
        others = {symbol for symbol in set(symbols) if symbol.upper() not in self._plain}
        if not others:
            return True
        letters = "".join(others)
        one_case = letters.isupper() or letters.islower()
        if self._alphabet or width < FIRST_SIZE_WITH_LETTERS or not letters.isascii():
            return False
        allowed = DIGITS if set(symbols) & set("123456789") else LETTERS[:width]
        return set(letters.upper()) <= set(allowed) and (one_case or width >= SIZES[-1])

    def _share_of_cells(self, symbols: str) -> float:
        large = len(symbols) >= 0.9 * FIRST_SIZE_WITH_LETTERS**2 and not self._alphabet
        known = self._plain.union(LETTERS) if large else self._plain
        upper = symbols.upper()
        return sum(map(upper.count, known)) / len(upper)


def _widest_row(cell_count: int) -> int:
    return min(round(cell_count**0.5), SIZES[-1])


def _sheet_fields(line: str) -> list[str]:
    delimiters = [each for each in ";,\t" if each in line and not (each == "\t" and "|" in line)]
    if not delimiters and '"' not in line:
        return [line]
    delimiter = max(delimiters, key=line.count, default=",")
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [field.strip().strip("'") for field in fields]


def _is_list(symbols: str) -> bool:
    """Return whether these look like pencil marks, which are written in rising order."""
    return list(symbols) == sorted(set(symbols) & set(DIGITS))


def _marked_pencil_row(line: str) -> list[str] | None:
    """Read pencil marks of which a forum post has flagged some, as in `19* 7 #29`."""
    if not _PENCIL_MARKER.search(line):
        return None
    groups = _PENCIL_MARKER.sub("", line).replace("|", " ").split()
    if len(groups) in SIZES and all(map(_is_list, groups)) and max(map(len, groups)) > 1:
        return groups
    return None


def _are_cells(groups: list[str]) -> bool:
    """Tell one group for each cell (`9 14 0 ...`, `19 7 29 ...`) from cells run together."""
    count = len(groups)
    long = [group for group in groups if len(group) > 1]
    if count < SIZES[0] or not long:
        return False
    two_wide = all(len(group) == 2 and group.isdigit() for group in long)
    if count >= FIRST_SIZE_WITH_LETTERS and two_wide:
        return True
    if count > SIZES[-1] or not set("".join(long)) <= set(DIGITS[:count]):
        return False
    return len(set(map(len, groups))) > 1 or all(map(_is_list, groups))


def _cells_by_position(line: str) -> list[str] | None:
    """Read a framed row whose blanks are spaces: `| 5 3   |   7   |` or `|5 3  |  7  |`."""
    before, *boxes, after = line.split("|") if line.count("|") > 2 else ("", "")
    if before.strip() or after.strip() or len({len(box) for box in boxes}) != 1:
        return None
    readings = []
    for start in (1, 0):
        cells = "".join(box[start::2] for box in boxes)
        spacing = "".join(box[1 - start :: 2] for box in boxes)
        if len(boxes[0]) % 2 and not spacing.strip() and set(cells) <= set(DIGITS + " "):
            readings.append(cells)
    # An empty row fits both spacings. Boxes are about as wide as they are many, or one cell wide.
    count = len(boxes)
    usual = count if count > SIZES[0] or (len(boxes[0]) < 5 and count == SIZES[0]) else count**2
    readings = [cells for cells in readings if len(cells) in SIZES and " " in cells]
    if not readings:
        return None
    best = min(readings, key=lambda cells: abs(len(cells) - usual))
    return [cell.strip() for cell in best]
