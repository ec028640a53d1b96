"""What all commands share: exit statuses, notices and the board argument."""

import argparse
import sys
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain, islice
from typing import TYPE_CHECKING

from twinsudoku.present.escaping import plain

if TYPE_CHECKING:
    from twinsudoku.core.board import Board


class Exit(IntEnum):
    ANSWERED = 0
    UNANSWERED = 1
    BAD_INPUT = 2
    INTERRUPTED = 130
    BROKEN_PIPE = 141
    TERMINATED = 143


def notify(message: str) -> None:
    """Write one line to standard error."""
    print(plain(message), file=sys.stderr, flush=True)


def give_notice(notice: str) -> None:
    notify(f"notice: {notice}")


def add_board_arguments(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?" if optional else None,
        default="-",
        help="a path, - for standard input, a board typed as one line, or a link",
    )
    parser.add_argument(
        "--alphabet",
        metavar="SYMBOLS",
        help="the symbols that stand for 1 to n, such as 0-9A-F or A-P (default: inferred)",
    )
    add_as_read(parser)


def add_as_read(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--as-read",
        action="store_true",
        help="go on with the rules read, even if a link's stored solution shows one was missed",
    )


def boards_from(args: argparse.Namespace) -> Iterator["Board"]:
    """Return the boards that `add_board_arguments` names. Bad input fails before a slow start."""
    from twinsudoku.formats import read_boards

    boards = read_boards(
        args.file, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read
    )
    return chain(list(islice(boards, 1)), boards)
