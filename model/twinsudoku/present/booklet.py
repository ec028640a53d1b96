"""Lays results out on pages for print: numbered puzzles, and their answers at the back."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from twinsudoku.formats.handout import Handout, byline
from twinsudoku.present.diagram import SHADING, Diagram, KeyLine
from twinsudoku.present.escaping import printable
from twinsudoku.present.fonts import wrapped
from twinsudoku.present.shapes import POINTS_PER_CELL, Label, Placed, Shape, Sheet
from twinsudoku.present.solved import Solved
from twinsudoku.present.typesetting import Strip, grids_in_a_row, height_of, paragraph, stacked
from twinsudoku.present.wording import answer_notes

_POINT = 1 / POINTS_PER_CELL
_MM = 72 / 25.4 * _POINT

_MARGIN = 15 * _MM
_FOOT = 4 * _MM
"""What the page's number needs beyond the margin."""
_GAP = 6 * _MM
_TEXT, _HEADING, _TITLE = 9 * _POINT, 12 * _POINT, 20 * _POINT
_LARGEST_CELL, _COMFORTABLE_CELL, _SMALLEST_CELL = 13 * _MM, 8.3 * _MM, 7.5 * _MM
"""A smaller cell has no room for pencil marks."""
_ANSWER_CELL = 5.2 * _MM
_SLACK = 0.1 * _MM
"""Keeps rounding from pushing a perfect fit onto the next page."""
_GREY = "#555555"
_TWO_GRIDS = "Use one grid for each solution."


class _Article(NamedTuple):
    """A puzzle or an answer. It is split only if no page could hold it."""

    name: str
    strips: list[Strip]


class Booklet:
    def __init__(self, millimetres: tuple[float, float], title: str, author: str) -> None:
        self._size = width, height = [side * _MM for side in millimetres]
        self._width, self._height = width - 2 * _MARGIN, height - 2 * _MARGIN - _FOOT
        self._title, self._author = printable(title), printable(author)

    def pages(self, solved: Sequence[Solved], *, answers: bool) -> Iterator[Sheet]:
        """Every result must have a puzzle."""
        named = [(f"Puzzle {number}", each) for number, each in enumerate(solved, 1)]
        masthead = [
            *paragraph(self._title, self._width, _TITLE, bold=True),
            *paragraph(byline(self._author), self._width, _HEADING),
        ]
        masthead += [Strip(_GAP / 2)] * bool(masthead)
        # The first page holds two puzzles at most.
        rooms = chain([self._height - height_of(masthead)] * 2, repeat(self._height))
        puzzles = (self._puzzle(name, each.handout, next(rooms)) for name, each in named)
        sections = [self._filled(masthead, puzzles)]
        if answers:
            opening = [
                *paragraph("Answers", self._width, _TITLE, bold=True),
                *paragraph(SHADING.sentence, self._width, _TEXT, sample=SHADING.sample),
                Strip(_GAP / 2),
            ]
            sections.append(self._filled(opening, (self._answer(*each) for each in named)))
        for number, strips in enumerate((page for each in sections for page in each), 1):
            parts = [*stacked(strips, (_MARGIN, _MARGIN)), self._footer(number)]
            yield Sheet(self._size[0], self._size[1], parts)

    def _puzzle(self, name: str, handout: Handout, room: float) -> _Article:
        """The grid is printed twice, once for each solution. `room` is a page's free height."""
        diagram = Diagram(handout)
        puzzle, extent, shapes = diagram.puzzle, diagram.extent, diagram.unsolved()
        title, author = printable(puzzle.title), printable(puzzle.author)
        heading = f"{name}: {title}" if title and title != self._title else name
        head = paragraph(heading, self._width, _HEADING, bold=True)
        if author != self._author:
            head += paragraph(byline(author), self._width, _TEXT)
        task = " ".join([*(line.sentence for line in diagram.instructions()), _TWO_GRIDS])
        text = [
            strip
            for sentence, sample in (*diagram.rules(), KeyLine(task))
            for strip in paragraph(sentence, self._width, _TEXT, sample=sample)
        ]

        def cell_within(height: float, rows: int) -> float:
            bare_row = self._row([], diagram, 0).height
            left = height - height_of([*head, *text]) - _SLACK
            return min((left / rows - bare_row) / extent.height, self._width / extent.width)

        beside, copy = self._side_by_side(diagram), ("", shapes)
        on_half_a_page = min(beside, cell_within((room - _GAP) / 2, 1))
        if on_half_a_page >= _COMFORTABLE_CELL:
            return _Article(name, [*head, self._row([copy] * 2, diagram, on_half_a_page), *text])
        cell = cell_within(room, 2)
        if beside >= _COMFORTABLE_CELL or beside >= max(cell, _SMALLEST_CELL):
            return _Article(name, [*head, self._row([copy] * 2, diagram, beside), *text])
        if cell < _SMALLEST_CELL:  # a page for each copy
            cell = min(self._width / extent.width, 0.75 * room / extent.height)
        row = self._row([copy], diagram, cell)
        return _Article(name, [*head, row, *text, row])

    def _answer(self, name: str, solved: Solved) -> _Article:
        board, result, handout = solved
        diagram = Diagram(handout)
        cell = min(self._side_by_side(diagram), _ANSWER_CELL)
        return _Article(
            name,
            [
                *paragraph(name, self._width, _HEADING, bold=True),
                self._row([*diagram.solutions(result.first, result.second).items()], diagram, cell),
                *paragraph(" ".join(answer_notes(board, result)), self._width, _TEXT),
            ],
        )

    def _side_by_side(self, diagram: Diagram) -> float:
        """Return the side of the largest cell that lets two grids share a row."""
        return (self._width - _GAP) / 2 / diagram.extent.width

    def _row(
        self, grids: Sequence[tuple[str, list[Shape]]], diagram: Diagram, cell: float
    ) -> Strip:
        cell = min(cell, _LARGEST_CELL)
        row = grids_in_a_row(grids, diagram.extent, _TEXT, _GAP, cell)
        spare = self._width - diagram.extent.width * cell if len(grids) == 1 else 0
        return Strip(row.height, stacked([row], (spare / 2, 0)))

    def _filled(self, opening: list[Strip], articles: Iterable[_Article]) -> Iterator[list[Strip]]:
        """Yield the strips of each page of a section. Its opening is never left alone."""
        page = opening
        for place, (name, strips) in enumerate(articles):
            if place and height_of(page) + _GAP + height_of(strips) > self._height:
                yield page
                page = []
            elif place:
                page.append(Strip(_GAP))
            used = height_of(page)
            for strip in strips:
                if used + strip.height > self._height:
                    yield page
                    page = paragraph(f"{name}, continued", self._width, _HEADING, bold=True)
                    used = height_of(page)
                page.append(strip)
                used += strip.height
        yield page

    def _footer(self, number: int) -> Placed:
        size, y = 8 * _POINT, self._size[1] - _MARGIN + _FOOT / 2
        lines = wrapped(self._title, 0.85 * self._width / size)
        title = "".join(lines[:1]) + "..." * (len(lines) > 1)
        return Placed(
            [
                Label((_MARGIN, y), title, size, _GREY, align="left"),
                Label((_MARGIN + self._width, y), str(number), size, _GREY, align="right"),
            ]
        )
