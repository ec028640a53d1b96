"""Finds the rows and the boards in a value that a parser has returned."""

import re
from collections.abc import Callable, Iterator

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.formats.source import on_line
from twinsudoku.formats.text.cells import SHORTEST_BOARD, Entry
from twinsudoku.formats.text.games import PLAYER_NOTICE, opensudoku_game
from twinsudoku.formats.text.prose import Prose
from twinsudoku.formats.text.tokens import Row, Text, Token, as_cell, row_of

_NO_PUZZLE = re.compile(
    r"(?i:solution|(?<!un)solved|answer|(\b|_|uu)id$|^(hash|seed|index|columns)$|^(date|time|crea))"
    r"|[a-z]I[dD]$"
)
"""Keys whose values can have the look of a board."""


class Values:
    def __init__(
        self, prose: Prose, read_line: Callable[[int, str], list[Token]], as_read: bool
    ) -> None:
        self._as_read = as_read
        self._prose = prose
        self._read_line = read_line

    def tokens(self, number: int, value: object) -> list[Token]:
        with on_line(number):
            return list(self._within(number, value))

    def document(self, number: int, value: object) -> Entry:
        from twinsudoku.formats.documents import board_from_document  # slow to load

        board = board_from_document(
            value, lambda text: self._prose.tell(number, text), self._as_read
        )
        return Entry(number, board, document=value)

    def _within(self, number: int, value: object) -> Iterator[Token]:
        from twinsudoku.formats.documents import is_document

        match value:
            case _ if is_empty_result(value):
                self._prose.tell(number, "a result that has no puzzle was left out")
            case _ if is_document(value):
                yield self.document(number, value)
            case dict():
                yield from self._members(number, value)
            case list() if cells := _cells(value):
                yield row_of(number, cells)
            case list():
                if ... in value and any(isinstance(item, list) for item in value):
                    raise InputError("this array was printed with ... in place of some boards")
                found = [token for item in value for token in self._within(number, item) if token]
                yield from found
                if sum(isinstance(token, Row) for token in found) > 1:
                    yield Text(number)  # so that a short grid cannot borrow from a long one
            case str() if game := opensudoku_game(value):
                givens, is_played = game
                if is_played:
                    self._prose.tell(number, PLAYER_NOTICE)
                yield row_of(number, givens)
            case str():
                for line in value.splitlines():
                    yield from self._read_line(number, line)
            case int() if len(str(value)) >= SHORTEST_BOARD:
                yield row_of(number, str(value))

    def _members(self, number: int, members: dict[str, object]) -> Iterator[Token]:
        """Take only whole boards: other keys hold numbers and words that would pass for rows."""
        for key, value in members.items():
            cells = _cells(value) or str(value)
            if not value:
                continue
            self._prose.remark(number, key)
            if len(cells) < SHORTEST_BOARD or _NO_PUZZLE.search(key):
                self._prose.remark(number, "".join(cells))
            else:
                yield from self._within(number, value)
                yield Text(number)


def is_empty_result(value: object) -> bool:
    from twinsudoku.formats.documents import has_no_puzzle, is_document

    return is_document(value) and has_no_puzzle(value)


def _cells(value: object) -> list[str] | None:
    """Return the cells of a list that is a row or a flat board."""
    if not isinstance(value, list) or any(isinstance(item, list | dict) for item in value):
        return None
    cells = [as_cell(str(item)) or BLANK for item in value]
    lengths = sorted(map(len, cells))
    is_row = len(cells) >= SIZES[0] and lengths[0] < SIZES[0] and lengths[-1] < SHORTEST_BOARD
    return cells if is_row and any(len(cell) == 1 or cell.isdigit() for cell in cells) else None
