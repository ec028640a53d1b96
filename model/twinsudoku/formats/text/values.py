"""Finds the boards in a value that a parser has returned, and accounts for the rest of it."""

import json
import re
from collections.abc import Callable, Iterator, Sequence

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES
from twinsudoku.base.json_values import brief
from twinsudoku.formats.text.cells import SHORTEST_BOARD, as_cell, line_board
from twinsudoku.formats.text.games import PLAYER_NOTICE, opensudoku_game
from twinsudoku.formats.text.grids import with_grids
from twinsudoku.formats.text.prose import NOT_APPLIED, check_label, names_a_variant
from twinsudoku.formats.text.tokens import Entry, Reading, Row, Text, Token
from twinsudoku.rules import KINDS

_NO_PUZZLE = re.compile(
    r"solution|(?<!un)solved|answer|(\b|uu)id$|^(hash|seed|index|columns|tags)$|^(date|time|crea)"
)
"""Labels whose values can have the look of a board."""
_LABEL = re.compile(
    r"name|title|author|source|url|descr|comment|difficulty|level|rating|^size$|^clues$|version"
    r"|^state$|played|^last"
)
_NUMBERS = re.compile(r"(?=\[|.*\d[\s,;|]+\d)[\d\W]+")


class Values:
    def __init__(self, reading: Reading, read_line: Callable[[int, str], list[Token]]) -> None:
        self._reading, self._read_line = reading, read_line

    def document(self, number: int, value: object) -> Entry:
        from twinsudoku.formats.documents import board_from_document  # slow to load

        _, _, _, as_read, tell = self._reading
        board = board_from_document(value, lambda notice: tell(number, notice), as_read)
        return Entry(number, board, document=value)

    def tokens(self, number: int, value: object, lines: Sequence[int] = ()) -> Iterator[Token]:
        """`lines` are those that the value is written on, which may be one for each row."""
        from twinsudoku.formats.documents import has_no_puzzle, is_document

        match value:
            case _ if is_document(value) and has_no_puzzle(value):
                self._reading.tell(number, "a result that has no puzzle was left out")
            case _ if is_document(value):
                yield self.document(number, value)
            case dict():
                for key, member in value.items():
                    yield from self._member(number, key, member) if member else ()
            case list() if cells := _cells(value):
                is_row = len(cells) <= SIZES[-1] + 1
                yield Row(number, [cells]) if is_row else line_board(self._reading, number, cells)
            case list() if value and all(isinstance(item, int | float) for item in value):
                yield Text(number, json.dumps(value))
            case list():
                if ... in value and any(isinstance(item, list) for item in value):
                    raise InputError("this array was printed with ... in place of some boards")
                places = lines if len(lines) == len(value) else [number] * len(value)
                found = [t for at in zip(places, value, strict=True) for t in self.tokens(*at) if t]
                # Rows make boards within their own list: a short grid cannot borrow from the next.
                has_rows = sum(isinstance(token, Row) for token in found) > 1
                yield from with_grids(self._reading, found) if has_rows else found
            case str() if game := opensudoku_game(value):
                givens, is_played = game
                if is_played:
                    self._reading.tell(number, PLAYER_NOTICE)
                yield line_board(self._reading, number, givens)
            case str() | int() if isinstance(value, str) or len(str(value)) >= SHORTEST_BOARD:
                for line in str(value).splitlines():
                    yield from self._read_line(number, line)

    def _member(self, number: int, key: str, value: object) -> Iterator[Entry]:
        """A key holds boards, or labels them. Any other is named: in an error, if it has data."""
        text, is_nested = "".join(_cells(value) or str(value)), isinstance(value, list | dict)
        if not isinstance(value, str) or re.search(r"\d", value):
            refuse_rule_key(number, key, is_nested)
        check_label(self._reading, number, key)
        is_label = _NO_PUZZLE.search(_words(key))
        try:
            if (is_nested or len(text) >= SHORTEST_BOARD) and not is_label:
                found = list(with_grids(self._reading, self.tokens(number, value)))
                yield from (token for token in found if isinstance(token, Entry))
                text = " ".join(token.text for token in found if isinstance(token, Text))
            check_label(self._reading, number, text)
            if text and not is_label and not _LABEL.search(_words(key)):
                if _NUMBERS.fullmatch(text):
                    raise InputError(f"{brief(text)} is no board; rules go under a [rules] line")
                self._reading.tell(number, f"the key {brief(key)} {NOT_APPLIED}")
        except InputError as error:
            raise InputError(f"under the key {brief(key)}: {error.cause}", number) from None


def refuse_rule_key(number: int, key: str, is_nested: bool) -> None:
    names = {word.removesuffix("s") for word in _words(key).split() if len(word) > 2}
    if names_a_variant(_words(key)) or (is_nested and names & {*KINDS, "dot"}):
        raise InputError(f"the key {brief(key)} {NOT_APPLIED}", number)


def _words(key: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", key).lower().strip()


def _cells(value: object) -> list[str] | None:
    """Return the cells of a list that is a row or a flat board."""
    if not isinstance(value, list) or any(isinstance(item, list | dict) for item in value):
        return None
    cells = [as_cell(str(item)) or BLANK for item in value]
    lengths = sorted(map(len, cells))
    is_row = len(cells) >= SIZES[0] and lengths[0] < SIZES[0] and lengths[-1] < SHORTEST_BOARD
    return cells if is_row and any(len(cell) == 1 or cell.isdigit() for cell in cells) else None
