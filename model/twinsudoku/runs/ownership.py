"""Tells our own output from a user's file of the same name, which must not be overwritten."""

import json
import re
from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.runs.folder import MARKER, RECOMMENDED, RUNS, SUMMARY

_HEAD_BYTES = 1024


def refuse_to_overwrite(folder: Path, patterns: Iterable[str]) -> None:
    """Check, before any work, the files that a run may write."""
    for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
        is_ours = next(test for name, test in _TESTS.items() if fnmatch(path.name, name))
        if not path.is_file() or (path.stat().st_size and not is_ours(path)):
            raise InputError(
                f"{path}: twinsudoku did not write this, and would overwrite it; "
                "move it or choose another --out"
            )


def _starts_with(pattern: bytes) -> Callable[[Path], bool]:
    def test(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(re.match(pattern, file.read(_HEAD_BYTES), re.DOTALL))

    return test


def _is_plot(path: Path) -> bool:
    return path.with_name(RUNS).exists() and _starts_with(rb"\x89PNG.*Matplotlib")(path)


def _is_journal(path: Path) -> bool:
    """Beside the marker it is ours however damaged, and its lines are only ever moved aside."""
    with path.open("rb") as file:
        return path.with_name(MARKER).exists() or any(b'"format":' in line for line in file)


def _is_record(path: Path) -> bool:
    try:
        record = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return path.name == MARKER or path.with_name(MARKER).exists()  # ours, damaged
    return isinstance(record, dict) and isinstance(record.get("format"), int)


_TESTS: dict[str, Callable[[Path], bool]] = {
    SUMMARY: _starts_with(rb"(\xef\xbb\xbf)?name,status,differing,[\w,]+,format\r?\n"),
    RECOMMENDED: _starts_with(rb"# twinsudoku settings"),
    "*.png": _is_plot,
    "*.jsonl": _is_journal,
    "*.json": _is_record,
}
