"""The one check: rows, from whatever form, must make whole boards."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES, cell_name
from twinsudoku.base.json_values import brief
from twinsudoku.formats.source import MAX_TITLE_LENGTH
from twinsudoku.formats.text.cells import BLANKS, Decoder, Entry
from twinsudoku.formats.text.prose import Prose, link_fault
from twinsudoku.formats.text.sheets import grid_rows
from twinsudoku.formats.text.tokens import Row, Ruler, Text, Token, are_labels

MAX_SHEET_ROWS = 100_000

_LARGEST = SIZES[-1]
"""A line of this many cells is a row of the largest board, or the whole of the smallest."""
_SMALL_SYMBOLS = frozenset(BLANKS + "01234")


class Grids:
    def __init__(self, alphabet: str | None, prose: Prose) -> None:
        self._alphabet = alphabet
        self._prose = prose
        self._decoder = Decoder(alphabet, prose.notify)
        self.has_boards = False
        self._first_text: Text | None = None
        self._doubt: Text | None = None
        """A line that was skipped as a title, but may be a spoilt row of what follows."""

    def entries(self, tokens: Iterator[Token]) -> Iterator[Entry]:
        for entry in self._gathered(self._with_small_boards(_without_rulers(tokens))):
            self._pass_doubt(may_be_title=entry.is_drawn or not self.has_boards)
            if entry.is_drawn and self._first_text and not self.has_boards:
                entry.board = replace(entry.board, title=self._first_text.text[:MAX_TITLE_LENGTH])
            self.has_boards = True
            yield entry
        self._pass_doubt(may_be_title=False)

    def why_no_board(self) -> str:
        if not (first := self._first_text):
            return "it holds no board"
        if fault := link_fault(first.text):
            return f"line {first.line}: {fault}; use an f-puzzles link, or type the board"
        return f"line {first.line}: {brief(first.text)} is no board, and none follows"

    def _with_small_boards(self, tokens: Iterator[Token]) -> Iterator[Token]:
        """Tell consecutive 4x4 boards, a line each, from the rows of a 16x16."""
        large_rows = 0
        for is_run, run in groupby(tokens, lambda t: isinstance(t, Row) and _is_sixteen(t)):
            if not is_run:
                yield from run
                continue
            rows = (row for row in run if isinstance(row, Row))
            head = list(islice(rows, _LARGEST + 1))
            symbols = {cell for row in head for cell in row.cells}
            may_be_small = not large_rows % _LARGEST and not any(row.is_fenced for row in head)
            if self._alphabet:
                are_small = may_be_small and len(self._alphabet) != _LARGEST
            else:
                may_be_small &= symbols <= _SMALL_SYMBOLS
                are_small = may_be_small and len(head) != _LARGEST
                if may_be_small and not are_small and symbols & set("1234"):
                    self._prose.notify(
                        f"line {head[0].line}: 16 lines of 16 were read as one 16x16 board; "
                        "if they are 4x4 boards, put an empty line between two of them"
                    )
            for row in chain(head, rows):
                row.is_whole = are_small
                large_rows += not are_small
                yield row
            if len(head) > _LARGEST and are_labels(head[0].cells):
                large_rows = 0

    def _gathered(self, tokens: Iterator[Token]) -> Iterator[Entry]:
        """Gather the rows that can have one width, and settle them when something else comes."""
        rows: list[Row] = []
        widths: list[int] = []
        for token in filter(None, tokens):
            if isinstance(token, Row) and not token.is_whole:
                if not _is_padding(token):
                    own = token.readings()
                    if widths and own.keys().isdisjoint(widths):
                        yield from self._settle(rows, widths, token)
                        rows, widths = [], []
                    widths = [width for width in widths or own if width in own]
                rows.append(token)
                if _is_enough(rows, widths):
                    yield from self._settle(rows, widths, None)
                    rows, widths = [], []
                continue
            # First, since it may be a row with too many cells, and so the fault of its grid.
            entry = (
                self._decoder.whole_line(token.line, token.cells)
                if isinstance(token, Row)
                else token
            )
            yield from self._settle(rows, widths, token if isinstance(token, Text) else None)
            rows, widths = [], []
            if isinstance(entry, Text):
                self._skip(entry)
            elif isinstance(entry, Entry):
                yield entry
        yield from self._settle(rows, widths, None, is_last=True)

    def _settle(
        self, rows: list[Row], widths: list[int], then: Row | Text | None, is_last: bool = False
    ) -> Iterator[Entry]:
        if not rows:
            return
        if not widths:  # a table's empty rows, unless they are all that the file has
            if len(rows) != len(rows[0].cells) or len(rows) not in SIZES:
                return
            if self.has_boards or not is_last:
                self._prose.tell(rows[0].line, "empty rows were not read as a board")
                return
        if len(rows) == 1 and self._is_heading(rows[0], then):
            fault = f"a row of {len(rows[0].cells)} cells, with no others of that length"
            self._skip(Text(rows[0].line, "".join(rows[0].cells), fault, is_suspect=True))
            return
        faults = []
        for width in widths or [len(rows)]:
            cut = (
                Row(r.line, r.readings().get(width, ()), is_underlined=r.is_underlined)
                for r in rows
            )
            try:
                kept, notice = grid_rows([row for row in cut if row.cells])
                break
            except InputError as error:
                faults.append(str(error))
        else:
            raise InputError(
                self._likeliest_fault(rows, widths[0], then) or faults[0] + _as_small(rows)
            )
        if notice:
            self._prose.tell(rows[0].line, notice)
        size = len(kept[0].cells)
        for start in range(0, len(kept), size):
            grid = kept[start : start + size]
            cells = [cell or BLANK for row in grid for cell in row.cells]
            yield self._decoder.grid([row.line for row in grid], cells)

    def _is_heading(self, row: Row, then: Row | Text | None) -> bool:
        """A year, a count of boards, or the labels over a grid with labelled rows."""
        if are_labels(row.cells) and isinstance(then, Row):
            return len(then.cells) == len(row.cells) + 1
        is_number = isinstance(row.cells, str) and re.fullmatch(r"[1-9]\d{3,6}", row.cells)
        return bool(is_number) and not self.has_boards

    def _likeliest_fault(self, rows: list[Row], width: int, then: Row | Text | None) -> str | None:
        """Blame a neighbour of an unfinished grid, if it looks like the row that is missing."""
        if len(rows) % width == 0:
            return None
        if (doubt := self._doubt) and len(rows) < width and (doubt.is_suspect or not then):
            return f"line {doubt.line}: {doubt.fault}, and the grid after it lacks a row"
        if isinstance(then, Row):
            last = "the row before it" if rows[-1].line == then.line else f"line {rows[-1].line}"
            return f"line {then.line}: a row of {len(then.cells)} cells, but {last} has {width}"
        if then and then.text and len(rows) < width and not _as_small(rows):
            fault = then.fault or f"{brief(then.text)} is no row"
            return f"line {then.line}: {fault}, and the grid before it is unfinished"
        return None

    def _skip(self, text: Text) -> None:
        if text.fault:
            self._pass_doubt(may_be_title=not text.is_suspect)
            self._doubt = text
        if text.text:
            self._first_text = self._first_text or text
            self._prose.title(text.line, text.text)

    def _pass_doubt(self, may_be_title: bool) -> None:
        if doubt := self._doubt:
            if doubt.is_suspect and not may_be_title:
                raise InputError(f"line {doubt.line}: {doubt.fault}")
            self._prose.tell(doubt.line, "this is no row, and was taken for a title")
        self._doubt = None


def _without_rulers(tokens: Iterator[Token]) -> Iterator[Token]:
    before = None
    for token in tokens:
        if not isinstance(token, Ruler):
            yield (before := token)
        elif isinstance(before, Row):
            before.is_underlined = True


def _is_sixteen(row: Row) -> bool:
    return len(row.cells) == _LARGEST and not row.is_whole


def _is_padding(row: Row) -> bool:
    """Return whether it is only delimiters: a row of blanks, or just an empty row."""
    return not any(row.cells) and not row.alternatives


def _is_enough(rows: list[Row], widths: list[int]) -> bool:
    """Return whether to settle these rows now, so that a long list of grids is streamed."""
    if len(rows) > MAX_SHEET_ROWS:
        raise InputError(
            f"line {rows[-1].line}: a sheet with empty rows is over the limit of "
            f"{MAX_SHEET_ROWS:,} rows; write its blanks as 0"
        )
    # With labels beside it, without labels, or with a header, a grid ends here.
    width = max([*widths[:1], SIZES[0]])
    return len(rows) == (width - 1) * width * (width + 1) and not any(map(_is_padding, rows))


def _as_small(rows: list[Row]) -> str:
    """Say why lines of 16 cells, which make no 16x16, are no 4x4 boards either."""
    for row in rows if _is_sixteen(rows[0]) and not rows[0].is_fenced else ():
        for at, cell in enumerate(row.cells):
            if cell not in _SMALL_SYMBOLS:
                name = cell_name(at, SIZES[0])
                return f"; nor is line {row.line} a 4x4 board, since {name} holds {cell}"
    return ""
