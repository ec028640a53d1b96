"""A picture for each puzzle of a directory, redrawn only when its result has changed."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.present.picture import picture_bytes, picture_format
from twinsudoku.runs.migration import is_old_picture, old_pictures
from twinsudoku.runs.reporting import counted, progress_bar
from twinsudoku.runs.workspace import Workspace

_LONGEST_NAME = 150
"""In bytes. File systems allow 255, and the stem, a number and the suffix come on top."""


class Gallery:
    """Draws the board `a/b.txt:2` as `FOLDER/STEM-a-b-2.SUFFIX`, after the parts of `template`."""

    def __init__(self, workspace: Workspace, template: Path, puzzles: int) -> None:
        """Name and check every picture now, not after hours of solving."""
        self._saver, self._notify, self._template = workspace.saver, workspace.notify, template
        out = workspace.journal.path.parent
        if out in template.parents:
            template.parent.mkdir(parents=True, exist_ok=True)
        self._labels: dict[str, tuple[str, int]] = {}
        """By a board's name: its label, and how many pictures before its own have that label."""
        used, old = Counter[str](), old_pictures(out)
        for board in workspace.inventory.boards():
            label = _label(board.name)
            self._labels[board.name] = label, used[label.casefold()]
            used[label.casefold()] += puzzles  # some file systems ignore letter case
            for number in range(1, puzzles + 1):
                if is_old_picture(path := self._path(board, number), self._saver, old):
                    self._saver.claim(path)
                self._saver.check(path)

    def draw(self, puzzles: Iterable[tuple[Board, int, Result]], count: int) -> None:
        """Each comes with its number among the puzzles of its board."""
        with progress_bar("Drawing", count, count) as advance:
            for board, number, result in puzzles:
                path = self._path(board, number)
                shown = hashlib.sha256(ascii((board, result)).encode()).hexdigest()[:16]
                if not ((entry := self._saver.entry(path)) and entry.note == shown):
                    with self._saver.saving(path, note=shown) as file:
                        file.write(picture_bytes(board, result, picture_format(path)))
                advance()
        self._notify(f"{counted(count, 'picture')} in {self._template.parent}")

    def _path(self, board: Board, number: int) -> Path:
        label, before = self._labels[board.name]
        label += f"~{before + number}" if before + number > 1 else ""
        return self._template.with_stem(f"{self._template.stem}-{label}")


def _label(name: str) -> str:
    bare = re.sub(r"\.\w+(?=(:\d+)?$)", "", name)
    short = re.sub(r"\W+", "-", bare).encode()[-_LONGEST_NAME:].decode(errors="ignore")
    return short.strip("-") or "board"
