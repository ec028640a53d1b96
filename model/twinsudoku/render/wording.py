"""What the terminal and the pictures say about a result, in plain ASCII."""

from twinsudoku.board import Board
from twinsudoku.grid import SYMBOLS
from twinsudoku.render.escaping import plain
from twinsudoku.result import Result

GRID_NAMES = ("Puzzle", "First solution", "Second solution")

_PROOFS = {
    "cpsat": "CP-SAT",
    "scan": "a scan of every solution",
    "theorem": "a theorem",
}
_WITHOUT_PAIR = {
    "infeasible": "No twin pair exists",
    "unknown": "A twin pair may exist, but none was found",
    "error": "The board could not be solved",
}


def heading(board: Board, result: Result) -> str:
    name = result.name or board.name
    both = board.title and name and board.title != name
    return plain(f"{board.title} ({name})" if both else board.title or name)


def spelt(board: Board, grid: str) -> str:
    """Return a grid or a puzzle in the board's own alphabet."""
    return "".join(board.alphabet[SYMBOLS.index(symbol)] for symbol in grid)


def findings(board: Board, result: Result) -> list[str]:
    """Return the outcome as sentences, the most important first."""
    if result.puzzle is None:
        reason = f": {plain(result.reason).rstrip('.')}" if result.reason else ""
        return [f"{_WITHOUT_PAIR[result.status]}{reason}."]
    sentences = [_distance(board, result), _clues(result)]
    if result.givens == "first":
        sentences.append("Only the first solution has to hold the board's givens.")
    return sentences


def _distance(board: Board, result: Result) -> str:
    differ = f"{result.differing} of {board.size**2} cells differ"
    proof = f", by {_PROOFS[result.bound_source]}" if result.bound_source else ""
    if result.status == "optimal":
        return f"{differ}: proved best{proof}."
    is_trivial = result.bound_source == "theorem" and result.bound == board.size**2
    bound = "" if result.bound is None or is_trivial else f"; at most {result.bound} can{proof}"
    return f"{differ}: not proved best{bound}."


def _clues(result: Result) -> str:
    clues = f"{result.clues} clue{'' if result.clues == 1 else 's'}"
    if result.keep_givens:
        clues += " with the givens kept"
    if not result.minimal:
        return f"{clues}; thinning was cut short, so some may be spare."
    return f"{clues}; minimal: {'no other' if result.keep_givens else 'none'} can go."
