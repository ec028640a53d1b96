"""`twinsudoku draw`: pictures or a booklet of saved results."""

import argparse
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import Saver
from twinsudoku.cli.console import Exit, give_notice, notify
from twinsudoku.formats.results import read_results
from twinsudoku.present.picture import PAPERS
from twinsudoku.present.publishing import DrawJob


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="results saved by solve --json or batch: a path, or -")
    add(
        "--out",
        type=Path,
        required=True,
        metavar="PATH",
        help="SVG, PNG or PDF; the pictures of several results are numbered",
    )
    add("--puzzle-only", action="store_true", help="for the player: leave the solutions out")
    add("--title", metavar="TEXT", help="the heading (default: the board's title)")
    add("--author", metavar="NAME", help="the setter; the original one stays credited")
    add(
        "--paper",
        type=str.lower,
        choices=PAPERS,
        help="make one PDF booklet for this paper, with the answers at the back",
    )


def run(args: argparse.Namespace) -> int:
    job = DrawJob(args.out, args.puzzle_only, args.title, args.author, args.paper, give_notice)
    source = "standard input" if args.file == "-" else args.file
    results = {f"{source}, line {line}": result for line, result, _ in read_results(args.file)}
    if not results:
        raise InputError(f"{source}: no result found")
    from twinsudoku.jit.announcing import announcing_compilation

    with announcing_compilation(notify):
        paths = job.run(results, Saver([args.file]))
    for path in paths:
        print(path)
    return Exit.ANSWERED
