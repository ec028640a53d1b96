"""A tuning's report, for the terminal."""

from rich.console import Console
from rich.table import Table

from twinsudoku.present.escaping import plain
from twinsudoku.runs.reporting import (
    counted,
    duration,
    listed,
    new_table,
    reason_line,
    report_console,
)
from twinsudoku.runs.tune.analysis import Need
from twinsudoku.runs.tune.report import Comparison, Report, Trial
from twinsudoku.runs.tune.traces import NEVER

_MOST_BOARDS = 20
_MOST_NAMED = 3


def print_report(report: Report) -> None:
    console, needs = report_console(), report.needs()
    if needs:
        runs = counted(sum(need.runs for need in needs), "run")
        heading = f"What each time limit buys ({runs} of {counted(len(needs), 'board')})"
        _section(console, heading, _ladder_table(report))
        _section(console, "What each board needs (median times, and runs)", _needs_table(needs))
        if needs[_MOST_BOARDS:]:
            console.print(f"... and {len(needs) - _MOST_BOARDS:,} more that need no longer.\n")
    if len(report.comparisons) > 1:
        _section(console, "Settings measured in this folder", _settings_table(report.comparisons))
    for result in report.left_out:
        reason = reason_line(result.name, result.reason or result.status)
        console.print(f"Left out ({result.status}): {reason}", soft_wrap=True)
    for line in _conclusion(report, needs) if needs else ():
        console.print(line, soft_wrap=True)
    console.print(report.verdict(), style="bold", soft_wrap=True)


def _section(console: Console, heading: str, table: Table) -> None:
    console.print(heading, style="bold")
    console.print(table)
    console.print()


def _ladder_table(report: Report) -> Table:
    headings = ["Limit", "Has a pair", "Best known", "Proved", "Mean gap", "Worst gap", "Goal"]
    table = new_table([], headings)
    smallest = report.smallest_limit
    for rung in report.rungs():
        table.add_row(
            duration(rung.limit),
            *map(_percent, (rung.with_pair, rung.at_best, rung.proved)),
            f"{rung.mean_gap:.1f}",
            str(rung.worst_gap),
            "met" if rung.limit >= smallest else "-",
        )
    return table


def _needs_table(needs: list[Need]) -> Table:
    headings = ["Best", "Time to find", "Found", "Time to prove", "Proved", "Needs"]
    table = new_table(["Board"], headings)
    for need in needs[:_MOST_BOARDS]:
        table.add_row(
            plain(need.name),
            str(need.best_known or "-"),
            _time(need.seconds_to_find, "-"),
            f"{need.runs_at_best}/{need.runs}",
            _time(need.seconds_to_prove, "-"),
            f"{need.runs_proved}/{need.runs}",
            _time(need.limit, "more"),
        )
    return table


def _settings_table(comparisons: list[Comparison]) -> Table:
    table = new_table(["Settings"], ["Max time", "Runs", "Goal met from"])
    for each in comparisons:
        settings = dict(each.settings)
        longest, parameters = settings.pop("time_limit"), settings.pop("cpsat", {})
        label = " ".join(f"{name}={value}" for name, value in (settings | parameters).items())
        table.add_row(
            plain(label) + (" (this run)" if each.current else ""),
            duration(longest),
            str(each.runs),
            _time(each.smallest_limit, "never"),
        )
    return table


def _conclusion(report: Report, needs: list[Need]) -> list[str]:
    lines = [f"Goal: {report.goal}."]
    neediest = ", ".join(_neediness(need) for need in needs[:_MOST_NAMED])
    lines.append(f"The boards that need most: {neediest}.")
    if report.smallest_limit == NEVER:
        share = _percent(report.rungs()[-1].meets_goal)
        easier = "--share" if report.goal.proved else "--share or --gap"
        lines.append(f"Only {share} of runs get there. Raise --max-time, or ease it with {easier}.")
    else:
        lines.append(f"The measured runs meet the goal from {duration(report.smallest_limit)}.")
    return lines + [_trial_line(trial, report.max_time) for trial in report.trials]


def _neediness(need: Need) -> str:
    missed = f"{need.runs_missing_goal} of {counted(need.runs, 'run')} fell short"
    return f"{plain(need.name)} ({_time(need.limit, missed)})"


def _trial_line(trial: Trial, max_time: float) -> str:
    margin = "a margin" if trial.limit < max_time else "what margin --max-time allows"
    line = (
        f"With {margin}, at {trial.limit:g} s: {trial.meeting_goal} of "
        f"{counted(trial.runs, 'fresh run')} got there{'' if trial.passed else ', too few'}."
    )
    if trial.without_pair:
        line += f" Some found no pair: {listed(list(trial.without_pair))}."
    if trial.above_best_known:
        line += f" {trial.above_best_known} beat the best known; a longer --max-time may too."
    return line


def _time(seconds: float, otherwise: str) -> str:
    return otherwise if seconds == NEVER else duration(seconds)


def _percent(share: float) -> str:
    return f"{int(round(share * 100, 9))}%"  # rounded down, so that 100% means every run
