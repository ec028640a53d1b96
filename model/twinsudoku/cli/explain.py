"""`twinsudoku explain`."""

import argparse
import json
from dataclasses import asdict

from twinsudoku.base.arguments import check_whole
from twinsudoku.base.budget import Budget
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from, notify, starting_up
from twinsudoku.core.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add = parser.add_argument
    add("--steps", type=int, metavar="N", help="show only the first N steps, as a hint")
    add("--time-limit", type=float, metavar="S", help="seconds for each board (default: 10)")
    add("--work-limit", type=float, metavar="W", help="stop on counted work; a unit is about 1 s")
    add("--json", action="store_true", help="one JSON object a line, instead of the text")


def run(args: argparse.Namespace) -> int:
    check_whole("steps", args.steps, least=1)
    limits = Settings(time_limit=args.time_limit, work_limit=args.work_limit)
    boards = boards_from(args)

    with starting_up():
        from twinsudoku.counter.answers import counter_for
        from twinsudoku.jit.announcing import announcing_compilation
        from twinsudoku.present.walkthrough_text import walkthrough_lines
        from twinsudoku.walkthrough import explain_within

    status = Exit.ANSWERED
    with announcing_compilation(notify):
        for place, board in enumerate(boards):
            counter_for(board)  # loading the kernels does not count
            with deferring_interrupt() as stop:
                budget = Budget(limits.seconds, limits.work_limit, stop)
                report = explain_within(board, budget, args.steps)
                if args.json:
                    print(json.dumps(asdict(report)), flush=True)
                else:
                    lines = walkthrough_lines(board, report, as_hint=bool(args.steps))
                    print(*[""] * bool(place), *lines, sep="\n", flush=True)
            if report.stopped and len(report.steps) != args.steps:
                status = Exit.UNANSWERED
    return status
