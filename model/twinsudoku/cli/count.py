"""`twinsudoku count`."""

import argparse
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from twinsudoku.base.arguments import check_limit, check_whole
from twinsudoku.base.budget import Budget
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.base.startup import starting_up
from twinsudoku.cli.console import (
    Exit,
    add_board_arguments,
    boards_from,
    give_notice,
    notify,
)
from twinsudoku.core.settings import DEFAULT_COUNT_LIMIT, MAX_WORKERS, available_cores

if TYPE_CHECKING:
    from twinsudoku.core.board import Board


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
    add("--workers", type=int, metavar="N", help="boards counted at once (default: the cores)")
    add("--list", action="store_true", help="print the solutions, an empty line between boards")


def run(args: argparse.Namespace) -> int:
    check_whole("limit", args.limit, least=1)
    check_limit("time-limit", args.time_limit)
    check_limit("work-limit", args.work_limit)
    check_whole("workers", args.workers, least=1, most=MAX_WORKERS)
    (_list if args.list else _count)(args)
    return Exit.ANSWERED


def _count(args: argparse.Namespace) -> None:
    with starting_up():
        from twinsudoku.formats.reader import read_runs

    runs = read_runs(args.file, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read)
    first = list(islice(runs, 2))  # bad input fails before the slow start
    with starting_up():
        from twinsudoku.counter.tallies import load_kernels_for, tallies
        from twinsudoku.jit.announcing import announcing_compilation

    new_budget = partial(Budget, args.time_limit, args.work_limit)
    workers = args.workers or available_cores()
    with announcing_compilation(notify):
        with starting_up():
            load_kernels_for(first)
        with (
            deferring_interrupt() as stop,
            closing(tallies(chain(first, runs), args.limit, new_budget, workers, stop)) as answers,
        ):
            for lines in answers:
                print(end=lines, flush=True)


def _list(args: argparse.Namespace) -> None:
    boards = boards_from(args)
    with starting_up():
        from twinsudoku.jit.announcing import announcing_compilation

    with announcing_compilation(notify):
        for place, board in enumerate(boards):
            print(end="\n" if place else "", flush=True)
            _list_solutions(board, args)


def _list_solutions(board: "Board", args: argparse.Namespace) -> None:
    from twinsudoku.counter.answers import count_within, counter_for
    from twinsudoku.present.wording import spelt

    def show(grids: list[str]) -> None:
        print("\n".join(spelt(board, grid) for grid in grids), flush=True)

    counter = counter_for(board)
    with deferring_interrupt() as stop:
        budget = Budget(args.time_limit, args.work_limit, stop)
        count = count_within(counter, board.givens, args.limit, budget, show)
        if not count.exact:
            give_notice(f"{board.name}: stopped after {count.solutions}; there may be more")
        elif not count.solutions:
            give_notice(f"{board.name}: no solution")
