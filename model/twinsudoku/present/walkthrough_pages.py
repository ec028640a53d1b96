"""Lays walkthroughs out on A4 pages: the puzzle, the steps with their pictures, the solutions."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from twinsudoku.base.grid import cell_name
from twinsudoku.formats.handout import Handout, byline
from twinsudoku.present.canvas import paint_pages
from twinsudoku.present.diagram import SHADING, Diagram, KeyLine
from twinsudoku.present.escaping import printable
from twinsudoku.present.fonts import lacking
from twinsudoku.present.picture import PAPERS
from twinsudoku.present.shapes import POINTS_PER_CELL, Label, Placed, Shape, Sheet
from twinsudoku.present.typesetting import (
    Extent,
    Strip,
    grids_in_a_row,
    height_of,
    paragraph,
    stacked,
)
from twinsudoku.present.walkthrough_picture import KEY, StepPictures
from twinsudoku.present.walkthrough_text import Paragraph, stretches, summary
from twinsudoku.present.wording import spelt
from twinsudoku.rules import definitions_in
from twinsudoku.rules.across import coded_cells
from twinsudoku.walkthrough import Account

_POINT = 1 / POINTS_PER_CELL
_MM = 72 / 25.4 * _POINT
_PAGE = tuple(side * _MM for side in PAPERS["a4"])
_MARGIN, _GAP, _INDENT = 15 * _MM, 5 * _MM, 17 * _MM
_WIDTH, _HEIGHT = (side - 2 * _MARGIN for side in _PAGE)
_TEXT, _HEADING, _TITLE = 9 * _POINT, 13 * _POINT, 20 * _POINT
_NARROWEST_TEXT = 65 * _MM
_TIE = "\N{MIDDLE DOT}"
"""As wide as a space, for which it stands while lines are broken."""
_SINGLES = (
    "Cells are named by row (r) and column (c). Among singles, a digit with a house has no other "
    "place in that house, and one without is the last candidate of its cell. A placed digit is "
    "struck from every cell that sees it."
)

_Block = list[Strip]
"""It is split only if no page could hold it."""


def walkthrough_pdf(accounts: Sequence[Account], notify: Callable[[str], None]) -> bytes:
    """The pages are for players, so they do not name the setter's files."""
    boards = [each.board for each in accounts]
    titles = [printable(board.title) for board in boards]
    if len(boards) > 1:
        titles = [f"Puzzle {n}{f': {t}' * bool(t)}" for n, t in enumerate(titles, 1)]
    own = [each.sentence for board in boards for each in definitions_in(board.rules).values()]
    if letters := lacking(printable("".join([*titles, *own, *(b.author for b in boards)]))):
        notify(f"no installed font has {letters[:20]}, so a stand-in is drawn for each")
    pages = (
        page
        for account, title in zip(accounts, titles, strict=True)
        for page in _filled(_blocks(account, title or "Walkthrough"))
    )
    sheets = (_sheet(number, strips) for number, strips in enumerate(pages, 1))
    title, author = (titles[0], printable(boards[0].author)) if len(boards) == 1 else ("", "")
    return paint_pages(sheets, title, author, is_long=True)


def _blocks(account: Account, title: str) -> Iterator[_Block]:
    board, diagram = account.board, Diagram(Handout(account.board))
    count, *verdict = summary(account)
    yield [
        *paragraph(title, _WIDTH, _TITLE, bold=True),
        *paragraph(printable(byline(board.author)), _WIDTH, _HEADING),
        *paragraph(" ".join([count[0].upper() + count[1:], *verdict]), _WIDTH, _TEXT),
        *_illustrated([diagram.unsolved()], diagram.extent, lambda w: _key(diagram.rules(), w)),
    ]
    if account.sheet:
        yield from _steps(account, StepPictures(board, account.sheet), diagram.extent)
    if account.grids:
        yield from _solutions(account, diagram)


def _steps(account: Account, pictures: StepPictures, extent: Extent) -> Iterator[_Block]:
    forks = [at for at, each in enumerate(account.moments) if each.name == "fork"]
    hard = {at for at, each in enumerate(account.moments) if each.level != "singles"} | {*forks}
    yield _key([KeyLine(_SINGLES), *(KEY if hard else ())], _WIDTH)
    for name, paragraphs in stretches(account, _TIE):
        head = _heading(name or "Steps")
        for each in paragraphs:
            if each.steps.start in hard:
                layers = pictures.layers(account.moments[each.steps.start])
                yield head + _illustrated(layers, extent, partial(_beside, each))
            else:
                yield head + _numbered(each)
            head = []


