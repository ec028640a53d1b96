"""A picture for each board of a directory, redrawn only when its result has changed."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.present.picture import save_picture
from twinsudoku.runs.files import read_record, write_record

_LONGEST_NAME = 150
"""In bytes. File systems allow 255, and the stem, a number and the suffix come on top."""


def draw_gallery(
    solved: Iterable[tuple[Board, Result]],
    pattern: Path,
    ledger: Path,
    on_drawn: Callable[[], None],
) -> None:
    """Draw the board `a/b.txt:2` as `FOLDER/STEM-a-b-2.SUFFIX`, after the parts of `pattern`.

    `ledger` remembers what each file shows.
    """
    pattern.parent.mkdir(parents=True, exist_ok=True)
    stored = read_record(ledger).get("drawn")
    drawn = stored if isinstance(stored, dict) else {}
    taken: set[str] = set()
    try:
        for board, result in solved:
            path = pattern.with_name(f"{pattern.stem}-{_label(board.name, taken)}{pattern.suffix}")
            if not path.exists() or drawn.get(str(path)) != _stamp(board, result, path):
                save_picture(board, result, path)
                drawn[str(path)] = _stamp(board, result, path)
            on_drawn()
    finally:
        write_record(ledger, {"drawn": drawn})


def _label(name: str, taken: set[str]) -> str:
    """Return a part of a file name that no other board has, even where letter case is ignored."""
    bare = re.sub(r"\.\w+(?=(:\d+)?$)", "", name)
    short = re.sub(r"\W+", "-", bare).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    label = first = short.strip("-") or "board"
    number = 1
    while label.casefold() in taken:
        number += 1
        label = f"{first}~{number}"
    taken.add(label.casefold())
    return label


def _stamp(board: Board, result: Result, path: Path) -> str:
    shown = ascii((board, result, path.stat().st_mtime_ns))
    return hashlib.sha256(shown.encode()).hexdigest()[:16]
