"""The runs that a folder holds of the same question, made with another limit or effort."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from twinsudoku.base.errors import InputError
from twinsudoku.core.settings import Settings
from twinsudoku.runs.jobs import chosen_settings
from twinsudoku.runs.journal import Row

_EFFORT = ("time_limit", "work_limit", "target", "workers", "method", "cpsat")
"""The settings that say how hard to look. Every other one may change what the answer is."""


def design_of(stored: Row) -> Row:
    """Return those of a row's settings that shape the puzzle, and so bear on its distance."""
    passed_over = (*_EFFORT, "givens", "keep_givens")
    return {name: value for name, value in stored.items() if name not in passed_over}


def stored_efforts(rows: Iterable[Row], ours: Settings) -> list[Settings]:
    """Return the settings, with their batch's seed, of the rows that ask what ours ask.

    `Job.of` turns each into the key of a board's row.
    """
    unset, efforts = vars(Settings()), []
    for text in dict.fromkeys(json.dumps([r.get("settings"), r.get("batch_seed")]) for r in rows):
        match json.loads(text):
            case [dict(stored), int(seed)]:
                effort = {name: stored.get(name, unset[name]) for name in _EFFORT}
                with suppress(InputError):
                    theirs = replace(ours, seed=seed, **effort)
                    if json.loads(json.dumps(chosen_settings(theirs))) == stored:
                        efforts.append(theirs)
    return efforts
