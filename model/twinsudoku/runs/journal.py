"""An append-only JSON Lines file of results that survives a crash at any byte."""

import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from twinsudoku.base.errors import writing_to
from twinsudoku.base.files import replacing
from twinsudoku.formats.results import FORMAT, result_from_dict
from twinsudoku.runs.files import refuse_later_format

Row = dict[str, Any]
"""A result in its JSON form, with the `key` of its job and whatever else the command keeps."""

_SYNC_SECONDS = 1.0


class _Place(NamedTuple):
    offset: int
    finished: bool


class Journal:
    """Rows by key; the last one written counts. Only their places are held in memory.

    The caller holds the folder's lock.
    """

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self.path, self._notify = path, notify
        self._places: dict[str, _Place] = {}
        path.touch()
        if not self._index():
            self._move_aside(lambda _, line: "damaged" if self._parse(line) is None else None)
            self._index()
        self._file = path.open("a+b")
        self._synced = time.monotonic()

    def __iter__(self) -> Iterator[Row]:
        with self.path.open("rb") as file:
            yield from map(json.loads, file)

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def is_finished(self, key: str) -> bool:
        """Return whether the job has an answer. An error is none, so it is tried again."""
        return key in self._places and self._places[key].finished

    def get(self, key: str) -> Row | None:
        if key not in self._places:
            return None
        self._file.seek(self._places[key].offset)
        row: Row = json.loads(self._file.readline())
        return row

    def append(self, row: Row) -> None:
        if self.get(row["key"]) == row:  # a file that is still broken stays one row
            return
        with writing_to(self.path):
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(json.dumps(row).encode() + b"\n")
            # Flushing is enough against kill -9. Syncing guards against a power cut, and is too
            # slow to do for each of many easy boards.
            self._file.flush()
            if time.monotonic() - self._synced >= _SYNC_SECONDS:
                self._sync()
        self._note(row, offset)

    def set_aside(self, fault_of: Callable[[Row], str | None]) -> None:
        """Treat the rows that have a fault as damaged, so that their jobs are done again."""
        faults = {
            number: f"false: {fault}"
            for number, row in enumerate(self, start=1)
            if (fault := fault_of(row))
        }
        if faults:
            self.close()
            self._move_aside(lambda number, _: faults.get(number))
            self._index()
            self._file = self.path.open("a+b")

    def close(self) -> None:
        if not self._file.closed:
            with writing_to(self.path), self._file:
                self._sync()

    def _sync(self) -> None:
        os.fsync(self._file.fileno())
        self._synced = time.monotonic()

    def _note(self, row: Row, offset: int) -> None:
        key = row.get("key")
        if isinstance(key, str):  # rows pasted in from `solve --json` have none
            self._places[key] = _Place(offset, row["status"] != "error")

    def _index(self) -> bool:
        """Find every row, and return whether the file is whole."""
        self._places.clear()
        offset, whole = 0, True
        with self.path.open("rb") as file:
            for line in file:
                row = self._parse(line)
                if row is None or not line.endswith(b"\n"):
                    whole = False
                else:
                    self._note(row, offset)
                offset += len(line)
        return whole

    def _move_aside(self, complaint_of: Callable[[int, bytes], str | None]) -> None:
        """Keep every sound row, and move the other lines to a file of their own."""
        aside = self.path.with_suffix(".damaged")
        moved = []
        with replacing(self.path) as mended, self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                ended = line.removesuffix(b"\n") + b"\n"
                if not (complaint := complaint_of(number, line)):
                    mended.write(ended)
                elif line.strip():
                    moved.append(f"line {number} ({complaint})")
                    with writing_to(aside), aside.open("ab") as scraps:
                        scraps.write(ended)
        if moved:
            more = f" and {len(moved) - 1} more" if moved[1:] else ""
            self._notify(f"{self.path}: moved {moved[0]}{more} to {aside.name}")

    def _parse(self, line: bytes) -> Row | None:
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            return None
        if not isinstance(row, dict):
            return None
        refuse_later_format(row, self.path, FORMAT)
        try:
            result_from_dict(row)
        except ValueError:
            return None
        return row if _has_sound_trace(row) else None


def _has_sound_trace(row: Row) -> bool:
    match row.get("trace", []):
        case [*steps]:
            return all(map(_is_step, steps))
    return False


def _is_step(step: object) -> bool:
    match step:
        case [float() | int(), int(), int()]:
            return True
    return False
