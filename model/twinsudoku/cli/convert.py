"""`twinsudoku convert`: the same boards in another form."""

import argparse

from twinsudoku.base.errors import InputError
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from
from twinsudoku.formats.handout import credited
from twinsudoku.formats.writer import FORMS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add = parser.add_argument
    add("--to", choices=FORMS, required=True, help="the form to write")
    add("--title", metavar="TEXT", help="the title of a link or its JSON")
    add("--author", metavar="NAME", help="its setter; the original one stays credited")


def run(args: argparse.Namespace) -> int:
    boards = boards_from(args)
    if args.title is not None or args.author is not None:
        if args.to in ("line", "grid"):
            raise InputError(f"--to {args.to} has no place for a title or an author")
        boards = (credited(board, args.title, args.author) for board in boards)
    for line in FORMS[args.to](boards):
        print(line)
    return Exit.ANSWERED
