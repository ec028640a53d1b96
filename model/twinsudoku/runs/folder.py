"""The output folder: the names of its files, its lock and its seed."""

import json
import secrets
from contextlib import AbstractContextManager
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import Saver
from twinsudoku.runs.journal import Journal

FORMAT = 1
"""Of every file here but the journals, whose rows have the format of a result."""

SEED = "twinsudoku.json"
RESULTS = "results.jsonl"
SUMMARY = "summary.csv"
INTERRUPTED = "interrupted.jsonl"
RUNS = "runs.jsonl"
RECOMMENDED = "recommended.toml"
PLOTS = ("goal.png", "distance.png", "distance-[0-9]*.png")

_OUTPUTS = {RESULTS: (SUMMARY,), RUNS: (RECOMMENDED, *PLOTS)}
"""What each command writes besides its journal."""


def check_outputs(journal: Path, saver: Saver) -> None:
    """Refuse, before any work, a folder in which the command would overwrite a user's file."""
    journals = [journal, journal.with_name(INTERRUPTED)]
    names = [*_OUTPUTS[journal.name], *(path.name for path in journals)]
    names += [f"{path.stem}.damaged" for path in journals]
    names += [SEED] if stored_seed(journal.parent) is None else []
    for path in sorted(journal.parent.iterdir()):
        if any(fnmatch(path.name, name) for name in names):
            saver.check(path)


def lock(folder: Path) -> AbstractContextManager[object]:
    """The system frees the lock however the process ends."""
    try:
        return FileLock(folder / ".twinsudoku-lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"{folder}: locked, in use by another batch or tune that is still running; "
            "wait for it or choose another --out"
        ) from None


def stored_seed(folder: Path) -> int | None:
    try:
        record = json.loads((folder / SEED).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    match record:
        case {"format": number, "seed": int(seed)} if number == FORMAT and seed >= 0:
            return seed
    return None


def settle_seed(journal: Journal, saver: Saver, given: int | None) -> int:
    """Return the seed to run with. The folder keeps its first, for every run that gives none."""
    kept = stored_seed(journal.path.parent)
    if kept is None:
        in_rows = (row.get("batch_seed") for row in journal)
        fresh = secrets.randbelow(2**31) if given is None else given
        kept = next((seed for seed in in_rows if type(seed) is int and seed >= 0), fresh)
        record = json.dumps({"format": FORMAT, "seed": kept}, indent=2)
        saver.save(journal.path.with_name(SEED), f"{record}\n".encode())
    return kept if given is None else given
