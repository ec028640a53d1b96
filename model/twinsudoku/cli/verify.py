"""`twinsudoku verify`."""

import argparse

from twinsudoku.base.arguments import check_limit
from twinsudoku.base.errors import InputError
from twinsudoku.cli.console import Exit
from twinsudoku.present.escaping import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="results as JSON Lines: a path, or - for standard input")
    add(
        "--time-limit",
        type=float,
        metavar="S",
        help="seconds for each result (default: only a proof has a limit, 3 times its stored time)",
    )


def run(args: argparse.Namespace) -> int:
    from twinsudoku.formats.results import read_results
    from twinsudoku.verifying.verifying import verify_with_link

    check_limit("time-limit", args.time_limit)
    status = Exit.ANSWERED
    line = 0
    for line, result, link in read_results(args.file):
        verdict = verify_with_link(result, link, args.time_limit)
        if verdict.faults:
            finding = f"FALSE: {'; '.join(verdict.faults)}"
        elif not verdict.finished:
            finding = "undecided: the time ran out; --time-limit allows more"
        elif verdict.confirmed:
            finding = f"confirmed: {'; '.join(verdict.confirmed)}"
        else:
            finding = f"no puzzle to check ({result.status})"
        if verdict.unchecked and not verdict.faults:
            finding += f". Not checked: {'; '.join(verdict.unchecked)}"
        print(plain(f"line {line}, {result.name}: {finding}."), flush=True)
        if not verdict:
            status = Exit.UNANSWERED
    if not line:
        raise InputError(f"{'standard input' if args.file == '-' else args.file}: no result found")
    return status
