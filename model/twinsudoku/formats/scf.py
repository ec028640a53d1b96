"""SudokuPad's short format for a 9x9: run-length digits, and then a few letters."""

import re
import string

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.rules.fpuzzles import Document

_SIZE = 9
_CODES = string.digits + string.ascii_uppercase + string.ascii_lowercase[:24]
"""The code at place v stands for the digit v % 10 and then v // 10 blanks."""
_OPTION = re.compile(r"([xw])|([ta])((?:[^*]|\*\*)*)\*?|\*")
_WINDOWS = [
    {"cells": [f"R{top + down}C{left + right}" for down in range(3) for right in range(3)]}
    for top in (2, 6)
    for left in (2, 6)
]


def fpuzzles_from_scf(code: str) -> Document:
    digits: list[int] = []
    place = 0
    while len(digits) < _SIZE**2 and code[place : place + 1] not in ("", "*"):
        if code[place] not in _CODES:
            raise InputError(f"the scf link has {brief(code[place])} among its cells")
        blanks, digit = divmod(_CODES.index(code[place]), 10)
        digits += [digit, *[0] * blanks]
        place += 1
    digits += [0] * _SIZE**2
    cells = [{"value": digit, "given": True} if digit else {} for digit in digits]
    grid = [cells[start : start + _SIZE] for start in range(0, _SIZE**2, _SIZE)]
    return {"size": _SIZE, "grid": grid} | _options(code[place:])


def _options(letters: str) -> Document:
    found: Document = {}
    while letters:
        option = _OPTION.match(letters)
        if not option:
            raise InputError(f"the scf link has the unknown option {brief(letters[0])}")
        if option[1] == "x":
            found |= {"diagonal+": True, "diagonal-": True}
        elif option[1] == "w":
            found["extraregion"] = _WINDOWS
        elif option[2]:
            found["title" if option[2] == "t" else "author"] = option[3].replace("**", "*")
        letters = letters[option.end() :]
    return found
