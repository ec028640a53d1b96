"""Which rules a drawing states truly, and which need their cells named in words."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, assert_never

from twinsudoku.rules.base import Rule
from twinsudoku.rules.compiler import layout_of
from twinsudoku.rules.groups import Jigsaw
from twinsudoku.rules.layout import Layout, connected_parts
from twinsudoku.rules.looks import (
    BulbAndShaft,
    CellMark,
    CornerCircle,
    DiagonalLines,
    EdgeMark,
    Line,
    Look,
    MarginClue,
    Outline,
    PencilMarks,
    Tint,
    Unseen,
)
from twinsudoku.rules.pairs import on_missing_marks

Restyle = Callable[[Look, Layout], Look]
"""Gives the look that another program draws in place of ours."""
Obscure = Callable[[Collection[Look], Layout], Collection[Look]]
"""Picks the looks that another program draws so that they cannot be told apart."""

_MOST_IN_A_SPOT = 16
"""Nobody can follow more drawings through one cell, and comparing them all would be slow."""


class Caption(NamedTuple):
    sentence: str
    look: Look | None
    """A drawing that it explains."""


class Depiction:
    """Every rule ends up with a caption: a key to its drawing, its cells in words, or both."""

    def __init__(
        self,
        size: int,
        rules: tuple[Rule, ...],
        restyle: Restyle = lambda look, _: look,
        obscure: Obscure = lambda *_: (),
    ) -> None:
        self.layout = layout = layout_of(size, rules)
        looks = {rule: restyle(rule.look(layout), layout) for rule in rules}
        drawn = {rule: look for rule, look in looks.items() if _can_be_drawn(layout, look)}
        self.undrawn = [rule for rule in looks if rule not in drawn]
        obscured = obscure(drawn.values(), layout)
        sharing: defaultdict[object, list[Rule]] = defaultdict(list)
        for rule, look in drawn.items():
            for spot in _spots(look):
                sharing[type(look), spot].append(rule)

        def is_clear(rule: Rule, look: Look) -> bool:
            if look in obscured or rule.needs_words(layout):
                return False
            if isinstance(look, CellMark | Tint):
                return bool(look.where)
            crowds = [sharing[type(look), spot] for spot in _spots(look)]
            if any(len(crowd) > _MOST_IN_A_SPOT for crowd in crowds):
                return False
            near = {other for crowd in crowds for other in crowd} - {rule}
            return _reads_rightly(layout, look, [drawn[other] for other in near])

        clear = {rule for rule, look in drawn.items() if is_clear(rule, look)}
        self.looks = [
            look
            for rule, look in drawn.items()
            if rule in clear or look in obscured or _may_overlap(look)
        ]
        """What to draw."""
        keys = {rule.sentence(layout, look): look for rule, look in drawn.items() if rule in clear}
        stated: defaultdict[str, list[Rule]] = defaultdict(list)
        for rule in looks:
            if rule not in clear and rule.sentence(layout, None):
                stated[rule.name].append(rule)
        self.captions = [Caption(sentence, look) for sentence, look in keys.items()]
        self.captions += [Caption(each, None) for each in on_missing_marks(layout)]
        if any(has_ties(self.layout, look) for look in self.looks):
            self.captions.append(Caption("A red tie at a corner joins two parts of a cage.", None))
        for alike in stated.values():
            shown = (drawn[rule] for rule in alike if rule in drawn and _may_overlap(drawn[rule]))
            self.captions.append(Caption(_statement(layout, alike), next(shown, None)))
        if any(re.search(r"r\d+c\d", each.sentence) for each in self.captions):
            self.captions.append(Caption("A cell is named by its row (r) and column (c).", None))

    def basics(self, digits: str) -> str:
        """Return the rule that every puzzle has, given the words for its digits."""
        if not self.layout.regions:
            return f"Each row and column holds {digits} once. There are no boxes."
        region = "region within bold lines" if self.layout.rules_of(Jigsaw) else "box"
        return f"Normal sudoku rules apply: each row, column and {region} holds {digits} once."


def breadth(look: Look) -> float:
    """Of lines that run together, the narrower must lie on top."""
    return look.pen.width if isinstance(look, Line) else 0


def has_ties(layout: Layout, look: Look) -> bool:
    """Return whether this is a cage in several parts, which a picture ties at their corners."""
    return isinstance(look, Outline) and len(connected_parts(look.cells, layout.neighbours)) > 1


def _statement(layout: Layout, rules: list[Rule]) -> str:
    """Name the cells of rules of one kind. What differs only in its cells is said once."""
    alike: dict[str, tuple[str, list[str]]] = {}
    for rule in rules:
        sentence, names = rule.sentence(layout, None), layout.names(rule.cells)
        alike.setdefault(sentence.replace(names, ""), (sentence, []))[1].append(names)
    sentences = []
    for sentence, lists in alike.values():
        sentences.append(sentence)
        if others := list(dict.fromkeys(lists))[1:]:
            sentences.append(f"The same goes for {'; for '.join(others)}.")
    return " ".join(sentences)


def _can_be_drawn(layout: Layout, look: Look) -> bool:
    match look:
        case Unseen():
            return False
        case EdgeMark(cells, style):
            return style == "coloured" or cells[1] in layout.neighbours(cells[0])
        case Line(cells):
            return layout.is_path(cells)
        case Outline(cells):
            return len(connected_parts(cells, layout.touching)) == 1
        case BulbAndShaft(bulb, shaft):
            steps = {layout.step(a, b) for a, b in pairwise(bulb)}
            return len(steps) <= 1 and layout.is_path(bulb) and layout.is_path(shaft)
        case CornerCircle(_, digits):
            return len(digits) <= 4
        case DiagonalLines() | MarginClue() | CellMark() | Tint() | PencilMarks():
            return True
        case _:
            assert_never(look)


def _spots(look: Look) -> Iterable[object]:
    """Return where a drawing may get in the way of another of its type."""
    if isinstance(look, MarginClue):
        return [look.place]
    if isinstance(look, EdgeMark | CornerCircle):
        return [frozenset(look.cells)]
    return set(look.cells)


def _may_overlap(look: Look) -> bool:
    """Return whether a drawing still helps when it needs words too. Piled-up numbers do not."""
    return isinstance(look, Line | Outline | BulbAndShaft | EdgeMark | CellMark)


def _reads_rightly(layout: Layout, look: Look, others: Sequence[Look]) -> bool:
    """`others` are the drawings of its type that share a spot with it."""
    match look:
        case Line():
            alike = [each for each in others if isinstance(each, Line) and each.pen == look.pen]
            if look.pen.binds_neighbours_only:
                return all(other.label == look.label for other in alike)
            is_simple = len(set(look.cells)) == len(look.cells)
            return is_simple and all(_lines_part(layout, look, other) for other in alike)
        case BulbAndShaft(bulb, shaft):
            is_legible = not bulb[1:] or layout.step(*bulb[:2]) in ((0, 1), (1, 0))
            shafts = [each.shaft for each in others if isinstance(each, BulbAndShaft)]
            is_simple = len(set(look.cells)) == len(look.cells)
            return is_legible and is_simple and all(_shafts_part(layout, shaft, s) for s in shafts)
        case CellMark() | Tint() | DiagonalLines():
            return True
        case EdgeMark() | Outline() | MarginClue() | CornerCircle() | PencilMarks() | Unseen():
            return not others
        case _:
            assert_never(look)


def _lines_part(layout: Layout, ours: Line, theirs: Line) -> bool:
    shared = set(ours.cells) & set(theirs.cells)
    if ours.pen.ends in ("circles", "diamonds"):
        shared -= {ours.cells[0], ours.cells[-1]} & {theirs.cells[0], theirs.cells[-1]}
    elif ours.pen.ends != "plain":
        shared -= _common_stem(ours.cells, theirs.cells)
    return all(_crosses(layout, ours.cells, theirs.cells, cell) for cell in shared)


def _shafts_part(layout: Layout, ours: tuple[int, ...], theirs: tuple[int, ...]) -> bool:
    """Two arrows may also run together to one head, or end in one cell with a head each."""
    shared = (set(ours[1:]) & set(theirs[1:])) - _common_stem(ours, theirs)
    shared -= _common_stem(ours[::-1], theirs[::-1])
    for one, other in ((ours, theirs), (theirs, ours)):
        if one[-2] not in other:
            shared.discard(one[-1])
    return all(_crosses(layout, ours, theirs, cell) for cell in shared)


def _common_stem(ours: tuple[int, ...], theirs: tuple[int, ...]) -> set[int]:
    stem: set[int] = set()
    for a, b in zip(ours, theirs, strict=False):
        if a != b:
            break
        stem.add(a)
    return stem


def _crosses(layout: Layout, ours: tuple[int, ...], theirs: tuple[int, ...], cell: int) -> bool:
    """Return whether two lines both run straight through a cell, in different directions."""

    def through(line: tuple[int, ...]) -> set[int] | None:
        at = line.index(cell)
        if not 0 < at < len(line) - 1:
            return None
        before, after = line[at - 1], line[at + 1]
        return {before, after} if layout.step(before, cell) == layout.step(cell, after) else None

    a, b = through(ours), through(theirs)
    return bool(a and b and a != b)
