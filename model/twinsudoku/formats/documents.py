"""Tells apart the JSON documents that hold a board: those of two editors, and our results."""

from collections.abc import Callable

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.canonical import parse_board
from twinsudoku.formats.fpuzzles_in import board_from_fpuzzles
from twinsudoku.formats.handout import handed_out
from twinsudoku.formats.links import is_link, link_json
from twinsudoku.formats.maker import board_from_maker
from twinsudoku.formats.results import result_from_dict
from twinsudoku.formats.source import load_json


def is_document(value: object) -> bool:
    """Tell an editor's document, even a spoilt one, from JSON that only holds rows of digits."""
    match value:
        case {"formatVersion": _} | {"puzzle": dict()} | {"sudoku": dict()}:
            return True
        case {"format": _, "status": _}:
            return True
        case {"grid": [int() | str() | None, *_]}:
            return False
        case {"grid": list(rows)}:
            cells = [cell for row in rows if isinstance(row, list) for cell in row]
            return not cells or any(isinstance(cell, dict) for cell in cells)
    return False


def board_in_link(link: str) -> Board:
    if not is_link(link):
        raise InputError("it is no link of f-puzzles, SudokuPad or Sudoku Maker")
    return board_from_document(load_json(link_json(link)), lambda _: None, as_read=True)


def board_from_document(document: object, notify: Callable[[str], None], as_read: bool) -> Board:
    if not isinstance(document, dict):
        raise InputError("this JSON is no board of f-puzzles or Sudoku Maker: it is no object")
    if "grid" not in document and "status" in document:
        return saved_puzzle(result_from_dict(document))
    if "grid" not in document and is_document(document):
        return board_from_maker(document, notify)
    return board_from_fpuzzles(document, notify)


def has_no_puzzle(value: object) -> bool:
    """Say whether a document is the result of a board for which no pair was found."""
    return isinstance(value, dict) and value.get("status") in ("infeasible", "unknown", "error")


def saved_puzzle(result: Result) -> Board:
    return handed_out(parse_board(result.board), result)
