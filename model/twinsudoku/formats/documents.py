"""Tells apart the JSON documents that hold a board: those of two editors, and our results."""

from collections.abc import Callable

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.canonical import parse_board
from twinsudoku.formats.fpuzzles_in import read_fpuzzles
from twinsudoku.formats.handout import players_puzzle
from twinsudoku.formats.links import is_link, link_json
from twinsudoku.formats.maker import read_maker
from twinsudoku.formats.results import result_from_dict
from twinsudoku.formats.source import load_json
from twinsudoku.formats.stored_solution import settled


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
    if result := result_in(document):
        return saved_puzzle(result)
    read = read_maker if "grid" not in document and is_document(document) else read_fpuzzles
    return settled(read(document, notify), notify, as_read=as_read)


def result_in(document: object) -> Result | None:
    is_result = isinstance(document, dict) and "grid" not in document and "status" in document
    return result_from_dict(document) if is_result else None


def has_no_puzzle(value: object) -> bool:
    """Say whether a document is the result of a board for which no pair was found."""
    return isinstance(value, dict) and value.get("status") in ("infeasible", "unknown", "error")


def saved_puzzle(result: Result) -> Board:
    return players_puzzle(parse_board(result.board), result)
