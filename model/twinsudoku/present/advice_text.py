"""Advice for a person. It is also a board file: pencil marks, then comments, then the rules."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from twinsudoku.advice import Analysis, ExtraGiven
from twinsudoku.base.grid import BLANK, cell_name, filled_cells
from twinsudoku.core.board import Board
from twinsudoku.core.clues import local_rules
from twinsudoku.core.question import puzzle_rules
from twinsudoku.present.escaping import plain
from twinsudoku.present.wording import spelt
from twinsudoku.rules import layout_of, rule_lines
from twinsudoku.rules.contents import Only

_WIDTH = 100
_MOST_UNDECIDED = 20


class AdviceText:
    """The advice on the boards of one file, whose rules can only come last."""

    def __init__(self) -> None:
        self._rules: list[str] | None = None
        self._are_shared = True
        self._gap: list[str] = []

    def of(self, board: Board, analysis: Analysis) -> list[str]:
        lines, self._gap = [*self._gap, *_advice(board, analysis)], [""]
        if not analysis.reason:
            # The marks already say what an `only` rule does.
            kept = [rule for rule in puzzle_rules(board) if not isinstance(rule, Only)]
            rules = rule_lines(kept, board.size)
            self._are_shared &= self._rules in (None, rules)
            self._rules = rules
        return lines

    def ending(self) -> list[str]:
        if not self._are_shared:
            return ["", "# These boards differ in their rules, so those are left out."]
        return ["", "[rules]", *self._rules] if self._rules else []


def _advice(board: Board, analysis: Analysis) -> Iterator[str]:
    yield plain(f"# {board.name}: {_solutions(analysis)}")
    if analysis.reason:
        yield from _blame(board, analysis)
    else:
        cells = zip(analysis.candidates, analysis.undecided_candidates, strict=True)
        possible = ["".join(sorted(proved + unproved)) for proved, unproved in cells]
        yield from _pencil_marks(board, [spelt(board, digits) for digits in possible])
        yield from _settled(board, analysis, possible)
        yield from _additions(board, analysis)
        yield from _spares(analysis)
    yield from _undecided(board, analysis)


def _solutions(analysis: Analysis) -> str:
    if analysis.reason:
        return f"{analysis.reason}."
    if not analysis.solutions:
        return "no solution was found within the limit, though there may be some."
    number = f"{analysis.solutions:,} solution{'' if analysis.solutions == 1 else 's'}"
    return f"{number}." if analysis.exact else f"at least {number}."


def _pencil_marks(board: Board, marks: list[str]) -> Iterator[str]:
    size = board.size
    rows = [marks[start : start + size] for start in range(0, size * size, size)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    height, width = _box_shape(board)
    stacks = list(pairwise(range(0, size + 1, width)))
    ruler = "+".join(["", *("-" * (sum(widths[a:b]) + 2 * width) for a, b in stacks), ""])
    for number, row in enumerate(rows):
        if number % height == 0:
            yield ruler
        padded = list(map(str.ljust, row, widths))
        yield "|".join(["", *(f" {'  '.join(padded[a:b])} " for a, b in stacks), ""])
    yield ruler


def _box_shape(board: Board) -> tuple[int, int]:
    """A board without rectangular boxes is drawn as a single one."""
    size = board.size
    shapes = {
        (len({cell // size for cell in region}), len({cell % size for cell in region}))
        for region in layout_of(size, board.rules).regions
    }
    height, width = shapes.pop() if len(shapes) == 1 else (size, size)
    return (height, width) if height * width == size else (size, size)


def _settled(board: Board, analysis: Analysis, possible: list[str]) -> Iterator[str]:
    if analysis.solutions > 1 or (analysis.solutions and not analysis.exact):
        settled = [
            digits if len(digits) == 1 and given == BLANK else ""
            for digits, given in zip(possible, board.givens, strict=True)
        ]
        yield from _listed("Settled cells", _by_cell(board, settled), _none(analysis))


def _additions(board: Board, analysis: Analysis) -> Iterator[str]:
    def effect(addition: ExtraGiven) -> str:
        return (
            f"Two solutions, {addition.differing} apart" if addition.differing else "One solution"
        )

    if analysis.exact and analysis.solutions == 1:
        yield "# It needs no further digit."
    elif not analysis.additions:
        yield from _listed("Digits that would leave one or two solutions", [], _none(analysis))
    else:
        yield "# One more given would leave:"
        for outcome, alike in groupby(analysis.additions, effect):
            digits = [f"{each.cell}={board.alphabet[each.digit]}" for each in alike]
            yield from _listed(f"  {outcome}", digits)


def _spares(analysis: Analysis) -> Iterator[str]:
    spare = [*analysis.spare_givens, *analysis.spare_rules]
    yield from _listed("Spare clues, of which any one can go", spare, _none(analysis))


def _blame(board: Board, analysis: Analysis) -> Iterator[str]:
    """Without a solution, a clue that is not spare is one whose loss brings some back."""
    blameless = {*analysis.spare_givens, *analysis.undecided_givens}
    names = (cell_name(cell, board.size) for cell in filled_cells(board.givens))
    blamed = [name for name in names if name not in blameless]
    blameless = {*analysis.spare_rules, *analysis.undecided_rules}
    lines = (rule.line(board.size) for rule in local_rules(board.rules))
    blamed += [line for line in lines if line not in blameless]
    yield from _listed("Clues whose loss alone brings back a solution", blamed, _none(analysis))


def _undecided(board: Board, analysis: Analysis) -> Iterator[str]:
    if analysis.finished:
        return
    yield "# It stopped early; a longer --time-limit may decide these:"
    cells = zip(analysis.undecided_additions, analysis.undecided_candidates, strict=True)
    proved = [
        "".join(each for each in digits if each not in unproved) for digits, unproved in cells
    ]
    for question, items in (
        ("Pencil marks that may be in no solution", _by_cell(board, analysis.undecided_candidates)),
        ("Other digits that may leave one or two solutions", _by_cell(board, proved)),
        ("Clues that may be spare", [*analysis.undecided_givens, *analysis.undecided_rules]),
    ):
        if len(items) > _MOST_UNDECIDED:
            items[_MOST_UNDECIDED:] = [f"and {len(items) - _MOST_UNDECIDED} more that --json lists"]
        if items:
            yield from _listed(f"  {question}", items)


def _none(analysis: Analysis) -> str:
    return "none" if analysis.finished else "none found"


def _by_cell(board: Board, digits: Sequence[str]) -> list[str]:
    return [f"{cell_name(c, board.size)}={spelt(board, d)}" for c, d in enumerate(digits) if d]


def _listed(label: str, items: list[str], otherwise: str = "") -> list[str]:
    """Lines break between items, so the spaces within one are hidden from the wrapping."""
    text = ", ".join(item.replace(" ", "\0") for item in items) or otherwise
    indent = "#" + " " * (len(label) - len(label.lstrip()) + 3)
    lines = textwrap.wrap(
        f"# {label}: {text}.",
        _WIDTH,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [plain(line.replace("\0", " ")) for line in lines]
