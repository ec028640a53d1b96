"""Finds the grids in rows of one width, among labels and empty rows and columns."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.formats.text.cells import BLANKS, WIDE, are_labels
from twinsudoku.formats.text.tokens import Row
from twinsudoku.rules.layout import default_box_height


class Part(NamedTuple):
    """The rows and columns of a sheet that make whole grids."""

    rows: Sequence[Row]
    columns: Sequence[int]
    notice: str = ""

    def cells(self) -> list[str]:
        return [row.cells[column] for row in self.rows for column in self.columns]


def grids_in(rows: list[Row]) -> Part:
    """Return the one way to read these rows. If there are several, or none, say so."""
    width, first = len(rows[0].cells), rows[0].cells
    used = [at for at in range(width) if any(row.cells[at] for row in rows)] or [0, width - 1]
    parts = _likeliest(list(_without_margins(rows, used)), width)
    if labelled := _without_labels(rows, used):
        clash = any(row.cells[c] == first[c] for row in labelled.rows for c in labelled.columns)
        if not parts or first[0] != "1" or clash or rows[0].ruler:
            return labelled
        notice = "a row that counts up was read as givens; if it holds labels, delete it"
        parts = [part._replace(notice=notice) for part in parts]
    if len(parts) > 1:
        sizes = " or ".join(f"{n}x{n}" for n in sorted({len(part.columns) for part in parts}))
        cause = f"it is unclear which empty rows and columns belong to the {sizes} grid"
        raise InputError(f"{cause}; write each of its blanks as 0", rows[0].line)
    has_empty_fields = not all(all(row.cells) for row in rows)
    if parts and first[0] == "0" and width < WIDE and are_labels(first) and has_empty_fields:
        raise InputError("the grid under these labels lacks a row", rows[0].line)  # 0 is no blank
    if parts:
        return parts[0]
    hint = "; it is unclear which empty rows and columns belong to it" * has_empty_fields
    if labels := [row.line for row in rows if len(rows) > width and are_labels(row.cells)]:
        hint = f"; if line {labels[0]} holds labels, delete it"
    rows = rows[-(len(rows) % width) :] if width in SIZES else rows
    need = f" and needs {width} rows" if width in SIZES else ", but sizes run from 4 to 16"
    shape = f"{len(rows)} row{'s' * (len(rows) > 1)} of {width} cells"
    raise InputError(f"the grid that starts here has {shape}{need}{hint}", rows[0].line)


def _without_labels(rows: list[Row], used: list[int]) -> Part | None:
    """Read grids that each have labels above them, beside them, or both."""
    width = len(rows[0].cells)
    # A Markdown table must have a header, so an empty one is common.
    is_bare = bool(rows[0].ruler) and not any(rows[0].cells)
    may_be_plain = len(rows) % width == 0 and width - 1 not in (9, 16)
    for above, beside in ((1, 1), (1, 0)) if may_be_plain else ((1, 1), (0, 1), (1, 0)):
        columns = range(used[0] + beside, used[-1] + 1 if above else width)
        columns = range(width) if is_bare and not beside else columns
        body: list[Row] = []
        at = 0
        while at < len(rows) and len(columns) in SIZES:
            header, grid = rows[at], rows[at + above : at + above + len(columns)]
            if not any(header.cells) and not header.ruler:
                at += 1
                continue
            is_headed = are_labels([header.cells[c] for c in columns]) or not any(header.cells)
            is_sided = are_labels([row.cells[used[0]] for row in grid])
            if len(grid) < len(columns) or (above and not is_headed) or (beside and not is_sided):
                break
            body, at = body + grid, at + above + len(grid)
        if body and at == len(rows):
            notice = "labels that number the rows or the columns were left out"
            return Part(body, columns, notice * (beside or not is_bare))
    return None


def _without_margins(rows: list[Row], used: list[int]) -> Iterator[Part]:
    """Yield the ways to leave out empty rows and columns so that whole grids remain."""
    width, count = len(rows[0].cells), len(rows)
    written = [at for at, row in enumerate(rows) if any(row.cells)] or [0, count - 1]
    for size in SIZES:
        lefts = range(max(0, used[-1] + 1 - size), min(used[0], width - size) + 1)
        ways: list[Sequence[int]] = [range(left, left + size) for left in lefts]
        box = size // default_box_height(size)
        if box < size and used == [used[0] + at + at // box for at in range(size)]:
            ways = [used]  # an empty column stands between its boxes
        covers = _covers(written, size, count) if ways else []
        if not covers and len(written) == size and (size == width or used in ways):
            covers = [written]
        for cover, columns in product(covers, ways):
            notice = f"the empty rows or columns that do not fit a {size}x{size} grid were left out"
            if (len(cover), size) == (count, width):
                has_doubt = count > max(size, len(written))
                notice = "empty rows between grids were read as rows of blanks" * has_doubt
            yield Part([rows[at] for at in cover], columns, notice)


def _covers(written: list[int], size: int, count: int) -> list[list[int]]:
    """Return the ways to lay the fewest grids over the written rows."""
    cover: list[int] = []
    for at in written:
        cover += range(at, at + size) if not cover or at > cover[-1] else ()
    if set(cover[size - 1 :: size]) <= set(written):  # each grid's first and last row are written
        return [cover]
    covers = []  # otherwise the grids must be evenly spaced, and at best fill the sheet
    starts = range(max(0, written[0] + 1 - size), written[0] + 1)
    for start, step in product(starts, (size + 1, size, size + 2)):
        tops = range(start, written[-1] + 1, step)
        cover = [at for top in tops for at in range(top, top + size)]
        if cover[-1] < count and set(written) <= set(cover) and cover not in covers:
            covers.append(cover)
    covers = [cover for cover in covers if len(cover) == min(map(len, covers))]
    return [cover for cover in covers if (cover[0], cover[-1]) == (0, count - 1)][:1] or covers


def _likeliest(parts: list[Part], width: int) -> list[Part]:
    """Drop the sizes that the digits rule out."""
    if len(parts) < 2 and all(len(part.columns) == width for part in parts):
        return parts
    givens = [cell for cell in parts[0].cells() if cell not in BLANKS + "0"]
    top = max([len(set(givens)), *(int(cell[:3]) for cell in givens if cell.isdecimal())])
    parts = [part for part in parts if len(part.columns) >= min(top, width)]
    if written_out := [part for part in parts if all(part.cells())]:
        return written_out
    sizes = {len(part.columns) for part in parts}
    if width in sizes:  # a given or two fit any size, and cast no doubt on a sheet that is whole
        sizes = {width, *(size for size in sizes if size <= 2 * len(givens))}
    fitting = sizes & {len(part.columns) for part in parts if _fits_large_boxes(part)}
    sizes = fitting if len(fitting) == 1 else sizes
    return [part for part in parts if len(part.columns) in sizes]


def _fits_large_boxes(part: Part) -> bool:
    """Givens that are read at the wrong size seldom do, while they often fit small boxes."""
    height = default_box_height(size := len(part.columns))
    givens = [(at, cell) for at, cell in enumerate(part.cells()) if cell not in BLANKS + "0"]
    boxed = {(at // size // height, at % size * height // size, cell) for at, cell in givens}
    return size >= 9 and height > 1 and len(boxed) == len(givens)
