"""Knows the output of the releases that kept no ledger, so that their folders still resume.

Only a name that the ledger has never had is judged by the file's bytes.
"""

import json
import re
from contextlib import suppress
from pathlib import Path, PurePath

from twinsudoku.base.files import Saver
from twinsudoku.runs.folder import INTERRUPTED, PLOTS, RECOMMENDED, RESULTS, RUNS, SEED, SUMMARY

_PICTURE_LIST = "pictures.json"
_BEGINNINGS = {
    SEED: rb'\{\s*"format": 1,\s*"seed": \d+\s*\}',
    SUMMARY: rb"(\xef\xbb\xbf)?name,status,differing,[\w,]+,format\r?\n",
    RECOMMENDED: rb"# twinsudoku settings",
    _PICTURE_LIST: rb'\{\s*"format": 1,\s*"drawn": \{',
}


def adopt(folder: Path, saver: Saver) -> None:
    """Enter a folder's old files in its ledger."""
    for path in [path for path in folder.iterdir() if is_old_output(path, saver)]:
        saver.claim(path, growing=path.suffix in (".jsonl", ".damaged"))


def is_old_output(path: Path, saver: Saver) -> bool:
    if saver.knows(path) or not path.is_file():
        return False
    if path.name in _BEGINNINGS:
        with path.open("rb") as file:
            return bool(re.match(_BEGINNINGS[path.name], file.read(1024)))
    if path.name in (RESULTS, RUNS, INTERRUPTED):
        return _is_journal(path, saver)
    if path.suffix == ".damaged":
        return is_old_output(path.with_suffix(".jsonl"), saver)
    is_plot = any(map(path.match, PLOTS))
    return is_plot and _is_drawn(path) and is_old_output(path.with_name(RUNS), saver)


def old_pictures(folder: Path) -> set[str]:
    """Return the names of the pictures that a folder's runs drew. Their paths may have changed."""
    with suppress(OSError, ValueError, RecursionError):
        match json.loads((folder / _PICTURE_LIST).read_bytes()):
            case {"format": 1, "drawn": dict(drawn)}:
                return {PurePath(path).name for path in drawn}
    return set()


def is_old_picture(path: Path, saver: Saver, names: set[str]) -> bool:
    return path.name in names and not saver.knows(path) and path.is_file() and _is_drawn(path)


def _is_drawn(path: Path) -> bool:
    return b"Matplotlib" in path.read_bytes()


def _is_journal(path: Path, saver: Saver) -> bool:
    """It has a row with a key, or its run ended before the first row was whole."""
    with path.open("rb") as file:
        is_torn = re.fullmatch(rb'(\{"format": .*)?', file.readline())
        if is_torn and is_old_output(path.with_name(SEED), saver):
            return True
        file.seek(0)
        return any(re.match(rb'\{"format": \d+, .*"key": "', line) for line in file)
