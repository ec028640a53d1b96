"""Results as pictures, booklets and links."""

import os
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal, cast

from twinsudoku.base.arguments import check_type
from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.formats import parse_board, sudokupad_link
from twinsudoku.formats.handout import credited, handed_out
from twinsudoku.present.escaping import printable
from twinsudoku.present.picture import (
    PAPERS,
    check_picture_path,
    picture_svg,
    save_booklet,
    save_picture,
)
from twinsudoku.rules import layout_of


def link(
    result_or_board: Result | Board, *, title: str | None = None, author: str | None = None
) -> str:
    """Return a SudokuPad link. That of a result tells the player about its two solutions.

    A rule that a link cannot hold raises `InputError`, and so does a result without a puzzle.
    """
    check_type("result_or_board", result_or_board, Result | Board)
    for name, text in (("title", title), ("author", author)):
        check_type(name, text, str | None)
    if isinstance(result_or_board, Board):
        return sudokupad_link(credited(result_or_board, title, author))
    if result_or_board.puzzle is None:
        raise InputError(f"this result has no puzzle: its status is {result_or_board.status}")
    puzzle = handed_out(_board_of(result_or_board), result_or_board)
    return sudokupad_link(credited(puzzle, title, author))


def draw(
    results: Result | Iterable[Result],
    path: str | os.PathLike[str],
    *,
    puzzle_only: bool = False,
    title: str | None = None,
    author: str | None = None,
    paper: Literal["a4", "letter"] | None = None,
) -> list[Path]:
    """Draw results as SVG, PNG or PDF, by the path's suffix, and return the files written.

    Several results go to `NAME-1.png`, `NAME-2.png` and so on, or with `paper` into one PDF
    booklet. `puzzle_only` leaves the solutions out. Notices become warnings.
    """
    check_type("path", path, str | os.PathLike)
    check_type("puzzle_only", puzzle_only, bool)
    for name, text in (("title", title), ("author", author), ("paper", paper)):
        check_type(name, text, str | None)
    is_many = isinstance(results, Iterable) and not isinstance(results, str)
    listed = list(cast(Iterable[Result], results)) if is_many else [cast(Result, results)]
    for result in listed:
        check_type("each result", result, Result)
    press = Press(Path(path), puzzle_only, title, author, paper, warnings.warn)
    return press.run({f"result {place}": result for place, result in enumerate(listed, 1)})


def notebook_picture(result: Result) -> str | None:
    return picture_svg(parse_board(result.board), result) if result.board else None


class Press:
    """Draws results. Whatever can be refused is refused before the first file is written."""

    def __init__(
        self,
        path: Path,
        puzzle_only: bool,
        title: str | None,
        author: str | None,
        paper: str | None,
        notify: Callable[[str], None],
    ) -> None:
        self._paper = paper and paper.lower()
        if self._paper not in (None, *PAPERS):
            raise InputError(f"the paper must be {' or '.join(PAPERS)}, not {paper!r}")
        if paper and path.suffix.lower() != ".pdf":
            raise InputError(f"{path}: a booklet's name must end in .pdf")
        check_picture_path(path)
        self._path, self._puzzle_only, self._notify = path, puzzle_only, notify
        self._title, self._author = title, author

    def run(self, results: dict[str, Result]) -> list[Path]:
        """The keys are what messages call the results."""
        drawable = self._drawable(results)
        self._check_fonts(board for board, _ in drawable.values())
        if self._paper:
            self._print_booklet(list(drawable.values()), self._paper)
            return [self._path]
        numbered = {at: self._path.with_stem(f"{self._path.stem}-{at}") for at in drawable}
        paths = list(numbered.values()) if len(results) > 1 else [self._path]
        for path in paths:
            check_picture_path(path)
        for path, (board, result) in zip(paths, drawable.values(), strict=True):
            board = credited(board, self._title, self._author)
            save_picture(board, result, path, puzzle_only=self._puzzle_only)
        return paths

    def _drawable(self, results: dict[str, Result]) -> dict[int, tuple[Board, Result]]:
        """Return them by their places, from 1."""
        found, first_with = {}, dict[object, str]()
        for place, (label, result) in enumerate(results.items(), 1):
            shows_board = result.board and not (self._paper or self._puzzle_only)
            if result.puzzle is None and not shows_board:
                self._notify(f"{label}: a result that has no puzzle was left out")
                continue
            pair = result.board, frozenset((result.first, result.second))
            if self._paper and (earlier := first_with.setdefault(pair, label)) != label:
                self._notify(f"{label} has the same two solutions as {earlier}; both are printed")
            try:
                found[place] = _board_of(result), result
            except InputError as error:
                raise InputError(f"{label}: {error}") from None
        if not found:
            raise InputError("there is no puzzle to draw")
        return found

    def _print_booklet(self, solved: list[tuple[Board, Result]], paper: str) -> None:
        """What all the puzzles share heads the booklet, unless it has a heading of its own."""
        boards = [board for board, _ in solved]
        titles, authors = {b.title for b in boards}, {b.author for b in boards}
        title, author = (min(each) if len(each) == 1 else "" for each in (titles, authors))
        title, author = title if self._title is None else self._title, self._author or author
        solved = [(credited(board, None, self._author), result) for board, result in solved]
        save_booklet(solved, self._path, paper, title, author, answers=not self._puzzle_only)

    def _check_fonts(self, boards: Iterable[Board]) -> None:
        from twinsudoku.present.fonts import lacking

        shown = [credited(b, None if self._paper else self._title, self._author) for b in boards]
        texts = [self._title or "", *(text for b in shown for text in (b.title, b.author))]
        if letters := lacking("".join(map(printable, texts))):
            self._notify(f"no installed font has {letters[:20]}, so a stand-in is drawn for each")


def _board_of(result: Result) -> Board:
    """Check that a result is whole enough to show. Whether it is true is for `verify` to say."""
    board = replace(parse_board(result.board), title=result.title, author=result.author)
    has_pair = result.status in ("optimal", "feasible")
    for name in ("puzzle", "first", "second"):
        grid = getattr(result, name)
        symbols = SYMBOLS[1 : board.size + 1] + BLANK * (name == "puzzle")
        if not has_pair and grid is not None:
            raise InputError(f"its status is {result.status}, yet it has a pair")
        if has_pair and (not grid or len(grid) != board.size**2 or grid.strip(symbols)):
            raise InputError(f"{name} is not {board.size**2} cells of size {board.size}")
    layout_of(board.size, puzzle_rules(handed_out(board, result) if has_pair else board))
    return board
