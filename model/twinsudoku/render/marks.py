"""Draws rules as setters do, and hands back those that a drawing would lose or blur.

Lines differ in width and pattern as well as in colour, so that they survive greyscale.
"""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from twinsudoku.board import Board, Rule
from twinsudoku.grid import BLANK
from twinsudoku.render.shapes import (
    INK,
    PAPER,
    Area,
    Disc,
    Label,
    Layer,
    Placed,
    Point,
    Shape,
    Stroke,
    centre,
    square,
)

GREATER = "greater"
"""The kind of drawing for a thermometer of two cells. Every other kind is its rule's name."""

_GREY = "#bdbdbd"
_PALE = "#d4d4d4"
_OUTLINE = "#8c8c8c"
_DARK = "#555555"
_BLUE = "#4f9fd8"
_LINES = {
    "whisper": Stroke((), 0.11, "#4cbb63", Layer.THIN_LINES),
    "renban": Stroke((), 0.42, "#e0b3ee", Layer.WIDE_LINES),
    "palindrome": Stroke((), 0.17, "#8fa9c4", Layer.THIN_LINES, dashes=(0.13, 0.07)),
}
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_CAGE_INSET = 0.09
_MARKS_BESIDE_A_DIGIT = 6


@dataclass
class Marks:
    shapes: list[Shape] = field(default_factory=list)
    puzzle_only: list[Shape] = field(default_factory=list)
    """What would clutter a solution, or pass for its shading."""
    drawn: list[tuple[str, Rule]] = field(default_factory=list)
    """Each rule that has shapes, after its kind of drawing."""
    stated: list[Rule] = field(default_factory=list)
    """The rules that need words, whether drawn or not."""


def mark_rules(board: Board, puzzle: str) -> Marks:
    """Every rule of the board ends up in `drawn`, in `stated`, or in both."""
    pen = _Pen(board, puzzle)
    for rule in pen.rules:
        kind = pen.kind(rule)
        if kind in _PAINTERS and _PAINTERS[kind](pen, rule):
            pen.marks.drawn.append((kind, rule))
        else:
            pen.state(rule)
    return pen.marks


def sample_of(kind: str) -> Placed:
    """Return one kind of drawing for a key, in a space of two cells side by side."""
    if kind == "diagonals":
        return Placed([Stroke(((0.4, 0.9), (1.6, 0.1)), 0.07, _BLUE, Layer.THIN_LINES)])
    if kind == "only":
        return Placed([Label((1, 0.5), "135", 0.5, _DARK)])
    if kind in _ON_EDGES:
        return Placed(list(_edge_mark(kind, (), (1, 0.5), (1, 0), zoom=2)))
    # The others are cut out of a small board: r2c2, alone or with r2c3.
    alone = kind in ("odd", "even", "maximum", "minimum")
    rule = Rule(kind, (5,) if alone else (5, 6))
    pen = _Pen(Board(4, BLANK * 16, (rule,)), BLANK * 16)
    _PAINTERS[kind](pen, rule)
    return Placed(pen.marks.puzzle_only + pen.marks.shapes, (-0.5 if alone else -1, -1))


