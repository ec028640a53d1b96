"""`twinsudoku batch`: solve every board under a directory."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from twinsudoku.cli.console import Exit, give_notice, notify
from twinsudoku.cli.directory import add_directory_arguments, picture_pattern
from twinsudoku.cli.options import read_settings

if TYPE_CHECKING:
    from twinsudoku.runs.backlog import Batch
    from twinsudoku.runs.workspace import Workspace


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
    from twinsudoku.runs.backlog import Batch
    from twinsudoku.runs.folder import PICTURES, RESULTS, SUMMARY
    from twinsudoku.runs.runner import Placement
    from twinsudoku.runs.summary import ANSWERED, write_summary
    from twinsudoku.runs.workspace import open_workspace

    settings = read_settings(args)
    placement = Placement(args.jobs, args.scheduler)
    pattern = picture_pattern(args)
    if args.pictures and not pattern:
        pattern = args.out / PICTURES / "puzzle.svg"
    with open_workspace(
        args.directory, args.out / RESULTS, settings, placement, notify, args.alphabet
    ) as space:
        batch = Batch(space, improve=args.improve)
        finished = _solve(batch, space)
        tally = write_summary(args.out / SUMMARY, batch.summary_lines())
        _print(batch, tally, as_json=args.json)
        for shortfall in batch.shortfalls():
            give_notice(shortfall)
        notify(f"saved in {args.out / RESULTS} and {args.out / SUMMARY}")
        if not finished:
            notify("interrupted; the same command does what is left")
            return Exit.INTERRUPTED
        if pattern:
            _draw(batch, sum(tally[status] for status in ANSWERED), pattern, args.out)
    return Exit.ANSWERED if tally.keys() <= ANSWERED else Exit.UNANSWERED


def _solve(batch: "Batch", space: "Workspace") -> bool:
    """Return whether the batch ran to its end, without Ctrl-C."""
    from twinsudoku.runs.reporting import counted, progress_bar

    plan = f"{counted(batch.total, 'distinct board')}, {batch.left:,} to solve"
    plan += f", {batch.puzzles:,} puzzles each" if batch.puzzles > 1 else ""
    try:
        if batch.left:
            workers = counted(space.settings.workers or 1, "worker")
            plan += f", {space.runner.start()} at a time on {workers} each"
        notify(f"{plan}; seed {space.settings.seed}")
        with progress_bar("Solving", batch.total * batch.puzzles, batch.puzzles_left) as advance:
            batch.solve(advance)
    except KeyboardInterrupt:
        return False
    return True


def _print(batch: "Batch", tally: Counter[str], *, as_json: bool) -> None:
    from twinsudoku.formats.results import result_to_dict
    from twinsudoku.runs.reporting import report_console
    from twinsudoku.runs.summary import print_table

    if not as_json:
        print_table(report_console(), batch.summary_lines(), tally, numbered=batch.puzzles > 1)
        return
    for line in batch.summary_lines():
        if line.result:
            print(json.dumps(result_to_dict(line.result)))


def _draw(batch: "Batch", count: int, pattern: Path, out: Path) -> None:
    from twinsudoku.runs.folder import PICTURE_LIST
    from twinsudoku.runs.gallery import draw_gallery
    from twinsudoku.runs.reporting import counted, progress_bar

    solved = (
        (each.board, each.result)
        for each in batch.summary_lines()
        if each.board and each.result and each.result.puzzle
    )
    with progress_bar("Drawing", count, count) as advance:
        draw_gallery(solved, pattern, out / PICTURE_LIST, advance)
    notify(f"{counted(count, 'picture')} in {pattern.parent}")
