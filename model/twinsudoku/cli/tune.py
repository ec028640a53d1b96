"""`twinsudoku tune`: measure what each time limit buys, and recommend one."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from twinsudoku.base.arguments import check_limit, check_whole
from twinsudoku.cli.console import Exit, give_notice, notify
from twinsudoku.cli.directory import add_directory_arguments, workspace_from
from twinsudoku.cli.handouts import handout_options
from twinsudoku.cli.options import read_settings
from twinsudoku.core.settings import DEFAULT_TIME_LIMIT
from twinsudoku.runs.tune.traces import Goal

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
    from twinsudoku.runs.folder import PLOTS, RECOMMENDED, RUNS
    from twinsudoku.runs.gallery import Gallery
    from twinsudoku.runs.tune.report import recommendation, report_to_dict
    from twinsudoku.runs.tune.tables import print_report
    from twinsudoku.runs.tune.tuning import Tuning

    typed = args.max_time or args.time_limit  # either flag wins over both keys of a file
    settings = read_settings(args)
    check_limit("max-time", args.max_time)
    check_whole("seeds", args.seeds, least=1, most=_MOST_SEEDS)
    max_time = typed or args.max_time or settings.time_limit or DEFAULT_TIME_LIMIT
    settings, seeds = replace(settings, time_limit=max_time), args.seeds or _DEFAULT_SEEDS
    goal = Goal(share=args.share, gap=args.gap, proved=args.proved)
    with workspace_from(args, settings, RUNS) as space:
        tuning = Tuning(space, seeds, goal)
        gallery = (
            Gallery(space, Path(args.picture), 1, handout_options(args)) if args.picture else None
        )
        if space.puzzles > 1:
            give_notice("each puzzle of a board gets the whole limit, so a run measures the first")
        try:
            tuning.announce()
            report = tuning.tune()
        except KeyboardInterrupt:
            notify(f"interrupted; {args.out / RUNS} is saved, and the same command does the rest")
            return Exit.INTERRUPTED
        saved = [RUNS]
        if report.boards:
            from twinsudoku.runs.tune.plots import save_plots  # matplotlib is slow to load

            space.saver.save(args.out / RECOMMENDED, recommendation(report).encode())
            save_plots(report, args.out, space.saver)
            saved += [RECOMMENDED, *PLOTS[:2]]
        if args.json:
            print(json.dumps(report_to_dict(report)))
        else:
            print_report(report)
        notify(f"saved in {args.out}: {', '.join(saved)}")
        if gallery:
            best = [(each.board, 1, each.best) for each in report.boards if each.best.puzzle]
            gallery.draw(best, len(best))
    paired = all(any(run.distance_at(max_time) for run in each.runs) for each in report.boards)
    return Exit.ANSWERED if paired and not report.left_out else Exit.UNANSWERED
