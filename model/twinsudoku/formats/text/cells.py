"""What the symbols of a board mean: blanks, alphabets, numbers and pencil marks."""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES, SYMBOLS, cell_name
from twinsudoku.base.json_values import brief
from twinsudoku.core.board import Board
from twinsudoku.formats.text.tokens import Entry, Reading
from twinsudoku.rules.contents import Only

BLANKS = "._*X-"
"""Besides these, 0 is a blank unless the alphabet has it."""
DIGITS = SYMBOLS[1:]
LETTERS = ascii_uppercase[: SIZES[-1]]
WIDE = 10
"""The first size whose digits need letters, or two figures."""
SHORTEST_BOARD = SIZES[0] ** 2
SQUARES = {size * size: size for size in SIZES}

_AS_SYMBOL = {f"{number:02}": symbol for number, symbol in enumerate("0" + DIGITS)}
_WHOLE_FLOAT = re.compile(r"([0-9]+)[.,]0+|[0-9](?:\.[0-9]+)?E\+0[01]")


def expand_alphabet(spelling: str) -> str:
    """Return the symbols that, say, `0-9A-F` stands for."""
    symbols = re.sub(
        r"(\w)-(\w)",
        lambda span: "".join(map(chr, range(ord(span[1]), ord(span[2]) + 1))),
        spelling.upper(),
    )
    distinct = len(set(symbols)) == len(symbols)
    if not (symbols.isascii() and symbols.isalnum() and distinct and len(symbols) in SIZES):
        advice = "must be 4 to 16 different letters and digits, such as 0-9A-F or A-P"
        raise InputError(f"the alphabet {brief(spelling)} {advice}")
    return symbols


def as_cell(field: str) -> str:
    """Undo the ways in which programs print a digit or a missing value."""
    cell = field.strip().strip("'\"").upper()
    if len(cell) > 2 and (number := _WHOLE_FLOAT.fullmatch(cell)):
        return number[1] or f"{float(cell):g}"
    return BLANK if cell in ("NAN", "NULL", "NONE", "NA", "<NA>") else cell


def are_labels(cells: Sequence[str]) -> bool:
    """Return whether these count up, as `0 1 2`, `r1 r2 r3` or `A B C` do."""
    count, labels = len(cells), [cell.lstrip("ROW ") for cell in cells]
    numbers = [str(number) for number in range(count + 1)]
    letters = (LETTERS[:count], LETTERS.replace("I", "")[:count])  # forums skip I
    return count in SIZES and (labels in (numbers[1:], numbers[:-1]) or "".join(cells) in letters)


