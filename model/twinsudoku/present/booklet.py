"""Lays puzzles out on pages for print: numbered puzzles, and their answers at the back."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple, Self

from twinsudoku.formats.handout import TWO_SOLUTIONS, Handout, byline
from twinsudoku.present.diagram import SHADING, Diagram, KeyLine
from twinsudoku.present.escaping import printable
from twinsudoku.present.fonts import wrapped
from twinsudoku.present.shapes import POINTS_PER_CELL, Label, Placed, Shape, Sheet
from twinsudoku.present.solved import Solved
from twinsudoku.present.typesetting import (
    Extent,
    Strip,
    grids_in_a_row,
    height_of,
    paragraph,
    stacked,
)
from twinsudoku.present.wording import answer_summary, code_notes

_POINT = 1 / POINTS_PER_CELL
_MM = 72 / 25.4 * _POINT

_MARGIN = 15 * _MM
_FOOT = 4 * _MM
"""What the page's number needs beyond the margin."""
_GAP = 6 * _MM
_NOTE, _TEXT, _HEADING, _TITLE = 8 * _POINT, 9 * _POINT, 12 * _POINT, 20 * _POINT
_LARGEST_CELL, _COMFORTABLE_CELL, _SMALLEST_CELL = 13 * _MM, 8.3 * _MM, 7.5 * _MM
"""A smaller cell has no room for pencil marks."""
_ANSWER_CELLS = [step / 5 * _MM for step in range(45, 19, -1)]
"""From 9 mm down to 4, which is what a newspaper gives its answers."""
_MOST_ANSWERS_IN_A_ROW = 3
_SLACK = 0.1 * _MM
"""Keeps rounding from pushing a perfect fit onto the next page."""
_GREY = "#555555"
_TWO_GRIDS = "Use one grid for each solution."
_EACH_HAS_TWO = f"Each puzzle has exactly two solutions. Find both. {_TWO_GRIDS}"
_ANSWER_KEY = f"The first solution is on the left. {SHADING.sentence}"


class _Article(NamedTuple):
    """A puzzle, a row of answers, or the rules. It is split only if no page could hold it."""

    name: str
    strips: list[Strip]


class _Answer(NamedTuple):
    name: str
    heading: str
    grids: list[tuple[str, list[Shape]]]
    extent: Extent
    codes: str

    def cell_within(self, width: float) -> float:
        count = len(self.grids)
        return (width - (count - 1) * _GAP / 2) / count / self.extent.width

    def strips(self, width: float, cell: float) -> list[Strip]:
        """It stands in the middle of a column of this width."""
        fitting = self.cell_within(width)
        spare = min(max(fitting - cell, 0) * len(self.grids) * self.extent.width, width / 2)
        strips = [
            *paragraph(self.heading, width - spare / 2, _NOTE, bold=True),
            grids_in_a_row(self.grids, self.extent, _NOTE / 2, _GAP / 2, min(cell, fitting)),
            *paragraph(self.codes, width - spare / 2, _NOTE),
        ]
        return [Strip(each.height, stacked([each], (spare / 2, 0))) for each in strips]


