"""Finds the grids in rows of one width, among labels and empty rows and columns."""

from collections.abc import Sequence
from itertools import chain

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.formats.text.cells import FIRST_SIZE_WITH_LETTERS
from twinsudoku.formats.text.tokens import Row, are_labels

_COMMON_SIZES = (4, 6, 9, 16)
_LABELS = "labels that number the rows or the columns were left out"


def grid_rows(rows: list[Row]) -> tuple[list[Row], str]:
    """Return the rows of whole grids, and a notice if more than that was there."""
    width = len(rows[0].cells)
    if body := _beside_labels(rows):
        return body, _LABELS
    kept, notice = _without_margins(rows)
    if body := _under_headers(rows):
        header = next(filter(_is_header, rows))
        pairs = (zip(header.cells, row.cells, strict=False) for row in body[:width])
        clash = any(a == b for each in pairs for a, b in each)
        may_be_givens = header.cells[0] == "1" and not clash and not header.is_underlined
        if not (may_be_givens and _are_whole(kept, len(body[0].cells))):
            return body, _LABELS if any(header.cells) else ""
        notice = "a row that counts up was read as givens; if it holds labels, delete it"
    if not kept or not _are_whole(kept, len(kept[0].cells)):
        raise InputError(_unfinished(rows))
    is_from_zero = are_labels(kept[0].cells) and kept[0].cells[0] == "0"
    if is_from_zero and width < FIRST_SIZE_WITH_LETTERS and not all(all(r.cells) for r in kept):
        raise InputError(f"{_unfinished(rows[1:])}, under its labels")  # since 0 is not the blank
    return kept, notice


def _are_whole(rows: list[Row], size: int) -> bool:
    return size in SIZES and len(rows) > 0 and len(rows) % size == 0


def _cut(rows: Sequence[Row], start: int, size: int) -> list[Row]:
    """Return these columns of the rows, or nothing if that would lose a cell on their right."""
    if any(any(row.cells[start + size :]) for row in rows):
        return []
    return [Row(row.line, row.cells[start : start + size]) for row in rows]


def _used_columns(rows: Sequence[Row]) -> list[int]:
    return [at for at in range(len(rows[0].cells)) if any(row.cells[at] for row in rows)]


