"""What the symbols of a board mean: blanks, alphabets, numbers and pencil marks."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES, SYMBOLS, cell_name
from twinsudoku.base.json_values import brief
from twinsudoku.core.board import Board
from twinsudoku.formats.rule_text import only_rule

BLANKS = "._*X-"
"""Besides these, 0 is a blank unless the alphabet has it."""
DIGITS = SYMBOLS[1:]
FROM_ZERO = "0123456789ABCDEF"
LETTERS = ascii_uppercase[: SIZES[-1]]
FIRST_SIZE_WITH_LETTERS = 10
SHORTEST_BOARD = SIZES[0] ** 2
SQUARES = {size * size: size for size in SIZES}

Notify = Callable[[str], None]

_AS_SYMBOL = {f"{number:02}": symbol for number, symbol in enumerate("0" + DIGITS)}


@dataclass(slots=True)
class Entry:
    """A board as a file gives it, before the file's `[rules]` and its name are added."""

    line: int
    board: Board
    is_drawn: bool = False
    """Whether it was laid out in rows."""
    has_pencil_marks: bool = False
    document: object = None
    """The JSON that it came from, if that is an editor's or a saved result."""
    preceded_by: str = ""
    """The givens, a line each, of a run of one-line 9x9 puzzles that ends with this one."""


def expand_alphabet(spelling: str) -> str:
    """Return the symbols that, say, `0-9A-F` stands for."""
    symbols = re.sub(
        r"(\w)-(\w)",
        lambda span: "".join(map(chr, range(ord(span[1]), ord(span[2]) + 1))),
        spelling.upper(),
    )
    distinct = len(set(symbols)) == len(symbols)
    if not (symbols.isascii() and symbols.isalnum() and distinct and len(symbols) in SIZES):
        raise InputError(
            f"the alphabet {brief(spelling)} must be 4 to 16 different letters and digits, "
            "such as 0-9A-F or A-P"
        )
    return symbols


