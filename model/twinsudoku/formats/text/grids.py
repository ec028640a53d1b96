"""Rows, from whatever form, must make whole boards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.formats.source import on_line
from twinsudoku.formats.text.cells import BLANKS, DIGITS, are_labels, board_of, line_board
from twinsudoku.formats.text.prose import NUMBER
from twinsudoku.formats.text.sheets import grids_in
from twinsudoku.formats.text.tokens import Credit, Entry, Reading, Row, Ruler, Text, Token
from twinsudoku.formats.text.walls import Edge, drawn_rules, walls_of
from twinsudoku.rules.layout import default_box_height

MAX_SHEET_ROWS = 100_000

_LARGEST = SIZES[-1]
"""A line of this many cells is a row of the largest board, or the whole of the smallest."""


def with_grids(reading: Reading, tokens: Iterable[Token]) -> Iterator[Entry | Text | Credit]:
    """Gather the rows that can have one width, and make boards when something else comes."""
    rows: list[Row] = []
    widths: list[int] = []
    before: Token = None
    for token in filter(None, _with_small_boards(reading, tokens)):
        if isinstance(token, Ruler):
            if rows:
                rows[-1].ruler = token.drawing
        elif isinstance(token, Row):
            own = [] if _is_padding(token) else list(map(len, token.cuts))
            if (own and widths and set(own).isdisjoint(widths)) or _is_enough(rows, widths):
                yield from _settled(reading, rows, widths, before, token)
                rows, widths, before = [], [], None
            widths = [width for width in widths or own if width in own or not own]
            rows.append(token)
        else:
            yield from _settled(reading, rows, widths, before, token)
            rows, widths, before = [], [], token
            yield token
    yield from _settled(reading, rows, widths, before, None)


def _with_small_boards(reading: Reading, tokens: Iterable[Token]) -> Iterator[Token]:
    """Tell consecutive 4x4 boards, a line each, from the rows of a 16x16."""
    large_rows = 0
    for is_run, run in groupby(tokens, lambda t: isinstance(t, Row) and len(t.cells) == _LARGEST):
        if not is_run:
            yield from run
            continue
        rows = (row for row in run if isinstance(row, Row))
        head = list(islice(rows, _LARGEST + 1))
        used = {cell for row in head for cell in row.cells}
        is_fenced = any(set(row.drawing) & set("|!") for row in head) or "" in used
        are_small = not large_rows % _LARGEST and not is_fenced
        if reading.alphabet:
            are_small &= len(reading.alphabet) != _LARGEST
        else:
            are_small &= used <= set(BLANKS + "01234")
            if are_small and len(head) == _LARGEST:
                are_small = False
                if used & set("1234"):
                    advice = "if they are 4x4 boards, put an empty line between two of them"
                    reading.tell(head[0].line, f"16 lines were read as one 16x16 board; {advice}")
        for row in chain(head, rows):
            large_rows += not are_small
            yield line_board(reading, row.line, row.cells) if are_small else row
        if len(head) > _LARGEST and are_labels(head[0].cells):
            large_rows = 0


def _is_padding(row: Row) -> bool:
    """Return whether it is only delimiters: a row of blanks, or just an empty row."""
    return not any(row.cells) and len(row.cuts) == 1


def _is_enough(rows: list[Row], widths: list[int]) -> bool:
    """Return whether to settle these rows now, so that a long list of grids is streamed."""
    if len(rows) > MAX_SHEET_ROWS:
        cause = f"a sheet with empty rows is over the limit of {MAX_SHEET_ROWS:,} rows"
        raise InputError(f"{cause}; write its blanks as 0", rows[-1].line)
    # With labels beside it, without labels, or with a header, a grid ends here.
    width = max([*widths[:1], SIZES[0]])
    return len(rows) == (width - 1) * width * (width + 1) and not any(map(_is_padding, rows))


def _settled(
    reading: Reading, rows: list[Row], widths: list[int], before: Token, then: Token
) -> Sequence[Entry | Text]:
    # A table's empty rows are no board, unless they are a square and all that the file has.
    if not widths and (
        not rows or len(rows) != len(rows[0].cells) or isinstance(before, Entry) or then
    ):
        return []
    if len(rows) == 1 and then and widths:
        if isinstance(then, Row) and len(then.cells) == widths[0] + 1 and are_labels(rows[0].cells):
            return []  # over a grid whose rows have labels too
        if NUMBER.fullmatch(text := rows[0].drawing.strip()):
            return [Text(rows[0].line, text)]
    faults = []
    for width in widths or [len(rows)]:
        cut = [
            replace(row, cuts=c) for row in rows if (c := [c for c in row.cuts if len(c) == width])
        ]
        try:
            kept, columns, notice = grids_in(cut)
        except InputError as error:
            faults.append(error)
            continue
        if notice:
            reading.tell(rows[0].line, notice)
        size = len(columns)
        return [_board(reading, kept[at : at + size], columns) for at in range(0, len(kept), size)]
    # A neighbour of an unfinished grid may be the row that it lacks.
    if missing := -len(rows) % len(rows[0].cells):
        for other in (then, before):
            if isinstance(other, Text) and other.fault:
                raise InputError(other.fault, other.line)
    if missing and isinstance(then, Text) and len(rows) < len(rows[0].cells):
        faults[0].cause += f"; line {then.line} is no row"
    if missing and isinstance(then, Row):
        last = "the row before it" if rows[-1].line == then.line else f"line {rows[-1].line}"
        raise InputError(f"a row of {len(then.cells)} cells, but {last} has {widths[0]}", then.line)
    if len(rows) == 1 and widths == [_LARGEST]:
        line_board(reading, rows[0].line, rows[0].cells)  # to say why it is no 4x4 board
    raise faults[0]


def _board(reading: Reading, rows: Sequence[Row], columns: Sequence[int]) -> Entry:
    cells = [row.cells[column] or BLANK for row in rows for column in columns]
    entry = board_of(reading, [row.line for row in rows], cells)
    entry.is_drawn = True
    with on_line(entry.line):
        walls = walls_of(rows, columns)
        _refuse_other_readings(entry.board.givens, rows, walls)
        for rule in drawn_rules(walls, len(rows)) if walls else ():
            reading.tell(entry.line, f"the walls of this grid were read as a {rule.name} rule")
            entry.board = replace(entry.board, rules=(rule, *entry.board.rules))
    return entry


def _refuse_other_readings(givens: str, rows: Sequence[Row], walls: set[Edge]) -> None:
    """A square of cells may also be a page of small grids, or a grid with clues around it."""
    size, top = len(rows), DIGITS.find(max(givens)) + 1
    steps = [b.line - a.line for a, b in pairwise(rows)]
    bands = [count for count, step in enumerate(steps, 1) if step > min(steps)]
    for small in range(max(top, SIZES[0]), size // 2 + 1):
        is_walled = (small - 1, small) in walls and min(bands, default=small) >= small
        is_spaced = not any(rows[small].cells) and not givens[small::size].strip(BLANK)
        if (is_walled or is_spaced) and len(givens.replace(BLANK, "")) >= size:
            cause = f"this may be one {size}x{size} grid, or {small}x{small} grids side by side"
            raise InputError(f"{cause}; put grids under one another, or a board on one line")
    sides = [givens[:size], givens[-size:], givens[::size], givens[size - 1 :: size]]
    clues = [side.replace(BLANK, "") for side in sides if side.strip(BLANK)]
    repeats = any(len(set(side)) < len(side) for side in clues) and len(clues) > 1
    is_ring = len(clues) == 4 and not any(rows[r].cells[c] for r in (0, -1) for c in (0, -1))
    has_clues = (repeats and size > max(top, 4)) or (is_ring and top <= size - 2 in (4, 6, 9))
    if has_clues and givens[0] == BLANK and not walls:
        cause = f"the outer cells of this {size}x{size} grid may be clues around a smaller one"
        raise InputError(f"{cause}; such clues go under [rules], and a board on one line")
    height = bands[0] if bands and bands == list(range(bands[0], size, bands[0])) else size
    if not walls and not size % height and height % default_box_height(size) and height > 1:
        cause = f"the empty lines may draw boxes of {height}x{size // height}"
        raise InputError(f"{cause}; draw their walls with | and -, or delete those lines")
