"""Pictures and booklets as bytes, and as files. matplotlib is loaded only when one is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import Saver
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.present.escaping import printable
from twinsudoku.present.solved import Solved

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
"""In millimetres."""


def picture_format(path: Path) -> str:
    if path.suffix.lower() not in (".svg", ".png", ".pdf"):
        raise InputError(f"{path}: a picture's name must end in .svg, .png or .pdf")
    return path.suffix[1:].lower()


@dataclass(frozen=True)
class PictureFiles:
    """The user typed `a.png`. One picture gets that name, and a list `a-1.png` and so on."""

    typed: Path
    is_list: bool
    saver: Saver

    def path(self, place: int) -> Path:
        return self.typed.with_stem(f"{self.typed.stem}-{place}") if self.is_list else self.typed

    def check(self, place: int, *, no_puzzle: bool = False) -> None:
        picture_format(self.typed)
        self.saver.check(self.path(place), typed=not self.is_list, no_puzzle=no_puzzle)

    def save(self, place: int, solved: Solved, *, puzzle_only: bool = False) -> Path:
        path, no_puzzle = self.path(place), solved.result.puzzle is None
        picture = painted(solved, picture_format(path), puzzle_only=puzzle_only)
        self.saver.save(path, picture, typed=not self.is_list, no_puzzle=no_puzzle)
        return path


def picture_bytes(board: Board, result: Result, file_format: str) -> bytes:
    """Draw a result that `solve` has just given, as `svg`, `png` or `pdf`."""
    return painted(Solved.fresh(board, result), file_format)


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
