"""Cuts a line into the cells of a row."""

import csv
import re
from collections.abc import Container, Iterator, Sequence

from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.formats.text.cells import (
    BLANKS,
    DIGITS,
    FIRST_SIZE_WITH_LETTERS,
    LETTERS,
    SHORTEST_BOARD,
)
from twinsudoku.formats.text.frames import cells_by_position
from twinsudoku.formats.text.tokens import Row, Ruler, Text, Token, are_labels, as_cell, row_of

RULER_BLANKS = "-*_"
"""Blanks that people also draw lines with."""

_RULER = re.compile(r"[-=+|!*_~.:' \t]+|[-=+|.,:;'`/\\ ]*(?:---|===)[-=+|.,:;'`/\\ ]*")
DATE = re.compile(r"((?:19|20)\d\d([-./])\d\d?\2\d\d?|\d\d?([-./])\d\d?\3(19|20)\d\d)([ T][\d:]+)?")
_LABEL = re.compile(r"[A-Z]|R(OW)? ?\d+")
_PENCIL_MARKER = re.compile(r"[-+*#^@%~()\[\]{}a-zA-Z]")
_SPACES_AS_BLANKS = re.compile(r"(?=.*[1-9] +[1-9])[1-9 ]{81}")


class Cutter:
    def __init__(self, alphabet: str | None, blank_rows: Container[tuple[str, int]] | None) -> None:
        """`blank_rows` has each of `RULER_BLANKS`, with a width, that is a blank in this file.

        Without it, every line that can be cells is cells.
        """
        self._alphabet = alphabet
        self._blank_rows = blank_rows
        self.plain = frozenset(BLANKS + "0" + (alphabet or "123456789"))

    def row(self, number: int, line: str) -> list[Token]:
        """Read a line that holds nothing but cells and what sets them apart."""
        fields = sheet_fields(line)
        cells = list(map(as_cell, fields))
        written = [field for field, cell in zip(fields, cells, strict=True) if cell]
        if len(written) == 1 and max(map(len, cells)) >= SIZES[0]:
            line = written[0]  # a spreadsheet has padded or quoted an ordinary line
        elif self.are_cells(cells):
            # If blanks are written out, a last delimiter does not start another cell.
            if all(cells[:-1]) and not cells[-1] and len(cells) > SIZES[0]:
                return [row_of(number, cells[:-1], cells)]
            return [row_of(number, cells)]
        elif set(map(len, fields)) == {len(fields)}:
            line = " ".join(fields)  # a row in each field
        text = line.strip()
        if not text.strip(' \t,;"\x0c\x1a'):
            return [None]
        if DATE.fullmatch(text) and text[0] != "0":
            return [Text(number, text)]
        is_empty = not text.strip("| \t")
        if _RULER.fullmatch(text) and not is_empty and self._is_ruler(re.sub(r"[|!\s]", "", text)):
            return [Ruler()]
        groups = text.split()
        is_square = len(groups) == SIZES[-1] and set(map(len, groups)) == {SIZES[-1]}
        if is_square and self.are_symbols("".join(groups), SIZES[-1]):  # a 16x16, or 4x4 boards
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
        if self.are_cells(table) and (all(table) or not is_written_out):  # or else a double bar
            yield table
        elif are_labels(table):
            return
        if is_framed and not is_written_out:
            framed = cells_by_position(parts[1:-1])
            yield from (cells for cells in framed if self.are_symbols(symbols, len(cells)))
        cells = list(map(as_cell, groups))
        lengths = set(map(len, cells))
        is_apart = self.are_cells(cells) and (
            len(lengths) > 1 or max(lengths) <= 2 or all(map(_is_list, cells))
        )
        if _SPACES_AS_BLANKS.fullmatch(line) and not (is_apart and len(cells) == 9):
            yield line.replace(" ", BLANK)
        elif is_apart:
            yield cells
        if is_apart and len(cells) >= FIRST_SIZE_WITH_LETTERS:
            return
        are_boards = len(groups) > 1 and max(lengths) >= SHORTEST_BOARD
        if len(symbols) >= SIZES[0] and not are_boards and self.are_symbols(symbols, len(symbols)):
            is_uneven = len(lengths) > 1 and len(groups) >= SIZES[0]
            if not (is_uneven and len(symbols) > SIZES[-1]):
                yield symbols.upper()
            if is_uneven:
                yield cells  # spoilt: the decoder will name the cell

    def are_cells(self, cells: list[str]) -> bool:
        """Tell one field for each cell (`9 14 0`, `19 7 29`) from words and from runs of cells."""
        count = len(cells)
        if count < SIZES[0]:
            return False
        if count > SIZES[0] and _LABEL.fullmatch(cells[0]):
            cells = cells[1:]
        long = [cell for cell in cells if len(cell) > 1]
        if count >= FIRST_SIZE_WITH_LETTERS and all(len(c) == 2 and c.isdigit() for c in long):
            long = []
        digits = set(self._alphabet or DIGITS[:count])
        are_lists = count <= SIZES[-1] and digits.issuperset("".join(long))
        return (not long or are_lists) and self.are_symbols("".join(cells), count)

    def _is_ruler(self, symbols: str) -> bool:
        used = set(symbols)
        if len(used) == 1 and symbols[0] in RULER_BLANKS:
            rows = self._blank_rows
            return rows is not None and (symbols[0], len(symbols)) not in rows
        return used != {"."} and (not used <= set("._*") or len(symbols) < SIZES[0])

    def are_symbols(self, symbols: str, width: int) -> bool:
        """Tell the cells of a row of this width from a word that happens to use their letters."""
        letters = "".join(symbol for symbol in set(symbols) if symbol.upper() not in self.plain)
        if not letters:
            return True
        if self._alphabet or width < FIRST_SIZE_WITH_LETTERS or not letters.isascii():
            return False
        allowed = DIGITS if set(symbols) & set("123456789") else LETTERS[:width]
        one_case = letters.isupper() or letters.islower()
        return set(letters.upper()) <= set(allowed) and (one_case or width >= SIZES[-1])


def sheet_fields(line: str) -> list[str]:
    delimiters = [each for each in ";,\t" if each in line and not (each == "\t" and "|" in line)]
    if not delimiters and '"' not in line:
        return [line]
    delimiter = max(delimiters, key=line.count, default=",")
    fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [field.strip().strip("'") for field in fields]


def _is_list(symbols: str) -> bool:
    """Return whether these look like pencil marks, which are written in rising order."""
    return list(symbols) == sorted(set(symbols) & set(DIGITS))


def marked_pencil_row(line: str) -> list[str] | None:
    """Read pencil marks of which a forum post has flagged some, as in `19* 7 #29 -35`."""
    groups = line.replace("|", " ").split()
    if len(groups) not in SIZES or len(set(map(len, groups))) == 1:  # such as boxes with * blanks
        return None
    marker = _PENCIL_MARKER if len(groups) < FIRST_SIZE_WITH_LETTERS else re.compile("[*#^@]")
    lists = [marker.sub("", group) for group in groups]
    fit = all(each and _is_list(each) and each[-1] <= DIGITS[len(lists) - 1] for each in lists)
    return lists if fit and lists != groups and max(map(len, lists)) > 1 else None
