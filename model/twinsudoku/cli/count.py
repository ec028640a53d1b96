"""`twinsudoku count`."""

import argparse
import sys

from twinsudoku.board import Board
from twinsudoku.budget import Budget
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from, notify
from twinsudoku.interrupts import deferring_interrupt
from twinsudoku.render.wording import spelt
from twinsudoku.settings import DEFAULT_COUNT_LIMIT, check_limit, check_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add = parser.add_argument
    add(
        "--limit",
        type=int,
        default=DEFAULT_COUNT_LIMIT,
        metavar="N",
        help="stop at N solutions and print N+ (default: 1,000,000)",
    )
    add("--time-limit", type=float, metavar="S", help="seconds for each board (default: no limit)")
    add("--work-limit", type=float, metavar="W", help="the same in counted work, which repeats")
    add("--list", action="store_true", help="print the solutions, an empty line between boards")


def run(args: argparse.Namespace) -> int:
    check_whole("limit", args.limit, least=1)
    check_limit("time-limit", args.time_limit)
    check_limit("work-limit", args.work_limit)
    boards = boards_from(args)

    from twinsudoku.counter.answers import quick_counts
    from twinsudoku.counter.compiling import announcing_compilation

    with announcing_compilation(notify):
        if args.list:
            for place, board in enumerate(boards):
                print(end="\n" if place else "")
                _answer(board, args)
        else:
            for answers in quick_counts(boards, args.limit):
                for board, count in answers:
                    if count is None:
                        _answer(board, args)
                    else:
                        sys.stdout.write(f"{count}\n")
                sys.stdout.flush()
    return Exit.ANSWERED


def _answer(board: Board, args: argparse.Namespace) -> None:
    from twinsudoku.counter.answers import count_within, counter_for

    def show(grids: list[str]) -> None:
        print("\n".join(spelt(board, grid) for grid in grids), flush=True)

    sys.stdout.flush()
    counter = counter_for(board)
    with deferring_interrupt() as stop:
        budget = Budget(args.time_limit, args.work_limit, stop)
        count = count_within(counter, board.givens, args.limit, budget, show if args.list else None)
        if not args.list:
            print(count, flush=True)
        elif not count.exact:
            notify(f"notice: {board.name}: stopped after {count.solutions}; there may be more")
        elif not count.solutions:
            notify(f"notice: {board.name}: no solution")
