"""The tuner's plots."""

import math
import warnings
from bisect import bisect_right
from collections.abc import Sequence
from itertools import count, takewhile
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    PercentFormatter,
)

from twinsudoku.base.files import Saver
from twinsudoku.present.escaping import plain
from twinsudoku.runs.reporting import duration
from twinsudoku.runs.tune.analysis import limits_needed
from twinsudoku.runs.tune.report import Report
from twinsudoku.runs.tune.traces import NEVER, BoardRuns, Goal

_COLUMNS = 4
_BOARDS_A_PAGE = 20
_LONGEST_TITLE = 34
_BLUE, _ORANGE, _GREEN, _GREY = "#0072b2", "#d55e00", "#009e73", "#666666"


def save_plots(report: Report, folder: Path, saver: Saver) -> None:
    """Write `goal.png` and `distance.png`, which goes on in `distance-2.png` and so forth."""

    def save(figure: Figure, name: str) -> None:
        with warnings.catch_warnings(), saver.saving(folder / name) as file:
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            figure.savefig(file, format="png", dpi=110)

    save(goal_figure(report), "goal.png")
    starts = range(0, len(report.boards), _BOARDS_A_PAGE)
    for page, start in enumerate(starts, start=1):
        figure = distance_figure(report.boards[start : start + _BOARDS_A_PAGE], report.max_time)
        save(figure, f"distance-{page}.png" if start else "distance.png")
    later = (folder / f"distance-{page}.png" for page in count(len(starts) + 1))
    for path in takewhile(saver.entry, later):  # from an earlier tuning with more boards
        path.unlink()


def goal_figure(report: Report) -> Figure:
    """Plot the share of runs that meet the goal against the limit."""
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()
    goal, shortest = report.goal, _time_axis(axes, report.max_time)

    def curve(wanted: Goal, label: str, colour: str, width: float, style: str) -> None:
        needed = limits_needed(report.boards, wanted)
        inside = (limit for limit in needed if shortest < limit < report.max_time)
        limits = [shortest, *inside, report.max_time]
        shares = [bisect_right(needed, limit) / len(needed) for limit in limits]
        axes.step(limits, shares, where="post", label=label, color=colour, lw=width, ls=style)

    curve(goal, goal.demand, _BLUE, 2.4, "-")
    if not goal.proved:
        curve(Goal(proved=True), "proved optimal", _GREEN, 1.3, "-.")
    any_pair = Goal(gap=max(each.best_known for each in report.boards))
    curve(any_pair, "with a pair", _GREY, 1.0, "-")
    axes.axhline(goal.share, color=_GREY, ls=":", label="goal")
    if report.confirmed:
        label = f"recommended: {report.time_limit:g} s"
        axes.axvline(report.time_limit, color=_ORANGE, ls="--", label=label)
    axes.set(ylim=(-0.02, 1.02), xlabel="Time limit", ylabel="Share of runs", title=f"Goal: {goal}")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def distance_figure(boards: Sequence[BoardRuns], max_time: float) -> Figure:
    """Plot distance against time: a panel for each board, a line for each run."""
    columns = min(_COLUMNS, len(boards))
    rows = math.ceil(len(boards) / columns)
    figure = Figure(figsize=(max(6.5, 3 * columns), 2.1 * rows + 1), layout="constrained")
    for place, board in enumerate(boards, start=1):
        _distance_panel(figure.add_subplot(rows, columns, place), board, max_time)
    figure.suptitle("A line for each run; dashes mark the best known, a dot the proof", size=11)
    figure.supxlabel("Time", size=11)
    figure.supylabel("Differing cells", size=11)
    return figure


def _distance_panel(axes: Axes, board: BoardRuns, max_time: float) -> None:
    shortest = _time_axis(axes, max_time)
    name = plain(board.board.name)
    if len(name) > _LONGEST_TITLE:
        name = "..." + name[3 - _LONGEST_TITLE :]
    axes.set_title(name, size=10, parse_math=False, usetex=False)
    axes.tick_params(labelsize=8)
    if not any(run.distance_at(max_time) for run in board.runs):
        axes.text(0.5, 0.5, "no pair found", color=_GREY, ha="center", transform=axes.transAxes)
        axes.set_yticks([])
        return
    axes.yaxis.set_major_locator(MaxNLocator(nbins=5, integer=True))
    axes.axhline(board.best_known, color=_GREY, ls="--", lw=0.8)
    for run in board.runs:
        steps = [(step.seconds, step.differing) for step in run.trace if step.differing]
        if not steps:
            continue
        proof, reached = run.seconds_to_prove(), steps[-1][1]
        steps.append((min(run.result.seconds, run.cut_at) if proof == NEVER else proof, reached))
        times = [max(seconds, shortest) for seconds, _ in steps]
        distances = [distance for _, distance in steps]
        axes.step(times, distances, where="post", color=_BLUE, alpha=0.6, lw=1.2)
        if proof != NEVER:
            axes.plot(times[-1], reached, "o", color=_ORANGE, markersize=4)
    axes.set_ylim(0, max(axes.get_ylim()[1], board.best_known * 1.1))


def _time_axis(axes: Axes, max_time: float) -> float:
    """Make the x axis logarithmic in seconds, and return where it starts."""
    shortest = min(0.001, max_time / 10)
    axes.set(xscale="log", xlim=(shortest, max_time * 1.2))
    axes.xaxis.set_major_locator(LogLocator(numticks=8))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return shortest
