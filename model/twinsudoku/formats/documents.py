"""Tells apart the JSON documents that hold a board: those of two editors, and our results."""

from collections.abc import Callable
from dataclasses import replace

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats.canonical import parse_board
from twinsudoku.formats.fpuzzles_in import handout_in, read_fpuzzles
from twinsudoku.formats.handout import Handout, players_puzzle
from twinsudoku.formats.links import is_link, link_json
from twinsudoku.formats.maker import read_maker
from twinsudoku.formats.results import result_from_dict
from twinsudoku.formats.source import load_json
from twinsudoku.formats.stored_solution import settled, true_solution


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
    """A link to a branch gives the puzzle that it is a branch of."""
    if not is_link(link):
        raise InputError("it is no link of f-puzzles, SudokuPad or Sudoku Maker")
    document = load_json(link_json(link))
    board = board_from_document(document, lambda _: None, as_read=True)
    told = told_in(document)
    if not (told and told.branch and told.fork):
        return board
    if not told.solution:
        raise InputError("the solution that it stores does not solve it")
    return replace(board, givens=with_cell(board.givens, told.fork.cell, BLANK))


def told_in(document: object) -> Handout | None:
    """Return what the player is told, if this is the document of one of our own links."""
    if not (isinstance(document, dict) and "grid" in document):
        return None
    reading = read_fpuzzles(document, lambda _: None)
    told = handout_in(document, reading.board)
    return told and replace(told, solution=true_solution(reading))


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
