"""A batch's closing table, and its summary for a spreadsheet."""

import codecs
import csv
import heapq
import re
from collections import Counter
from collections.abc import Iterable
from math import isqrt
from typing import BinaryIO, NamedTuple

from rich.text import Text

from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.present.escaping import plain
from twinsudoku.runs.folder import FORMAT
from twinsudoku.runs.reporting import counted, duration, new_table, reason_line, report_console

MOST_ROWS = 40
"""Of the closing table. A longer one keeps the boards without a pair, then the first."""

ANSWERED = frozenset({"optimal", "feasible"})

_STYLES = {"optimal": "green", "feasible": "", "error": "red"}
_FIGURES = ("differing", "bound", "clues", "seconds", "minimal", "bound_source", "givens", "seed")
_RATING = ("logic", "fork", "related")
_GRIDS = ("puzzle", "first", "second")
_NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠].*|[\d\s.,:/%eE+-]+")  # noqa: RUF001
"""What a spreadsheet would take for a formula, a number, a date or a time."""


class SummaryLine(NamedTuple):
    """A puzzle of a board, or a file that could not be read."""

    name: str
    status: str
    """That of the result, or `interrupted` or `pending`."""
    result: Result | None
    board: Board | None = None
    number: int = 1
    """Among the puzzles of its board."""


def write_summary(file: BinaryIO, summary_lines: Iterable[SummaryLine]) -> Counter[str]:
    """Write one row a result, and return how many have each status."""
    tally: Counter[str] = Counter()
    # Without the byte order mark, Excel does not read the file as UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    later = ["puzzle_rules", *_RATING, "number", "branches", "score", "minimum"]
    writer.writerow(["name", "status", *_FIGURES, *_GRIDS, "reason", *later, "format"])
    for name, status, result, _, number in summary_lines:
        tally[status] += 1
        figures = [getattr(result, each, None) for each in _FIGURES]
        grids = [_grid_cell(getattr(result, each, None)) for each in _GRIDS]
        reason = _text_cell(result.reason if result else None)
        rules = _text_cell("; ".join(result.puzzle_rules or ()) if result else None)
        rating = [getattr(result, each, None) for each in _RATING]
        difficulty = [" ".join(result.branches or ()), result.score] if result else [None, None]
        rest = [reason, rules, *rating, number, *difficulty, result and result.minimum, FORMAT]
        writer.writerow([_text_cell(name), status, *figures, *grids, *rest])
    return tally


def print_table(summary_lines: Iterable[SummaryLine], tally: Counter[str], numbered: bool) -> None:
    console = report_console()
    shown = _abridged(summary_lines)
    table = new_table(["Board", "Status", "Logic"], ["Differing", "Bound", "Clues", "Time"])
    for line in shown:
        result = line.result
        figures = [getattr(result, name, None) for name in ("differing", "bound", "clues")]
        table.add_row(
            Text(plain(f"{line.name} #{line.number}" if numbered else line.name)),
            Text(line.status, _STYLES.get(line.status, "yellow")),
            (result and result.logic) or "-",
            *("-" if figure is None else str(figure) for figure in figures),
            duration(result.seconds) if result and result.status != "error" else "-",
        )
    console.print(table)
    if hidden := tally.total() - len(shown):
        console.print(f"... and {hidden:,} more, all in the summary file.")
    console.print()
    for line in shown:
        if line.result and line.result.reason:
            console.print(reason_line(line.name, line.result.reason), soft_wrap=True)
    statuses = ", ".join(f"{count:,} {status}" for status, count in tally.most_common())
    console.print(f"{counted(tally.total(), 'result' if numbered else 'board')}: {statuses}.")


def _abridged(summary_lines: Iterable[SummaryLine]) -> list[SummaryLine]:
    def urgency(item: tuple[int, SummaryLine]) -> tuple[bool, bool, int]:
        place, line = item
        return line.status == "pending", line.status in ANSWERED, place

    kept = heapq.nsmallest(MOST_ROWS, enumerate(summary_lines), key=urgency)
    return [line for _, line in sorted(kept, key=lambda item: item[0])]


def _text_cell(text: str | None) -> str:
    text = plain(text or "")
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def _grid_cell(grid: str | None) -> str:
    """Part the rows with spaces: 81 digits in a run would be rounded to a number."""
    if not grid:
        return ""
    size = isqrt(len(grid))
    return " ".join(grid[start : start + size] for start in range(0, len(grid), size))
