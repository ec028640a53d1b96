"""Reads f-puzzles JSON. A key is understood, known to be harmless, or refused by name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES, SYMBOLS, cell_name
from twinsudoku.base.json_values import as_list, as_number, brief
from twinsudoku.core.board import Board
from twinsudoku.formats.fpuzzles_out import ruleset
from twinsudoku.formats.handout import twins_in
from twinsudoku.formats.leftovers import DRAWINGS, ENTRIES, MARKS, PROSE, heading, says_more
from twinsudoku.formats.pad import CODE, FORK, TIE, depicted, drawings
from twinsudoku.rules import KINDS, Rule, layout_of
from twinsudoku.rules.across import LETTERS
from twinsudoku.rules.fpuzzles import Document, Export, Import, Item
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.sums import RootCage

Notify = Callable[[str], None]

_DRAWINGS = ("line", "circle", "rectangle", "text", "cage")
_NO_RULES = {
    *("size", "grid", "title", "author", "ruleset", "solution", "successMessage", "metadata"),
    *("disabledlogic", "truecandidatesoptions", "highlightConflicts"),
    *("fogofwar", "foglight", "triggereffect", *_DRAWINGS),
}
_COLOURS = ("c", "cArray")
_MARKS = ("centerPencilMarks", "cornerPencilMarks")
_NO_RULES_IN_CELL = {"value", "given", "highlight", "highlightArray", *_COLOURS, *_MARKS}
_CAGE_WITH_TEXT = re.compile(r"([^: ]+):\s*(.+)|FOW|FOGLIGHT", re.DOTALL)
_OLD_TAGS = {"isNewConstraint", "isLLConstraint"}
_PLAIN_OPENING = "Normal sudoku rules apply."


def board_from_fpuzzles(document: Document, notify: Notify) -> Board:
    if "grid" not in document:
        raise InputError('this JSON is no f-puzzles board: it has no "grid"')
    document = _with_metadata(document)
    cells, size = _grid(document)
    source = Import(document, cells, size, notify)
    try:
        rules = tuple(rule for kind in KINDS.values() for rule in kind.imported(source))
    except InputError as error:
        raise InputError(f"{source.reading}: {error}") from None
    _refuse_other_rules(document, cells, source)
    givens = "".join(_given(cell, fields, size, notify) for cell, fields in enumerate(cells))
    title, author = heading(document.get("title")), heading(document.get("author"))
    board = Board(
        size, givens, rules, title=title, author=author, lettered=_lettered(document, size)
    )
    if says_more(prose := str(document["ruleset"] or "")):
        if explained := _explained(board, prose):
            board = explained
        else:
            notify(PROSE)
    for notice in _left_out(document, cells, board):
        notify(notice)
    return board


def _lettered(document: Document, size: int) -> tuple[int, ...]:
    cells: dict[int, None] = {}
    for text in texts if isinstance(texts := document.get("text"), list) else ():
        match text:
            case {"fromConstraint": tag, "cells": [name, *_]} if tag == CODE:
                cells[Item({"cell": name}, size).cell()] = None
    return tuple(cells)[: len(LETTERS)]


def _explained(board: Board, prose: str) -> Board | None:
    """Return the board with its instructions, if the prose says only what we would say of it."""
    if not prose.startswith(("Normal sudoku rules apply", "Each row and column")):
        return None
    board = replace(board, twins=twins_in(prose, board))
    ours = f"{_PLAIN_OPENING} {ruleset(board, depicted(board))}"
    return board if _sentences(prose) <= _sentences(ours) else None


def _with_metadata(document: Document) -> Document:
    """SudokuPad also takes texts and two rules from `metadata`, and from cages that hold text."""
    stored = document.get("metadata")
    metadata = dict(stored) if isinstance(stored, dict) else {}
    for cage in as_list(document.get("cage"), "cage"):
        if (text := _text_in(cage)) and text[1]:
            metadata.setdefault(text[1], text[2])
    on = {key for key, value in metadata.items() if value is True or value == "true"}
    if "norowcol" in on:
        raise InputError("unsupported f-puzzles rule: 'norowcol', which lets rows repeat digits")
    found: Document = dict.fromkeys(on & {"antiknight", "antiking"}, True)
    for key, name in (("title", "title"), ("author", "author"), ("ruleset", "rules")):
        found[key] = document.get(key) or metadata.get(name)
    return document | found


def _text_in(cage: object) -> re.Match[str] | None:
    return _CAGE_WITH_TEXT.fullmatch(str(cage.get("value"))) if isinstance(cage, dict) else None


def _grid(document: Document) -> tuple[list[Document], int]:
    rows = as_list(document["grid"], "grid")
    size = as_number(document.get("size", len(rows)), "size", SIZES)
    if len(rows) != size:
        raise InputError(f"the grid has {len(rows)} rows, but the size is {size}")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or [type(cell) for cell in row] != [dict] * size:
            raise InputError(f"row {number} of the grid is not a list of {size} objects")
    return [cell for row in rows for cell in row], size


def _refuse_other_rules(document: Document, cells: list[Document], source: Import) -> None:
    known, known_in_cell = source.keys | _NO_RULES, source.cell_keys | _NO_RULES_IN_CELL
    refused = [brief(key) for key, value in document.items() if key not in known and value]
    refused += [
        f"{brief(key)} in a cell"
        for cell in cells
        for key, value in cell.items()
        if key not in known_in_cell and value
    ]
    refused += [
        f"'negative' with {brief(kind)}"
        for kind in document.get("negative") or ()
        if kind not in (*source.negatives, "foglight")
    ]
    if refused:
        names = ", ".join(list(dict.fromkeys(refused))[:20])
        raise InputError(f"unsupported f-puzzles rule: {names}")


def _given(cell: int, fields: Document, size: int, notify: Notify) -> str:
    if not fields.get("value"):
        return BLANK
    if not fields.get("given"):
        notify(ENTRIES)
        return BLANK
    name = cell_name(cell, size)
    if fields["given"] != 1:
        raise InputError(f"{name}: given must be true or false, not {brief(fields['given'])}")
    return SYMBOLS[as_number(fields["value"], f"{name}: the value", range(1, size + 1))]


def _left_out(document: Document, cells: list[Document], board: Board) -> Iterator[str]:
    size, rules = board.size, board.rules
    has_colours = any(cell.get(key) for cell in cells for key in _COLOURS)
    if has_colours or _has_stray_drawing(document, layout_of(size, rules)):
        yield DRAWINGS
    marks = ((cell.get(key), cell.get("givenPencilMarks")) for cell in cells for key in _MARKS)
    if any(noted and noted != given for noted, given in marks):
        yield MARKS
    if {"disjoint", "regions"} <= {rule.name for rule in rules}:
        yield "disjointgroups was applied to the jigsaw regions, not to the usual boxes"


def _sentences(prose: str) -> set[str]:
    return set(re.split(r"(?<=\.)\s+", prose))


def _has_stray_drawing(document: Document, layout: Layout) -> bool:
    """Return whether some drawing is not the picture of a rule that was read."""
    if not any(map(document.get, _DRAWINGS)):
        return False
    out = Export(layout)
    ours = {
        (_family(drawing), name)
        for rule in layout.rules_of(Rule)
        for _, drawing in drawings(rule.look(layout), out)
        for name in _names(drawing)
    }
    ours |= {("", name) for _, name in ours}

    def is_ours(drawing: object) -> bool:
        if not isinstance(drawing, dict) or not {"fromConstraint", *_OLD_TAGS} & drawing.keys():
            return False
        family = _family(drawing)
        return family in (CODE, FORK, TIE) or all(
            (family, name) in ours for name in _names(drawing)
        )

    for key in _DRAWINGS:
        found = document.get(key) or []
        for drawing in found if isinstance(found, list) else [found]:
            holds_no_picture = key == "cage" and (
                _text_in(drawing) or RootCage.root_in(str(drawing.get("value")))
            )
            if not (holds_no_picture or is_ours(drawing)):
                return True
    return False


def _family(drawing: Document) -> str:
    return re.sub(r".*(Whispers)", r"\1", str(drawing.get("fromConstraint", "")))


def _names(drawing: Document) -> list[str]:
    return re.findall(r"R\d+C\d+", str([drawing.get("cells"), drawing.get("lines")]))
