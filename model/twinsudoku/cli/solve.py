"""`twinsudoku solve`."""

import argparse
import json
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from twinsudoku.board import Board
from twinsudoku.cli.console import Exit, add_board_arguments, boards_from, notify, starting_up
from twinsudoku.cli.options import add_settings, read_settings
from twinsudoku.errors import InputError
from twinsudoku.interrupts import deferring_interrupt
from twinsudoku.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_board_arguments(parser)
    add_settings(parser)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="one JSON object a line, instead of the drawn grids")
    add("--picture", metavar="PATH", help="SVG, PNG or PDF; the files of a list are numbered")
    add("--link", action="store_true", help="add a SudokuPad link to the finished puzzle")


def run(args: argparse.Namespace) -> int:
    from twinsudoku.render.picture import check_picture_path, save_picture

    settings = read_settings(args)
    if args.picture:
        check_picture_path(Path(args.picture))
    boards = boards_from(args)
    ahead = list(islice(boards, 2))  # the pictures of a list are numbered

    with starting_up():
        from twinsudoku.render.terminal import progress_line
        from twinsudoku.solving import prepare, solve

        prepare(settings, notify)
    status = Exit.ANSWERED
    for place, board in enumerate(chain(ahead, boards), 1):
        if args.link:
            _link(board, board.givens)  # a rule that no link can hold is refused before the work
        with deferring_interrupt() as stop:
            with progress_line(board.name) as on_progress:
                result = solve(board, settings, on_progress=on_progress, stop=stop)
            _print(board, result, args, is_first=place == 1)
            if args.picture:
                path = Path(args.picture)
                numbered = path.with_stem(f"{path.stem}-{place}")
                save_picture(board, result, numbered if len(ahead) > 1 else path)
        if result.puzzle is None:
            status = Exit.UNANSWERED
    return status


def _print(board: Board, result: Result, args: argparse.Namespace, *, is_first: bool) -> None:
    from twinsudoku.formats.results import result_to_dict
    from twinsudoku.render.terminal import show_result

    link = _link(board, result.puzzle) if args.link and result.puzzle else None
    if args.json:
        fields = result_to_dict(result) | ({"link": link} if args.link else {})
        print(json.dumps(fields), flush=True)
        return
    if not is_first:
        print()
    show_result(board, result)
    if link:
        print(link, flush=True)


def _link(board: Board, puzzle: str) -> str:
    from twinsudoku.formats import sudokupad_link

    rules = tuple(rule for rule in board.rules if rule.name != "across")
    try:
        return sudokupad_link(replace(board, givens=puzzle, rules=rules))
    except InputError as error:
        raise InputError(f"--link: {error}") from None
