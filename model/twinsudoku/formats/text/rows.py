"""Cuts a line into the cells of a row, or into whole boards."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import isqrt

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.base.json_values import brief
from twinsudoku.formats.text import cells as symbols
from twinsudoku.formats.text.cells import BLANKS, DIGITS, LETTERS, SHORTEST_BOARD, SQUARES, WIDE
from twinsudoku.formats.text.prose import DATE, SOLUTION_NOTICE, check_label, site_of
from twinsudoku.formats.text.tokens import Entry, Reading, Row, Ruler, Text, Token

_WIDEST_ROW = 24
"""Labels and margins make a row wider than its grid. With one cell more it would be a 5x5."""
_LONGEST_ROW = 8192
"""In characters. Only a line of whole boards or candidate strings is ever longer."""
_RULER = re.compile(r"[-=+|!*_~.:' \t]+|[-=+|!.,:;'`/\\ ]*(?:---|===)[-=+|!.,:;'`/\\ ]*")
_LABEL = re.compile(r"[A-Z]|R(OW)? ?\d+")
_SPACES_AS_BLANKS = re.compile(r"(?=.*[1-9] +[1-9])[1-9 ]{81}")
_FIELD = re.compile(r"[^\s,;:|\"'=&()<>\[\]{}]+")
_SCIENTIFIC = re.compile(r"\d[.,]\d+E\+(1[5-9]|[2-9]\d|\d{3})\b", re.I)
# In a frame: the spaces beside each bar, the characters of a cell, the spaces between two cells.
_LAYOUTS = (*product((1, 0, 2), (1, 2), (1, 2, 3)), (0, 1, 0), (1, 1, 0))


class Cutter:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._alphabet = reading, reading.alphabet
        self._plain = frozenset(BLANKS + "0" + (reading.alphabet or DIGITS[:9]))
        self._has_rows_with = cache(self._look_for_rows)

    def row(self, number: int, line: str) -> list[Token]:
        """Read a line that holds nothing but cells and what sets them apart."""
        if len(line) > _LONGEST_ROW:
            return []
        fields = _sheet_fields(line)
        cells = list(map(symbols.as_cell, fields))
        written = [field for field, cell in zip(fields, cells, strict=True) if cell]
        if len(written) == 1 and max(map(len, cells)) >= SIZES[0]:
            line = written[0] if written[0] != line.strip() else line  # padded, or quoted
        elif self._are_cells(cells):
            # If blanks are written out, a last delimiter does not start another cell.
            has_tail = all(cells[:-1]) and not cells[-1] and len(cells) > SIZES[0]
            return [self._token(number, [cells[:-1], cells] if has_tail else [cells], "")]
        elif set(map(len, fields)) == {len(fields)}:
            line = " ".join(fields)  # a row in each field
        text, groups, marks = line.strip(), line.split(), re.sub(r"[|!\s]", "", line)
        if not text.strip(' \t,;"\x0c\x1a'):
            return [None]
        if marks and _RULER.fullmatch(text) and not self._are_blanks(marks):
            return [Ruler(line)]
        if set(map(len, groups)) == {len(groups)} == {16} and self._are_symbols(marks, 16):
            return [Row(number, [group.upper()]) for group in groups]  # a 16x16, or 4x4 boards
        is_date = DATE.fullmatch(text) and text[0] != "0"
        if not is_date and (cuts := list(filter(self._are_cells, _cuts(line)))):
            return [self._token(number, cuts, line)]
        return [] if marks else [None]

    def _token(self, number: int, cuts: Sequence[Sequence[str]], drawing: str) -> Row | Entry:
        if len(cuts[0]) > _WIDEST_ROW and any(cuts[0]):
            return symbols.line_board(self._reading, number, cuts[0])
        return Row(number, cuts, drawing)

    def _are_cells(self, cells: Sequence[str]) -> bool:
        """Tell one field for each cell (`9 14 0`, `19 7 29`) from words and from runs of cells."""
        count = len(cells)
        if count > SIZES[0] and not isinstance(cells, str) and _LABEL.fullmatch(cells[0]):
            cells = cells[1:]
        long = [] if isinstance(cells, str) else [cell for cell in cells if len(cell) > 1]
        are_numbers = count >= WIDE and all(len(cell) == 2 and cell.isdigit() for cell in long)
        digits = set(self._alphabet or DIGITS[:count]) if count <= SIZES[-1] else set()
        fit = count >= SIZES[0] and (are_numbers or digits.issuperset("".join(long)))
        return fit and self._are_symbols("".join(cells), count)

    def _are_symbols(self, text: str, width: int) -> bool:
        """Tell the cells of a row of this width from a word that happens to use their letters."""
        letters = {symbol for symbol in set(text.upper()) if symbol not in self._plain}
        if not letters or self._alphabet or width < WIDE:
            return not letters
        return letters <= set(DIGITS if re.search("[1-9]", text) else LETTERS[:width])

    def _are_blanks(self, marks: str) -> bool:
        """Tell a row of blanks from a ruler. People draw lines with `-`, `*` and `_` too."""
        blank, width = marks[0], len(marks)
        if marks.strip(blank) or blank not in "-*_":
            return not marks.strip("._*") and (width >= SIZES[0] or not marks.strip("."))
        return (width in SIZES or width in SQUARES) and self._has_rows_with(blank, width)

    def _look_for_rows(self, blank: str, width: int) -> bool:
        cell = f"[0-9{self._alphabet or LETTERS * (width >= WIDE)}{blank}]"
        cuts = (rf"(?:{each}[ \t|!,;]*+){{{width}}}" for each in (cell, f"{cell}{{1,2}}+"))
        start = rf"(?im)^(?!{DATE.pattern})(?=.*[{blank}])(?=.*[^\W_])[ \t|!]*+"
        row = f"{start}(?:{'|'.join(cuts)})(?!{cell})"
        is_empty = True  # a file of nothing but dashes is an empty board
        with self._reading.source.looking_ahead():
            for text, _ in self._reading.source.blocks(self._reading.rules_line):
                if blank in text and re.search(row, text):
                    return True
                is_empty = is_empty and not re.search(r"[\d.]", text)
        return is_empty

    def boards(self, number: int, line: str) -> list[Token]:
        """Find the boards on a line that may also have names, ratings, counts or solutions."""
        fields = [each for each in _FIELD.findall(line) if len(each) >= SHORTEST_BOARD]
        if site_of(line):  # it may end in a board, or hold a code that looks much like one
            fields = [re.sub(r"^.*/(?=[0-9.]{81}$)", "", field) for field in fields]
            fields = [field for field in fields if self._are_symbols(field, isqrt(len(field)))]
        fields = list(filter(self._is_mostly_cells, fields))
        if not any(map(_has_blanks, fields)) and _SCIENTIFIC.search(line):
            cause = "a spreadsheet has rounded this board to a number; import the column as text"
            raise InputError(cause, number)
        longest = min(max(map(len, fields), default=0), 81)  # much shorter fields are ids
        fields = [f for f in fields if 2 * len(f) > longest or (len(f) in SQUARES and "." in f)]
        boards = list(filter(_has_blanks, fields)) or list(dict.fromkeys(fields))
        for field in set(fields):
            symbols.refuse_region_map(number, field)
            line = line.replace(field, " ")
        if len(boards) < len(fields):
            self._reading.tell(number, SOLUTION_NOTICE)
        if boards:
            check_label(self._reading, number, line)
        return [symbols.line_board(self._reading, number, board.upper()) for board in boards]

    def text(self, number: int, line: str) -> Text:
        """Say what keeps a line from being a row, if it is much like one."""
        text, groups = line.strip(' \t,;"'), line.replace("|", " ").split()
        for cells in (
            _sheet_fields(line[:_LONGEST_ROW]),
            groups if len(groups) > 3 else "".join(groups),
        ):
            width = min(len(cells), 9 if isinstance(cells, str) else SIZES[-1])
            strays = {c for c in cells[:99] if not self._are_cells([symbols.as_cell(c)] * width)}
            if width >= SIZES[0] and len(strays) == 1:
                return Text(number, text, f"{brief(*strays)} is neither a digit nor a blank")
        return Text(number, text)

    def _is_mostly_cells(self, text: str) -> bool:
        is_large = len(text) >= 0.9 * WIDE**2 and not self._alphabet
        known, upper = self._plain.union(LETTERS) if is_large else self._plain, text.upper()
        # One stray symbol among digits is a blank that is not known, and must be named.
        has_own_blank = len(set(upper) - known) == 1 and len(set(upper) & set(DIGITS[:9])) > 1
        return has_own_blank or sum(map(upper.count, known)) >= 0.8 * len(upper)


def _cuts(line: str) -> Iterator[Sequence[str]]:
    """Yield the ways to cut a line with spaces and bars into cells, the likeliest first."""
    groups, parts = re.findall(r"[^\s|!]+", line), re.split("[|!]", line.strip())
    is_framed = len(parts) > 2 and not parts[0] and not parts[-1]
    table = list(map(symbols.as_cell, parts[1:-1] if is_framed else parts))
    has_blanks = not set(" ".join(table)).isdisjoint(BLANKS)
    if all(table) or not has_blanks:  # or else an empty part is a double bar
        yield table
    if is_framed and not has_blanks:
        yield from _by_position(list(filter(None, parts)), "".join(groups))
    cells = list(map(symbols.as_cell, groups))
    lengths, joined = set(map(len, cells)), "".join(groups)
    if _SPACES_AS_BLANKS.fullmatch(line) and len(cells) != 9:
        yield line.replace(" ", BLANK)
    if len(lengths) > 1 or lengths <= {1, 2} or all(map(_is_list, cells)):
        yield cells
    # Groups may be boxes, or the rows of a board, but `-1` is a number. Words have capitals.
    is_short = len(groups) < WIDE and len(joined) <= SIZES[-1] and "-1" not in groups
    are_runs = is_short or len(groups) < SIZES[0] or len(set(map(len, groups))) == 1
    is_word = len(joined) < SIZES[-1] and joined not in (joined.upper(), joined.lower())
    if are_runs and not is_word and (len(groups) < 2 or max(lengths) < SHORTEST_BOARD):
        yield joined.upper()


def _sheet_fields(line: str) -> list[str]:
    delimiters = [each for each in ";,\t" if each in line and not (each == "\t" and "|" in line)]
    if not delimiters and '"' not in line:
        return [line]
    delimiter = max(delimiters, key=line.count, default=",")
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [field.strip().strip("'") for field in fields]


def _by_position(boxes: list[str], joined: str) -> list[list[str]]:
    """Cut a framed row whose blanks are spaces, such as `| 5 3   |`, `|5 3  |` or `|53 |`.

    The fewest cells come first: the more spaces a layout needs, the less it fits by chance.
    """
    cuts = []
    for margin, figures, gap in _LAYOUTS:
        step = figures + gap
        if all((len(box) - 2 * margin + gap) % step == 0 for box in boxes):
            places = [(box, at) for box in boxes for at in range(margin, len(box) - margin, step)]
            cells = [box[at : at + figures].strip() for box, at in places]
            fit = len(cells) >= WIDE or all(len(cell) < 2 for cell in cells)
            if fit and len(cells) in SIZES and "".join(cells) == joined:
                cuts.append([cell.upper() or BLANK for cell in cells])
    return sorted(cuts, key=len)


def _is_list(cell: str) -> bool:
    """Return whether it looks like pencil marks, which are written in rising order."""
    return list(cell) == sorted(set(cell) & set(DIGITS))


def marked_pencil_row(line: str) -> list[str] | None:
    """Read pencil marks of which a forum post has flagged some, as in `19* 7 #29 -35`."""
    groups = line.replace("|", " ").split()
    if len(groups) not in SIZES or len(set(map(len, groups))) == 1:  # such as boxes with * blanks
        return None
    marker = r"[-+*#^@%~()\[\]{}a-zA-Z]" if len(groups) < WIDE else "[*#^@]"
    lists = [re.sub(marker, "", group) for group in groups]
    fit = all(each and _is_list(each) and each[-1] <= DIGITS[len(lists) - 1] for each in lists)
    return lists if fit and lists != groups and max(map(len, lists)) > 1 else None


def _has_blanks(board: str) -> bool:
    """A full grid in an alphabet that starts at 0 holds as many zeros as it has rows."""
    size = SQUARES.get(len(board), 0)
    is_digit = size >= WIDE and board.count("0") == size
    return not set(board.upper()).isdisjoint(BLANKS if is_digit else BLANKS + "0")