class _Pen:
    """Each painter returns whether it could draw its rule."""

    def __init__(self, board: Board, puzzle: str) -> None:
        self.rules = list(dict.fromkeys(board.rules))
        self.marks = Marks()
        self._board, self._size, self._puzzle = board, board.size, puzzle
        self._shapes = self.marks.shapes
        self._at: dict[int, list[Rule]] = defaultdict(list)
        for rule in self.rules:
            for cell in dict.fromkeys(rule.cells):
                self._at[cell].append(rule)

    def kind(self, rule: Rule) -> str:
        is_sign = rule.name == "thermo" and len(rule.cells) == 2 and self._share_edge(*rule.cells)
        return GREATER if is_sign else rule.name

    def state(self, rule: Rule) -> None:
        self.marks.stated.append(rule)

    def diagonals(self, rule: Rule) -> bool:
        size = self._size
        for skipped, ends in (("up", ((0, 0), (size, size))), ("down", ((0, size), (size, 0)))):
            if skipped not in rule.words:
                self._shapes.append(Stroke(ends, 0.04, _BLUE, Layer.THIN_LINES))
        return True

    def edge(self, rule: Rule) -> bool:
        a, b = rule.cells
        if not self._share_edge(a, b):
            return False
        sharing = [r for r in self._at[a] if set(r.cells) == {a, b} and self.kind(r) in _ON_EDGES]
        if len(sharing) > 2:
            return False
        (ax, ay), (bx, by) = self._centres(rule.cells)
        shift = 0.42 * (sharing.index(rule) - (len(sharing) - 1) / 2)
        at = ((ax + bx) / 2 + shift * abs(by - ay), (ay + by) / 2 + shift * abs(bx - ax))
        self._shapes += _edge_mark(self.kind(rule), rule.words, at, (bx - ax, by - ay))
        return True

    def thermo(self, rule: Rule) -> bool:
        if not self._is_path(rule.cells):
            return False
        points = self._centres(rule.cells)
        if rule.name == "thermo":
            self._shapes.append(Stroke(points, 0.26, _GREY, Layer.THERMOMETERS))
            self._shapes.append(Disc(points[0], 0.35, _GREY, Layer.THERMOMETERS))
        else:  # hollow
            for trim, colour in ((0, _OUTLINE), (0.04, PAPER)):
                self._shapes.append(Stroke(points, 0.28 - 2 * trim, colour, Layer.THERMOMETERS))
                self._shapes.append(Disc(points[0], 0.38 - trim, colour, Layer.THERMOMETERS))
        # Branches from one bulb read well. Where stems meet otherwise, their directions do not.
        stems = self._crossing(rule, "thermo", "slowthermo")
        if self._doubles_back(rule) or not all(_branches(rule, other) for other in stems):
            self.state(rule)
        return True

    def line(self, rule: Rule) -> bool:
        if not self._is_path(rule.cells):
            return False
        if rule.words and self._crossing(rule, rule.name, *_ON_EDGES):
            return False  # its numbers would hide the other's marks, or seem to be the other's
        points = self._centres(rule.cells)
        self._shapes.append(replace(_LINES[rule.name], points=points))
        if rule.words:
            for (ax, ay), (bx, by) in pairwise(points):
                at = ((ax + bx) / 2, (ay + by) / 2)
                self._shapes.append(Area(square(at, 0.3), "#bfe8c7", Layer.EDGE_MARKS))
                self._shapes.append(Label(at, rule.words[0], 0.22, bold=True))
        # A whisper binds only neighbours, so it does not matter where one ends and another starts.
        tangled = self._doubles_back(rule) or self._crossing(rule, rule.name)
        if tangled and rule.name != "whisper":
            self.state(rule)
        return True

    def cage(self, rule: Rule) -> bool:
        inside = set(self._centres(rule.cells))
        if not _connected(inside):
            return False
        self._shapes += _outline(inside)
        if self._crossing(rule, rule.name):
            self.state(rule)
        return True

    def clone(self, rule: Rule) -> bool:
        for point in self._centres(rule.cells):
            self._shapes.append(Area(square(point), "#a8a8a8", Layer.CELL_MARKS, hatched=True))
        self.state(rule)  # the hatching cannot say which cell copies which
        return True

    def fortress(self, rule: Rule) -> bool:
        base, tip = (0.33, 0.45) if rule.name == "maximum" else (0.45, 0.33)
        for cell in rule.cells:
            x, y = centre(cell, self._size)
            self.marks.puzzle_only.append(Area(square((x, y)), "#e2e2e2", Layer.SHADING))
            for dx, dy in _SIDES:
                on_board = 0 < x + dx < self._size and 0 < y + dy < self._size
                beyond = self._at[cell + dx + dy * self._size] if on_board else []
                if on_board and all(other.name != rule.name for other in beyond):
                    corners = ((base, -0.12), (base, 0.12), (tip, 0))
                    points = tuple((x + a * dx + b * dy, y + a * dy + b * dx) for a, b in corners)
                    self._shapes.append(Area(points, _DARK, Layer.GRID))
        return True

    def parity(self, rule: Rule) -> bool:
        fills = self.marks.puzzle_only
        for point in self._centres(rule.cells):
            if rule.name == "odd":
                fills.append(Disc(point, 0.42, _PALE, Layer.SHADING))
                self._shapes.append(Disc(point, 0.42, None, Layer.CELL_MARKS, rim=_OUTLINE))
            else:
                corners = square(point, 0.76)
                fills.append(Area(corners, _PALE, Layer.SHADING))
                self._shapes.append(
                    Stroke((*corners, corners[0]), 0.03, _OUTLINE, Layer.CELL_MARKS)
                )
        return True

    def pencil_marks(self, rule: Rule) -> bool:
        (cell,) = rule.cells
        symbols = "".join(self._board.alphabet[d] for d in sorted(set(map(int, rule.words))))
        filled = self._puzzle[cell] != BLANK
        if self._crossing(rule, rule.name) or (filled and len(symbols) > _MARKS_BESIDE_A_DIGIT):
            return False
        x, y = centre(cell, self._size)
        if filled:
            self.marks.puzzle_only.append(Label((x, y - 0.36), symbols, 0.2, _DARK))
            return True
        size, per_line = (0.29, 3) if len(symbols) <= 9 else (0.22, 4)
        lines = textwrap.wrap(symbols, per_line)
        for index, line in enumerate(lines):
            at = (x, y + size * (index - (len(lines) - 1) / 2))
            self.marks.puzzle_only.append(Label(at, line, size, _DARK))
        return True

    def _centres(self, cells: Sequence[int]) -> tuple[Point, ...]:
        return tuple(centre(cell, self._size) for cell in cells)

    def _steps(self, a: int, b: int) -> tuple[int, int]:
        return abs(a // self._size - b // self._size), abs(a % self._size - b % self._size)

    def _share_edge(self, a: int, b: int) -> bool:
        return sum(self._steps(a, b)) == 1

    def _is_path(self, cells: Sequence[int]) -> bool:
        return all(max(self._steps(a, b)) == 1 for a, b in pairwise(cells))

    def _crossing(self, rule: Rule, *kinds: str) -> set[Rule]:
        """Return the other rules, drawn as one of these kinds, that share a cell with this one."""
        near = {other for cell in rule.cells for other in self._at[cell] if other is not rule}
        return {other for other in near if self.kind(other) in kinds}

    @staticmethod
    def _doubles_back(rule: Rule) -> bool:
        return max(Counter(rule.cells).values()) > 1


_ON_EDGES = ("white", "black", "x", "v", GREATER)
_PAINTERS: dict[str, Callable[[_Pen, Rule], bool]] = {
    **dict.fromkeys(("diagonal", "diagonals"), _Pen.diagonals),
    **dict.fromkeys(_ON_EDGES, _Pen.edge),
    **dict.fromkeys(("thermo", "slowthermo"), _Pen.thermo),
    **dict.fromkeys(_LINES, _Pen.line),
    **dict.fromkeys(("maximum", "minimum"), _Pen.fortress),
    **dict.fromkeys(("odd", "even"), _Pen.parity),
    "distinct": _Pen.cage,
    "clone": _Pen.clone,
    "only": _Pen.pencil_marks,
}


def _edge_mark(
    kind: str, words: Sequence[str], at: Point, step: Point, zoom: float = 1
) -> Iterator[Shape]:
    """`step` leads from the rule's first cell to its second."""
    if kind in ("white", "black"):
        fill, ink = (PAPER, INK) if kind == "white" else (INK, PAPER)
        yield Disc(at, zoom * (0.18 if words else 0.125), fill, Layer.EDGE_MARKS, rim=INK)
        if words:
            yield Label(at, words[0], 0.25 if len(words[0]) == 1 else 0.19, ink, bold=True)
    elif kind == GREATER:
        (x, y), (dx, dy) = at, step
        yield Disc(at, zoom * 0.13, PAPER, Layer.EDGE_MARKS)
        corners = [(zoom * a, zoom * b) for a, b in ((0.08, -0.17), (-0.08, 0), (0.08, 0.17))]
        points = tuple((x + a * dx + b * dy, y + a * dy + b * dx) for a, b in corners)
        yield Stroke(points, zoom * 0.045, INK, Layer.EDGE_MARKS)
    else:  # with serifs, so that a V is not taken for a sign that points down
        yield Disc(at, zoom * 0.18, PAPER, Layer.EDGE_MARKS)
        yield Label(at, kind.upper(), zoom * 0.34, bold=True, serif=True)


def _branches(ours: Rule, theirs: Rule) -> bool:
    """Return whether two thermometers share a bulb and a stem, and then part for good."""
    shared = len(set(ours.cells) & set(theirs.cells))
    return ours.name == theirs.name and ours.cells[:shared] == theirs.cells[:shared]


def _connected(points: set[Point]) -> bool:
    unseen = set(points)
    waiting = [unseen.pop()]
    while waiting:
        x, y = waiting.pop()
        touching = unseen & {(x + dx, y + dy) for dx, dy in _SIDES}
        unseen -= touching
        waiting += touching
    return not unseen


def _outline(inside: set[Point]) -> Iterator[Shape]:
    """Yield a dashed line just within the border of the cells with these centres."""
    depth = 0.5 - _CAGE_INSET
    for x, y in sorted(inside):
        for dx, dy in _SIDES:
            if (x + dx, y + dy) in inside:
                continue
            ends = []
            for along_x, along_y in ((dy, dx), (-dy, -dx)):
                if (x + along_x, y + along_y) not in inside:
                    reach = depth  # an outer corner
                elif (x + along_x + dx, y + along_y + dy) in inside:
                    reach = 0.5 + _CAGE_INSET  # an inner corner
                else:
                    reach = 0.5
                ends.append((x + depth * dx + reach * along_x, y + depth * dy + reach * along_y))
            yield Stroke(tuple(ends), 0.028, INK, Layer.THIN_LINES, dashes=(0.1, 0.07))
