"""Start-up, compilation, memory, and what a second core buys."""

import random
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measuring import (
    COMMAND,
    Cost,
    print_header,
    print_row,
    ratios,
    run_process,
    seconds_of,
    spread,
)
from twinsudoku.advice import analyse
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK
from twinsudoku.core.board import Board
from twinsudoku.core.settings import Settings
from twinsudoku.counter import Counter
from twinsudoku.counter.sampling import random_grid
from twinsudoku.formats import read_boards
from twinsudoku.rules import compile_rules
from twinsudoku.solving import solve

_EMPTY = BLANK * 81


def measure_solve(data: Path, repeats: int, scale: float) -> None:
    easy = [*COMMAND, "solve", data / "kropki.txt"]
    print_header("Whole process", "Seconds", "Peak memory, MB")
    _print_costs("`--help`", [run_process([*COMMAND, "--help"]) for _ in range(repeats)])
    counting = [*COMMAND, "count", data / "ordinary.txt"]
    _print_costs("`count` of one board", [run_process(counting) for _ in range(repeats)])
    _print_costs("`solve` of an easy board", [run_process(easy) for _ in range(repeats)])
    with tempfile.TemporaryDirectory() as cache:
        first = run_process(easy, environment={"NUMBA_CACHE_DIR": cache})
    _print_costs("The same on a first run, which compiles", [first])
    long = [*COMMAND, "solve", data / "empty_9x9.txt", "--time-limit", 10 * scale]
    _print_costs("`solve` of the empty 9x9", [run_process(long)])

    def work(workers: int, seed: int) -> float:
        return solve(
            Board(9, _EMPTY), Settings(time_limit=4 * scale, workers=workers, seed=seed)
        ).work

    one, two = zip(*[(work(1, seed), work(2, seed)) for seed in range(repeats)], strict=True)
    print_header("Search", "Two workers' work over one's")
    print_row(f"Empty 9x9, {4 * scale:g} s", spread(ratios(two, one)))


def measure_advice(data: Path, repeats: int) -> None:
    print_header("`analyse`, after start-up", "Solutions", "Seconds", "Nothing undecided")
    for name in ("kropki", "killer", "part_filled", "empty_9x9"):
        (board,) = read_boards(data / f"{name}.txt")
        seconds = [seconds_of(partial(analyse, board)) for _ in range(repeats)]
        advice = analyse(board)
        solutions = f"{advice.solutions:,}{'' if advice.exact else '+'}"
        print_row(f"`{board.name}`", solutions, spread(seconds), "yes" if advice.finished else "no")


def measure_batch(scale: float) -> None:
    print_header("Batch", "Seconds", "Peak memory, MB", "Time over the row above")
    hard, easy = max(round(8 * scale), 2), max(round(1000 * scale), 2)
    comparisons: list[list[tuple[int, int, int, list[str]]]] = [
        [(hard, 12, jobs, ["--work-limit", "2"]) for jobs in (2, 1)],
        [(boards, 45, 2, []) for boards in (easy, 4 * easy)],
    ]
    for runs in comparisons:
        before = None
        for boards, givens, jobs, flags in runs:
            cost = _batch(boards, givens, ["--jobs", str(jobs), *flags])
            kind = "work-limited" if flags else "easy"
            print_row(
                f"{boards:,} {kind} boards, `--jobs {jobs}`",
                f"{cost.seconds:.1f}",
                f"{cost.megabytes:.0f}",
                f"{cost.seconds / before.seconds:.2f}" if before else "",
            )
            before = cost


def _batch(boards: int, givens: int, flags: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "boards")
        source.mkdir()
        (source / "boards.txt").write_text("\n".join(_open_boards(boards, givens)))
        out = Path(folder, "out")
        return run_process([*COMMAND, "batch", source, "--out", out, "--seed", 1, *flags])


def _open_boards(boards: int, givens: int) -> list[str]:
    """Return different boards, each with several solutions."""
    counter, rng, budget = Counter(compile_rules(9, ())), random.Random(0), Budget()
    found: dict[str, None] = {}
    grid = random_grid(counter, _EMPTY, rng, budget) or _EMPTY
    while len(found) < boards:
        kept = set(rng.sample(range(81), givens))
        puzzle = "".join(symbol if cell in kept else BLANK for cell, symbol in enumerate(grid))
        if counter.count(puzzle, 2, budget) == 2:
            found[puzzle] = None
    return list(found)


def _print_costs(name: str, costs: list[Cost]) -> None:
    seconds, megabytes = [cost.seconds for cost in costs], [cost.megabytes for cost in costs]
    print_row(name, spread(seconds), spread(megabytes, 0))
