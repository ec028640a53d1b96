"""What every form of text comes down to: boards, rows of cells, and the text between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinsudoku.core.board import Board
from twinsudoku.formats.source import Source, Tell


class Reading(NamedTuple):
    """What all parts of the reader know about the file at hand."""

    source: Source
    rules_line: int | None
    alphabet: str | None
    as_read: bool
    tell: Tell


@dataclass(slots=True)
class Entry:
    """A board as a file gives it, before the file's `[rules]` and its name are added."""

    line: int
    board: Board
    is_drawn: bool = False
    """Whether it was laid out in rows."""
    has_pencil_marks: bool = False
    heading: str = ""
    """The line of words above it, which is its title if the file has no other board."""
    document: object = None
    """The JSON that it came from, if that is an editor's or a saved result."""
    preceded_by: str = ""
    """The givens, a line each, of a run of one-line 9x9 puzzles that ends with this one."""


@dataclass(slots=True)
class Row:
    """A row of a grid. Each cell is as it was written, in upper case; an empty field is empty."""

    line: int
    cuts: Sequence[Sequence[str]]
    """The ways to cut the line into cells, the likeliest first. The rows around it decide."""
    drawing: str = ""
    """The line itself, if its bars and spaces can be walls."""
    ruler: str = ""
    """The line that is drawn under it."""

    @property
    def cells(self) -> Sequence[str]:
        return self.cuts[0]


class Ruler(NamedTuple):
    drawing: str


class Text(NamedTuple):
    """A line that holds no cells."""

    line: int
    text: str
    fault: str = ""
    """If it may be a spoilt row: what keeps it from being one."""


class Credit(NamedTuple):
    """The title or the author of the next board."""

    field: str
    text: str


Token = Entry | Row | Ruler | Text | Credit | None
"""`None` is an empty line or a comment."""
