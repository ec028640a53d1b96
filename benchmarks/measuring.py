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

# A child's peak memory starts at its parent's, so a small process has to stand between.
_STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest single process."""


def run_process(
    command: Sequence[object],
    source: Path = Path(os.devnull),
    environment: Mapping[str, str] | None = None,
    output: Path = Path(os.devnull),
) -> Cost:
    # An installed package has its bytecode, so a checkout must not be parsed anew at each start.
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(environment or {})}
    with source.open("rb") as given:
        report = subprocess.check_output(
            [sys.executable, "-S", "-c", _STOPWATCH, str(output), *map(str, command)],
            stdin=given,
            env=variables,
        )
    seconds, peak = map(float, report.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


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
