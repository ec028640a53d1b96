"""A result as a player gets it: the puzzle, its credit and what to do, and no more."""

import re
from dataclasses import replace

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name
from twinsudoku.base.json_values import brief
from twinsudoku.core.board import Board, Fork, Twins
from twinsudoku.core.result import Result
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.rules.across import lettering
from twinsudoku.rules.syntax import parse_place

_TWO_SOLUTIONS = "This puzzle has exactly two solutions."
_NO_FORK = "Expect trial and error: no way was found with basic logic and one either-or choice."
_STEPS = {
    "singles": "singles",
    "basic": "basic logic: singles, locked candidates, pairs and triples",
}
_FORK_SENTENCE = re.compile(
    r"The starred cell, (r\d\d?c\d\d?) \(.{,20}?\), holds (?:(\d\d?) or (\d\d?))?"
    r".{,60}?\sEither choice .{,50}? by (singles|basic)"
)


def handed_out(board: Board, result: Result) -> Board:
    """Return the finished puzzle of a result for this board, knowing that it has two solutions."""
    if result.puzzle is None:
        raise InputError("this result has no puzzle")
    puzzle = finished_puzzle(board, result)
    fork = _fork(puzzle, result) if result.fork else None
    return replace(
        puzzle,
        title=board.title or result.title,
        author=board.author or result.author,
        twins=Twins(puzzle.givens, puzzle.rules, fork, not fork and result.related is not None),
    )


def credited(board: Board, title: str | None, author: str | None) -> Board:
    """Give a board another heading. Its original setter is still named."""
    if author and board.author and not author.endswith(f", after {board.author}"):
        is_named = board.author == author or board.author.startswith(f"{author}, after ")
        author = board.author if is_named else f"{author}, after {board.author}"
    return replace(
        board, title=board.title if title is None else title, author=author or board.author
    )


def _fork(puzzle: Board, result: Result) -> Fork:
    cell = _blank_cell(puzzle, result.fork or "")
    grids = (result.first or "", result.second or "")
    symbols = set() if cell is None else {grid[cell : cell + 1] for grid in grids}
    if cell is None or len(symbols & set(SYMBOLS[1 : puzzle.size + 1])) != 2:
        raise InputError(f"the fork, {brief(result.fork)}, is no cell in which the grids differ")
    if result.logic is None:
        raise InputError("the result has a fork, but no level of logic")
    digits = () if cell in puzzle.lettered else tuple(sorted(map(SYMBOLS.index, symbols)))
    return Fork(cell, digits, result.logic)


def _blank_cell(puzzle: Board, name: str) -> int | None:
    place = parse_place(name)
    if place is None or not all(0 <= each < puzzle.size for each in place):
        return None
    cell = place[0] * puzzle.size + place[1]
    return cell if puzzle.givens[cell] == BLANK else None


def instructions(puzzle: Board, alphabet: str | None, marked: str = "starred cell") -> list[str]:
    """Tell the player what to do. Without an alphabet, digits are written as numbers."""
    sentences = []
    if twins := puzzle.twins:
        sentences.append(f"{_TWO_SOLUTIONS} Find both.")
        if fork := twins.fork:
            row, column = divmod(fork.cell, puzzle.size)
            where = f"{cell_name(fork.cell, puzzle.size)} (row {row + 1}, column {column + 1})"
            digits = " or ".join(alphabet[d] if alphabet else str(d) for d in fork.digits)
            sentences += [
                f"The {marked}, {where}, holds {digits or 'one of just two digits'}.",
                f"Either choice leads to a solution with no guessing, by {_STEPS[fork.level]}.",
            ]
        elif twins.needs_guessing:
            sentences.append(_NO_FORK)
    return sentences + ([lettering(puzzle.lettered)] if puzzle.lettered else [])


def twins_in(prose: str, puzzle: Board) -> Twins | None:
    """Undo `instructions`, so that a link can be converted without losing them."""
    if _TWO_SOLUTIONS not in prose:
        return None
    fork = None
    if (said := _FORK_SENTENCE.search(prose)) and (
        cell := _blank_cell(puzzle, said[1])
    ) is not None:
        digits = tuple(int(digit) for digit in said.group(2, 3) if digit)
        if all(1 <= digit <= puzzle.size for digit in digits):
            fork = Fork(cell, digits, "singles" if said[4] == "singles" else "basic")
    return Twins(puzzle.givens, puzzle.rules, fork, _NO_FORK in prose)
