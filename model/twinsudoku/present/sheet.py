"""Lays a picture out: a heading, the grids in a row, the instructions and a key to the rules."""

from twinsudoku.formats.handout import byline
from twinsudoku.present.diagram import SHADING, Diagram, KeyLine
from twinsudoku.present.escaping import printable
from twinsudoku.present.shapes import Sheet
from twinsudoku.present.solved import Solved
from twinsudoku.present.typesetting import grids_in_a_row, height_of, paragraph, stacked
from twinsudoku.present.wording import GRID_NAMES, answer_summary, changes_made, findings, heading
from twinsudoku.rules import layout_of
from twinsudoku.rules.across import PairRule

_MARGIN = 0.7
_GAP = 0.9
_NARROWEST = 13
_NARROWEST_ALONE = 9


def lay_out(solved: Solved, *, puzzle_only: bool = False) -> Sheet:
    """With `puzzle_only` it is for the player, and has nothing of the solutions or the search."""
    board, result, handout = solved
    diagram = Diagram(handout)
    puzzle, extent = diagram.puzzle, diagram.extent
    if puzzle_only:
        title, grids = puzzle.title, {"": diagram.unsolved()}
        lines = [*diagram.rules(), *diagram.instructions(), *diagram.text()]
    else:
        title = heading(puzzle.title, result.name or board.name)
        grids = {GRID_NAMES[0] if result.puzzle else "Board": diagram.unsolved()}
        grids |= diagram.solutions(result.first, result.second)
        lines = [*diagram.instructions(), *_findings(solved)]
        lines += [SHADING] * (len(grids) > 2) + [*diagram.rules(), *diagram.text()]
        layout = layout_of(board.size, () if handout.solution else board.rules)
        lines += (KeyLine(rule.sentence(layout, None)) for rule in layout.rules_of(PairRule))

    narrowest = _NARROWEST_ALONE if puzzle_only else _NARROWEST
    width = max(len(grids) * (extent.width + _GAP) - _GAP, narrowest)
    size = max(0.3, width / 48) if puzzle_only else max(0.36, width / 75)  # a wide one is shrunk
    strips = [
        *paragraph(printable(title), width, 1.35 * size, bold=True),
        *paragraph(printable(byline(puzzle.author)), width, size),
        grids_in_a_row([*grids.items()], extent, size, _GAP),
    ]
    for sentence, sample in lines:
        strips += paragraph(sentence, width, size, sample=sample)
    parts = stacked(strips, (_MARGIN, _MARGIN))
    return Sheet(width + 2 * _MARGIN, height_of(strips) + 2 * _MARGIN, parts)


def _findings(solved: Solved) -> list[KeyLine]:
    board, result, handout = solved
    if handout.solution:  # they are about both branches
        return []
    if result.puzzle and result.bound is None:  # a board that no search made
        return [KeyLine(f"{answer_summary(result)}.")]
    # Nothing here has tested a saved result's proof, so the picture says whose word it is.
    lines = [" ".join(["The search reported:", *findings(board, result)])]
    lines += changes_made(board, handout.puzzle) if result.changes else []
    return list(map(KeyLine, lines))
