"""Reads f-puzzles JSON. A key is understood, known to be harmless, or refused by name."""

import re
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from twinsudoku.board import Board, Rule
from twinsudoku.errors import InputError
from twinsudoku.formats.fpuzzles_out import CELL_KEYS, DOT_KEYS, LINE_KEYS, Document, ruleset
from twinsudoku.formats.rule_text import parse_cell
from twinsudoku.formats.source import MAX_TITLE_LENGTH, brief
from twinsudoku.grid import BLANK, SIZES, SYMBOLS, cell_name
from twinsudoku.rules import regions
from twinsudoku.rules.layout import NO_REGION, box_numbers, default_box_height

Notify = Callable[[str], None]

_SWITCHES = {
    "diagonal+": Rule("diagonal", words=("up",)),
    "diagonal-": Rule("diagonal", words=("down",)),
    "antiknight": Rule("antiknight"),
    "antiking": Rule("antiking"),
    "disjointgroups": Rule("disjoint"),
    "nonconsecutive": Rule("nonconsecutive"),
}
_NEGATIVES = {"ratio": Rule("negative", words=("black",)), "xv": Rule("negative", words=("xv",))}
_JOINT_RULES = {
    Rule("diagonals"): (_SWITCHES["diagonal+"], _SWITCHES["diagonal-"]),
    Rule("negative", words=("kropki",)): (_SWITCHES["nonconsecutive"], _NEGATIVES["ratio"]),
}
_RULE_NAMES = (
    {key: name for name, key in (LINE_KEYS | DOT_KEYS).items()}
    | {key: key for key in (*CELL_KEYS, "xv", "clone")}
    | {"extraregion": "distinct", "killercage": "distinct"}
)
"""The keys that hold a list of entries, and the rule that an entry becomes."""
_DRAWINGS = ("line", "circle", "rectangle", "text", "cage")
_NO_RULES = {
    *("size", "grid", "title", "author", "ruleset", "solution", "successMessage"),
    *("disabledlogic", "truecandidatesoptions", "highlightConflicts", "fogofwar", "foglight"),
}
_KNOWN = {*_SWITCHES, "negative", *_RULE_NAMES, *_DRAWINGS, *_NO_RULES}
_COLOURS = ("c", "cArray")
_KNOWN_IN_CELL = {
    *("value", "given", "givenPencilMarks", "region", "parity", *_COLOURS),
    *("centerPencilMarks", "cornerPencilMarks", "highlight", "highlightArray"),
}
_NORMAL_RULES = re.compile(r"\W*((normal|standard|classic) (sudoku )?rules( apply)?\W*)?", re.I)


def board_from_fpuzzles(document: object, notify: Notify) -> Board:
    """Return the board. Its rules are well shaped, but `compile_rules` has yet to check them."""
    if not isinstance(document, dict) or "grid" not in document:
        raise InputError('this JSON is no f-puzzles board: it has no "grid"')
    cells, size = _grid(document)
    _refuse_other_rules(document, cells)
    rules = [*_layout(cells, size), *_switched_rules(document)]
    for key in _RULE_NAMES:
        if key in document:
            try:
                for entry in _objects(document[key]):
                    rules += _entry_rules(key, entry, size, notify)
            except InputError as error:
                raise InputError(f"{key}: {error}") from None
    givens = []
    for cell, entry in enumerate(cells):
        try:
            givens.append(_given(entry, size, notify))
            rules += _cell_rules(cell, entry, size)
        except InputError as error:
            raise InputError(f"{cell_name(cell, size)}: {error}") from None
    title = document.get("title")
    title = title[:MAX_TITLE_LENGTH] if isinstance(title, str) else ""
    title = title.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
    board = Board(size, "".join(givens), tuple(rules), title=title)
    _note_what_is_left_out(document, cells, board, notify)
    return board


def _grid(document: Document) -> tuple[list[Document], int]:
    rows = _list(document["grid"], "grid")
    size = _number(document.get("size", len(rows)), "size", SIZES)
    if len(rows) != size:
        raise InputError(f"the grid has {len(rows)} rows, but the size is {size}")
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list) or [type(cell) for cell in row] != [dict] * size:
            raise InputError(f"row {number} of the grid is not a list of {size} objects")
    return [cell for row in document["grid"] for cell in row], size


