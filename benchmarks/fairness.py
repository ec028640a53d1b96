"""What rating a result costs, and whether another solver agrees with it."""

import csv
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from itertools import count, islice
from pathlib import Path

from benchmarks.measuring import print_header, print_row, seconds_of, spread
from twinsudoku import Board, Result, Settings, read_boards, solve
from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, cell_name, with_cell
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.explaining.position import rulebook_for
from twinsudoku.logic import Rater, Reviewer
from twinsudoku.logic.steps import steps_for
from twinsudoku.rules.facts import NO_FACTS

_RATED = "empty_9x9.txt", "empty_16x16.txt", "antiknight.txt", "killer.txt", "part_filled.txt"


def measure_rating(data: Path, repeats: int, scale: float) -> None:
    print_header("Default solve", "Seconds", "Level", "Rated up to", "A whole rating, ms")
    for name in _RATED:
        (board,) = read_boards(data / name)
        result = solve(board, Settings(time_limit=10 * scale, seed=1, workers=2))
        if result.puzzle and result.first and result.second:
            pair, times = (result.first, result.second), []
            for _ in range(repeats):
                steps_for.cache_clear()
                rulebook_for.cache_clear()
                times.append(seconds_of(partial(_rate, Question(board), pair, result.puzzle)))
            milliseconds = spread([1000 * each for each in times], 1)
            levels = result.logic or "none", result.rated_levels[-1]
            print_row(name, f"{result.seconds:.2f}", *levels, milliseconds)


def _rate(question: Question, pair: Pair, puzzle: str) -> None:
    Rater(question, Reviewer(question, question.fixed, NO_FACTS), pair, Clues(puzzle)).rate(
        Budget()
    )


def compare_with_qqwing(scale: float) -> None:
    """Half the results were asked to be that easy, and the other half just are."""
    if not shutil.which("qqwing"):
        return
    wanted, empty = max(round(50 * scale), 1), Board(9, BLANK * 81)
    print_header("Results rated `singles`", "Differing", "qqwing needs no guess for either digit")
    plain = Settings(work_limit=0.2, workers=1)
    for name, settings in (
        ("By chance", plain),
        ("`--logic singles`", replace(plain, logic="singles")),
    ):
        results = (solve(empty, replace(settings, seed=seed)) for seed in count(1))
        easy = list(islice((each for each in results if each.logic == "singles"), wanted))
        distances = spread([each.differing or 0 for each in easy], 0)
        print_row(name, distances, f"{sum(map(_needs_no_guess, easy))} of {wanted}")


def _needs_no_guess(result: Result) -> bool:
    assert result.puzzle and result.first and result.second
    fork = next(cell for cell in range(81) if cell_name(cell, 9) == result.fork)
    grids = result.first, result.second
    report = subprocess.run(
        ["qqwing", "--solve", "--stats", "--csv"],
        input="\n".join(with_cell(result.puzzle, fork, grid[fork]) for grid in grids),
        capture_output=True,
        text=True,
        check=True,
    )
    rows = csv.DictReader(report.stdout.splitlines())
    return [(row["Solution"], row["Guesses"]) for row in rows] == [(grid, "0") for grid in grids]
