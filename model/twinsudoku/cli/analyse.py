"""`twinsudoku analyse`."""

import argparse
import json
from dataclasses import asdict

from twinsudoku.base.budget import Budget
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.base.startup import starting_up
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from, notify
from twinsudoku.core.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add = parser.add_argument
    add("--time-limit", type=float, metavar="S", help="seconds for each board (default: 10)")
    add("--work-limit", type=float, metavar="W", help="stop on counted work; a unit is about 1 s")
    add("--json", action="store_true", help="one JSON object a line, instead of the pencil marks")


def run(args: argparse.Namespace) -> int:
    limits = Settings(time_limit=args.time_limit, work_limit=args.work_limit)
    boards = boards_from(args)

    with starting_up():
        from twinsudoku.advice import analyse_within
        from twinsudoku.counter.answers import counter_for
        from twinsudoku.jit.announcing import announcing_compilation
        from twinsudoku.present.advice_text import AdviceText

    text = AdviceText()
    with announcing_compilation(notify):
        try:
            for board in boards:
                counter_for(board)  # loading the kernels does not count
                with deferring_interrupt() as stop:
                    budget = Budget(limits.seconds, limits.work_limit, stop)
                    analysis = analyse_within(board, budget)
                    lines = (
                        [json.dumps(asdict(analysis))] if args.json else text.of(board, analysis)
                    )
                    print(*lines, sep="\n", flush=True)
        finally:
            for line in text.ending():
                print(line)
    return Exit.ANSWERED
