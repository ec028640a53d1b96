"""Puzzles as pictures, booklets and links."""

import math
import os
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, cast

from twinsudoku.base.arguments import check_type
from twinsudoku.base.errors import InputError
from twinsudoku.base.files import NumberedFiles, Saver
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import LEVELS
from twinsudoku.formats.fpuzzles_out import sudokupad_link
from twinsudoku.formats.handout import Handout, HandoutOptions, Hint
from twinsudoku.present.escaping import printable, printable_lines
from twinsudoku.present.picture import PAPERS, booklet_bytes, painted, picture_format, save_picture
from twinsudoku.present.solved import Given, Solved, blaming, prepared
from twinsudoku.rules import definitions_in


def link(
    result_or_board: Result | Board,
    *,
    title: str | None = None,
    author: str | None = None,
    hint: Hint | None = None,
    text: str | None = None,
    branch: int | None = None,
) -> str:
    """Return a SudokuPad link. If there are two solutions, it tells the player what `hint` allows.

    A rule that a link cannot hold raises `InputError`, and so does a result that is false or
    has no puzzle.
    """
    check_type("result_or_board", result_or_board, Result | Board)
    options = HandoutOptions(title, author, hint, text, branch)
    if isinstance(result_or_board, Result) and result_or_board.puzzle is None:
        raise InputError(f"this result has no puzzle: its status is {result_or_board.status}")
    return sudokupad_link(prepared(result_or_board, options, warnings.warn).handout)


def draw(
    results: Result | Board | Iterable[Result | Board],
    path: str | os.PathLike[str],
    *,
    puzzle_only: bool = False,
    title: str | None = None,
    author: str | None = None,
    paper: Literal["a4", "letter"] | None = None,
    hint: Hint | None = None,
    text: str | None = None,
    branch: int | None = None,
    sort: bool = False,
) -> list[Path]:
    """Draw results, or boards with two solutions, and return the files written.

    The path's suffix chooses SVG, PNG or PDF. Several puzzles go to `NAME-1.png`, `NAME-2.png` and
    so on, or with `paper` into one PDF booklet, which `sort` orders from easy to hard.
    `puzzle_only` leaves the solutions out. Notices become warnings.
    """
    check_type("path", path, str | os.PathLike)
    check_type("puzzle_only", puzzle_only, bool)
    check_type("sort", sort, bool)
    check_type("paper", paper, str | None)
    options = HandoutOptions(title, author, hint, text, branch)
    is_many = isinstance(results, Iterable) and not isinstance(results, str)
    listed = list(cast(Iterable[Given], results)) if is_many else [cast(Given, results)]
    for each in listed:
        check_type("each result", each, Result | Board)
    job = DrawJob(Path(path), options, puzzle_only, paper and paper.lower(), sort, warnings.warn)
    return job.run({f"result {place}": each for place, each in enumerate(listed, 1)}, Saver())


def notebook_picture(result: Result) -> str | None:
    """A notebook shows the fields of a result that has no picture, as a false one has none."""
    with suppress(InputError):
        return painted(Solved.checked(result).rated(), "svg").decode()
    return None


@dataclass(frozen=True)
class DrawJob:
    """What `draw` was asked for. Whatever can be refused is refused before any file is written."""

    path: Path
    options: HandoutOptions
    puzzle_only: bool
    paper: str | None
    sort: bool
    notify: Callable[[str], None]

    def __post_init__(self) -> None:
        if self.paper and self.paper not in PAPERS:
            raise InputError(f"the paper must be {' or '.join(PAPERS)}, not {self.paper!r}")
        if self.paper and self.path.suffix.lower() != ".pdf":
            raise InputError(f"{self.path}: a booklet's name must end in .pdf")
        if self.sort and not self.paper:
            raise InputError("only a booklet can be sorted; name its paper, a4 or letter")
        picture_format(self.path)

    def run(self, puzzles: dict[str, Given], saver: Saver) -> list[Path]:
        """The keys are what messages call them."""
        wanted = self._wanted(puzzles)
        files = NumberedFiles(self.path, 1 if self.paper else len(puzzles), saver)
        for place, label in wanted.items():
            files.check(place, no_puzzle=_has_no_puzzle(puzzles[label]))
        solved = {label: self._prepared(label, puzzles[label]) for label in wanted.values()}
        self._check_fonts([each.handout for each in solved.values()])
        if not self.paper:
            return [
                save_picture(files, place, solved[label], puzzle_only=self.puzzle_only)
                for place, label in wanted.items()
            ]
        saver.save(self.path, self._booklet(solved, self.paper), typed=True)
        return [self.path]

    def _wanted(self, puzzles: dict[str, Given]) -> dict[int, str]:
        """Return the keys of those to draw, by their places from 1."""
        found = {}
        for place, (label, given) in enumerate(puzzles.items(), 1):
            if _has_no_puzzle(given) and (
                self.paper or self.puzzle_only or not cast(Result, given).board
            ):
                self.notify(f"{label}: a result that has no puzzle was left out")
            else:
                found[place] = label
        if not found:
            raise InputError("there is no puzzle to draw")
        return found

    def _prepared(self, label: str, given: Given) -> Solved:
        options = replace(self.options, title=None) if self.paper else self.options
        notices: list[str] = []
        with blaming(label):
            solved = prepared(given, options, notices.append)
            if not (solved.result.puzzle or isinstance(given, Result)):
                raise InputError(
                    f"a board is drawn only if it has exactly two solutions, and "
                    f"{solved.result.reason}; solve --json makes such a puzzle of it"
                )
        for notice in notices:
            self.notify(f"{label}: {notice}")
        return solved

    def _booklet(self, labelled: dict[str, Solved], paper: str) -> bytes:
        """What all the puzzles share heads the booklet, unless it has a heading of its own."""
        first_with: dict[object, str] = {}
        for label, (_, result, _) in labelled.items():
            pair = result.board, frozenset((result.first, result.second))
            if (earlier := first_with.setdefault(pair, label)) != label:
                self.notify(f"{label} has the same two solutions as {earlier}; both are printed")
        solved = sorted(labelled.values(), key=_hardness) if self.sort else [*labelled.values()]
        puzzles, asked = [each.handout.puzzle for each in solved], self.options
        titles, authors = {each.title for each in puzzles}, {each.author for each in puzzles}
        title, author = (min(each) if len(each) == 1 else "" for each in (titles, authors))
        title, author = title if asked.title is None else asked.title, asked.author or author
        return booklet_bytes(solved, paper, title, author, answers=not self.puzzle_only)

    def _check_fonts(self, handouts: list[Handout]) -> None:
        from twinsudoku.present.fonts import lacking

        puzzles = [each.puzzle for each in handouts]
        texts = [
            self.options.title or "",
            *(text for each in puzzles for text in (each.title, each.author)),
            *(own.sentence for each in puzzles for own in definitions_in(each.rules).values()),
        ]
        lines = (line for each in handouts for line in printable_lines(each.text))
        if letters := lacking("".join([*map(printable, texts), *lines])):
            self.notify(f"no installed font has {letters[:20]}, so a stand-in is drawn for each")


def _has_no_puzzle(given: Given) -> bool:
    return isinstance(given, Result) and given.puzzle is None


def _hardness(solved: Solved) -> tuple[bool, int, float]:
    """By the label, or by the puzzle's own level where none is printed, and then by the score."""
    _, result, handout = solved
    level = handout.level or result.logic
    rank = LEVELS.index(level) if level else len(LEVELS)
    return handout.needs_guessing, rank, result.score or math.inf