class Decoder:
    """Turns cells as they are written into an `Entry`, and says what it had to assume."""

    def __init__(self, alphabet: str | None, notify: Notify) -> None:
        self._alphabet = alphabet
        self._notify = notify

    def whole_line(self, line: int, cells: Sequence[str]) -> Entry:
        """Read a board from one line: a symbol or two for each cell, or for each candidate."""
        if isinstance(cells, str):
            if entry := self._candidate_string(line, cells):
                return entry
            if SQUARES.get(len(cells) // 2, 0) >= FIRST_SIZE_WITH_LETTERS and len(cells) % 2 == 0:
                cells = _in_twos(cells)
        if len(cells) not in SQUARES:
            near = min(SQUARES, key=lambda count: abs(count - len(cells)))
            size = SQUARES[near]
            raise InputError(
                f"line {line}: {len(cells)} cells make no board; {size}x{size} needs {near}"
            )
        return self.grid([line] * SQUARES[len(cells)], cells, is_drawn=False)

    def grid(self, lines: Sequence[int], cells: Sequence[str], is_drawn: bool = True) -> Entry:
        """Read a square number of cells, given the line that each row stands on."""
        size, line = len(lines), lines[0]
        refuse_region_map(line, cells)
        if size >= FIRST_SIZE_WITH_LETTERS and not self._alphabet:
            cells = _numbers_as_symbols(lines, cells)
        written = "".join(cells)
        alphabet = self._choose_alphabet(line, size, written)
        meaning = dict.fromkeys(BLANKS + "0", BLANK) | dict(zip(alphabet, DIGITS, strict=False))
        shown = SYMBOLS if DIGITS.startswith(alphabet) else BLANK + alphabet
        if len(written) == len(cells) and meaning.keys() >= set(written):
            givens = written.translate(str.maketrans(meaning))
            return Entry(line, Board(size, givens, alphabet=shown), is_drawn)
        for cell, symbols in enumerate(cells):
            if symbols not in meaning and not set(symbols) <= set(alphabet):
                raise InputError(
                    f"line {lines[cell // size]}: {cell_name(cell, size)} holds {brief(symbols)}, "
                    f"but the digits of this {size}x{size} board are {alphabet}, and . is a blank"
                )
        lists = [alphabet if meaning.get(symbols) == BLANK else symbols for symbols in cells]
        board = self._pencilled(line, [{alphabet.index(s) + 1 for s in each} for each in lists])
        return Entry(line, replace(board, alphabet=shown), is_drawn, has_pencil_marks=True)

    def _choose_alphabet(self, line: int, size: int, written: str) -> str:
        if self._alphabet:
            if len(self._alphabet) != size:
                raise InputError(
                    f"line {line}: the board is {size}x{size}, "
                    f"but the alphabet has {len(self._alphabet)} symbols"
                )
            return self._alphabet
        usual, used = DIGITS[:size], set(written)
        if size < FIRST_SIZE_WITH_LETTERS:
            return usual
        digits = used - {*BLANKS, "0"}
        if digits <= set(LETTERS) and not digits <= set(DIGITS):
            chosen = LETTERS[:size]
        elif "0" not in used or not digits:
            return usual
        elif not used & set(BLANKS):
            # Only a full grid can do without a blank, and it holds each digit `size` times.
            full = usual[-1] not in used and written.count("0") == size
            chosen = FROM_ZERO[:size] if full else usual
        elif usual[-1] not in used:
            chosen = FROM_ZERO[:size]
        else:
            raise InputError(
                f"line {line}: with 0, {usual[-1]} and blanks on one board, it is unclear "
                "whether 0 is a digit; name the digits with --alphabet"
            )
        if chosen != usual or usual[-1] not in used:
            zero = "" if "0" in chosen or "0" not in used else ", and 0 as a blank"
            self._notify(
                f"line {line}: read {chosen} as the digits 1 to {size}{zero}; "
                "--alphabet sets others"
            )
        return chosen

    def _candidate_string(self, line: int, text: str) -> Entry | None:
        """Read `size` slots for each cell, if the text has that length and that pattern."""
        for size in SIZES:
            if len(text) == size**3:
                slots: Sequence[str] = text
            elif len(text) == 2 * size**3 and size >= FIRST_SIZE_WITH_LETTERS:
                slots = [_AS_SYMBOL.get(number, number) for number in _in_twos(text)]
            else:
                continue
            filled = [place for place, slot in enumerate(slots) if slot not in BLANKS + "0"]
            misplaced = [place for place in filled if slots[place] != DIGITS[place % size]]
            # These lengths also fit an 8x8 and a two-character 16x16. A sound 8x8 has no room
            # for more than 8 givens in the pattern, since a digit has only two columns there.
            if size in (4, 8) and (misplaced or len(filled) <= 2 * size):
                return None
            if misplaced:
                cell, slot = divmod(misplaced[0], size)
                raise InputError(
                    f"line {line}: in this candidate string, {cell_name(cell, size)} has "
                    f"{brief(slots[misplaced[0]])} in the place of {slot + 1}"
                )
            digits: list[set[int]] = [set() for _ in range(size * size)]
            for place in filled:
                digits[place // size].add(place % size + 1)
            return Entry(line, self._pencilled(line, digits), has_pencil_marks=True)
        return None

    def _pencilled(self, line: int, digits: list[set[int]]) -> Board:
        self._notify(
            f"line {line}: in pencil marks, "
            "a single digit was read as a given and a longer list as an only rule"
        )
        size, rules = SQUARES[len(digits)], []
        for cell, allowed in enumerate(digits):
            if not allowed:  # `only` needs a digit, so two rules say that none is left
                rules += [only_rule(cell, [digit]) for digit in (1, 2)]
            elif 1 < len(allowed) < size:
                rules.append(only_rule(cell, allowed))
        givens = "".join(SYMBOLS[min(each)] if len(each) == 1 else BLANK for each in digits)
        return Board(size, givens, tuple(rules))


def refuse_region_map(line: int, cells: Sequence[str]) -> None:
    """Tell a jigsaw's map from a wrong grid: its equal labels lie side by side."""
    size = SQUARES.get(len(cells), 0)
    if size and cells.count(cells[0]) == size and set(Counter(cells).values()) == {size}:
        pairs = (zip(cells, cells[step:], strict=False) for step in (1, size))
        touching = [sum(a == b for a, b in each) for each in pairs]
        if all(touching) and sum(touching) >= size * (size - 1):
            raise InputError(
                f"line {line}: this is a map of regions, not a board; "
                "put its labels on one line, after the word regions, under [rules]"
            )


def _in_twos(text: str) -> list[str]:
    pairs = (text[place : place + 2] for place in range(0, len(text), 2))
    return [pair.lstrip(BLANKS) or BLANK for pair in pairs]


def _numbers_as_symbols(lines: Sequence[int], cells: Sequence[str]) -> Sequence[str]:
    """Respell `10` to `16` as letters, unless letters show that `12` lists two pencil marks."""
    if isinstance(cells, str) or set("".join(cells)) & set(LETTERS):
        return cells
    size = len(lines)
    for cell, number in enumerate(cells):
        if len(number) > 1 and not (number in _AS_SYMBOL and int(number) <= size):
            raise InputError(
                f"line {lines[cell // size]}: {cell_name(cell, size)} holds "
                f"{brief(number)}, which is no number from 1 to {size}"
            )
    return [_AS_SYMBOL.get(cell, cell) for cell in cells]