def _beside_labels(rows: list[Row]) -> list[Row]:
    """Read grids whose rows are labelled, and perhaps their columns."""
    width, written = len(rows[0].cells), [row for row in rows if any(row.cells)]
    if not written:
        return []
    left = _used_columns(written)[0]
    across = [cell for cell in written[0].cells[left + 1 :] if cell]
    is_plain = len(rows) % width == 0 and width - 1 not in _COMMON_SIZES[2:]
    for headers, size in ((1, len(across) * are_labels(across)), (0, width - left - 1)):
        if size in SIZES and len(written) % (size + headers) == 0 and (headers or not is_plain):
            body = [row for at, row in enumerate(written) if at % (size + headers) >= headers]
            down = [row.cells[left] for row in body]
            repeats = down == down[:size] * (len(body) // size)
            if repeats and are_labels(down[:size]) and (body := _cut(body, left + 1, size)):
                return body
    return []


def _is_header(row: Row) -> bool:
    """A Markdown table must have a header, so an empty one is common."""
    written = [cell for cell in row.cells if cell]
    is_wide = len(written) == len(row.cells) or len(row.cells) not in _COMMON_SIZES
    return is_wide and are_labels(written) if written else row.is_underlined


def _under_headers(rows: list[Row]) -> list[Row]:
    """Read grids that each have a header."""
    body: list[Row] = []
    at = 0
    while at < len(rows):
        header, at = rows[at], at + 1
        if _is_header(header):
            columns = _used_columns([header]) or list(range(len(header.cells)))
            grid, size = rows[at : at + len(columns)], len(columns)
            if len(grid) < size or any(any(row.cells[: columns[0]]) for row in grid):
                return []
            if not (grid := _cut(grid, columns[0], size)) or len((body or grid)[0].cells) != size:
                return []
            body, at = body + grid, at + size
        elif any(header.cells):
            return []
    return body if body and len(body[0].cells) in SIZES else []


def _without_margins(rows: list[Row]) -> tuple[list[Row], str]:
    """Drop the empty rows and columns that a spreadsheet has around or between its grids."""
    width = len(rows[0].cells)
    kept, notice = _without_spacers(rows, width), ""
    ends = (row for at, row in enumerate(rows) if at % width in (0, width - 1))
    if len(rows) > width and not all(any(row.cells) for row in ends):
        notice = "empty rows between grids were read as rows of blanks"
    if width not in _COMMON_SIZES and (used := _used_columns(rows)):
        size = max((size for size in _COMMON_SIZES if size < width), default=width)
        starts = [at for at in range(width - size + 1) if at <= used[0] <= used[-1] < at + size]
        numbers = (float(cell) for row in rows for cell in row.cells if cell.isdecimal())
        if starts and max(numbers, default=0) <= size:
            narrow = _without_spacers(rows, size)
            # A 9x9 that starts in a sheet's second row and column has the shape of a 10x10.
            is_odd = width in (10, 11, 17) or len(narrow) == len(rows) != len(kept)
            fits_better = is_odd or not _are_whole(kept, width)
            if fits_better and len(starts) == 1 and _are_whole(narrow, size):
                kept = _cut(narrow, starts[0], size)
        if starts or (used[0] and not any(rows[0].cells)):
            notice = f"the empty columns at the edge were read as part of this {width}x{width} grid"
    if kept and (len(kept), size := len(kept[0].cells)) != (len(rows), width):
        notice = f"the empty rows or columns that do not fit a {size}x{size} grid were left out"
    return kept, notice


def _without_spacers(rows: list[Row], size: int) -> list[Row]:
    """Return the rows of whole grids if there is one evident way to choose them.

    If there is none, the rows that are returned make no whole number of grids, or there are none.
    """
    written = [at for at, row in enumerate(rows) if any(row.cells)]
    if len(rows) <= size or len(written) in (0, len(rows)):
        return rows
    last = len(rows) - 1
    latest = _latest_cover(written, size, len(rows))
    mirrored = _latest_cover([last - at for at in reversed(written)], size, len(rows))
    spacers = range(size, len(rows), size + 1)
    is_spaced = len(rows) > 2 * size and (len(rows) - len(spacers)) % size == 0
    if latest == [last - at for at in reversed(mirrored)] and latest[0] >= 0:
        return [rows[at] for at in latest]
    if len(latest) == size:
        return []
    if is_spaced and set(spacers).isdisjoint(written):
        return [row for at, row in enumerate(rows) if at not in spacers]
    return [rows[at] for at in written] if len(written) == size else rows


def _latest_cover(written: list[int], size: int, count: int) -> list[int]:
    """Return the rows of the fewest grids that hold the written ones, each as low as it can be."""
    starts: list[int] = []
    for at in written:
        if not starts or at >= starts[-1] + size:
            starts.append(at)
    starts = [min(start, count - size * (len(starts) - at)) for at, start in enumerate(starts)]
    return list(chain.from_iterable(range(start, start + size) for start in starts))


def _unfinished(rows: list[Row]) -> str:
    width, where = len(rows[0].cells), f"line {rows[0].line}"
    shape = f"{len(rows)} row{'s' * (len(rows) > 1)} of {width} cells"
    if len(rows) > width and not all(any(row.cells) for row in rows):
        return f"{where}: {shape}, and it is unclear which of the empty rows belong to a grid"
    if len(_used_columns(rows)) < width and len(rows) in SIZES and len(rows) < width:
        return f"{where}: {shape}; a row is missing, or it is unclear which empty column to drop"
    if width not in SIZES:
        return f"{where}: {shape}; sizes run from {SIZES[0]} to {SIZES[-1]}"
    hint = ""
    if len(rows) > width:
        if labels := [row.line for row in rows if are_labels(row.cells)]:
            hint = f"; if line {labels[0]} holds labels, delete it"
        rows = rows[len(rows) - len(rows) % width :]
        return _unfinished(rows) + hint
    return f"{where}: the grid that starts here has {shape} and needs {width} rows"
