"""What SudokuPad shows of an f-puzzles document: what it draws itself, and what we must add."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import pairwise
from typing import assert_never

from twinsudoku.base.grid import SYMBOLS
from twinsudoku.core.board import Board
from twinsudoku.rules import looks
from twinsudoku.rules.across import Letters
from twinsudoku.rules.base import Rule
from twinsudoku.rules.contents import Contains
from twinsudoku.rules.depiction import Depiction, has_ties
from twinsudoku.rules.fpuzzles import RED, Document, Export
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.lines import SlowThermo

FORK, TIE = "Fork", "Tie"
"""The tags of the fork's star, and of a line that ties a mark to its cells."""
TEXT_LENGTH = "textlength"
"""The key in `metadata` for how many characters at the end of the rules are the setter's text."""

_BLACK, _WHITE = "#000000", "#FFFFFF"
_FRAMES = {"ring": "\N{LARGE CIRCLE}", "box": "\N{WHITE VERTICAL RECTANGLE}"}
_SIGNS = {(0, 1): "<", (0, -1): ">", (1, 0): "\N{LOGICAL AND}", (-1, 0): "\N{LOGICAL OR}"}
"""By the step from the smaller digit to the larger."""
_SIGN_COLOUR = "#1F5FBF"
"""Not black, or one that points down would pass for a V."""


def depicted(board: Board) -> Depiction:
    rules = tuple(rule for rule in board.rules if not isinstance(rule, Letters))
    return Depiction(board.size, rules, _restyled, _obscured)


def rules_in_words(depiction: Depiction) -> list[str]:
    return [
        depiction.basics(f"1 to {depiction.layout.size}"),
        *(caption.sentence for caption in depiction.captions),
        *_cautions(depiction),
    ]


def _restyled(look: looks.Look, layout: Layout) -> looks.Look:
    """The prose must speak of what the player of a link sees."""
    match look:
        case looks.EdgeMark(cells, "sign"):
            return looks.EdgeMark(cells, "sign", "from the point of a blue sign to its open end")
        case looks.Outline() if has_ties(layout, look):
            return looks.Unseen()
        case looks.Outline(cells, label="") if len(cells) == layout.size:
            return looks.Outline(cells, "in a shaded extra region")
    return look


def _obscured(drawn: Collection[looks.Look], layout: Layout) -> set[looks.Look]:
    """Return the drawings that SudokuPad hides, or blends with one of another kind."""
    kinds: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
    for look in drawn:
        for spot in _spots(look):
            kinds[spot].add(_kind(look))
    strays = {_middle(rule.cells, layout) for rule in _strays(layout)}

    def is_obscured(look: looks.Look) -> bool:
        match look:
            case looks.CellMark(style="hatched"):  # all copies are one grey, as other things are
                return True
            case looks.Line(label=label) if label:  # a line has no place for a number
                return True
            case looks.PencilMarks(_, digits) if max(digits) > 9:  # they run together
                return True
            case looks.EdgeMark() | looks.CornerCircle():
                return _middle(look.cells, layout) in strays
        return any(len(kinds[spot]) > 1 for spot in _spots(look))

    return set(filter(is_obscured, drawn))


def _kind(look: looks.Look) -> Hashable:
    return look.style if isinstance(look, looks.CellMark) else look.where


def _spots(look: looks.Look) -> Iterator[Hashable]:
    """SudokuPad's shapes are opaque, and it draws many kinds in a single grey."""
    filled: tuple[int, ...] = ()
    path: tuple[int, ...] = ()
    grey: tuple[int, ...] = ()
    match look:
        case looks.Line(path, pen):
            grey = () if pen.tag else path
            if pen.ends != "plain":
                filled = path[:1] if "bulb" in pen.ends else (path[0], path[-1])
        case looks.BulbAndShaft(filled, path):
            pass
        case looks.CellMark(cells):
            filled = grey = cells
        case looks.Tint(cells):
            yield from (("tinted", cell) for cell in cells)
    yield from (("filled", cell) for cell in filled)
    yield from (("grey", cell) for cell in grey)
    yield from map(frozenset, pairwise(path))


def _middle(cells: tuple[int, ...], layout: Layout) -> tuple[float, ...]:
    return tuple(sum(each) / len(cells) for each in zip(*map(layout.place, cells), strict=True))


def _strays(layout: Layout) -> list[Rule]:
    """Return the rules whose mark lands amid their cells, where it may seem to join others."""

    def is_stray(rule: Rule) -> bool:
        if isinstance(look := rule.look(layout), looks.EdgeMark) and not look.tag:
            return rule.cells[1] not in layout.neighbours(rule.cells[0])
        return isinstance(rule, Contains)

    return list(filter(is_stray, layout.rules_of(Rule)))


