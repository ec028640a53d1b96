"""A board as the text that results carry: one line of givens, then its rules."""

from math import isqrt

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.formats.rule_text import RuleSection
from twinsudoku.rules import rule_lines


def board_text(board: Board) -> str:
    lines = rule_lines(board.rules, board.size)
    return "\n".join([board.givens, "[rules]", *lines]) if lines else board.givens


def parse_board(text: str) -> Board:
    """Undo `board_text`. Only `.`, `1`-`9` and `A`-`G` are cells here, so nothing is inferred."""
    grid, _, section = text.partition("[rules]")
    givens = "".join(grid.split())
    size = isqrt(len(givens))
    if size * size != len(givens):
        raise InputError(f"the board has {len(givens)} cells, which make no square")
    board = Board(size, givens)
    lines = enumerate(section.split("\n"), grid.count("\n") + 1)
    return Board(size, board.givens, RuleSection(lines, lambda *_: None).for_size(size))
