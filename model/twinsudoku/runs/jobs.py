"""One board under one set of settings: how it is known, seeded and run."""

import hashlib
import json
import threading
from dataclasses import dataclass, field, replace
from typing import Any

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.core.question import Question
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Settings
from twinsudoku.formats import board_text
from twinsudoku.runs.machine import describe_machine

DEFAULT_WORKERS = 1
"""Fixed, because a default that followed `--jobs` would make the results follow it too."""

_SEED_RANGE = 2**31


@dataclass(frozen=True)
class Job:
    key: str
    board: Board
    settings: Settings
    """With the seed of this one run."""
    batch_seed: int | None
    start: tuple[str, str] | None = None
    """A stored pair to improve on."""
    others: tuple[Result, ...] = ()
    """The board's earlier puzzles, from which this one must differ."""

    @classmethod
    def of(cls, board: Board, settings: Settings, *repeat: str | int) -> "Job":
        """Derive the key and seed from the batch's settings; `repeat` tells a board's runs apart.

        The seed does not follow the limits, so that two settings are compared on equal draws.
        """
        draw = _digest(board_key(board), settings.seed, *repeat)
        seeded = replace(settings, seed=int(draw, 16) % _SEED_RANGE)
        return cls(_digest(draw, chosen_settings(settings)), board, seeded, settings.seed)

    def after(self, result: Result) -> "Job":
        """Return the job of the board's next puzzle.

        Its key follows the pairs before it, so that stored puzzles differ whichever is redone.
        """
        key = _digest(self.key, result.first, result.second)
        return replace(self, key=key, start=None, others=(*self.others, result))

    @property
    def number(self) -> int:
        """Among the puzzles of its board, from 1."""
        return len(self.others) + 1

    def fields(self) -> dict[str, Any]:
        """Return the fields that say which job a row answers."""
        return {
            "key": self.key,
            "number": self.number,
            "batch_seed": self.batch_seed,
            "settings": chosen_settings(self.settings),
        }


@dataclass(frozen=True)
class Outcome:
    job: Job
    result: Result
    machine: dict[str, Any] = field(default_factory=describe_machine)

    @classmethod
    def failed(cls, job: Job, reason: str) -> "Outcome":
        board, seed = job.board, job.settings.seed
        text = board_text(board)
        return cls(
            job, Result(name=board.name, board=text, status="error", reason=reason, seed=seed)
        )


def execute(job: Job, stop: threading.Event) -> Outcome:
    """Run a job on a worker. Whatever goes wrong costs this job alone."""
    try:
        from twinsudoku.solving import answers, pairs_of

        question = Question(job.board, job.settings, pairs_of(job.others, job.board, job.settings))
        (result,) = answers(question, job.settings, stop, job.start)
        return Outcome(job, result)
    except InputError as error:
        return Outcome.failed(job, str(error))
    except Exception as error:
        return Outcome.failed(job, f"{type(error).__name__}: {error}")


def with_defaults(settings: Settings) -> Settings:
    """Spell out what was left open, so that typing a default does not make a new job.

    A job finds one puzzle, so that asking for more adds jobs, and changes none.
    """
    seconds, work = settings.seconds, settings.work_limit
    return replace(
        settings,
        time_limit=None if seconds is None else float(seconds),
        work_limit=None if work is None else float(work),
        workers=settings.workers or DEFAULT_WORKERS,
        puzzles=1,
    )


def chosen_settings(settings: Settings) -> dict[str, Any]:
    """Return the settings that are set, but for the seed and a file's name.

    Leaving the others out keeps stored keys valid when a later release adds a setting.
    """
    unset = vars(type(settings)())
    return {
        name: value
        for name, value in vars(settings).items()
        if name not in ("seed", "export_model") and value != unset[name]
    }


def board_key(board: Board) -> str:
    """Return a digest of the content: names, titles, layout and the order of rules play no part."""
    rules = sorted(
        ("keep " * rule.is_kept + rule.name, rule.cells, rule.words, *rule.dividers)
        for rule in board.rules
    )
    return _digest(board.size, board.givens, rules)


def failure_key(failure: Result) -> str:
    """Return the key of a file that could not be read."""
    return _digest(failure.name, failure.reason)


def _digest(*parts: object) -> str:
    # Stored runs are found by these digests: any change here makes every old run start afresh.
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:32]
