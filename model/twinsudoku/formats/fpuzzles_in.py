"""Reads f-puzzles JSON. A key is understood, known to be harmless, or refused by name."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SIZES, SYMBOLS, cell_name
from twinsudoku.base.json_values import as_list, as_number, as_objects, brief
from twinsudoku.core.board import Board
from twinsudoku.formats import leftovers, pad
from twinsudoku.formats.handout import Handout, every_handout
from twinsudoku.formats.leftovers import Reading, heading
from twinsudoku.rules import KINDS, Rule, layout_of
from twinsudoku.rules.across import Letters
from twinsudoku.rules.fpuzzles import Document, Export, Import
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.own import OwnRule
from twinsudoku.rules.sums import RootCage

Notify = Callable[[str], None]

_DRAWINGS = ("line", "circle", "rectangle", "text", "cage")
_FOG = ("fogofwar", "foglight", "triggereffect")
_NO_RULES = {
    *("size", "grid", "title", "author", "ruleset", "solution", "successMessage", "metadata"),
    *("disabledlogic", "truecandidatesoptions", "highlightConflicts"),
    *_FOG,
    *_DRAWINGS,
}
_COLOURS = ("c", "cArray")
_MARKS = ("centerPencilMarks", "cornerPencilMarks")
_NO_RULES_IN_CELL = {"value", "given", "highlight", "highlightArray", *_COLOURS, *_MARKS}
_METADATA = re.compile(r"([a-z]+): (.+)", re.DOTALL)
_METADATA_READ = ("title", "author", "rules", "solution", "antiknight", "antiking", "norowcol")
_LAMPS = ("FOW", "FOGLIGHT")
_OLD_TAGS = {"isNewConstraint", "isLLConstraint"}
_PLAIN = "Normal sudoku rules apply."
_SIGNS_OF_OURS = re.compile(
    r"Normal sudoku rules apply(: each row, column and |\.\n[A-Z])|Each row and column holds"
    r"|exactly two solutions|starred cell"
)
"""Prose with none of these is another's, which spares working out what we would have written."""
_REWORDED = {
    "Each solution spells a code": "The solution spells a code",
    "no way was found with basic logic and one either-or choice": (
        "no way through was found by logic, even with chains"
    ),
}
"""Words that mean the same to a reader. Links from earlier releases have only the first form."""


def read_fpuzzles(document: Document, notify: Notify) -> Reading:
    if "grid" not in document:
        raise InputError('this JSON is no f-puzzles board: it has no "grid"')
    document = _with_metadata(document)
    cells, size = _grid(document)
    source = Import(document, cells, size, notify)
    kinds: list[type[Rule]] = [*KINDS.values(), OwnRule]
    try:
        rules = tuple([rule for kind in kinds for rule in kind.imported(source)])
    except InputError as error:
        raise InputError(f"{source.reading}: {error}") from None
    _refuse_other_rules(document, cells, source)
    givens = "".join([_given(at, cell, size) if cell else BLANK for at, cell in enumerate(cells)])
    title, author = heading(document["title"]), heading(document["author"])
    board = Board(size, givens, rules, title=title, author=author)
    for notice in _left_out(document, cells, board):
        notify(notice)
    has_colours = any(cell.get(key) for cell in cells if cell for key in _COLOURS)
    return Reading(
        board,
        has_prose=bool(document["ruleset"]) and not handout_in(document, board),
        has_drawings=has_colours or _has_stray_drawing(document, layout_of(size, rules)),
        solution=_solution(document["solution"], cells),
    )


def handout_in(document: Document, board: Board) -> Handout | None:
    """Return the handout that we would write with this document's prose, if there is one."""
    document = _with_metadata(document)
    if _SIGNS_OF_OURS.search(prose := document["ruleset"]):
        metadata = document.get("metadata")
        length = metadata.get(pad.TEXT_LENGTH) if isinstance(metadata, dict) else 0
        text = prose[-length:] if type(length) is int and length > 0 else ""
        if not prose.endswith(f"\n\n{text}"):  # it was edited, so nothing is known to be mere text
            text = ""
        rules = [*pad.rules_in_words(pad.depicted(board)), pad.key_to_letters(board.size), _PLAIN]
        told = _sentences([prose.removesuffix(text)]) - _sentences(rules)
        starred = Import(document, [], board.size, lambda _: None).tagged_cells(pad.FORK)
        for handout in every_handout(board, starred):
            if told == _sentences(handout.instructions()):
                return replace(handout, text=text)
    return None


def _with_metadata(document: Document) -> Document:
    """SudokuPad also takes texts and three rules from `metadata`, and from cages that hold text."""
    stored = document.get("metadata")
    pairs = list(stored.items()) if isinstance(stored, dict) else []
    pairs += filter(None, map(_metadata_in, as_list(document.get("cage"), "cage")))
    metadata = dict(reversed(pairs))
    on = {key for key, value in pairs if value is True or value == "true"}
    if "norowcol" in on:
        raise InputError("unsupported f-puzzles rule: 'norowcol', which lets rows repeat digits")
    found: Document = dict.fromkeys(on & {"antiknight", "antiking"}, True)
    found |= {key: document.get(key) or metadata.get(key) for key in ("title", "author")}
    found["solution"] = metadata.get("solution") or document.get("solution")
    # Some player sees each of these texts.
    texts = [document.get("ruleset"), *(value for key, value in pairs if key == "rules")]
    lines = (line for text in texts for line in (text if isinstance(text, list) else [text]))
    found["ruleset"] = "\n".join(dict.fromkeys(map(str, filter(leftovers.says_more, lines))))
    return document | found


