"""Saved games. Only the puzzle counts: a player's digits and notes may be wrong."""

import re

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK

PLAYER_NOTICE = "a player's entries and notes are not givens, and were left out"
PLAYER_SECTIONS = ("state", "pencilmarks", "colours", "colors")

_SIMPLE_SUDOKU_MOVE = re.compile(r"^\s*(I\d{3}|E\d{5})\s*$")
_SDX_ROW = re.compile(r"\s*(?:u?\d++\s*+){4,}")
_HODOKU_BOARD = re.compile(r"(?<![\d.+])(?:\+[1-9]|[\d.]){81}(?![\d.+])(?::[\d ]*\d{3}(?=:|$))?")
_OPENSUDOKU = re.compile(r"version: ?\d+\s+([\d|,-]+)\s*")


def line_without_play(line: str) -> str:
    if line.lstrip().startswith("pzprv3"):  # nothing marks where its givens end
        raise InputError("a pzpr file also holds a player's grid; copy out the rows of the givens")
    line = _SIMPLE_SUDOKU_MOVE.sub("", line)
    if "u" in line and _SDX_ROW.fullmatch(line):
        return re.sub(r"u\d+", BLANK, line)
    if "+" in line or line.lstrip().startswith(":"):
        return _HODOKU_BOARD.sub(_hodoku_givens, line)
    return line


def _hodoku_givens(board: re.Match[str]) -> str:
    """A plus marks a placed digit, and the deleted candidates follow after a colon."""
    return re.sub(r"\+.", BLANK, board[0].partition(":")[0])


def opensudoku_game(data: str) -> tuple[str, bool] | None:
    """Return the givens, and whether the game has been played."""
    if not (game := _OPENSUDOKU.fullmatch(data)):
        return None
    # In every version, a cell's first field is its digit, and its last is 0 for a given.
    fields = re.findall(r"[^|]+", game[1])
    each, extra = divmod(len(fields), 81)
    if extra or each < 3:
        raise InputError(f"this OpenSudoku game has {len(fields)} fields, which make no 81 cells")
    cells = [fields[at : at + each] for at in range(0, len(fields), each)]
    givens = "".join(cell[0] if cell[-1] == "0" else BLANK for cell in cells)
    return givens, any(cell[-1] != "0" and set(cell[:-1]) - {"0", "-"} for cell in cells)
