"""Which rules a drawing states truly, and which need their cells named in words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, assert_never

from twinsudoku.rules.base import Rule
from twinsudoku.rules.compiler import layout_of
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


class Caption(NamedTuple):
    sentence: str
    look: Look | None
    """A drawing that it explains."""


class Depiction:
    """Every rule ends up with a caption: a key to its drawing, its cells in words, or both."""

    def __init__(self, size: int, rules: tuple[Rule, ...]) -> None:
        self.layout = layout = layout_of(size, rules)
        looks = {rule: rule.look(layout) for rule in rules}
        drawn = {rule: look for rule, look in looks.items() if _can_be_drawn(layout, look)}
        sharing: defaultdict[object, list[Rule]] = defaultdict(list)
        for rule, look in drawn.items():
            for spot in _spots(look):
                sharing[type(look), spot].append(rule)

        def is_clear(rule: Rule, look: Look) -> bool:
            near = {other for spot in _spots(look) for other in sharing[type(look), spot]} - {rule}
            return _reads_rightly(layout, look, [drawn[other] for other in near])

        clear = {rule for rule, look in drawn.items() if is_clear(rule, look)}
        self.looks = [look for rule, look in drawn.items() if rule in clear or _may_overlap(look)]
        """What to draw."""
        keys = {rule.sentence(layout, look): look for rule, look in drawn.items() if rule in clear}
        stated: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for rule in looks:
            if rule not in clear:
                stated[rule.name][rule.sentence(layout, None)] = None
        self.captions = [
            *(Caption(sentence, look) for sentence, look in keys.items()),
            *(Caption(" ".join(sentences), None) for sentences in stated.values()),
        ]


def _can_be_drawn(layout: Layout, look: Look) -> bool:
    match look:
        case Unseen():
            return False
        case EdgeMark(cells):
            return cells[1] in layout.neighbours(cells[0])
        case Line(cells):
            return layout.is_path(cells)
        case Outline(cells):
            return len(connected_parts(cells, layout.neighbours)) == 1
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
    return isinstance(look, Line | Outline | BulbAndShaft | EdgeMark)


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
    """Two arrows may also end in one cell, since each has a head of its own."""
    shared = (set(ours[1:]) & set(theirs[1:])) - _common_stem(ours, theirs)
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
