"""`twinsudoku solve`."""

import argparse
import json
import threading
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import NumberedFiles, Saver
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.base.startup import starting_up
from twinsudoku.cli.console import (
    Exit,
    add_board_arguments,
    boards_from,
    give_notice,
    notify,
)
from twinsudoku.cli.handouts import add_handout_arguments, handout_options
from twinsudoku.cli.options import add_settings, read_settings
from twinsudoku.core.board import Board
from twinsudoku.core.question import Question, puzzle_rules
from twinsudoku.core.result import Progress, Result
from twinsudoku.core.settings import Settings
from twinsudoku.core.standing import Watchers
from twinsudoku.formats.handout import Handout, HandoutOptions
from twinsudoku.present.picture import picture_format, save_picture
from twinsudoku.present.solved import Solved, blaming
from twinsudoku.present.wording import notices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add_settings(parser)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one JSON object a line, instead of the drawn grids")
    add("--picture", metavar="PATH", help="SVG, PNG or PDF; the files of a list are numbered")
    add("--link", action="store_true", help="add a SudokuPad link to the finished puzzle")
    add_handout_arguments(parser, heading=False)


def run(args: argparse.Namespace) -> int:
    settings, options = read_settings(args), handout_options(args)
    if options != HandoutOptions() and not (args.picture or args.link):
        raise InputError("--hint, --text and --branch go with --picture or --link")
    boards, most = boards_from(args), settings.puzzles
    if args.picture or settings.export_model:
        listed = list(boards)  # so that every file's name is known before the work
        boards, most = iter(listed), len(listed) * settings.puzzles
    if args.picture:
        picture_format(Path(args.picture))
    saver = Saver([args.file, args.config, args.pattern])
    pictures, models = (
        NumberedFiles(Path(path), most, saver).checked() if path else None
        for path in (args.picture, settings.export_model)
    )
    with blaming((first := next(boards)).name):
        Question(first, settings)  # flags that cannot be met are refused before the slow start
    with starting_up():
        from twinsudoku.solving import prepare

        prepare(settings, notify)
    status, places = Exit.ANSWERED, count(1)
    for board in chain([first], boards):
        if args.link:  # a rule that no link can hold is refused before the work
            _link(Handout(replace(board, rules=puzzle_rules(board))))
        with deferring_interrupt() as stop:
            for result, place in zip(_results(board, settings, stop), places, strict=False):
                try:
                    fresh = Solved.fresh(board, result)
                    has_time = (args.picture or args.link) and not stop.is_set()
                    solved = (fresh.rated() if has_time else fresh).shown(options)
                except InputError as error:  # the result is still worth printing
                    notify(f"error: {board.name}: {error}")
                    solved, status = None, Exit.BAD_INPUT
                link = _link(solved.handout) if solved and args.link and result.puzzle else None
                _print(board, result, link, args, is_first=place == 1)
                for notice in notices(board, result):
                    give_notice(f"{board.name}: {notice}")
                if result.puzzle is None:
                    status = max(status, Exit.UNANSWERED)
                try:
                    if models:
                        models.save(place, result.model or b"")
                    if pictures and solved:
                        save_picture(pictures, place, solved)
                except InputError as error:  # the other boards are still worth solving
                    notify(f"error: {error}")
                    status = Exit.BAD_INPUT
    return status


def _results(board: Board, settings: Settings, stop: threading.Event) -> Iterator[Result]:
    """Yield each one with the progress line cleared, and say so if they are too few."""
    from twinsudoku.present.terminal import progress_line
    from twinsudoku.solving import answers

    def report(progress: Progress | float) -> None:
        show(progress)

    with blaming(board.name):
        results = answers(Question(board, settings), settings, stop, None, Watchers(report, report))
    for done in range(settings.puzzles):
        which = f", puzzle {done + 1} of {settings.puzzles}" if settings.puzzles > 1 else ""
        with progress_line(board.name + which) as show, blaming(board.name):
            result = next(results, None)
        if result is None:
            notify(
                f"notice: {board.name}: only {done} of {settings.puzzles} puzzles, since "
                + ("the run was stopped" if stop.is_set() else "no other was found that differs")
            )
            return
        yield result
        if result.puzzle is None:
            return


def _print(
    board: Board, result: Result, link: str | None, args: argparse.Namespace, *, is_first: bool
) -> None:
    from twinsudoku.formats.results import result_to_dict
    from twinsudoku.present.terminal import show_result

    if args.json:
        fields = result_to_dict(result) | ({"link": link} if args.link else {})
        print(json.dumps(fields), flush=True)
        return
    if not is_first:
        print()
    show_result(board, result)
    if link:
        print(link, flush=True)


def _link(handout: Handout) -> str:
    from twinsudoku.formats.fpuzzles_out import sudokupad_link

    with blaming("--link"):
        return sudokupad_link(handout)
