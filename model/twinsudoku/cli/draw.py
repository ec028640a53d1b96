"""`twinsudoku draw`: pictures or a booklet, of saved results or of boards with two solutions."""

import argparse
from pathlib import Path

from twinsudoku.base.files import Saver
from twinsudoku.cli.console import Exit, add_board_arguments, give_notice, notify
from twinsudoku.cli.handouts import add_handout_arguments, handout_options
from twinsudoku.formats.documents import result_in
from twinsudoku.formats.reader import open_source, read_with_documents
from twinsudoku.formats.source import Source, load_json, on_line
from twinsudoku.present.picture import PAPERS
from twinsudoku.present.publishing import DrawJob
from twinsudoku.present.solved import Given, given_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "FILE holds results saved by solve --json or batch, or boards with two solutions."
    )
    add_board_arguments(parser)
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        required=True,
        metavar="PATH",
        help="SVG, PNG or PDF; the pictures of several puzzles are numbered",
    )
    add("--puzzle-only", action="store_true", help="for the player: leave the solutions out")
    add(
        "--paper",
        type=str.lower,
        choices=PAPERS,
        help="make one PDF booklet for this paper, with the answers at the back",
    )
    add("--sort", action="store_true", help="order the booklet from easy to hard")
    add_handout_arguments(parser, heading=True)


def run(args: argparse.Namespace) -> int:
    options = handout_options(args)
    job = DrawJob(args.out, options, args.puzzle_only, args.paper, args.sort, give_notice)
    with open_source(args.file) as file, file.blamed():
        boards = read_with_documents(
            file, notify=give_notice, alphabet=args.alphabet, as_read=args.as_read
        )
        puzzles = _results(file) or {board.name: given_in(board, json) for board, json in boards}
    from twinsudoku.jit.announcing import announcing_compilation

    with announcing_compilation(notify):
        paths = job.run(puzzles, Saver([args.file]))
    for path in paths:
        print(path)
    return Exit.ANSWERED


def _results(file: Source) -> dict[str, Given]:
    """Return none unless every line is one. Read as boards, those without a pair would be lost."""
    results: dict[str, Given] = {}
    for number, line in file.lines():
        if text := line.strip():
            with on_line(number):
                is_object = text.startswith("{") and text.endswith("}")
                if not (result := result_in(load_json(text)) if is_object else None):
                    return {}
            results[f"{file.label}, line {number}"] = result
    return results
