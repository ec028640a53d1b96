"""Saves a file whole or not at all, and never over one that the user would miss.

    saver = Saver(inputs=[args.file])
    saver.check(Path("p-2.svg"))                    # before the work; raises `InputError`
    saver.save(Path("p-2.svg"), picture)            # checks again, then writes
    saver.save(Path("p.svg"), picture, typed=True)  # the user typed this very name
    saver.save(Path("p.svg"), picture, typed=True, no_puzzle=True)  # a bare board

An existing file is replaced only if the user typed its name, or twinsudoku wrote it. An input is
never replaced. A picture with `no_puzzle` replaces only another such picture.

To know its own files, twinsudoku keeps a hidden ledger beside them, with the name and the digest of
each. So a folder can be moved or copied, and a file that was edited since is the user's. A file
whose name was typed needs no entry, unless it has `no_puzzle`.
"""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from twinsudoku.base.errors import InputError, writing_to

LEDGER = ".twinsudoku-files"

_ANY_CONTENT = "*"


class Entry(NamedTuple):
    """A line of the ledger: one version of a file that twinsudoku wrote."""

    name: str
    digest: str
    no_puzzle: bool = False
    note: str = ""


class Saver:
    """Use one for all the files of a command, so that each ledger is read once."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str] | None] = ()) -> None:
        """An input may be `-`. One that names no file, such as a typed board, is passed over."""
        self._inputs: list[os.stat_result] = []
        for source in filter(None, inputs):
            with suppress(OSError, ValueError):
                self._inputs.append(os.fstat(0) if source == "-" else Path(source).stat())
        self._ledgers: dict[Path, _Ledger] = {}

    def check(self, path: Path, *, typed: bool = False, no_puzzle: bool = False) -> None:
        """Raise `InputError` if this file cannot be saved, or must not be."""
        _check_writable(path)
        if path.is_file() and any(os.path.samestat(path.stat(), each) for each in self._inputs):
            raise InputError(f"{path}: this is the input, and would be overwritten")
        if not typed and os.path.lexists(path) and not self.entry(path):
            raise InputError(
                f"{path}: twinsudoku did not write this, or it was changed since, and it would be "
                "overwritten; move it, or save elsewhere"
            )
        if no_puzzle and path.is_file() and path.stat().st_size:
            entry = self.entry(path)
            if not (entry and entry.no_puzzle):
                raise InputError(
                    f"{path}: this board has no puzzle, so its picture does not replace the file "
                    "that is there; move it, or save elsewhere"
                )

    def save(
        self, path: Path, content: bytes, *, typed: bool = False, no_puzzle: bool = False
    ) -> None:
        with self.saving(path, typed=typed, no_puzzle=no_puzzle) as file:
            file.write(content)

    @contextmanager
    def saving(
        self, path: Path, *, typed: bool = False, no_puzzle: bool = False, note: str = ""
    ) -> Iterator[BinaryIO]:
        """Like `save`, for content that comes in parts. `entry` gives the note back."""
        self.check(path, typed=typed, no_puzzle=no_puzzle)
        if path.exists() and not path.is_file():  # a pipe or a device has no old content to keep
            with writing_to(path), path.open("wb") as stream:
                yield stream
            return
        with replacing(path) as draft:
            yield draft
            if no_puzzle or not typed:
                # Before the file takes its place, so that a crash cannot leave it unknown.
                draft.flush()
                entry = Entry(path.name, _digest(Path(draft.name)), no_puzzle, note)
                self._ledger(path).add(entry)

    def entry(self, path: Path) -> Entry | None:
        """Return the ledger's entry if twinsudoku wrote this file, as it is now."""
        if not (self.knows(path) and path.is_file()):
            return None
        digest = _digest(path)  # first, or another writer could replace the file in between
        versions = self._ledger(path).versions(path.name)
        return versions.get(_ANY_CONTENT) or versions.get(digest)

    def knows(self, path: Path) -> bool:
        """Return whether the ledger has this name, whatever the file now holds."""
        return bool(self._ledger(path).versions(path.name))

    def claim(self, path: Path, *, growing: bool = False) -> None:
        """Enter a file as our own. One that is only ever added to is known by its name alone."""
        self._ledger(path).add(Entry(path.name, _ANY_CONTENT if growing else _digest(path)))

    def _ledger(self, path: Path) -> "_Ledger":
        return self._ledgers.setdefault(path.parent, _Ledger(path.parent / LEDGER))


class NumberedFiles:
    """The user typed `a.png`. A lone file gets that name, and a list `a-1.png` and so on."""

    def __init__(self, typed: Path, count: int, saver: Saver) -> None:
        self._typed, self._count, self._is_list, self._saver = typed, count, count > 1, saver

    def checked(self) -> Self:
        """Check every name now, before the work."""
        for place in range(1, self._count + 1):
            self.check(place)
        return self

    def path(self, place: int) -> Path:
        typed = self._typed
        return typed.with_stem(f"{typed.stem}-{place}") if self._is_list else typed

    def check(self, place: int, *, no_puzzle: bool = False) -> None:
        self._saver.check(self.path(place), typed=not self._is_list, no_puzzle=no_puzzle)

    def save(self, place: int, content: bytes, *, no_puzzle: bool = False) -> Path:
        self._saver.save(self.path(place), content, typed=not self._is_list, no_puzzle=no_puzzle)
        return self.path(place)


class _Ledger:
    """Lines are only appended, each in one write, so two writers at once need no lock."""

    def __init__(self, path: Path) -> None:
        self._path, self._bytes_read = path, 0
        self._versions: dict[str, dict[str, Entry]] = {}

    def versions(self, name: str) -> dict[str, Entry]:
        """Return a file's entries by their digests."""
        with suppress(FileNotFoundError, PermissionError), self._path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                with suppress(ValueError, TypeError):  # a torn line only makes a file the user's
                    entry = Entry(*json.loads(line))
                    self._versions.setdefault(entry.name, {})[entry.digest] = entry
                    self._bytes_read = file.tell()
        return self._versions.get(name, {})

    def add(self, entry: Entry) -> None:
        if self.versions(entry.name).get(entry.digest) == entry:
            return
        # In a shared folder the ledger may be another user's. The file is worth more than its line.
        with suppress(PermissionError), writing_to(self._path), self._path.open("ab") as file:
            file.write(b"\n" + json.dumps(entry).encode())  # the break first ends a torn line
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path`, or of what it links to, once it is complete.

    It asks nothing about whose file that is: `Saver` does.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".twinsudoku-{secrets.token_hex(8)}.draft")
    try:
        with writing_to(path), draft.open("xb") as file:
            with suppress(OSError):  # there is no old file, or the disk keeps no permissions
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):  # name the file that the user knows
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def _check_writable(path: Path) -> None:
    folder = Path(os.path.realpath(path)).parent if path.is_symlink() else path.parent
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, not a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path}: the file cannot be written")
    if path.exists() and not path.is_file():
        return
    if not folder.is_dir():
        raise InputError(f"{path}: there is no folder {folder}")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"{path}: the folder {folder} cannot be written")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
