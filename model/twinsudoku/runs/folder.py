"""The output folder: one run at a time, and one seed for all of its runs."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout

from twinsudoku.base.errors import InputError
from twinsudoku.runs.files import read_record, write_record
from twinsudoku.runs.journal import Journal

MARKER = "twinsudoku.json"
"""Holds the seed, and marks the folder as one that we write to."""
RESULTS = "results.jsonl"
SUMMARY = "summary.csv"
INTERRUPTED = "interrupted.jsonl"
PICTURES = "pictures"
PICTURE_LIST = "pictures.json"
RUNS = "runs.jsonl"
RECOMMENDED = "recommended.toml"

_COMMON = (MARKER, INTERRUPTED, PICTURE_LIST)
OUTPUTS_BESIDE = {
    RESULTS: (*_COMMON, RESULTS, SUMMARY),
    RUNS: (*_COMMON, RUNS, RECOMMENDED, "goal.png", "distance.png", "distance-[0-9]*.png"),
}
"""By the name of a command's journal, the files that the command writes."""

_OUTPUTS = (
    *(MARKER, RESULTS, SUMMARY, INTERRUPTED, PICTURES, PICTURE_LIST, RUNS, RECOMMENDED),
    *("*.damaged", "*.png", "*.svg", "*.pdf"),
)


@contextmanager
def open_journal(path: Path, notify: Callable[[str], None]) -> Iterator[Journal]:
    """Open a journal under its folder's lock, which the system frees however the process ends."""
    folder = path.parent
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: --out must be a folder, and this is a file")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"{folder}: locked, in use by another batch or tune that is still running; "
            "wait for it or choose another --out"
        ) from None
    with lock, closing(Journal(path, notify)) as journal:
        yield journal


def settle_seed(journal: Journal, given: int | None) -> int:
    """Return the seed to run with. The folder keeps its first, for every run that gives none."""
    marker = journal.path.with_name(MARKER)
    kept = read_record(marker).get("seed")
    if not _is_seed(kept):
        in_rows = (row.get("batch_seed") for row in journal)
        fresh = secrets.randbelow(2**31) if given is None else given
        kept = next(filter(_is_seed, in_rows), fresh)
        write_record(marker, {"seed": kept})
    assert isinstance(kept, int)
    return kept if given is None else given


def is_output(name: str) -> bool:
    """Return whether we write a file of this name, in a folder that has the marker."""
    return any(fnmatch(name, pattern) for pattern in _OUTPUTS)


def _is_seed(value: object) -> bool:
    return type(value) is int and value >= 0