def _cautions(depiction: Depiction) -> Iterator[str]:
    """Disown what SudokuPad draws of the rules that no drawing can state."""
    layout = depiction.layout
    strays = _strays(layout)
    if any(len(rule.cells) == 2 for rule in strays):
        yield "A mark on a thin red line is about its two ends, and not the cells beside the mark."
    for names in dict.fromkeys(layout.names(each.cells) for each in strays if len(each.cells) != 2):
        yield f"The small circle drawn amid {names} is about those cells, and no others."
    own = (rule.look(layout) for rule in depiction.undrawn)
    if any(
        not look.pen.tag
        if isinstance(look, looks.Line)
        else isinstance(look, looks.BulbAndShaft | looks.Outline)
        for look in own
    ):
        yield (
            "Where cells are named, go by the names: a line or an arrow binds no cell that it "
            "only passes over, and a cage may be in several parts."
        )


def drawings(look: looks.Look, out: Export) -> Iterator[tuple[str, Document]]:
    """Yield what SudokuPad needs to show a rule whose key it does not draw.

    The tag lets f-puzzles' scripts drop the drawing again, since they draw the rule themselves.
    """
    match look:
        case looks.Line(pen=looks.Pen(tag=tag)) if tag:
            for key, drawing in _line(look.pen, out.names(look.cells)):
                yield key, drawing | {"fromConstraint": tag}
        case looks.EdgeMark(cells, "sign"):
            sign = {"value": _SIGNS[out.layout.step(*cells)], "fontC": _SIGN_COLOUR, "size": 0.8}
            yield "text", {"cells": out.names(cells), "fromConstraint": SlowThermo.pen.tag} | sign
        case looks.EdgeMark(cells, _, _, label, colour, tag) if tag:
            names = out.names(cells) if cells[1:] else out.corner(cells[0], down=1, right=-1)
            dot = {"baseC": colour, "outlineC": _BLACK, "width": 0.36, "height": 0.36}
            common = {"cells": names, "value": label, "fontC": _BLACK, "fromConstraint": tag}
            yield "circle", common | dot
        case looks.Outline(cells, _, label, colour, tag) if tag:
            common = {"cells": out.names(cells), "value": label, "fromConstraint": tag}
            yield "cage", common | {"outlineC": colour, "fontC": _BLACK}
        case looks.MarginClue(place, _, label, frame, tag) if tag:
            common = {"cells": [out.name(place)], "fontC": _BLACK, "fromConstraint": tag}
            yield "text", common | {"value": _FRAMES[frame], "size": 1.2}
            yield "text", common | {"value": label, "size": 0.7}
        case looks.Tint(cells, colour, tag=tag):
            common = {"cells": out.names(cells), "fromConstraint": tag}
            yield "cage", common | {"outlineC": colour, "fontC": _BLACK}
        case (
            looks.Line()
            | looks.MarginClue()
            | looks.Unseen()
            | looks.DiagonalLines()
            | looks.EdgeMark()
            | looks.Outline()
            | looks.BulbAndShaft()
            | looks.CornerCircle()
            | looks.CellMark()
            | looks.PencilMarks()
        ):
            pass
        case _:
            assert_never(look)


def _line(pen: looks.Pen, names: list[str]) -> Iterator[tuple[str, Document]]:
    # SudokuPad's lines are half as wide as their number says, in cells.
    yield "line", {"lines": [names], "outlineC": pen.colour, "width": round(2 * pen.width, 2)}
    end = {"baseC": _WHITE, "outlineC": pen.colour, "fontC": _BLACK, "width": 0.85, "height": 0.85}
    if pen.ends == "hollow bulb":
        yield "circle", end | {"cells": names[:1], "baseC": pen.colour, "width": 0.7, "height": 0.7}
    for name in (names[0], names[-1]):
        if pen.ends == "circles":
            yield "circle", end | {"cells": [name]}
        elif pen.ends == "diamonds":
            yield "rectangle", end | {"cells": [name], "width": 0.6, "height": 0.6, "angle": 45}


def add_ties(out: Export) -> None:
    for rule in _strays(out.layout):
        if len(rule.cells) == 2:
            lines = [out.names(rule.cells)]
            out.add("line", lines=lines, outlineC=RED, width=0.05, fromConstraint=TIE)


def typed(digit: object) -> object:
    """A player types one character a cell, so the digits above 9 are letters."""
    return SYMBOLS[digit] if type(digit) is int and 9 < digit < len(SYMBOLS) else digit


def key_to_letters(size: int) -> str:
    key = ", ".join(f"{typed(digit)} = {digit}" for digit in range(10, size + 1))
    return key and f"In the grid, letters stand for the digits above 9: {key}."
