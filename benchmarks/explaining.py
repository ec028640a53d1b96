"""How many puzzles `explain` finishes, how fast, and how its scores agree with another rater's."""

import json
import math
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import correlation, median

from benchmarks.measuring import print_header, print_row
from twinsudoku import Board, Walkthrough, explain, read_boards
from twinsudoku.core.settings import LEVELS
from twinsudoku.counter.answers import counter_for

_SECONDS = 120
"""Far above the default, so that a busy machine cuts no puzzle short."""


def measure_variants(path: Path) -> None:
    """Each line of the file has a board as `fpuzzles`. Those with one solution count."""
    lines = path.read_text(encoding="utf-8").splitlines()
    texts = (json.dumps(json.loads(line)["fpuzzles"]) for line in lines)
    boards = [b for text in texts for b in read_boards(text, notify=lambda _: None, as_read=True)]
    _measure(path, boards)


def measure_rated(path: Path) -> None:
    """Each line of the file has a puzzle and its rating."""
    rows = [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line]
    reports = _measure(path, [board for puzzle, _ in rows for board in read_boards(puzzle)])
    ours = _ranks([report.score or math.inf for report in reports])
    theirs = _ranks([float(rating) for _, rating in rows])
    print(f"\nRank correlation of the scores with the ratings: {correlation(ours, theirs):.2f}")


def _measure(path: Path, boards: list[Board]) -> list[Walkthrough]:
    reports, seconds = [], []
    for board in boards:
        counter_for(board)
        began = time.process_time()
        reports.append(explain(board, time_limit=_SECONDS))
        seconds += [time.process_time() - began] * (reports[-1].solutions == 1)
    levels = [report.level for report in reports if report.solutions == 1]
    print_header("File", "Puzzles", "Finished", *LEVELS, "Median CPU, s", "Slowest, s")
    finished, times = len(levels) - levels.count(None), (median(seconds), max(seconds))
    print_row(
        path.name, len(levels), finished, *map(levels.count, LEVELS), *(f"{t:.2f}" for t in times)
    )
    return reports


def _ranks(values: Sequence[float]) -> list[float]:
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]
