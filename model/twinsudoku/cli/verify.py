"""`twinsudoku verify`."""

import argparse

from twinsudoku.base.arguments import check_limit
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError
from twinsudoku.cli.console import Exit
from twinsudoku.present.escaping import plain


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="results as JSON Lines: a path, or - for standard input")
    add("--time-limit", type=float, metavar="S", help="seconds for each result (default: no limit)")


def run(args: argparse.Namespace) -> int:
    from twinsudoku.formats.results import read_results
    from twinsudoku.verifying.verifying import LOGIC_NEEDS_ALL, verify_within

    check_limit("time-limit", args.time_limit)
    status = Exit.ANSWERED
    line = 0
    for line, result, link in read_results(args.file):
        verdict = verify_within(result, Budget(args.time_limit), link)
        if verdict.faults:
            finding = f"FALSE: {'; '.join(verdict.faults)}"
        elif not verdict.finished:
            finding = "undecided: the time limit was reached"
        elif result.puzzle:
            finding = f"confirmed: exactly two solutions, {result.differing} cells apart"
            is_shown = result.minimal and LOGIC_NEEDS_ALL not in verdict.unchecked
            finding += "; no clue can go" if is_shown else ""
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
