"""A setter's editor saves a board as a JSON document. This tells the editors' documents apart."""

from collections.abc import Callable

from twinsudoku.board import Board
from twinsudoku.formats.fpuzzles_in import board_from_fpuzzles


def is_document(value: object) -> bool:
    """Tell an editor's document, even a spoilt one, from JSON that only holds rows of digits."""
    match value:
        case {"formatVersion": _} | {"puzzle": dict()} | {"sudoku": dict()}:
            return True
        case {"grid": list(rows)}:
            cells = [cell for row in rows if isinstance(row, list) for cell in row]
            return not cells or any(isinstance(cell, dict) for cell in cells)
    return False


def board_from_document(document: object, notify: Callable[[str], None]) -> Board:
    return board_from_fpuzzles(document, notify)
