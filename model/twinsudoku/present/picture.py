"""A result as a picture. matplotlib is loaded only when one is drawn."""

import os
from collections.abc import Sequence
from pathlib import Path

from twinsudoku.base.errors import InputError, writing_to
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.present.escaping import printable

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
"""In millimetres."""
_SUFFIXES = (".svg", ".png", ".pdf")


def check_picture_path(path: Path) -> None:
    """Raise `InputError` if `save_picture` could not write there, so that no solve is wasted."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: a picture's name must end in .svg, .png or .pdf")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, not a file")
    if path.exists():
        if not os.access(path, os.W_OK):
            raise InputError(f"{path}: the file cannot be written")
    elif not os.access(path.parent, os.W_OK | os.X_OK):
        raise InputError(f"{path}: the folder {path.parent} cannot be written")


def save_picture(board: Board, result: Result, path: Path, *, puzzle_only: bool = False) -> None:
    """Draw the puzzle beside both solutions, or the board alone if the result has no pair."""
    check_picture_path(path)
    picture = picture_bytes(board, result, path.suffix[1:].lower(), puzzle_only)
    with writing_to(path):
        path.write_bytes(picture)


def save_booklet(
    solved: Sequence[tuple[Board, Result]],
    path: Path,
    paper: str,
    title: str,
    author: str,
    *,
    answers: bool,
) -> None:
    from twinsudoku.present.booklet import Booklet
    from twinsudoku.present.canvas import paint_pages

    pages = Booklet(PAPERS[paper], title, author).pages(solved, answers=answers)
    booklet = paint_pages(pages, printable(title), printable(author))
    with writing_to(path):
        path.write_bytes(booklet)


def picture_svg(board: Board, result: Result) -> str:
    return picture_bytes(board, result, "svg").decode()


def picture_bytes(
    board: Board, result: Result, file_format: str, puzzle_only: bool = False
) -> bytes:
    """`file_format` is `svg`, `png` or `pdf`."""
    from twinsudoku.present.canvas import paint
    from twinsudoku.present.sheet import lay_out

    return paint(lay_out(board, result, puzzle_only=puzzle_only), file_format)
