"""`twinsudoku batch`: solve every board under a directory."""

import argparse
import json
from pathlib import Path

from twinsudoku.cli.console import Exit, give_notice, notify
from twinsudoku.cli.directory import add_directory_arguments, workspace_from
from twinsudoku.cli.handouts import handout_options
from twinsudoku.cli.options import read_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_directory_arguments(
        parser, out="results", json_help="print one JSON object a result, instead of the table"
    )
    parser.add_argument(
        "--improve",
        action="store_true",
        help="under another limit, keep the proved results and start the others from their best",
    )
    parser.add_argument(
        "--pictures",
        action="store_true",
        help="draw each board's puzzle as SVG in OUT/pictures, unless --picture says otherwise",
    )


def run(args: argparse.Namespace) -> int:
    from twinsudoku.formats.results import result_to_dict
    from twinsudoku.runs.batch.solving import Batch
    from twinsudoku.runs.batch.summary import ANSWERED, print_table, write_summary
    from twinsudoku.runs.folder import RESULTS, SUMMARY
    from twinsudoku.runs.gallery import Gallery

    with workspace_from(args, read_settings(args), RESULTS) as space:
        picture = args.picture or (args.pictures and args.out / "pictures" / "puzzle.svg")
        gallery = (
            Gallery(space, Path(picture), space.puzzles, handout_options(args)) if picture else None
        )
        batch, finished = Batch(space, improve=args.improve), True
        try:
            batch.solve()
        except KeyboardInterrupt:
            finished = False
        with space.saver.saving(args.out / SUMMARY) as file:
            tally = write_summary(file, batch.summary_lines())
        if args.json:
            for result in filter(None, (line.result for line in batch.summary_lines())):
                print(json.dumps(result_to_dict(result)))
        else:
            print_table(batch.summary_lines(), tally, numbered=space.puzzles > 1)
        for shortfall in batch.shortfalls():
            give_notice(shortfall)
        notify(f"saved in {args.out / RESULTS} and {args.out / SUMMARY}")
        if not finished:
            notify("interrupted; the same command does what is left")
            return Exit.INTERRUPTED
        if gallery:
            puzzles = (
                (board, number, result)
                for _, _, result, board, number in batch.summary_lines()
                if board and result and result.puzzle
            )
            gallery.draw(puzzles, sum(tally[status] for status in ANSWERED))
    return Exit.ANSWERED if tally.keys() <= ANSWERED else Exit.UNANSWERED
