"""`twinsudoku convert`: the same boards in another form."""

import argparse

from twinsudoku.base.errors import InputError
from twinsudoku.cli.console import Exit, add_board_arguments, give_notice, notify
from twinsudoku.formats.reader import read_with_documents
from twinsudoku.formats.writer import FORMS
from twinsudoku.present.solved import handout_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add = parser.add_argument
    add("--to", choices=FORMS, required=True, help="the form to write")
    add("--title", metavar="TEXT", help="the title (default: the board's)")
    add("--author", metavar="NAME", help="its setter; the original one stays credited")


def run(args: argparse.Namespace) -> int:
    is_headed = args.title is not None or args.author is not None
    if is_headed and args.to == "line":
        raise InputError("--to line has no place for a title or an author")
    read = read_with_documents(
        args.file, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read
    )
    handouts = (handout_for(board, document, notify) for board, document in read)
    if is_headed:
        handouts = (handout.headed(args.title, args.author) for handout in handouts)
    for line in FORMS[args.to](handouts):
        print(line)
    return Exit.ANSWERED
