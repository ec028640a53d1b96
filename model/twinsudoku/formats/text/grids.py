"""Gathers rows into grids."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from twinsudoku.errors import InputError
from twinsudoku.formats.text.cells import BLANKS, Decoder, Entry
from twinsudoku.formats.text.tokens import Cells
from twinsudoku.grid import BLANK, SIZES, cell_name

MAX_SHEET_ROWS = 100_000

_LARGEST = SIZES[-1]
"""A line of this many cells is a row of the largest board, or the whole of the smallest."""
_SMALL_SYMBOLS = frozenset(BLANKS + "01234")
_COMMON_SIZES = (4, 6, 9, 16)


class Grids:
    """Takes rows one at a time. Each method yields the boards that its news completes."""

    def __init__(self, decoder: Decoder, alphabet: str | None, notify: Callable[[str], None]):
        self._decoder = decoder
        self._alphabet = alphabet
        self._notify = notify
        self.rows: list[Cells] = []
        """The rows of the grid in hand."""
        self._width = 0
        """Their width; 0 until one of them has something written in it."""
        self._has_unwritten = False
        self._sixteens: list[Cells] = []
        """Consecutive lines of 16 cells, while it is open whether they are rows or boards."""
        self._in_small_list = False

    def add(self, row: Cells) -> Iterator[Entry]:
        if len(row.cells) != _LARGEST or row.is_fenced or self._width == _LARGEST:
            if self._sixteens and len(row.cells) == _LARGEST:
                yield from self._take_sixteens(as_rows=True)
            yield from self.gap()
            yield from self._add_row(row)
        elif self._in_small_list:
            yield self._decoder.whole_line(row.line, row.cells)
        else:
            self._sixteens.append(row)
            if len(self._sixteens) > _LARGEST:
                self._in_small_list = self._are_small_boards()
                yield from self._take_sixteens(as_rows=not self._in_small_list)

    def gap(self) -> Iterator[Entry]:
        """Note an empty line, which may lie between boards or between the bands of one."""
        self._in_small_list = False
        if self._sixteens:
            as_rows = not self._are_small_boards()
            if as_rows and self._symbols() & set("1234") and self._symbols() <= _SMALL_SYMBOLS:
                self._notify(
                    f"line {self._sixteens[0].line}: 16 lines of 16 were read as one 16x16 board; "
                    "if they are 4x4 boards, put an empty line between two of them"
                )
            yield from self._take_sixteens(as_rows)

    def close(self, interruption: str | None = None) -> Iterator[Entry]:
        """Note that no more rows follow. `interruption` is the error if a grid is unfinished."""
        yield from self.gap()
        yield from self._settle(interruption)

    def drop_unwritten(self) -> None:
        """Take rows of bare delimiters, if they are all there is, for a table's empty rows."""
        if self.rows and not self._width:
            if len(self.rows) == len(self.rows[0].cells):
                self._notify(f"line {self.rows[0].line}: empty rows were not read as a board")
            self.drop()

    def drop(self) -> None:
        self.rows, self._width, self._has_unwritten = [], 0, False

    def _symbols(self) -> set[str]:
        return {cell for row in self._sixteens for cell in row.cells}

    def _are_small_boards(self) -> bool:
        if self._alphabet:
            return len(self._alphabet) != _LARGEST
        return len(self._sixteens) != _LARGEST and self._symbols() <= _SMALL_SYMBOLS

    def _take_sixteens(self, as_rows: bool) -> Iterator[Entry]:
        lines, self._sixteens = self._sixteens, []
        for line in lines:
            if as_rows:
                yield from self._add_row(line)
            else:
                yield from self._settle(None)
                yield self._decoder.whole_line(line.line, line.cells)

    def _add_row(self, row: Cells) -> Iterator[Entry]:
        if row.is_unwritten:
            self._has_unwritten = True
        else:
            if self._width not in (0, len(row.cells)):
                before = next(each for each in reversed(self.rows) if not each.is_unwritten)
                yield from self._settle(
                    f"line {row.line}: a row of {len(row.cells)} cells, "
                    f"but line {before.line} has {self._width}"
                )
            self._width = len(row.cells)
        self.rows.append(row)
        if len(self.rows) == self._width and not self._has_unwritten:
            yield from self._settle(None)
        elif len(self.rows) > MAX_SHEET_ROWS:
            raise InputError(
                f"line {row.line}: a sheet with empty rows is over the limit of "
                f"{MAX_SHEET_ROWS:,} rows; write its blanks as 0"
            )

    def _settle(self, interruption: str | None) -> Iterator[Entry]:
        if not self.rows:
            return
        rows, written = self.rows, self._width > 0
        width = self._width or len(rows[0].cells)
        self.drop()
        rows = [row for row in rows if len(row.cells) == width]
        if not written and (len(rows) != width or width not in SIZES):
            return  # a spreadsheet's empty rows
        kept = self._without_margins(rows)
        size = len(kept[0].cells) if kept else 0
        if size not in SIZES or len(kept) % size:
            raise InputError(interruption or _unfinished(rows))
        for start in range(0, len(kept), size):
            grid = kept[start : start + size]
            _refuse_labels(grid)
            cells = [cell or BLANK for row in grid for cell in row.cells]
            yield self._decoder.board([row.line for row in grid], cells)

    def _without_margins(self, rows: list[Cells]) -> list[Cells]:
        """Drop the empty rows and columns that a spreadsheet has around or between its grids."""
        width = len(rows[0].cells)
        if not any("" in row.cells for row in rows if not isinstance(row.cells, str)):
            return rows
        used = [column for column in range(width) if any(row.cells[column] for row in rows)]
        kept = _without_spacers(rows, width)
        # A 9x9 that starts in a sheet's second row and column has the shape of a 10x10.
        if (
            used
            and width not in _COMMON_SIZES
            and (not _whole(kept, width) or width in (10, 11, 17))
        ):
            size = max((size for size in _COMMON_SIZES if size < width), default=width)
            starts = [at for at in range(width - size + 1) if at <= used[0] <= used[-1] < at + size]
            starts = starts[:1] if starts[:1] == [0] and used[0] == 0 else starts
            narrow = _without_spacers(rows, size)
            if len(starts) == 1 and _whole(narrow, size) and _fit(narrow, size):
                columns = slice(starts[0], starts[0] + size)
                kept = [Cells(row.line, row.cells[columns]) for row in narrow]
        if kept and (len(kept), len(kept[0].cells)) != (len(rows), width):
            self._notify(
                f"line {rows[0].line}: the empty rows or columns that do not fit "
                f"a {len(kept[0].cells)}x{len(kept[0].cells)} grid were left out"
            )
        return kept