class _Preface(NamedTuple):
    """What holds for every puzzle, and so is said once."""

    rules: Sequence[KeyLine] = ()
    has_two_solutions: bool = False
    text: Sequence[KeyLine] = ()

    @classmethod
    def of(cls, handouts: Sequence[Handout]) -> Self:
        if len(handouts) == 1:
            return cls()
        first, *others = map(Diagram, handouts)
        theirs = [[*each.rules()] for each in others]
        return cls(
            [line for line in first.rules() if all(line in lines for lines in theirs)],
            all(each.has_two_solutions for each in handouts),
            first.text() if len({each.text for each in handouts}) == 1 else (),
        )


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
        preface = _Preface.of([each.handout for each in solved])
        common = [*preface.rules, *[KeyLine(_EACH_HAS_TWO)] * preface.has_two_solutions]
        said = self._heading("In every puzzle") * bool(common) + self._lines(
            [*common, *preface.text]
        )
        front = [_Article("The rules", said)] * bool(said)
        left = self._height - height_of([*masthead, *said]) - _GAP * len(front)
        # The first page holds two puzzles at most, and none if the rules take most of it.
        rooms = chain([left] * 2 * (left > self._height / 2), repeat(self._height))
        puzzles = (self._puzzle(name, each.handout, preface, next(rooms)) for name, each in named)
        pages = chain(
            self._filled(masthead, chain(front, puzzles)), self._answers(named) if answers else ()
        )
        for number, strips in enumerate(pages, 1):
            parts = [*stacked(strips, (_MARGIN, _MARGIN)), self._footer(number)]
            yield Sheet(self._size[0], self._size[1], parts)

    def _puzzle(self, name: str, handout: Handout, preface: _Preface, room: float) -> _Article:
        """The grid is printed once for each solution told of. `room` is a page's free height."""
        diagram = Diagram(handout)
        puzzle, extent, shapes = diagram.puzzle, diagram.extent, diagram.unsolved()
        title, author = printable(puzzle.title), printable(puzzle.author)
        level = "trial and error" if handout.needs_guessing else handout.level
        heading = f"{name}: {title}" if title and title != self._title else name
        head = self._heading(heading, label=(level or "").capitalize())
        if author != self._author:
            head += paragraph(byline(author), self._width, _TEXT)
        task = " ".join(line.sentence for line in diagram.instructions())
        task = task.replace(
            TWO_SOLUTIONS, "" if preface.has_two_solutions else f"{TWO_SOLUTIONS} {_TWO_GRIDS}"
        )
        rules = [line for line in diagram.rules() if line not in preface.rules]
        text = self._lines([*rules, KeyLine(task), *(() if preface.text else diagram.text())])

        def cell_within(height: float, rows: int) -> float:
            bare_row = self._row([], diagram, 0).height
            left = height - height_of([*head, *text]) - _SLACK
            return min((left / rows - bare_row) / extent.height, self._width / extent.width)

        beside, copies = self._side_by_side(diagram), [("", shapes)] * 2
        if not handout.has_two_solutions:
            beside, copies = (
                min(self._width / extent.width, 0.75 * room / extent.height),
                copies[:1],
            )
        on_half_a_page = min(beside, cell_within((room - _GAP) / 2, 1))
        if on_half_a_page >= _COMFORTABLE_CELL:
            return _Article(name, [*head, self._row(copies, diagram, on_half_a_page), *text])
        cell = cell_within(room, 2)
        if not copies[1:] or beside >= _COMFORTABLE_CELL or beside >= max(cell, _SMALLEST_CELL):
            return _Article(name, [*head, self._row(copies, diagram, beside), *text])
        if cell < _SMALLEST_CELL:  # a page for each copy
            cell = min(self._width / extent.width, 0.75 * room / extent.height)
        row = self._row(copies[:1], diagram, cell)
        return _Article(name, [*head, row, *text, row])

    def _answers(self, named: Sequence[tuple[str, Solved]]) -> list[list[Strip]]:
        """Return as few pages as will do, with the largest cells that keep them so few."""
        answers = []
        for name, (board, result, handout) in named:
            diagram = Diagram(handout)
            grids = [("", each) for each in diagram.solutions(result.first, result.second).values()]
            heading = f"{name}: {answer_summary(result)}" if grids[1:] else name
            codes = " ".join(code_notes(board)) if grids[1:] else ""
            answers.append(_Answer(name, heading, grids, diagram.extent, codes))
        key = [SHADING._replace(sentence=_ANSWER_KEY)] * any(each.grids[1:] for each in answers)
        opening = [
            *paragraph("Answers", self._width, _TITLE, bold=True),
            *self._lines(key),
            Strip(_GAP / 2),
        ]
        layouts = ([*self._filled(opening, self._in_rows(answers, cell))] for cell in _ANSWER_CELLS)
        return min(layouts, key=len)

    def _in_rows(self, answers: list[_Answer], cell: float) -> Iterator[_Article]:
        """A row has as many columns as leave each of its answers this cell."""

        def column(count: int) -> float:
            return (self._width + _GAP) / count - _GAP

        while answers:
            count = _MOST_ANSWERS_IN_A_ROW
            while count > 1 and any(a.cell_within(column(count)) < cell for a in answers[:count]):
                count -= 1
            row, answers, width = answers[:count], answers[count:], column(count)
            blocks = [each.strips(width, cell) for each in row]
            parts = (
                stacked(each, (place * (width + _GAP), 0)) for place, each in enumerate(blocks)
            )
            together = [Strip(max(map(height_of, blocks)), [*chain(*parts)])]
            yield _Article(row[0].name, together if blocks[1:] else blocks[0])

    def _heading(self, text: str, label: str = "") -> list[Strip]:
        first, *rest = paragraph(text, self._width * (0.8 if label else 1), _HEADING, bold=True)
        tag = Label((self._width, 0.73 * _HEADING), label, _HEADING, align="right")
        return [first._replace(parts=[*first.parts, *[Placed([tag])] * bool(label)]), *rest]

    def _lines(self, lines: Iterable[KeyLine]) -> list[Strip]:
        paragraphs = (paragraph(text, self._width, _TEXT, sample=sample) for text, sample in lines)
        return [*chain(*paragraphs)]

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
        page = [*opening]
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
                    page = self._heading(f"{name}, continued")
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
