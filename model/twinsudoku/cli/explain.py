"""`twinsudoku explain`."""

import argparse
import json
from dataclasses import asdict
from itertools import chain, islice
from pathlib import Path

from twinsudoku.base.arguments import check_whole
from twinsudoku.base.budget import Budget
from twinsudoku.base.files import Saver
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.base.startup import starting_up
from twinsudoku.cli.console import Exit, add_board_arguments, give_notice, notify
from twinsudoku.core.settings import Settings
from twinsudoku.formats.documents import result_in
from twinsudoku.formats.reader import read_with_documents


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add = parser.add_argument
    add("--steps", type=int, metavar="N", help="show only the first N steps, as a hint")
    add("--out", type=Path, metavar="PATH", help="also write it as a PDF, with pictures")
    add("--time-limit", type=float, metavar="S", help="seconds for each board (default: 10)")
    add("--work-limit", type=float, metavar="W", help="stop on counted work; a unit is about 1 s")
    add("--json", action="store_true", help="one JSON object a line, instead of the text")


def run(args: argparse.Namespace) -> int:
    check_whole("steps", args.steps, least=1)
    limits = Settings(time_limit=args.time_limit, work_limit=args.work_limit)
    entries = read_with_documents(
        args.file, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read
    )
    first = list(islice(entries, 1))  # bad input fails before the slow start

    with starting_up():
        from twinsudoku.counter.answers import counter_for
        from twinsudoku.jit.announcing import announcing_compilation
        from twinsudoku.present.walkthrough_file import WalkthroughFile
        from twinsudoku.present.walkthrough_text import walkthrough_lines
        from twinsudoku.walkthrough import account_of

    file, accounts = args.out and WalkthroughFile(args.out, Saver([args.file])), []
    with announcing_compilation(notify):
        for place, (board, document) in enumerate(chain(first, entries)):
            counter_for(board)  # loading the kernels does not count
            with deferring_interrupt() as stop:
                budget = Budget(limits.seconds, limits.work_limit, stop)
                account = account_of(board, budget, args.steps, result_in(document))
                if args.json:
                    print(json.dumps(asdict(account.report)), flush=True)
                else:
                    print(*[""] * bool(place), *walkthrough_lines(account), sep="\n", flush=True)
            accounts += [account] if file else []
    if file:
        file.save(accounts, give_notice)
    return Exit.ANSWERED
