"""What the terminal and the pictures say about a result, in plain ASCII."""

from twinsudoku.board import Board
from twinsudoku.grid import BLANK, SYMBOLS, cell_name
from twinsudoku.render.escaping import plain
from twinsudoku.result import Result
from twinsudoku.rules.across import LETTERS, Across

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


def lettered(puzzle: Board) -> str:
    """Return the givens in the board's alphabet, with a letter in each cell of a code."""
    letters = dict(zip(puzzle.lettered, LETTERS, strict=False))
    return "".join(letters.get(cell, s) for cell, s in enumerate(spelt(puzzle, puzzle.givens)))


def notices(board: Board, result: Result) -> list[str]:
    """Return what may surprise the user in a true result."""
    listed = {
        cell: None
        for rule in board.rules
        if isinstance(rule, Across) and rule.kind == "allow"
        for cell in rule.cells
    }
    given_away = [cell for cell in listed if result.puzzle and result.puzzle[cell] != BLANK]
    if not given_away:
        return []
    return [
        f"across ... allow also lets the grids agree, and the puzzle has a clue in "
        f"{' '.join(cell_name(cell, board.size) for cell in given_away)}; "
        "add across ... differ, or use a code rule"
    ]


def findings(board: Board, result: Result) -> list[str]:
    """Return the outcome as sentences, the most important first."""
    if result.puzzle is None:
        reason = f": {plain(result.reason).rstrip('.')}" if result.reason else ""
        return [f"{_WITHOUT_PAIR[result.status]}{reason}."]
    sentences = [_distance(board, result), _clues(board, result)]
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


def _clues(board: Board, result: Result) -> str:
    own = {rule.line(board.size) for rule in board.rules}
    marks = sum(line not in own for line in result.puzzle_rules or ())
    clues = _counted(result.clues or 0, "clue" if result.clue_kinds == "digits" else "digit")
    clues += f" and {_counted(marks, 'mark')}" if marks else ""
    if result.pattern and result.clue_kinds == "digits":
        return f"{clues}, which fill the pattern."
    clues += f", with the symmetry {result.symmetry}" if result.symmetry else ""
    if result.keep_givens:
        clues += " with the givens kept"
    if not result.minimal:
        return f"{clues}; thinning was cut short, so some may be spare."
    has_pinned = result.keep_givens or result.pattern
    return f"{clues}; minimal: {'no other' if has_pinned else 'none'} can go."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