def _whole(rows: list[Cells], size: int) -> bool:
    return len(rows) > 0 and len(rows) % size == 0


def _fit(rows: list[Cells], size: int) -> bool:
    numbers = (int(cell) for row in rows for cell in row.cells if cell.isdecimal())
    return max(numbers, default=0) <= size


def _without_spacers(rows: list[Cells], size: int) -> list[Cells]:
    """Return the rows of whole grids if there is one evident way to choose them.

    If there is none, the rows that are returned make no whole number of grids, or there are none.
    """
    written = [row for row in rows if not row.is_unwritten]
    stretches = [(empty, len(list(run))) for empty, run in groupby(r.is_unwritten for r in rows)]
    if len(rows) <= size or not written:
        return rows
    if all(empty or length % size == 0 for empty, length in stretches):
        return written
    first, last = rows.index(written[0]), rows.index(written[-1])
    if last - first < size:
        starts = [at for at in range(len(rows) - size + 1) if at <= first and last < at + size]
        return rows[starts[0] : starts[0] + size] if len(starts) == 1 else []
    spacers = rows[size :: size + 1]
    spaced = last > size and len(rows) > 2 * size and (len(rows) - len(spacers)) % size == 0
    if spaced and all(row.is_unwritten for row in spacers):
        return [row for place, row in enumerate(rows) if place % (size + 1) != size]
    return written if len(written) == size else rows


def _unfinished(rows: list[Cells]) -> str:
    width = len(rows[0].cells)
    if width not in SIZES:
        return f"line {rows[0].line}: a row of {width} cells; sizes run from 4 to 16"
    if len(rows) > width:
        return (
            f"line {rows[0].line}: {len(rows)} rows of {width} cells, and it is unclear which of "
            "the empty rows belong to a grid; delete the others, or write blanks as 0"
        )
    counted = "1 row" if len(rows) == 1 else f"{len(rows)} rows"
    small = ""
    large = [
        (row, at) for row in rows for at in range(width) if row.cells[at] not in _SMALL_SYMBOLS
    ]
    if width == _LARGEST and large and not rows[0].is_fenced:
        row, cell = large[0]
        small = (
            f"; nor is line {row.line} a 4x4 board, "
            f"since {cell_name(cell, SIZES[0])} holds {row.cells[cell]}"
        )
    return (
        f"line {rows[0].line}: the grid that starts here has {counted} of {width} cells "
        f"and needs {width} rows{small}"
    )


def _refuse_labels(grid: list[Cells]) -> None:
    """A table with its rows and columns numbered has the shape of a board one size larger."""
    corner, *across = grid[0].cells
    down = [row.cells[0] for row in grid[1:]]
    if not corner and _count_up(across) and _count_up(down):
        raise InputError(
            f"line {grid[0].line}: the first row and column look like labels; delete them, "
            "or write the corner as 0 if they are givens"
        )


def _count_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(n + first) for n in range(len(cells))] for first in (0, 1))
