"""Boards and results as text, in and out. docs/formats.md describes every form."""

from twinsudoku.formats.canonical import board_text, parse_board
from twinsudoku.formats.links import sudokupad_link
from twinsudoku.formats.reader import read_boards

__all__ = ["board_text", "parse_board", "read_boards", "sudokupad_link"]