def _refuse_other_rules(document: Document, cells: list[Document]) -> None:
    refused = [brief(key) for key, value in document.items() if key not in _KNOWN and value]
    refused += [
        f"{brief(key)} in a cell"
        for cell in cells
        for key, value in cell.items()
        if key not in _KNOWN_IN_CELL and value
    ]
    if any(value not in ("", "0") for value in _values(document, "killercage")):
        refused.append("'killercage' with a sum")
    if any(re.fullmatch(r"DR\d+", value, re.I) for value in _values(document, "cage")):
        refused.append("'cage' with a digital root")
    if refused:
        raise InputError(
            f"unsupported f-puzzles rule: {', '.join(list(dict.fromkeys(refused))[:20])}; "
            "a rule may restrict one cell, two cells, or a group to distinct digits"
        )


def _layout(cells: list[Document], size: int) -> Iterator[Rule]:
    defaults = box_numbers(size, default_box_height(size))
    members: dict[int, list[int]] = {}
    for cell, (entry, default) in enumerate(zip(cells, defaults, strict=True)):
        if (region := entry.get("region", default)) is not None:
            number = _number(region, f"the region of {cell_name(cell, size)}", range(size * size))
            members.setdefault(number, []).append(cell)
    for number, region in members.items():
        if len(region) != size:
            raise InputError(
                f"region {number}, which holds {cell_name(region[0], size)}, "
                f"has {len(region)} cells, not {size}"
            )
    found = tuple(map(tuple, members.values()))
    if all(len({cell // size for cell in region}) == 1 for region in found):
        found = ()  # the rows, which are f-puzzles' boxes for a prime size
    if found == regions(size, ()):
        return
    for shape in ("none", *(f"{h}x{size // h}" for h in range(2, size) if size % h == 0)):
        if found == regions(size, (boxes := Rule("boxes", words=(shape,)),)):
            yield boxes
            return
    label_of = {cell: ascii_lowercase[place] for place, each in enumerate(found) for cell in each}
    labels = "".join(label_of.get(cell, NO_REGION) for cell in range(size * size))
    yield Rule("regions", words=tuple(labels[at : at + size] for at in range(0, size**2, size)))


def _switched_rules(document: Document) -> list[Rule]:
    rules = []
    for key, rule in _SWITCHES.items():
        if value := document.get(key):
            if value != 1:  # which `true` equals
                raise InputError(f"{key} must be true or false, not {brief(value)}")
            rules.append(rule)
    for kind in _list(document.get("negative"), "negative"):
        if not isinstance(kind, str) or kind not in _NEGATIVES:
            raise InputError(f"unsupported f-puzzles rule: 'negative' with {brief(kind)}")
        rules.append(_NEGATIVES[kind])
    for joint, parts in _JOINT_RULES.items():
        if all(part in rules for part in parts):
            rules = [rule for rule in rules if rule not in parts] + [joint]
    return rules


def _entry_rules(key: str, entry: Document, size: int, notify: Notify) -> Iterator[Rule]:
    name, value = _RULE_NAMES[key], entry.get("value")
    defaults = {"white": 1, "black": 2, "whisper": (size + 1) // 2}
    words: tuple[str, ...] = ()
    if name in defaults and value not in (None, ""):
        number = _number(value, "the value", range(1, size + 1))
        words = () if number == defaults[name] else (str(number),)
    if name in CELL_KEYS:
        yield Rule(name, _cells([entry.get("cell")], size))
    elif name in LINE_KEYS:
        if "lines" not in entry:
            raise InputError('an entry has no "lines"')
        for line in _list(entry["lines"], "lines"):
            cells = _cells(line, size)
            cells = tuple(dict.fromkeys(cells)) if name == "renban" else cells  # a loop
            if len(cells) > 1:
                yield Rule(name, cells, words)
    elif name == "distinct":
        if len(cells := tuple(dict.fromkeys(_cells(entry.get("cells"), size)))) > 1:
            yield Rule(name, cells)
    elif name == "clone":
        cells, copies = _cells(entry.get("cells"), size), _cells(entry.get("cloneCells"), size)
        if len(cells) != len(copies):
            raise InputError(f"{len(cells)} cells have {len(copies)} cloneCells")
        if cells:
            yield Rule(name, cells + copies)
    elif len(cells := _cells(entry.get("cells"), size)) != 2:
        raise InputError(f"a mark joins 2 cells, not {len(cells)}")
    elif name != "xv":
        yield Rule(name, cells, words)
    elif value in ("X", "x", "V", "v"):
        yield Rule(str(value).lower(), cells)
    elif value in (None, ""):
        notify("an xv mark that is neither X nor V restricts nothing, and was left out")
    else:
        raise InputError(f"the value must be X or V, not {brief(value)}")


def _given(cell: Document, size: int, notify: Notify) -> str:
    if not cell.get("value"):
        return BLANK
    if not cell.get("given"):
        notify("a player's entries are not givens, and were left out")
        return BLANK
    if cell["given"] != 1:
        raise InputError(f"given must be true or false, not {brief(cell['given'])}")
    return SYMBOLS[_number(cell["value"], "the value", range(1, size + 1))]


def _cell_rules(cell: int, entry: Document, size: int) -> Iterator[Rule]:
    marks = _list(entry.get("givenPencilMarks"), "givenPencilMarks")
    digits = sorted({_number(mark, "a pencil mark", range(1, size + 1)) for mark in marks})
    if 0 < len(digits) < size:
        yield Rule("only", (cell,), tuple(map(str, digits)))
    if parity := entry.get("parity"):
        if str(parity).lower() not in ("odd", "even"):
            raise InputError(f"parity must be Odd or Even, not {brief(parity)}")
        yield Rule(str(parity).lower(), (cell,))


def _note_what_is_left_out(
    document: Document, cells: list[Document], board: Board, notify: Notify
) -> None:
    prose = str(document.get("ruleset") or "")
    if not _NORMAL_RULES.fullmatch(prose[:200]) and prose != ruleset(board):
        notify("the ruleset is prose: a rule that is stated only there is not applied")
    drawn = any(_stands_alone(document.get(key)) for key in _DRAWINGS)
    if drawn or any(cell.get(key) for cell in cells for key in _COLOURS):
        notify("drawings and colours were left out: a rule that only they show is not applied")
    if {"disjoint", "regions"} <= {rule.name for rule in board.rules}:
        notify("disjointgroups was applied to the jigsaw regions, not to the usual boxes")


def _stands_alone(drawings: object) -> bool:
    """Return whether some drawing is not tagged as the picture of a rule."""
    if not isinstance(drawings, list):
        return bool(drawings)
    tags = {"fromConstraint", "isNewConstraint"}
    return not all(isinstance(each, dict) and tags & each.keys() for each in drawings)


def _values(document: Document, key: str) -> list[str]:
    entries = [entry for entry in _list(document.get(key), key) if isinstance(entry, dict)]
    return [str(entry.get("value") or "").strip() for entry in entries]


def _list(value: object, what: str) -> list[object]:
    if value and not isinstance(value, list):
        raise InputError(f"{what} must be a list, not {brief(value)}")
    return value if isinstance(value, list) else []


def _objects(value: object) -> Iterator[Document]:
    for entry in _list(value, "it"):
        if not isinstance(entry, dict):
            raise InputError(f"an entry must be an object, not {brief(entry)}")
        yield entry


def _cells(names: object, size: int) -> tuple[int, ...]:
    if not isinstance(names, list):
        raise InputError(f"an entry needs a list of cells, not {brief(names)}")
    cells = []
    for name in names:
        if not isinstance(name, str) or (cell := parse_cell(name, size)) is None:
            raise InputError(f"{brief(name)} is no cell, such as R1C2")
        cells.append(cell)
    return tuple(cells)


def _number(value: object, what: str, span: range) -> int:
    match = re.fullmatch(r"\s*([0-9]{1,4})(\.0)?\s*", str(value))
    if not match or int(match[1]) not in span:
        raise InputError(f"{what} must be from {span[0]} to {span[-1]}, not {brief(value)}")
    return int(match[1])
