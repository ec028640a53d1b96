"""Pictures and booklets as bytes, and as files. matplotlib is loaded only when one is drawn."""

from collections.abc import Sequence
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import NumberedFiles
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.handout import HandoutOptions
from twinsudoku.present.escaping import printable
from twinsudoku.present.solved import Solved

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
"""In millimetres."""


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"{path}: a picture's name must end in .svg, .png or .pdf")
    return path.suffix[1:].lower()


def save_picture(
    files: NumberedFiles, place: int, solved: Solved, *, puzzle_only: bool = False
) -> Path:
    picture = painted(solved, picture_format(files.path(place)), puzzle_only=puzzle_only)
    return files.save(place, picture, no_puzzle=solved.result.puzzle is None)


def picture_bytes(
    board: Board, result: Result, file_format: str, options: HandoutOptions | None = None
) -> bytes:
    """Draw a result that needs no check, as `svg`, `png` or `pdf`."""
    return painted(
        Solved.fresh(board, result).rated().shown(options or HandoutOptions()), file_format
    )


def painted(solved: Solved, file_format: str, *, puzzle_only: bool = False) -> bytes:
    """Draw the puzzle beside both solutions, or the board alone if the result has no pair."""
    from twinsudoku.present.canvas import paint
    from twinsudoku.present.sheet import lay_out

    return paint(lay_out(solved, puzzle_only=puzzle_only), file_format)


def booklet_bytes(
    solved: Sequence[Solved], paper: str, title: str, author: str, *, answers: bool
) -> bytes:
    from twinsudoku.present.booklet import Booklet
    from twinsudoku.present.canvas import paint_pages

    pages = Booklet(PAPERS[paper], title, author).pages(solved, answers=answers)
    return paint_pages(pages, printable(title), printable(author))
