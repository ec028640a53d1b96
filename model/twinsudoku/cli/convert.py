"""`twinsudoku convert`: the same boards in another form."""

import argparse

from twinsudoku.cli.console import Exit, add_board_arguments, boards_from
from twinsudoku.formats.writer import FORMS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    parser.add_argument("--to", choices=FORMS, required=True, help="the form to write")


def run(args: argparse.Namespace) -> int:
    for line in FORMS[args.to](boards_from(args)):
        print(line)
    return Exit.ANSWERED
