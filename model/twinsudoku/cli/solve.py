"""`twinsudoku solve`."""

import argparse
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.base.interrupts import deferring_interrupt
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from, notify, starting_up
from twinsudoku.cli.options import add_settings, read_settings
from twinsudoku.core.board import Board
from twinsudoku.core.question import Design, puzzle_rules
from twinsudoku.core.result import Progress, Result
from twinsudoku.core.settings import Settings
from twinsudoku.present.wording import notices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add_settings(parser)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one JSON object a line, instead of the drawn grids")
    add("--picture", metavar="PATH", help="SVG, PNG or PDF; the files of a list are numbered")
    add("--link", action="store_true", help="add a SudokuPad link to the finished puzzle")


def run(args: argparse.Namespace) -> int:
    from twinsudoku.present.picture import check_picture_path, save_picture

    settings = read_settings(args)
    if args.picture:
        check_picture_path(Path(args.picture))
    boards = boards_from(args)
    ahead = list(islice(boards, 2))  # the pictures of a list are numbered

    with _blaming(ahead[0]):
        Design(ahead[0], settings)  # flags that cannot be met are refused before the slow start
    with starting_up():
        from twinsudoku.solving import prepare

        prepare(settings, notify)
    status, places = Exit.ANSWERED, count(1)
    for board in chain(ahead, boards):
        if args.link:  # a rule that no link can hold is refused before the work
            _link(replace(board, rules=puzzle_rules(board)))
        with deferring_interrupt() as stop:
            for result, place in zip(_results(board, settings, stop), places, strict=False):
                _print(board, result, args, is_first=place == 1)
                for notice in notices(board, result):
                    notify(f"notice: {board.name}: {notice}")
                if args.picture:
                    path = Path(args.picture)
                    numbered = path.with_stem(f"{path.stem}-{place}")
                    is_list = len(ahead) > 1 or settings.puzzles > 1
                    save_picture(board, result, numbered if is_list else path)
                if result.puzzle is None:
                    status = Exit.UNANSWERED
    return status


def _results(board: Board, settings: Settings, stop: threading.Event) -> Iterator[Result]:
    """Yield each one with the progress line cleared, and say so if they are too few."""
    from twinsudoku.present.terminal import progress_line
    from twinsudoku.solving import solve_many

    def report(progress: Progress | float) -> None:
        show(progress)

    with _blaming(board):
        results = solve_many(board, settings, on_progress=report, on_scan=report, stop=stop)
    for done in range(settings.puzzles):
        which = f", puzzle {done + 1} of {settings.puzzles}" if settings.puzzles > 1 else ""
        with progress_line(board.name + which) as show, _blaming(board):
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


def _print(board: Board, result: Result, args: argparse.Namespace, *, is_first: bool) -> None:
    from twinsudoku.formats.handout import handed_out
    from twinsudoku.formats.results import result_to_dict
    from twinsudoku.present.terminal import show_result

    link = _link(handed_out(board, result)) if args.link and result.puzzle else None
    if args.json:
        fields = result_to_dict(result) | ({"link": link} if args.link else {})
        print(json.dumps(fields), flush=True)
        return
    if not is_first:
        print()
    show_result(board, result)
    if link:
        print(link, flush=True)


def _link(puzzle: Board) -> str:
    from twinsudoku.formats import sudokupad_link

    try:
        return sudokupad_link(puzzle)
    except InputError as error:
        raise InputError(f"--link: {error}") from None


@contextmanager
def _blaming(board: Board) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{board.name}: {error}") from None
