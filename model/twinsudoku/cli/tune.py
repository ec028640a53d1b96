"""`twinsudoku tune`: measure what each time limit buys, and recommend one."""

import argparse
import json
import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from twinsudoku.base.arguments import check_limit, check_whole
from twinsudoku.cli.console import Exit, give_notice, notify
from twinsudoku.cli.directory import add_directory_arguments, picture_pattern
from twinsudoku.cli.options import read_settings
from twinsudoku.core.settings import DEFAULT_TIME_LIMIT
from twinsudoku.runs.tune.runs import Goal

if TYPE_CHECKING:
    from twinsudoku.runs.tune.report import Report
    from twinsudoku.runs.tune.tuning import Tuning
    from twinsudoku.runs.workspace import Workspace

_DEFAULT_SEEDS = 5
_MOST_SEEDS = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_directory_arguments(
        parser, out="tuning", json_help="print the report as one JSON object, instead of tables"
    )
    group = parser.add_argument_group("tuning")
    add, add_either = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add(
        "--max-time",
        type=float,
        metavar="S",
        help=f"the longest limit to measure (default: --time-limit, or {DEFAULT_TIME_LIMIT:g})",
    )
    add("--seeds", type=int, metavar="N", help=f"runs of each board (default: {_DEFAULT_SEEDS})")
    add(
        "--share",
        type=float,
        default=Goal.share,
        metavar="X",
        help="the share of runs that must reach the best known distance (default: %(default)s)",
    )
    add_either("--gap", type=int, default=0, metavar="N", help="let runs fall N cells short of it")
    add_either("--proved", action="store_true", help="ask for proofs of optimality instead")


def run(args: argparse.Namespace) -> int:
    from twinsudoku.runs.folder import RUNS
    from twinsudoku.runs.reporting import progress_bar
    from twinsudoku.runs.runner import Placement
    from twinsudoku.runs.tune.tuning import Tuning
    from twinsudoku.runs.workspace import open_workspace

    typed = args.max_time or args.time_limit  # either flag wins over both keys of a file
    settings = read_settings(args)
    check_limit("max-time", args.max_time)
    check_whole("seeds", args.seeds, least=1, most=_MOST_SEEDS)
    max_time = typed or args.max_time or settings.time_limit or DEFAULT_TIME_LIMIT
    settings, seeds = replace(settings, time_limit=max_time), args.seeds or _DEFAULT_SEEDS
    goal = Goal(share=args.share, gap=args.gap, proved=args.proved)
    placement = Placement(args.jobs, args.scheduler)
    pattern = picture_pattern(args)
    with open_workspace(
        args.directory, args.out / RUNS, settings, placement, notify, args.alphabet
    ) as space:
        tuning = Tuning(space, seeds, goal, progress_bar)
        try:
            _announce(tuning, seeds, space)
            report = tuning.tune()
        except KeyboardInterrupt:
            notify(f"interrupted; {args.out / RUNS} is saved, and the same command does the rest")
            return Exit.INTERRUPTED
        _deliver(report, args.out, as_json=args.json)
        if pattern:
            _draw(report, pattern, args.out)
    paired = all(any(run.distance_at(max_time) for run in each.runs) for each in report.boards)
    return Exit.ANSWERED if paired and not report.left_out else Exit.UNANSWERED


def _announce(tuning: "Tuning", seeds: int, space: "Workspace") -> None:
    from twinsudoku.runs.reporting import counted, duration
    from twinsudoku.runs.tune.tuning import MOST_TRIALS

    total, left = len(tuning.boards) * seeds, tuning.measurements_left()
    notify(
        f"{counted(len(tuning.boards), 'distinct board')} x {counted(seeds, 'seed')} at up to "
        f"{tuning.max_time:g} s, {counted(left, 'run')} to do; seed {space.settings.seed}"
    )
    if space.puzzles > 1:
        give_notice("each puzzle of a board gets the whole limit, so a run measures just the first")
    at_once = space.runner.start() if left else space.runner.expected_jobs
    measuring = math.ceil(left / at_once) * tuning.max_time
    confirming = MOST_TRIALS * math.ceil(total / at_once) * tuning.max_time
    notify(
        f"{at_once} at a time, this takes at most {duration(measuring + confirming)}"
        + (f", of which {duration(measuring)} to measure and the rest" if left else ",")
        + " to confirm"
    )


def _deliver(report: "Report", out: Path, *, as_json: bool) -> None:
    from twinsudoku.runs.folder import RECOMMENDED, RUNS
    from twinsudoku.runs.reporting import report_console
    from twinsudoku.runs.tune.plots import save_plots
    from twinsudoku.runs.tune.report import report_to_dict, write_recommendation
    from twinsudoku.runs.tune.tables import print_report

    names = [RUNS]
    if report.boards:
        write_recommendation(out / RECOMMENDED, report)
        names += [RECOMMENDED, *(path.name for path in save_plots(report, out)[:2])]
    if as_json:
        print(json.dumps(report_to_dict(report)))
    else:
        print_report(report_console(), report)
    notify(f"saved in {out}: {', '.join(names)}")


def _draw(report: "Report", pattern: Path, out: Path) -> None:
    """Draw the best puzzle that the measuring runs found for each board."""
    from twinsudoku.runs.folder import PICTURE_LIST
    from twinsudoku.runs.gallery import draw_gallery
    from twinsudoku.runs.reporting import counted, progress_bar

    best = [
        (each.board, max((run.result for run in each.runs), key=lambda r: r.differing or 0))
        for each in report.boards
    ]
    solved = [(board, result) for board, result in best if result.puzzle]
    with progress_bar("Drawing", len(solved), len(solved)) as advance:
        draw_gallery(solved, pattern, out / PICTURE_LIST, advance)
    notify(f"{counted(len(solved), 'picture')} in {pattern.parent}")