def _metadata_in(cage: object) -> tuple[str, str] | None:
    """A cage with cells and some other label, such as `sum: 9`, is there to be seen."""
    if not isinstance(cage, dict) or not (text := _METADATA.fullmatch(str(cage.get("value")))):
        return None
    is_read = text[1] in _METADATA_READ or text[1].startswith("msg")
    return (text[1], text[2]) if is_read or not cage.get("cells") else None


def _solution(stored: object, cells: list[Document]) -> list[object]:
    if isinstance(stored, str | int):
        text = str(stored).strip()
        return [*(text.split(",") if "," in text else text)]
    if rows := as_list(stored, "solution"):
        return [value for row in rows for value in (row if isinstance(row, list) else [row])]
    return leftovers.entries(cells)


def _grid(document: Document) -> tuple[list[Document], int]:
    rows = as_list(document["grid"], "grid")
    size = as_number(document.get("size", len(rows)), "size", SIZES)
    if len(rows) != size:
        raise InputError(f"the grid has {len(rows)} rows, but the size is {size}")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or [*map(type, row)] != [dict] * size:
            raise InputError(f"row {number} of the grid is not a list of {size} objects")
    return [cell for row in rows for cell in row], size


def _refuse_other_rules(document: Document, cells: list[Document], source: Import) -> None:
    known, known_in_cell = source.keys | _NO_RULES, source.cell_keys | _NO_RULES_IN_CELL
    refused = [brief(key) for key, value in document.items() if key not in known and value]
    refused += [
        f"{brief(key)} in a cell"
        for cell in filter(None, cells)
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


def _given(cell: int, fields: Document, size: int) -> str:
    value, name = fields.get("value"), cell_name(cell, size)
    # Above 9, a board with a given 0 has other symbols than ours.
    if not fields.get("given") or not (value or (value == 0 and size > 9)):
        return BLANK
    if fields["given"] != 1:
        raise InputError(f"{name}: given must be true or false, not {brief(fields['given'])}")
    if value in [*SYMBOLS[10 : size + 1]]:
        return str(value)
    return SYMBOLS[as_number(value, f"{name}: the value", range(1, size + 1))]


def _left_out(document: Document, cells: list[Document], board: Board) -> Iterator[str]:
    if leftovers.has_loose_entries(cells):
        yield leftovers.ENTRIES
    for cell in filter(None, cells):
        for marks in filter(None, map(cell.get, _MARKS)):
            given = cell.get("givenPencilMarks")
            if marks not in (given, [*map(pad.typed, as_list(given, "givenPencilMarks"))]):
                yield leftovers.MARKS
    labels = [cage.get("value") for cage in as_objects(document.get("cage"), "cage")]
    if any(map(document.get, _FOG)) or any(label in _LAMPS for label in labels):
        yield leftovers.FOG
    if {"disjoint", "regions"} <= {rule.name for rule in board.rules}:
        yield "disjointgroups was applied to the jigsaw regions, not to the usual boxes"


def _sentences(texts: list[str]) -> set[str]:
    for words, others in _REWORDED.items():
        texts = [text.replace(words, others) for text in texts]
    return {sentence for text in texts for sentence in re.split(r"(?<=\.)\s+|\n+", text.strip())}


def _has_stray_drawing(document: Document, layout: Layout) -> bool:
    """Return whether some drawing is not the picture of a rule that was read."""
    if not any(map(document.get, _DRAWINGS)):
        return False
    out = Export(layout)
    ours = {
        (_family(drawing), name)
        for rule in layout.rules_of(Rule)
        for _, drawing in pad.drawings(rule.look(layout), out)
        for name in _names(drawing)
    }
    ours |= {("", name) for _, name in ours}

    def is_ours(drawing: object) -> bool:
        if not isinstance(drawing, dict) or not {"fromConstraint", *_OLD_TAGS} & drawing.keys():
            return False
        family = _family(drawing)
        return family in (Letters.tag, pad.FORK, pad.TIE) or all(
            (family, name) in ours for name in _names(drawing)
        )

    for key in _DRAWINGS:
        found = document.get(key) or []
        for drawing in found if isinstance(found, list) else [found]:
            holds_no_picture = key == "cage" and (
                _metadata_in(drawing)
                or drawing.get("value") in _LAMPS
                or RootCage.root_in(str(drawing.get("value")))
            )
            if not (holds_no_picture or is_ours(drawing)):
                return True
    return False


def _family(drawing: Document) -> str:
    _, whispers, rest = str(drawing.get("fromConstraint", "")).rpartition("Whispers")
    return whispers + rest


def _names(drawing: Document) -> list[str]:
    return re.findall(r"R\d+C\d+", str([drawing.get("cells"), drawing.get("lines")]))
