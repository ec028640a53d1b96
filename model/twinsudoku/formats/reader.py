"""Reads boards."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from twinsudoku.board import Board
from twinsudoku.formats.canonical import parse_board
from twinsudoku.formats.source import from_text, open_file


def read_boards(
    source: str | os.PathLike[str],
    *,
    notify: Callable[[str], None] | None = None,
    alphabet: str | None = None,
) -> Iterator[Board]:
    """Yield the boards of a path, of `-`, or of the text itself."""
    if isinstance(source, str) and source != "-" and not os.path.exists(source):  # noqa: PTH110
        name, lines = "board", list(from_text(source, "board").lines())
    else:
        with open_file(source) as file:
            name, lines = Path(source).name, list(file.lines())
    text = "\n".join(line.partition("#")[0] for _, line in lines)
    grid, header, rules = text.partition("[rules]")
    rows = grid.replace("0", ".").split()
    boards = ["".join(rows)] if rows and len(rows) == len(rows[0]) <= 16 else rows
    for place, givens in enumerate(boards, 1):
        board = parse_board(givens + header + rules)
        yield replace(board, name=f"{name}:{place}" if len(boards) > 1 else name)