def _heading(text: str) -> _Block:
    return [Strip(_GAP / 2), *paragraph(text, _WIDTH, _HEADING, bold=True)]


def _key(lines: Iterable[KeyLine], width: float) -> _Block:
    return [s for text, sample in lines for s in paragraph(text, width, _TEXT, sample=sample)]


def _beside(step: Paragraph, width: float) -> _Block:
    """Each link of a chain starts a line."""
    pieces = re.split(r"(?<=[;.]) (?=\(\d+\) |But now)|(?<=Then) (?=\(1\) )", step.text)
    text = [strip for piece in pieces for strip in paragraph(piece, width, _TEXT)]
    return [*paragraph(f"{step.label} {step.name}", width, _TEXT, bold=True), *text]


def _numbered(step: Paragraph) -> _Block:
    strips: _Block = []
    for height, ((shapes, _, _),) in paragraph(
        f"{step.name}: {step.text}", _WIDTH - _INDENT, _TEXT
    ):
        (line,) = (each for each in shapes if isinstance(each, Label))
        labels: list[Shape] = [
            replace(line, text=line.text.replace(_TIE, " ")) if len(step.steps) > 1 else line
        ]
        if not strips:
            labels.append(replace(line, at=(-_INDENT, line.at[1]), text=step.label, bold=True))
        strips.append(Strip(height, [Placed(labels, (_INDENT, 0))]))
    return strips


def _illustrated(
    layers: list[list[Shape]], extent: Extent, words: Callable[[float], _Block]
) -> _Block:
    """The words stand beside the grid if there is room. A page holds three 9x9 grids."""
    cell = min((8.6 if 6 < extent.width <= 11 else 11) * _MM, _WIDTH / extent.width)
    corner = (-extent.left * cell, _GAP / 2 - extent.top * cell)
    grid = Strip(extent.height * cell + _GAP, [Placed(shapes, corner, cell) for shapes in layers])
    left = extent.width * cell + _GAP
    if _WIDTH - left < _NARROWEST_TEXT or height_of(text := words(_WIDTH - left)) > _HEIGHT / 2:
        return [*words(_WIDTH), grid]
    height = max(grid.height, height_of(text) + _GAP)
    return [Strip(height, [*grid.parts, *stacked(text, (left, _GAP / 2))])]


def _solutions(account: Account, diagram: Diagram) -> Iterator[_Block]:
    board, grids, extent = account.board, account.grids, diagram.extent
    shapes = [*diagram.solutions(grids[0], grids[-1]).values()]
    names = [f"Branch {side}" if account.report.fork else f"Solution {side}" for side in (1, 2)]
    named = [*zip(names, shapes, strict=True)] if len(grids) == 2 else [("", shapes[0])]
    cell = min(9 * _MM, (_WIDTH - _GAP) / len(grids) / extent.width)
    lines = [SHADING] * (len(grids) == 2)
    if cells := coded_cells(board.rules):
        where = ", ".join(cell_name(each, board.size) for each in cells)
        codes = (spelt(board, "".join(grid[each] for each in cells)) for grid in grids)
        read = " and ".join(
            f"{code}{f' in {name.lower()}' * bool(name)}"
            for code, (name, _) in zip(codes, named, strict=True)
        )
        lines.append(KeyLine(f"The lettered cells ({where}) read {read}."))
    yield [
        *_heading("Solutions" if len(grids) == 2 else "Solution"),
        grids_in_a_row(named, extent, _TEXT, _GAP, cell),
        *_key(lines, _WIDTH),
    ]


def _filled(blocks: Iterable[_Block]) -> Iterator[list[Strip]]:
    page: list[Strip] = []
    for block in blocks:
        for piece in [block] if height_of(block) <= _HEIGHT else [[strip] for strip in block]:
            if page and height_of(page) + height_of(piece) > _HEIGHT:
                yield page
                page = []
            page += piece
    yield page


def _sheet(number: int, strips: list[Strip]) -> Sheet:
    foot = Label((_PAGE[0] / 2, _PAGE[1] - 0.6 * _MARGIN), str(number), 8 * _POINT, "#555555")
    return Sheet(_PAGE[0], _PAGE[1], [*stacked(strips, (_MARGIN, _MARGIN)), Placed([foot])])
