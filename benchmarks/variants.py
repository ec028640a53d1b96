"""The counter on variant puzzles, beside Interactive-Sudoku-Solver (ISS)."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from typing import NamedTuple

from benchmarks.measuring import print_header, print_row
from twinsudoku.base.budget import Budget
from twinsudoku.counter import Counter
from twinsudoku.formats import read_boards
from twinsudoku.rules import compile_rules

_SECONDS_OF_REPEATS = 0.5
_SLOWEST_SHOWN = 5


class Timing(NamedTuple):
    solutions: int
    set_up: float
    search: float
    reading: float = 0
    """The part of our set-up that comes before the counter's."""

    def seconds(self, with_set_up: bool) -> float:
        return self.search + self.set_up * with_set_up


Row = dict[str, object]
Solver = Callable[[Row], Timing]


def compare(path: Path, iss: Path | None, repeats: int) -> None:
    """Each line of the file has a `name`, the board as `fpuzzles`, and as ISS's text, `iss`."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    with _solvers(iss) as solvers:
        # Our set-up is timed now, before any cache has seen the board. ISS's waits until the
        # second round, when node has compiled it.
        first = [{name: solve(row) for name, solve in solvers.items()} for row in rows]
        timings = [_repeated(solvers, row, repeats) for row in rows]
    for row, cold, warm in zip(rows, first, timings, strict=True):
        if len({each.solutions for each in warm.values()}) > 1:
            raise RuntimeError(f"the counters disagree on {row['name']}")
        warm["twinsudoku"] = warm["twinsudoku"]._replace(set_up=cold["twinsudoku"].set_up)
    print_header(
        f"Solver, {len(rows)} boards", "Median search, ms", "With set-up, ms", "All searches, s"
    )
    for name in solvers:
        mine = [each[name] for each in timings]
        print_row(
            name,
            f"{1000 * median(each.search for each in mine):.2f}",
            f"{1000 * median(each.search + each.set_up for each in mine):.1f}",
            f"{sum(each.search for each in mine):.1f}",
        )
    print_header("On first sight", "Median with set-up, ms", "Reading and compiling rules, ms")
    for name in solvers:
        reading = 1000 * median(each[name].reading for each in first)
        whole = 1000 * median(each[name].seconds(with_set_up=True) for each in first)
        print_row(name, f"{whole:.1f}", f"{reading:.1f}" if reading else "-")
    if iss:
        _print_ratios([str(row["name"]) for row in rows], timings, first)


def _print_ratios(
    names: list[str], timings: list[dict[str, Timing]], first: list[dict[str, Timing]]
) -> None:
    ours, theirs = ([each[name].search for each in timings] for name in ("twinsudoku", "ISS"))
    print_header(
        "Speed over ISS", "Geometric mean", "Lowest", "Which board", "Boards on which ISS is faster"
    )
    for label, runs, with_set_up in (
        ("Search", timings, False),
        ("With set-up", timings, True),
        ("With set-up, both on first sight", first, True),
    ):
        gains = [
            each["ISS"].seconds(with_set_up) / each["twinsudoku"].seconds(with_set_up)
            for each in runs
        ]
        (lowest, name), slower = min(zip(gains, names, strict=True)), sum(g < 1 for g in gains)
        print_row(label, f"{geometric_mean(gains):.2f}", f"{lowest:.2f}", name, slower)
    print_header("Slowest boards", "twinsudoku, s", "ISS, s")
    boards = sorted(zip(ours, theirs, names, strict=True), key=lambda each: -max(each[:2]))
    for a, b, name in boards[:_SLOWEST_SHOWN]:
        print_row(name, f"{a:.2f}", f"{b:.2f}")


def _repeated(solvers: dict[str, Solver], row: Row, repeats: int) -> dict[str, Timing]:
    """The solvers take turns, so that noise hits them alike. A slow board gets fewer turns."""
    runs: dict[str, list[Timing]] = {name: [] for name in solvers}
    began = time.perf_counter()
    for _ in range(repeats):
        for name, solve in solvers.items():
            runs[name].append(solve(row))
        if time.perf_counter() - began > _SECONDS_OF_REPEATS:
            break
    return {
        name: Timing(
            each[0].solutions,
            median(run.set_up for run in each),
            median(run.search for run in each),
        )
        for name, each in runs.items()
    }


def _ours(row: Row) -> Timing:
    text, budget = json.dumps(row["fpuzzles"]), Budget()
    began = time.perf_counter()
    (board,) = read_boards(text, notify=lambda _: None)
    constraints = compile_rules(board.size, board.rules)
    read = time.perf_counter()
    counter = Counter(constraints)
    counter.begin(board.givens)  # its memory is made on first use
    built = time.perf_counter()
    solutions = counter.count(board.givens, 2, budget)
    return Timing(solutions, built - began, time.perf_counter() - built, read - began)


@contextmanager
def _solvers(iss: Path | None) -> Iterator[dict[str, Solver]]:
    if not iss:
        yield {"twinsudoku": _ours}
        return
    command = ["node", str(Path(__file__).with_name("iss.mjs")), str(iss)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:

        def theirs(row: Row) -> Timing:
            assert node.stdin and node.stdout
            print(json.dumps(row["iss"]), file=node.stdin, flush=True)
            if not (answer := node.stdout.readline()):
                raise OSError(f"{iss}: ISS gave no answer on {row['name']}")
            return Timing(*json.loads(answer))

        yield {"twinsudoku": _ours, "ISS": theirs}
