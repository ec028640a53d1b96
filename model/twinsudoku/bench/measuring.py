"""Timing, and the tables that report it."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

COMMAND = (sys.executable, "-m", "twinsudoku")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest single process."""


def run_process(
    command: Sequence[object],
    source: Path = Path(os.devnull),
    environment: Mapping[str, str] | None = None,
) -> Cost:
    with source.open("rb") as given:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=given,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **(environment or {})},
        )
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(time.perf_counter() - began, usage.ru_maxrss / per_megabyte)


def seconds_of(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def spread(values: Sequence[float], digits: int = 2) -> str:
    """Return the median, and the range if there is one."""
    if not values:
        return "-"
    middle, low, high = (f"{each(values):.{digits}f}" for each in (median, min, max))
    return middle if low == high else f"{middle} ({low}-{high})"


def ratios(tops: Iterable[float], bottoms: Iterable[float]) -> list[float]:
    return [top / bottom for top, bottom in zip(tops, bottoms, strict=False)]


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
