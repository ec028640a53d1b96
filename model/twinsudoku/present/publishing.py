"""Results as pictures, booklets and links."""

import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast

from twinsudoku.base.arguments import check_type
from twinsudoku.base.errors import InputError
from twinsudoku.base.files import NumberedFiles, Saver
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.fpuzzles_out import sudokupad_link
from twinsudoku.formats.handout import Handout
from twinsudoku.present.escaping import printable
from twinsudoku.present.picture import PAPERS, booklet_bytes, painted, picture_format, save_picture
from twinsudoku.present.solved import Solved, blaming
from twinsudoku.rules import definitions_in


def link(
    result_or_board: Result | Board, *, title: str | None = None, author: str | None = None
) -> str:
    """Return a SudokuPad link. That of a result tells the player about its two solutions.

    A rule that a link cannot hold raises `InputError`, and so does a result that is false or
    has no puzzle.
    """
    check_type("result_or_board", result_or_board, Result | Board)
    for name, text in (("title", title), ("author", author)):
        check_type(name, text, str | None)
    if isinstance(result_or_board, Board):
        return sudokupad_link(Handout(result_or_board).headed(title, author))
    if result_or_board.puzzle is None:
        raise InputError(f"this result has no puzzle: its status is {result_or_board.status}")
    return sudokupad_link(Solved.checked(result_or_board).handout.headed(title, author))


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
    job = DrawJob(Path(path), puzzle_only, title, author, paper and paper.lower(), warnings.warn)
    return job.run({f"result {place}": result for place, result in enumerate(listed, 1)}, Saver())


def notebook_picture(result: Result) -> str | None:
    """A notebook shows the fields of a result that has no picture, as a false one has none."""
    with suppress(InputError):
        return painted(Solved.checked(result), "svg").decode()
    return None


@dataclass(frozen=True)
class DrawJob:
    """What `draw` was asked for. Whatever can be refused is refused before any file is written."""

    path: Path
    puzzle_only: bool
    title: str | None
    author: str | None
    paper: str | None
    notify: Callable[[str], None]

    def __post_init__(self) -> None:
        if self.paper and self.paper not in PAPERS:
            raise InputError(f"the paper must be {' or '.join(PAPERS)}, not {self.paper!r}")
        if self.paper and self.path.suffix.lower() != ".pdf":
            raise InputError(f"{self.path}: a booklet's name must end in .pdf")
        picture_format(self.path)

    def run(self, results: dict[str, Result], saver: Saver) -> list[Path]:
        """The keys are what messages call the results."""
        wanted = self._wanted(results)
        files = NumberedFiles(self.path, 1 if self.paper else len(results), saver)
        for place, label in wanted.items():
            files.check(place, no_puzzle=results[label].puzzle is None)
        solved = {place: self._checked(label, results[label]) for place, label in wanted.items()}
        self._check_fonts([each.handout.puzzle for each in solved.values()])
        if not self.paper:
            return [
                save_picture(files, *each, puzzle_only=self.puzzle_only) for each in solved.items()
            ]
        saver.save(self.path, self._booklet(list(solved.values()), self.paper), typed=True)
        return [self.path]

    def _wanted(self, results: dict[str, Result]) -> dict[int, str]:
        """Return the keys of the results to draw, by their places from 1."""
        found, first_with = {}, dict[object, str]()
        for place, (label, result) in enumerate(results.items(), 1):
            shows_board = result.board and not (self.paper or self.puzzle_only)
            if result.puzzle is None and not shows_board:
                self.notify(f"{label}: a result that has no puzzle was left out")
                continue
            pair = result.board, frozenset((result.first, result.second))
            if self.paper and (earlier := first_with.setdefault(pair, label)) != label:
                self.notify(f"{label} has the same two solutions as {earlier}; both are printed")
            found[place] = label
        if not found:
            raise InputError("there is no puzzle to draw")
        return found

    def _checked(self, label: str, result: Result) -> Solved:
        with blaming(label):
            solved = Solved.checked(result)
        title = None if self.paper else self.title
        return solved._replace(handout=solved.handout.headed(title, self.author))

    def _booklet(self, solved: list[Solved], paper: str) -> bytes:
        """What all the puzzles share heads the booklet, unless it has a heading of its own."""
        puzzles = [each.handout.puzzle for each in solved]
        titles, authors = {each.title for each in puzzles}, {each.author for each in puzzles}
        title, author = (min(each) if len(each) == 1 else "" for each in (titles, authors))
        title, author = title if self.title is None else self.title, self.author or author
        return booklet_bytes(solved, paper, title, author, answers=not self.puzzle_only)

    def _check_fonts(self, puzzles: list[Board]) -> None:
        from twinsudoku.present.fonts import lacking

        texts = [
            self.title or "",
            *(text for each in puzzles for text in (each.title, each.author)),
            *(own.sentence for each in puzzles for own in definitions_in(each.rules).values()),
        ]
        if letters := lacking("".join(map(printable, texts))):
            self.notify(f"no installed font has {letters[:20]}, so a stand-in is drawn for each")
