"""An append-only JSON Lines file of results that survives a crash at any byte."""

import json
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from twinsudoku.base.errors import InputError, writing_to
from twinsudoku.base.files import Saver, replacing
from twinsudoku.core.result import Progress, Result
from twinsudoku.formats.results import FORMAT, result_from_dict

Row = dict[str, Any]
"""A result in its JSON form, with the `key` of its job and whatever else the command keeps."""

_SYNC_SECONDS = 1.0


class Journal:
    """Rows by key; the last one written counts. Only their places are held in memory.

    The caller holds the folder's lock, and has checked that the file is not the user's.
    """

    def __init__(self, path: Path, notify: Callable[[str], None]) -> None:
        self.path, self._notify = path, notify
        self._places: dict[str, tuple[int, bool]] = {}
        """Each row's offset, and whether it is an answer."""
        Saver().claim(path, growing=True)
        path.touch()
        self._sift(lambda *_: None)
        self._file = path.open("a+b")
        self._synced = time.monotonic()

    def __iter__(self) -> Iterator[Row]:
        with self.path.open("rb") as file:
            yield from map(json.loads, file)

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def is_finished(self, key: str) -> bool:
        """Return whether the job has an answer. An error is none, so it is tried again."""
        return key in self._places and self._places[key][1]

    def get(self, key: str) -> Row | None:
        if key not in self._places:
            return None
        self._file.seek(self._places[key][0])
        row: Row = json.loads(self._file.readline())
        return row

    def result(self, key: str) -> Result | None:
        return result_from_dict(row) if (row := self.get(key)) else None

    def append(self, row: Row) -> None:
        if self.get(row["key"]) == row:  # a board that fails again stays one row
            return
        with writing_to(self.path):
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(json.dumps(row).encode() + b"\n")
            # Flushing is enough against kill -9. Syncing guards against a power cut, and is too
            # slow to do for each of many easy boards.
            self._file.flush()
            if time.monotonic() - self._synced >= _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        self._note(row, offset)

    def set_aside(self, fault_of: Callable[[Row, Result], str | None]) -> None:
        """Treat the rows that have a fault as damaged, so that their jobs are done again."""
        self.close()
        self._sift(fault_of)
        self._file = self.path.open("a+b")

    def close(self) -> None:
        if not self._file.closed:
            with writing_to(self.path), self._file:
                os.fsync(self._file.fileno())

    def _note(self, row: Row, offset: int) -> None:
        if isinstance(key := row.get("key"), str):  # rows pasted in from `solve --json` have none
            self._places[key] = offset, row["status"] != "error"

    def _sift(self, fault_of: Callable[[Row, Result], str | None]) -> None:
        """Note where each sound row will stand once the other lines are moved out."""
        self._places.clear()
        faults, offset, line = {}, 0, b"\n"
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if not (parsed := self._parse(line)):
                    faults[number] = "damaged"
                elif fault := fault_of(*parsed):
                    faults[number] = f"false: {fault}"
                else:
                    self._note(parsed[0], offset)
                    offset += len(line)
        if faults or not line.endswith(b"\n"):
            self._move_out(faults)

    def _move_out(self, faults: dict[int, str]) -> None:
        aside, moved = self.path.with_suffix(".damaged"), []
        with replacing(self.path) as mended, self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                ended = line.removesuffix(b"\n") + b"\n"
                if number not in faults:
                    mended.write(ended)
                elif line.strip():
                    moved.append(f"line {number} ({faults[number]})")
                    Saver().claim(aside, growing=True)
                    with writing_to(aside), aside.open("ab") as scraps:
                        scraps.write(ended)
        if moved:
            more = f" and {len(moved) - 1} more" if moved[1:] else ""
            self._notify(f"{self.path}: moved {moved[0]}{more} to {aside.name}")

    def _parse(self, line: bytes) -> tuple[Row, Result] | None:
        try:
            row = json.loads(line)
            if not (isinstance(row, dict) and row.get("format", 0) > FORMAT):
                result = result_from_dict(row)
                trace_of(row)
                return row, result
        except (ValueError, TypeError, OverflowError, RecursionError):
            return None
        # A later release's work must not be taken for damage.
        raise InputError(
            f"{self.path}: format {row['format']} is from a later release; "
            "upgrade twinsudoku or choose another --out"
        )


def trace_of(row: Row) -> tuple[Progress, ...]:
    steps = row.get("trace", ())
    return tuple(Progress(float(seconds), int(best), int(bound)) for seconds, best, bound in steps)
