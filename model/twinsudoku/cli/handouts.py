"""The flags that say what a player is told, which `draw`, `convert` and `solve` share."""

import argparse

from twinsudoku.formats.handout import HINTS, HandoutOptions


def add_handout_arguments(parser: argparse.ArgumentParser, *, heading: bool) -> None:
    add = parser.add_argument_group("what the player is told").add_argument
    if heading:
        add("--title", metavar="TEXT", help="the title (default: the board's)")
        add("--author", metavar="NAME", help="the setter; the original one stays credited")
    add(
        "--hint",
        choices=HINTS,
        help="the fork and its two digits (the default); only a star in it; or nothing, "
        "not even that there are two solutions",
    )
    add("--text", metavar="TEXT", help="your own words, after the rules")
    add(
        "--branch",
        type=int,
        choices=(1, 2),
        help="give the fork's digit, so that one solution is left, which SudokuPad checks",
    )


def handout_options(args: argparse.Namespace) -> HandoutOptions:
    title, author = (getattr(args, name, None) for name in ("title", "author"))
    return HandoutOptions(title, author, args.hint, args.text, args.branch)
