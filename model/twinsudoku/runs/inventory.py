"""Every board of every file under a directory, read once and kept on disk."""

import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO

from twinsudoku.base.errors import InputError, writing_to
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.runs.folder import MARKER, is_output

Reader = Callable[[Path], Iterator[Board]]
Item = Board | Result
"""A board named by its path under the directory, or the `error` of a file that cannot be read."""


class Inventory:
    """A snapshot: editing a file while the batch runs cannot set the summary at odds with it."""

    def __init__(self, spool: IO[bytes], entries: Iterator[Item]) -> None:
        self._spool = spool
        self._count = 0
        for entry in entries:
            pickle.dump(entry, spool)
            self._count += 1
        spool.flush()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Item]:
        offset = 0
        for _ in range(self._count):
            self._spool.seek(offset)
            entry = pickle.load(self._spool)
            offset = self._spool.tell()
            yield entry

    def boards(self) -> Iterator[Board]:
        return (entry for entry in self if isinstance(entry, Board))

    def failures(self) -> Iterator[Result]:
        return (entry for entry in self if isinstance(entry, Result))


@contextmanager
def take_inventory(source: Path, out: Path, read: Reader) -> Iterator[Inventory]:
    """Read a directory, or a single file. Hidden files and our own output are passed over."""
    if not source.exists():
        raise InputError(f"{source}: no such directory")
    if source.is_dir():
        entries = _folder_entries(source, "", {out.resolve()}, read)
    else:
        entries = _file_entries(source, "", read)
    with writing_to(f"a temporary file in {gettempdir()}"), ExitStack() as filling:
        inventory = Inventory(filling.enter_context(TemporaryFile()), entries)
        filled = filling.pop_all()
    with filled:
        if not inventory:
            raise InputError(f"{source}: no board files in this directory")
        yield inventory


def _folder_entries(folder: Path, prefix: str, closed: set[Path], read: Reader) -> Iterator[Item]:
    """Walk in a fixed order. `closed` holds the folders not to enter, lest a link form a loop."""
    closed = closed | {folder.resolve()}
    names = sorted((path.name for path in folder.iterdir()), key=_natural_order)
    holds_output = MARKER in names
    for name in names:
        if name.startswith(".") or (holds_output and is_output(name)):
            continue
        path = folder / name
        try:
            if not path.is_dir():
                yield from _file_entries(path, prefix, read)
            elif path.resolve() not in closed:
                yield from _folder_entries(path, f"{prefix}{name}/", closed, read)
        except OSError as error:
            yield _failure(prefix + name, f"{path}: {error.strerror or error}")


def _file_entries(path: Path, prefix: str, read: Reader) -> Iterator[Item]:
    if not path.is_file():  # reading a named pipe would wait for ever
        cause = "not an ordinary file" if path.exists() else "a link to nothing"
        yield _failure(prefix + path.name, f"{path}: {cause}")
        return
    try:
        for board in read(path):
            yield replace(board, name=prefix + board.name)
    except InputError as error:
        yield _failure(prefix + path.name, str(error))


def _failure(name: str, reason: str) -> Result:
    return Result(name=name, board="", status="error", reason=reason)


def _natural_order(name: str) -> tuple[list[str | int], str]:
    """Put `9.txt` before `10.txt`."""
    parts = re.split(r"([0-9]+)", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
