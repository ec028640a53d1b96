"""Every board of every file under a directory, read once and kept on disk."""

import pickle
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile, gettempdir

from twinsudoku.base.errors import InputError, writing_to
from twinsudoku.base.files import Saver
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.runs.migration import is_old_output, is_old_picture, old_pictures

Reader = Callable[[Path], Iterator[Board]]
Item = Board | Result
"""A board named by its path under the directory, or the `error` of a file that cannot be read."""


class Inventory:
    """A snapshot: editing a file while the batch runs cannot set the summary at odds with it."""

    def __init__(self, source: Path, out: Path, read: Reader) -> None:
        if not source.exists():
            raise InputError(f"{source}: no such directory")
        self._source, self._out, self._read = source, out.resolve(), read
        self._saver, self._old_pictures = Saver(), old_pictures(out)
        self.unread: list[Path] = []
        """What is hidden, or lies in the output folder, and is not our own."""
        self._count = 0
        with writing_to(f"a temporary file in {gettempdir()}"):
            self._spool = TemporaryFile()  # noqa: SIM115
            for item in self._walk(source, set()) if source.is_dir() else self._items_of(source):
                pickle.dump(item, self._spool)
                self._count += 1
            self._spool.flush()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Item]:
        offset = 0
        for _ in range(self._count):
            self._spool.seek(offset)
            item = pickle.load(self._spool)
            offset = self._spool.tell()
            yield item

    def boards(self) -> Iterator[Board]:
        return (item for item in self if isinstance(item, Board))

    def failures(self) -> Iterator[Result]:
        return (item for item in self if isinstance(item, Result))

    def close(self) -> None:
        self._spool.close()

    def _walk(self, folder: Path, above: set[Path]) -> Iterator[Item]:
        """`above` holds the folders not to enter again, lest a link form a loop."""
        above = above | {folder.resolve()}
        is_output = self._out in above and self._out != self._source.resolve()
        self._old_pictures |= old_pictures(folder)
        for path in sorted(folder.iterdir(), key=_natural_order):
            try:
                if self._is_ours(path):
                    continue
                if path.name.startswith(".") or (is_output and not path.is_dir()):
                    self.unread += [path] if not path.is_file() or path.stat().st_size else []
                elif not path.is_dir():
                    yield from self._items_of(path)
                elif path.resolve() not in above:
                    yield from self._walk(path, above)
            except OSError as error:
                yield self._failure(path, f"{path}: {error.strerror or error}")

    def _is_ours(self, path: Path) -> bool:
        return bool(
            path.name.startswith(".twinsudoku-")
            or self._saver.entry(path)
            or is_old_output(path, self._saver)
            or is_old_picture(path, self._saver, self._old_pictures)
        )

    def _items_of(self, path: Path) -> Iterator[Item]:
        if not path.is_file():  # reading a named pipe would wait for ever
            cause = "not an ordinary file" if path.exists() else "a link to nothing"
            yield self._failure(path, f"{path}: {cause}")
            return
        folders = self._name(path).removesuffix(path.name)
        try:
            for board in self._read(path):
                yield replace(board, name=folders + board.name)
        except InputError as error:
            yield self._failure(path, str(error))

    def _failure(self, path: Path, reason: str) -> Result:
        return Result(name=self._name(path), board="", status="error", reason=reason)

    def _name(self, path: Path) -> str:
        return path.name if path == self._source else path.relative_to(self._source).as_posix()


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """Put `9.txt` before `10.txt`."""
    parts = re.split(r"([0-9]+)", path.name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name
