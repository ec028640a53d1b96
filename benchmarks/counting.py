"""The counter beside tdoku and qqwing."""

import ctypes
import random
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import numba
import numpy as np

from benchmarks.measuring import (
    COMMAND,
    print_header,
    print_row,
    ratios,
    run_process,
    seconds_of,
    spread,
)
from twinsudoku.base.errors import InputError
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of, grid_buffer
from twinsudoku.counter.kernels.counting import count_each
from twinsudoku.counter.kernels.memory import TICKS_PER_UNIT
from twinsudoku.formats import read_boards
from twinsudoku.rules import compile_rules

_QQWING = ("qqwing", "--solve", "--count-solutions", "--one-line")
_QQWING_QUIET = (*_QQWING[:-1], "--nosolution")
_QQWING_SAMPLE, _QQWING_LIST = 50, 20_000
_LEAST_SECONDS = 0.2

Counting = Callable[[], np.ndarray]


def compare_counters(lists: Sequence[Path], tdoku: Path | None, repeats: int) -> None:
    """Count to 2. The solvers take turns within each repeat, so that noise hits all alike."""
    print_header(
        *("List", "Band solver, µs a board", "Speed over tdoku", "Speed over qqwing"),
        "General solver's time over the band solver's",
    )
    rival = _tdoku(tdoku) if tdoku else None
    gains = []
    for path in lists:
        puzzles = _plain_puzzles(path)
        solvers = [_ours(puzzles, bands=True), _ours(puzzles, bands=False)]
        solvers += [rival(puzzles)] if rival else []
        if any((solver() != solvers[0]()).any() for solver in solvers):
            raise RuntimeError(f"the counters disagree on {path}")
        timings = [[_seconds_a_pass(solver) for solver in solvers] for _ in range(repeats)]
        band, general, *others = zip(*timings, strict=True)
        gain = ratios(others[0], band) if others else []
        gains += [median(gain)] if gain else []
        print_row(
            path.stem,
            spread([seconds / len(puzzles) * 1e6 for seconds in band], 1),
            spread(gain),
            spread(_gain_over_qqwing(puzzles[:_QQWING_SAMPLE]), 0),
            spread(ratios(general, band), 1),
        )
    if gains:
        print_row("Geometric mean", "", f"{geometric_mean(gains):.2f}", "", "")


def compare_commands(path: Path, boards: int, repeats: int) -> None:
    """Time whole processes on a long list: the given one, over and over, with digits relabelled."""
    print_header("`count`", "Seconds", "Peak memory, MB", "Speed over qqwing")
    with tempfile.TemporaryDirectory() as folder:
        sample = min(boards, _QQWING_LIST)
        theirs = []
        if shutil.which(_QQWING[0]):
            theirs = [run_process(_QQWING_QUIET, _list_of(path, sample, folder)).seconds / sample]
        for length, flags in ((boards, []), (boards, ["--workers", "1"]), (boards // 10 or 1, [])):
            long = _list_of(path, length, folder)
            costs = [run_process([*COMMAND, "count", "-", *flags], long) for _ in range(repeats)]
            print_row(
                f"{length:,} from {path.stem}{', one worker' if flags else ''}",
                spread([cost.seconds for cost in costs]),
                spread([cost.megabytes for cost in costs], 0),
                spread(ratios(theirs * repeats, [cost.seconds / length for cost in costs]), 0),
            )


def _list_of(path: Path, boards: int, folder: str) -> Path:
    long, rng = Path(folder, f"{boards}.txt"), random.Random(0)
    if not long.exists():
        with long.open("w") as file:
            for puzzle in islice(cycle(_plain_puzzles(path)), boards):
                labels = str.maketrans("123456789", "".join(rng.sample("123456789", 9)))
                print(puzzle.translate(labels), file=file)
    return long


def _plain_puzzles(path: Path) -> list[str]:
    boards = list(read_boards(path))
    if any(board.size != 9 or board.rules for board in boards):
        raise InputError(f"{path}: the other counters take only plain 9x9 boards")
    return [board.givens for board in boards]


def _seconds_a_pass(solver: Counting) -> float:
    passes = [seconds_of(solver)]
    while sum(passes) < _LEAST_SECONDS:
        passes.append(seconds_of(solver))
    return sum(passes) / len(passes)


def _ours(puzzles: list[str], *, bands: bool) -> Counting:
    solver, grids = Counter(compile_rules(9, ())).solver, grid_buffer(2)
    solver["has_bands"] = bands
    counts = np.empty(len(puzzles), np.int64)

    def count() -> np.ndarray:
        count_each(solver, digits_of(puzzles), grids, 2, 60 * TICKS_PER_UNIT, counts)
        return counts

    return count


def _tdoku(library: Path) -> Callable[[list[str]], Counting]:
    """Call tdoku from a compiled loop, so that it is not charged for Python's overhead."""
    entry = ctypes.CDLL(str(library.resolve())).TdokuSolverDpllTriadSimd
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    entry.argtypes, entry.restype = [pointer, size, ctypes.c_uint32, pointer, pointer], size

    def count_all(lines: np.ndarray) -> np.ndarray:
        counts = np.empty(len(lines), np.int64)
        solution, guesses = np.empty(82, np.uint8), np.empty(1, np.int64)
        for index in range(len(lines)):
            counts[index] = entry(lines[index].ctypes, 2, 0, solution.ctypes, guesses.ctypes)
        return counts

    compiled: Any = numba.njit(count_all)

    def on(puzzles: list[str]) -> Counting:
        text = bytearray("".join(f"{puzzle}\0" for puzzle in puzzles), "ascii")
        return partial(compiled, np.frombuffer(text, np.uint8).reshape(len(puzzles), -1))

    return on


def _gain_over_qqwing(puzzles: list[str]) -> list[float]:
    """qqwing is too slow for repeats on a whole list. The cost of starting it is taken off."""
    if not shutil.which(_QQWING[0]):
        return []
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample.txt")
        sample.write_text("\n".join(puzzles) + "\n")
        theirs = run_process(_QQWING, sample).seconds - run_process(_QQWING).seconds
    return [theirs / _seconds_a_pass(_ours(puzzles, bands=True))]
