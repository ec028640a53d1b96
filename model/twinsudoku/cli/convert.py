"""`twinsudoku convert`: the same boards in another form."""

import argparse

from twinsudoku.base.errors import InputError
from twinsudoku.cli.console import Exit, add_board_arguments, give_notice, notify
from twinsudoku.cli.handouts import add_handout_arguments, handout_options
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.handout import Handout, HandoutOptions
from twinsudoku.formats.reader import read_with_documents
from twinsudoku.formats.writer import FORMS
from twinsudoku.present.solved import Solved, blaming, given_in, prepared

_BARE_FORMS = ("line", "grid")
"""They hold nothing that is said to the player."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    parser.add_argument("--to", choices=FORMS, required=True, help="the form to write")
    add_handout_arguments(parser, heading=True)


def run(args: argparse.Namespace) -> int:
    options = handout_options(args)
    if args.to == "line" and (args.title, args.author) != (None, None):
        raise InputError("--to line has no place for a title or an author")
    if args.to in _BARE_FORMS and (args.hint, args.text) != (None, None):
        raise InputError(f"--to {args.to} has no place for a hint or a text")
    read = read_with_documents(
        args.file, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read
    )
    is_bare = args.to in _BARE_FORMS and not options.branch
    handouts = (_handout(board, document, options, is_bare=is_bare) for board, document in read)
    for line in FORMS[args.to](handouts):
        print(line)
    return Exit.ANSWERED


def _handout(board: Board, document: object, options: HandoutOptions, *, is_bare: bool) -> Handout:
    given = given_in(board, document)
    if is_bare and not isinstance(given, Result):  # nothing is counted, so long lists stay fast
        is_headed = (options.title, options.author) != (None, None)
        return Handout(board).worded(options) if is_headed else Handout(board)
    from twinsudoku.jit.announcing import announcing_compilation

    with announcing_compilation(notify), blaming(board.name):
        if is_bare and isinstance(given, Result):
            return Solved.checked(given).handout.worded(options)
        return prepared(
            given, options, lambda notice: give_notice(f"{board.name}: {notice}")
        ).handout
