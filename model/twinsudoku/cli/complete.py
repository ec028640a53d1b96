"""`twinsudoku complete`."""

import argparse
from textwrap import fill

from twinsudoku.base.arguments import check_limit
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.startup import starting_up
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from, notify
from twinsudoku.core.board import Board
from twinsudoku.present.wording import spelt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser, optional=True)
    add = parser.add_argument
    add("--line", action="store_true", help="one line for each board")
    add("--time-limit", type=float, metavar="S", help="print `unknown` after S seconds on a board")


def run(args: argparse.Namespace) -> int:
    check_limit("time-limit", args.time_limit)
    boards = boards_from(args)

    with starting_up():
        from twinsudoku.jit.announcing import announcing_compilation

    status = Exit.ANSWERED
    with announcing_compilation(notify):
        for place, board in enumerate(boards):
            if place and not args.line:
                print()
            if not _answer(board, args):
                status = Exit.UNANSWERED
    return status


def _answer(board: Board, args: argparse.Namespace) -> bool:
    from twinsudoku.counter.answers import complete, why_no_solution

    try:
        grid = complete(board, time_limit=args.time_limit)
    except OutOfTimeError as error:
        print("unknown", flush=True)
        notify(f"{board.name}: {error}")
        return False
    if grid is None:
        print("none", flush=True)
        notify(f"{board.name}: {why_no_solution(board, args.time_limit)}")
        return False
    print(spelt(board, grid) if args.line else fill(spelt(board, grid), board.size), flush=True)
    return True
