"""Boards and results as text, in and out. docs/text.md and formats.md describe the forms."""

from twinsudoku.formats.canonical import board_text, parse_board
from twinsudoku.formats.reader import read_boards

__all__ = ["board_text", "parse_board", "read_boards"]