def line_board(reading: Reading, line: int, cells: Sequence[str]) -> Entry:
    """Read a board from one line: a symbol or two for each cell, or for each candidate."""
    if isinstance(cells, str):
        if lists := _candidate_string(line, cells):
            reading, cells = reading._replace(alphabet=DIGITS[: SQUARES[len(lists)]]), lists
        elif SQUARES.get(len(cells) // 2, 0) >= WIDE and len(cells) % 2 == 0:
            cells = _in_twos(cells)
    if len(cells) not in SQUARES:
        near = min(SIZES, key=lambda size: abs(size * size - len(cells)))
        raise InputError(f"{len(cells)} cells make no board; {near}x{near} needs {near**2}", line)
    return board_of(reading, [line] * SQUARES[len(cells)], cells)


def board_of(reading: Reading, lines: Sequence[int], cells: Sequence[str]) -> Entry:
    """Read a square number of cells, given the line that each row stands on."""
    size, line = len(lines), lines[0]
    refuse_region_map(line, cells)
    # Letters show that `12` lists two pencil marks. Otherwise it is a number.
    are_numbers = size >= WIDE and not reading.alphabet and set("".join(cells)).isdisjoint(LETTERS)
    read = [_AS_SYMBOL.get(cell, cell) for cell in cells] if are_numbers else cells
    written = "".join(read)
    alphabet = reading.alphabet or _inferred_alphabet(reading, line, size, written)
    if len(alphabet) != size:
        cause = f"the board is {size}x{size}, but the alphabet has {len(alphabet)} symbols"
        raise InputError(cause, line)
    meaning = dict.fromkeys(BLANKS + "0", BLANK) | dict(zip(alphabet, DIGITS, strict=False))
    shown = SYMBOLS if DIGITS.startswith(alphabet) else BLANK + alphabet
    if len(written) == len(read) and all(read) and meaning.keys() >= set(written):
        return Entry(line, Board(size, written.translate(str.maketrans(meaning)), alphabet=shown))
    givens, rules = "", []
    for cell, each in enumerate(read):
        if each not in meaning and (are_numbers or not set(each) <= set(alphabet)):
            known = f"1 to {size}" if are_numbers else alphabet
            raise InputError(
                f"{cell_name(cell, size)} holds {brief(cells[cell])}, "
                f"but the digits of this {size}x{size} board are {known}, and . is a blank",
                lines[cell // size],
            )
        digits = sorted({alphabet.find(symbol) + 1 for symbol in each})
        givens += meaning[each[0]] if len(digits) == 1 else BLANK
        if not digits:  # `only` needs a digit, so two rules say that none is left
            rules += [Only((cell,), (digit,)) for digit in (1, 2)]
        elif 1 < len(digits) < size:
            rules.append(Only((cell,), tuple(digits)))
    notice = "a single digit was read as a given and a longer list as an only rule"
    reading.tell(line, f"in pencil marks, {notice}")
    return Entry(line, Board(size, givens, tuple(rules), alphabet=shown), has_pencil_marks=True)


def _inferred_alphabet(reading: Reading, line: int, size: int, written: str) -> str:
    usual, used = DIGITS[:size], set(written)
    digits, has_top = used - {*BLANKS, "0"}, usual[-1] in used
    if size < WIDE or not digits:
        return usual
    if digits <= set(LETTERS) and not digits <= set(DIGITS):
        chosen = LETTERS[:size]
    elif "0" not in used or (has_top and used.isdisjoint(BLANKS)):
        return usual
    elif has_top:
        cause = f"with 0, {usual[-1]} and blanks on one board, it is unclear whether 0 is a digit"
        raise InputError(f"{cause}; name the digits with --alphabet", line)
    else:  # only a full grid can do without a blank, and it holds each digit `size` times
        is_digit = not used.isdisjoint(BLANKS) or written.count("0") == size
        chosen = "0" + usual[:-1] if is_digit else usual
    zero = "" if "0" in chosen or "0" not in used else ", and 0 as a blank"
    reading.tell(line, f"read {chosen} as the digits 1 to {size}{zero}; --alphabet sets others")
    return chosen


def _candidate_string(line: int, text: str) -> list[str] | None:
    """Read n slots for each cell, if the text has that length and that pattern."""
    size = next((n for n in SIZES if len(text) in (n**3, 2 * n**3 * (n >= WIDE))), None)
    if size is None:
        return None
    slots = text if len(text) == size**3 else [_AS_SYMBOL.get(two, two) for two in _in_twos(text)]
    filled = [place for place, slot in enumerate(slots) if slot not in BLANKS + "0"]
    misplaced = [place for place in filled if slots[place] != DIGITS[place % size]]
    # These lengths also fit an 8x8 and a two-character 16x16. A sound 8x8 has no room for more
    # than 8 givens in the pattern, since a digit has only two columns there.
    if size in (4, 8) and (misplaced or len(filled) <= 2 * size):
        return None
    if misplaced:
        cell, slot = divmod(misplaced[0], size)
        cause = f"{cell_name(cell, size)} has {brief(slots[misplaced[0]])} in the place of"
        raise InputError(f"in this candidate string, {cause} {slot + 1}", line)
    cells = (slots[at : at + size] for at in range(0, size**3, size))
    return ["".join(slot for slot in cell if slot in DIGITS) for cell in cells]


def refuse_region_map(line: int, cells: Sequence[str]) -> None:
    """Tell a jigsaw's map from a wrong grid: its equal labels lie side by side."""
    size = SQUARES.get(len(cells), 0)
    if size and cells.count(cells[0]) == size and set(Counter(cells).values()) == {size}:
        pairs = (zip(cells, cells[step:], strict=False) for step in (1, size))
        touching = [sum(a == b for a, b in each) for each in pairs]
        if all(touching) and sum(touching) >= size * (size - 1):
            advice = "put its labels on one line, after the word regions, under [rules]"
            raise InputError(f"this is a map of regions, not a board; {advice}", line)


def _in_twos(text: str) -> list[str]:
    return [text[at : at + 2].lstrip(BLANKS) or BLANK for at in range(0, len(text), 2)]
