"""What the terminal and the pictures say about a result, in plain ASCII."""

from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, differing_cells, filled_cells
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import LEVELS
from twinsudoku.present.escaping import plain
from twinsudoku.rules import layout_of
from twinsudoku.rules.across import Across, Code
from twinsudoku.rules.definition import is_definition

GRID_NAMES = ("Puzzle", "First solution", "Second solution")

_RELATED = "The grids are related: each is the other, rearranged and relabelled."
_UNRELATED = "The grids are unrelated: no symmetry and relabelling turns one into the other."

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


def heading(title: str, name: str) -> str:
    """For the setter, who also wants to know the file."""
    return f"{title} ({name})" if title and name and title != name else title or name


def spelt(board: Board, grid: str) -> str:
    """Return a grid or a puzzle in the board's own alphabet."""
    return "".join(board.alphabet[SYMBOLS.index(symbol)] for symbol in grid)


def changes_made(board: Board, puzzle: Board) -> list[str]:
    """Return what the board has gained and lost."""
    own, kept = dict.fromkeys(puzzle_rules(board)), dict.fromkeys(puzzle_rules(puzzle))
    lists = {
        "Added": [rule.line(board.size) for rule in kept if rule not in own],
        "Removed": [rule.line(board.size) for rule in own if rule not in kept],
        "Digits added": _digits_only_in(puzzle, board),
        "Digits removed": _digits_only_in(board, puzzle),
    }
    return [plain(f"{opening}: {'; '.join(items)}.") for opening, items in lists.items() if items]


def _digits_only_in(ours: Board, theirs: Board) -> list[str]:
    symbols = spelt(ours, ours.givens)
    cells = (c for c in filled_cells(ours.givens) if ours.givens[c] != theirs.givens[c])
    return [f"{cell_name(cell, ours.size)}={symbols[cell]}" for cell in cells]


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
    """Return the outcome as sentences for the setter, the most important first."""
    if result.puzzle is None:
        return [_why_no_pair(result)]
    sentences = [_distance(board, result), _clues(board, result)]
    if result.changes is not None:
        changes = _counted(result.changes, "change")
        sentences.append(f"{changes} to the board, of at most {result.max_changes}.")
    if result.related is not None:
        sentences.append(_RELATED if result.related else _UNRELATED)
        sentences.append(_difficulty(result))
    if result.givens == "first":
        sentences.append("Only the first solution has to hold the board's givens.")
    return sentences


def answer_summary(result: Result) -> str:
    """Return what a player may read once the puzzle is done."""
    differing = len(differing_cells(result.first or "", result.second or ""))
    return f"{differing} cells differ{'; the grids are related' * bool(result.related)}"


def code_notes(board: Board) -> list[str]:
    layout = layout_of(board.size, board.rules)
    return [code.sentence(layout, None) for code in layout.rules_of(Code)]


def _why_no_pair(result: Result) -> str:
    reason = plain(result.reason or "").rstrip(".")
    return f"{_WITHOUT_PAIR[result.status]}{f' ({reason})' * bool(reason)}."


def _distance(board: Board, result: Result) -> str:
    differ = f"{result.differing} of {board.size**2} cells differ"
    proof = _PROOFS[result.bound_source] if result.bound_source else ""
    if result.max_changes is not None:
        differ += f" within {_counted(result.max_changes, 'change')}"
        proof = "a scan of all such puzzles" if result.bound_source == "scan" else proof
    if result.status == "optimal":
        is_all = result.differing == board.size**2
        return f"{differ}: proved best{f', by {proof}' * bool(proof and not is_all)}."
    if result.bound is None or result.bound >= board.size**2 or not proof:
        return f"{differ}: not proved best."
    return f"{differ}: not proved best, but {proof} rules out more than {result.bound}."


def _difficulty(result: Result) -> str:
    if not result.logic:
        unrated = "" if LEVELS[-1] in result.rated_levels else ", and there was no time for more"
        tried = "".join(f" up to {level}" for level in result.rated_levels[-1:])
        return f"No fair fork was found{tried}{unrated}; --logic asks for a puzzle that has one."
    score = f", score {result.score:.2f}" if result.score else ""
    branches = f"; with the fork's digit given, {' and '.join(result.branches or ())}"
    return f"Level {result.logic}{score}{branches * bool(result.branches)}."


def _clues(board: Board, result: Result) -> str:
    own = {rule.line(board.size) for rule in board.rules}
    marks = sum(not (line in own or is_definition(line)) for line in result.puzzle_rules or ())
    clues = _counted(result.clues or 0, "clue" if result.clue_kinds == "digits" else "digit")
    clues += f" and {_counted(marks, 'mark')}" if marks else ""
    if result.pattern and result.clue_kinds == "digits":
        return f"{clues}, which fill the pattern."
    kept = [
        f"the symmetry {result.symmetry}{' in the digits only' * (result.free_marks and marks > 0)}"
    ]
    kept *= bool(result.symmetry)
    kept += ["the givens kept"] * result.keep_givens
    clues += f", with {' and '.join(kept)}" if kept else ""
    if not result.minimal:
        return f"{clues}; thinning was cut short, so some may be spare."
    if result.minimum:
        return f"{clues}; minimum: it is proved that these two grids allow no fewer."
    has_pinned = result.keep_givens or result.pattern
    cost = " without a third solution or the loss of the fair fork" * bool(result.required_logic)
    which = "no other" if has_pinned else "none"
    which = which if result.max_changes is None else f"no{' other' * bool(has_pinned)} added clue"
    return f"{clues}; minimal: {which} can go{cost}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
