"""Writes a board as f-puzzles JSON."""

import json
from collections.abc import Iterator
from typing import assert_never

from twinsudoku.board import Board
from twinsudoku.grid import BLANK, SYMBOLS
from twinsudoku.rules import looks
from twinsudoku.rules.across import LETTERS, lettering
from twinsudoku.rules.depiction import Depiction, has_ties
from twinsudoku.rules.fpuzzles import Document, Export
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.lines import Thermo

OPENING = "Normal sudoku rules apply.\n"
CODE = "Code"
"""The tag of the letters in the cells of a code."""

_BLACK, _WHITE, _RED, _CLEAR = "#000000", "#FFFFFF", "#B03A2E", "#00000000"
_FRAMES = {"ring": "\N{LARGE CIRCLE}", "box": "\N{WHITE VERTICAL RECTANGLE}"}


def fpuzzles_json(board: Board) -> str:
    """Return one line of ASCII. It has no `solution`, since that key has room for only one."""
    size, depiction = board.size, Depiction(board.size, board.rules, as_in_sudokupad)
    out = Export(depiction.layout)
    for fields, symbol in zip(out.cells, board.givens, strict=True):
        if symbol != BLANK:
            fields.update(value=SYMBOLS.index(symbol), given=True)
    for rule in board.rules:
        rule.export(out)
    shown = set(depiction.looks)
    for look in dict.fromkeys(rule.look(out.layout) for rule in board.rules):
        # SudokuPad's own lines leap between cells that do not touch, so these do too.
        if look in shown or isinstance(look, looks.Line):
            for key, drawing in drawings(look, out):
                out.add(key, **drawing)
    for name, letter in zip(out.names(board.lettered), LETTERS, strict=False):
        # A cage puts its text in the corner, clear of the player's digit.
        out.add(
            "cage", cells=[name], value=letter, outlineC=_CLEAR, fontC=_RED, fromConstraint=CODE
        )
    prose = ruleset(depiction, board.lettered)
    texts = {"title": board.title, "author": board.author, "ruleset": prose}
    grid = [out.cells[start : start + size] for start in range(0, size * size, size)]
    document = {"size": size} | {key: text for key, text in texts.items() if text} | {"grid": grid}
    return json.dumps(document | out.keys, separators=(",", ":"))


def as_in_sudokupad(look: looks.Look, layout: Layout) -> looks.Look:
    """The prose must speak of what the player of a link sees."""
    match look:
        case looks.EdgeMark(cells, "sign"):
            return looks.Line(cells, Thermo.pen)
        case looks.Outline() if has_ties(layout, look):
            return looks.Unseen()
        case looks.Outline(cells, label="") if len(cells) == layout.size:
            return looks.Outline(cells, "in a shaded extra region")
    return look


def ruleset(depiction: Depiction, lettered: tuple[int, ...]) -> str:
    """Return the rules in prose, for the player: a link does not draw every one of them."""
    sentences = [caption.sentence for caption in depiction.captions]
    sentences += [lettering(lettered)] if lettered else []
    return OPENING + "\n".join(sentences) if sentences else ""


def drawings(look: looks.Look, out: Export) -> Iterator[tuple[str, Document]]:
    """Yield what SudokuPad needs to show a rule whose key it does not draw.

    The tag lets f-puzzles' scripts drop the drawing again, since they draw the rule themselves.
    """
    match look:
        case looks.Line(pen=looks.Pen(tag=tag)) if tag:
            for key, drawing in _line(look, out.names(look.cells)):
                yield key, drawing | {"fromConstraint": tag}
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


def _line(look: looks.Line, names: list[str]) -> Iterator[tuple[str, Document]]:
    pen = look.pen
    # SudokuPad's lines are half as wide as their number says, in cells.
    yield "line", {"lines": [names], "outlineC": pen.colour, "width": round(2 * pen.width, 2)}
    if look.label:
        yield "text", {"cells": names[:2], "value": look.label, "fontC": _BLACK, "size": 0.5}
    end = {"baseC": _WHITE, "outlineC": pen.colour, "fontC": _BLACK, "width": 0.85, "height": 0.85}
    if pen.ends == "hollow bulb":
        yield "circle", end | {"cells": names[:1], "baseC": pen.colour, "width": 0.7, "height": 0.7}
    for name in (names[0], names[-1]):
        if pen.ends == "circles":
            yield "circle", end | {"cells": [name]}
        elif pen.ends == "diamonds":
            yield "rectangle", end | {"cells": [name], "width": 0.6, "height": 0.6, "angle": 45}
