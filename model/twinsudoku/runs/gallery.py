"""A picture for each puzzle of a directory, redrawn only when its result has changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.handout import HandoutOptions
from twinsudoku.present.picture import picture_bytes, picture_format
from twinsudoku.runs.migration import is_old_picture, old_pictures
from twinsudoku.runs.naming import BoardFiles
from twinsudoku.runs.reporting import counted, progress_bar
from twinsudoku.runs.workspace import Workspace


class Gallery:
    def __init__(
        self, workspace: Workspace, template: Path, puzzles: int, options: HandoutOptions
    ) -> None:
        """Name and check every picture now, not after hours of solving."""
        self._saver, self._notify, out = (
            workspace.saver,
            workspace.notify,
            workspace.journal.path.parent,
        )
        self._options = options
        self._files, old = (
            BoardFiles(template, workspace.inventory.boards(), puzzles, out),
            old_pictures(out),
        )
        for path in self._files.paths():
            if is_old_picture(path, self._saver, old):
                self._saver.claim(path)
            self._saver.check(path)

    def draw(self, puzzles: Iterable[tuple[Board, int, Result]], count: int) -> None:
        """Each comes with its number among the puzzles of its board."""
        with progress_bar("Drawing", count, count) as advance:
            for board, number, result in puzzles:
                path = self._files.path(board.name, number)
                source = ascii((board, result, self._options)).encode()
                shown = hashlib.sha256(source).hexdigest()[:16]
                if not ((entry := self._saver.entry(path)) and entry.note == shown):
                    with self._saver.saving(path, note=shown) as file:
                        file.write(
                            picture_bytes(board, result, picture_format(path), self._options)
                        )
                advance()
        self._notify(f"{counted(count, 'picture')} in {self._files.template.parent}")
