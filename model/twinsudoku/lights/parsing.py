"""The judge's input: `ROWS COLS`, the start matrix, the target matrix."""

import re
from collections.abc import Iterable, Iterator

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.lights.panel import Panel

_SEPARATORS = str.maketrans("", "", " \t\r\n\N{NO-BREAK SPACE},;\x1a")
"""Spreadsheets add the commas and semicolons; Windows may end a file with Ctrl-Z."""
_SHAPE = re.compile(r"\s*([0-9]{1,9})[\s,;]+([0-9]{1,9})[\s,;]*")
_NO_LAMP = re.compile(r"[^01]")


def read_panels(lines: Iterable[tuple[int, str]]) -> tuple[Panel, Panel]:
    """Return the start and the target, given numbered lines. Each row has a line of its own."""
    filled = _filled_lines(lines)
    number, line, _ = next(filled, (0, "", ""))
    if not line:
        raise InputError("the input is empty; it must begin with ROWS COLS")
    height, width = _shape(line, number)
    rows: list[str] = []
    for number, _, lamps in filled:
        if len(rows) == 2 * height:
            raise InputError(f"too many rows; both {height}x{width} matrices are full", number)
        if stray := _NO_LAMP.search(lamps):
            raise InputError(f"cell {stray.end()} holds {stray[0]!r}; a lamp is 0 or 1", number)
        if len(lamps) != width:
            amount = "few" if len(lamps) < width else "many"
            raise InputError(
                f"too {amount} cells; {_row_name(len(rows), height)} "
                f"needs {width} and has {len(lamps)}",
                number,
            )
        rows.append(lamps)
    if len(rows) < 2 * height:
        raise InputError(
            f"too few rows; the input ends before "
            f"{_row_name(len(rows), height)}, and each matrix is {height}x{width}",
            number,
        )
    return Panel.of(rows[:height]), Panel.of(rows[height:])


def _filled_lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    """Yield each line that holds anything: its number, its text, and that without separators."""
    for number, line in lines:
        if lamps := line.translate(_SEPARATORS):
            yield number, line, lamps


def _shape(line: str, number: int) -> tuple[int, int]:
    found = _SHAPE.fullmatch(line)
    if not found:
        raise InputError(f"expected two whole numbers, ROWS COLS, not {brief(line)}", number)
    height, width = int(found[1]), int(found[2])
    if not height or not width:
        raise InputError("a panel needs at least one row and one column", number)
    return height, width


def _row_name(index: int, height: int) -> str:
    return f"row {index % height + 1} of the {'start' if index < height else 'target'}"
