"""What the reports of `batch` and `tune` share: the console, tables, durations and the bar."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Table

from twinsudoku.present.escaping import plain

_LOG_SECONDS = 10.0
_FILE_WIDTH = 200
_MOST_LISTED = 3


def report_console() -> Console:
    """Return standard output, on which brackets and colons in a user's text mean nothing."""
    width = None if sys.stdout.isatty() else _FILE_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def new_table(words: list[str], figures: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(words):
        table.add_column(heading, overflow="fold", no_wrap=place > 0)
    for heading in figures:
        table.add_column(heading, justify="right", overflow="fold", no_wrap=True)
    return table


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if names[_MOST_LISTED:] else ""
    return plain(", ".join(names[:_MOST_LISTED])) + more


def reason_line(name: str, reason: str) -> str:
    """Put the name before a reason, unless it is there already, as in a reader's message."""
    return plain(reason if name in reason else f"{name}: {reason}")


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.{2 if seconds < 0.01 else 3}g} ms"
    if seconds < 120:
        return f"{seconds:.3g} s"
    if seconds < 7200:
        return f"{seconds / 60:.3g} min"
    return f"{seconds / 3600:,.1f} h"


@contextmanager
def progress_bar(label: str, total: int, left: int) -> Iterator[Callable[[], None]]:
    """Yield the function that counts one more done. A log gets a line now and then, not a bar."""
    done, logged = total - left, time.monotonic()

    def log() -> None:
        nonlocal done, logged
        done += 1
        if done == total or time.monotonic() - logged >= _LOG_SECONDS:
            print(f"{label}: {done}/{total}", file=sys.stderr, flush=True)
            logged = time.monotonic()

    if not (left and sys.stderr.isatty()):
        yield log
        return
    times = TimeElapsedColumn(), "elapsed,", TimeRemainingColumn(), "left"
    columns = label, BarColumn(), MofNCompleteColumn(), *times
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with Progress(*columns, console=console, refresh_per_second=4, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda: bar.advance(task)
