"""Distance against time, beside the CP-SAT model alone."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.measuring import print_header, print_row, spread
from twinsudoku.base.grid import BLANK
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Method, Settings
from twinsudoku.formats import read_boards
from twinsudoku.solving import solve

_WORKERS = 2
_LABELS: dict[Method, str] = {"auto": "default method", "cpsat": "CP-SAT model alone"}


def measure(data: Path, seeds: int, scale: float, plot: Path | None) -> None:
    cases = _cases(data)
    figure = Figure(figsize=(3 * len(cases), 3.2), layout="constrained")
    print_header(
        "Board", "Method", "Limit, s", "After a tenth", "After half", "At the limit", "Each seed"
    )
    for axes, (name, board, seconds) in zip(figure.subplots(1, len(cases)), cases, strict=True):
        limit = seconds * scale
        runs = {
            method: [
                solve(board, Settings(time_limit=limit, seed=seed, workers=_WORKERS, method=method))
                for seed in range(1, seeds + 1)
            ]
            for method in _LABELS
        }
        for method, results in runs.items():
            stages = (spread(_reached(results, limit / part), 0) for part in (10, 2, 1))
            each_seed = " ".join(map(str, _reached(results, limit)))
            print_row(name, _LABELS[method], f"{limit:g}", *stages, each_seed)
        times = np.geomspace(limit / 500, limit, 200)
        for (method, results), style in zip(runs.items(), ("-", "--"), strict=True):
            curves = np.array([_reached(results, moment) for moment in times])
            axes.plot(times, np.median(curves, axis=1), style, label=_LABELS[method])
            axes.fill_between(times, curves.min(axis=1), curves.max(axis=1), alpha=0.25)
        axes.set(title=name, xscale="log", xlabel="seconds", ylim=(0, None))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("differing cells (median and range)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    if plot:
        figure.savefig(plot, dpi=100)


def _cases(data: Path) -> list[tuple[str, Board, float]]:
    def board(name: str) -> Board:
        return next(read_boards(data / f"{name}.txt"))

    return [
        ("Empty 9x9", board("empty_9x9"), 10),
        ("Fixed first grid", board("ordinary"), 5),
        ("Empty anti-knight", replace(board("antiknight"), givens=BLANK * 81), 20),
        ("Kropki dots alone", replace(board("kropki"), givens=BLANK * 81), 5),
        ("Empty 16x16", board("empty_16x16"), 20),
    ]


def _reached(results: list[Result], seconds: float) -> list[int]:
    return [
        max((step.differing for step in result.trace if step.seconds <= seconds), default=0)
        for result in results
    ]
