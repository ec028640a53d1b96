"""Reads Sudoku Maker's JSON. A constraint is understood, known to be harmless, or refused."""

from collections.abc import Callable, Iterator

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES, SYMBOLS, cell_name
from twinsudoku.base.json_values import as_number, as_objects, brief
from twinsudoku.core.board import Board
from twinsudoku.formats.leftovers import (
    ENTRIES,
    FOG,
    MARKS,
    Reading,
    entries,
    has_loose_entries,
    heading,
    says_more,
)
from twinsudoku.formats.maker.catalogue import READERS
from twinsudoku.formats.maker.edges import negative_rules
from twinsudoku.formats.maker.parts import MakerPart, Puzzle
from twinsudoku.rules import Rule
from twinsudoku.rules.fpuzzles import Document
from twinsudoku.rules.groups import Distinct
from twinsudoku.rules.sums import Cage

Notify = Callable[[str], None]

_VERSIONS = [f"1.{minor}.0" for minor in range(7)]
_CUSTOM, _ROWS_AND_COLUMNS = 1000, 2003
_DRAWN, _FOG = (2000, 2001, 2002), (4000, 4001)
_NO_RULES = (0, _ROWS_AND_COLUMNS, *_FOG, *_DRAWN)


def read_maker(document: Document, notify: Notify) -> Reading:
    version, fields = document.get("formatVersion"), document.get("puzzle", document.get("sudoku"))
    if not isinstance(fields, dict):
        raise InputError('this JSON is no Sudoku Maker board: it has no "puzzle"')
    if not str(version).startswith("1."):
        raise InputError(f"Sudoku Maker's format {brief(version)} is not known; 1.x is")
    if version not in _VERSIONS:
        notify(f"Sudoku Maker's format {brief(version)} was read as {_VERSIONS[-1]}")
    constraints = list(_active(as_objects(fields.get("constraints"), "constraints"), notify))
    size = _size(fields)
    puzzle = Puzzle(size, constraints, zero_is_blank=version == _VERSIONS[0])
    _refuse_unknown(puzzle)
    rules = [*puzzle.partition(), *_rules(puzzle)]
    lines = {frozenset(cells) for cells in puzzle.layout.houses[: 2 * size]}
    if fields.get("type") == "custom" and not puzzle.parts_of(_ROWS_AND_COLUMNS):
        cages = [rule.cells for rule in rules if isinstance(rule, Distinct | Cage)]
        if not lines <= set(map(frozenset, [*cages, *puzzle.regions])):
            raise InputError("this board lets a digit repeat in a row or column; ours do not")
    rules = [r for r in rules if not (isinstance(r, Distinct) and frozenset(r.cells) in lines)]
    rules += negative_rules(puzzle, tuple(rules))
    cells = as_objects(fields.get("cells"), "cells")
    has_marks = any(
        not cell.get("value") and (cell.get("candidates") or cell.get("cornerPencilMarks"))
        for cell in cells
    )
    for notice, is_due in (
        (ENTRIES, has_loose_entries(cells)),
        (MARKS, has_marks),
        (FOG, puzzle.parts_of(*_FOG)),
    ):
        if is_due:
            notify(notice)
    title, author = heading(fields.get("name")), heading(fields.get("author"))
    return Reading(
        Board(size, _givens(cells, size), tuple(rules), title=title, author=author),
        has_prose=says_more(fields.get("comment")),
        has_drawings=bool(puzzle.parts_of(*_DRAWN)) or any(cell.get("colors") for cell in cells),
        solution=entries(cells),
    )


def _active(constraints: list[Document], notify: Notify) -> Iterator[Document]:
    for constraint in constraints:
        if constraint.get("disabled"):  # one that only its solver ignores still binds the player
            notify("a constraint that is switched off in Sudoku Maker was left out")
        else:
            yield constraint


def _size(fields: Document) -> int:
    kind = fields.get("type", "sudoku")
    if kind == "sudoku":
        return as_number(fields.get("size", 9), "size", SIZES)
    if kind != "custom":
        raise InputError(f"a Sudoku Maker board of the type {brief(kind)} is not known")
    width, height, least, most = (
        as_number(fields.get(key, default), key, range(-999, 1000))
        for key, default in (("width", 9), ("height", 9), ("minDigit", 1), ("maxDigit", 9))
    )
    if (height, least, most) != (width, 1, width):
        raise InputError(
            f"this board is {width}x{height} with the digits {least} to {most}; "
            "ours are square, with the digits 1 to their size"
        )
    return as_number(width, "size", SIZES)


def _refuse_unknown(puzzle: Puzzle) -> None:
    refused = [_name(part) for part in puzzle.parts if part.kind not in (*READERS, *_NO_RULES)]
    if refused:
        names = ", ".join(list(dict.fromkeys(refused))[:20])
        raise InputError(f"unsupported Sudoku Maker constraint: {names}")


def _name(part: MakerPart) -> str:
    definition = part.fields.get("definition")
    name = part.fields.get("name") or (isinstance(definition, dict) and definition.get("name"))
    kind = "custom JavaScript" if part.kind == _CUSTOM else f"type {part.kind}"
    return f"{brief(name)} ({kind})" if name else kind


def _rules(puzzle: Puzzle) -> Iterator[Rule]:
    for part in puzzle.parts_of(*READERS):
        with part.blamed():
            yield from READERS[part.kind](part)


def _givens(cells: list[Document], size: int) -> str:
    if len(cells) != size * size:
        raise InputError(f"size {size} needs {size * size} cells, not {len(cells)}")
    givens = [BLANK] * len(cells)
    for cell, entry in enumerate(cells):
        if entry.get("value") and entry.get("given"):
            what = f"{cell_name(cell, size)}: the value"
            givens[cell] = SYMBOLS[as_number(entry["value"], what, range(1, size + 1))]
    return "".join(givens)
