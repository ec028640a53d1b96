"""Writes a board as f-puzzles JSON."""

import json
from collections.abc import Iterable
from typing import Any

from twinsudoku.board import Board, Rule
from twinsudoku.errors import InputError
from twinsudoku.grid import BLANK, SYMBOLS, cell_name
from twinsudoku.rules import compile_rules, regions

Document = dict[str, Any]

_SWITCHES = {
    ("diagonals",): ("diagonal+", "diagonal-"),
    ("diagonal", "up"): ("diagonal+",),
    ("diagonal", "down"): ("diagonal-",),
    ("antiknight",): ("antiknight",),
    ("antiking",): ("antiking",),
    ("disjoint",): ("disjointgroups",),
    ("nonconsecutive",): ("nonconsecutive",),
    ("negative", "kropki"): ("nonconsecutive",),
}
LINE_KEYS = {
    "thermo": "thermometer",
    "slowthermo": "slowthermometer",
    "palindrome": "palindrome",
    "whisper": "whispers",
    "renban": "renban",
}
DOT_KEYS = {"white": "difference", "black": "ratio"}
CELL_KEYS = ("odd", "even", "maximum", "minimum")
_DRAWN_LINES = {
    "whisper": ("Whispers", "#67F067"),
    "renban": ("Renban", "#F067F0"),
    "slowthermo": ("Slow Thermometer", "#6495ED"),
}
"""SudokuPad shows these rules only through a drawing beside them: its tag and its colour."""

_SENTENCES = {
    "boxes none": "There are no boxes.",
    "diagonals": "Digits do not repeat on a marked diagonal.",
    "diagonal": "Digits do not repeat on a marked diagonal.",
    "disjoint": "Cells at the same place in their regions hold different digits.",
    "distinct": "Digits do not repeat in a cage or a shaded region.",
    "antiknight": "Cells a knight's move apart hold different digits.",
    "antiking": "Cells a king's move apart hold different digits.",
    "white": "Digits joined by a white dot differ by 1, or by the number on the dot.",
    "black": "Digits joined by a black dot are in the ratio 2, or that of the number on the dot.",
    "x": "Digits joined by an X sum to 10.",
    "v": "Digits joined by a V sum to 5.",
    "nonconsecutive": "Neighbours with no dot between them do not differ by 1.",
    "negative kropki": "All possible white and black dots are given.",
    "negative black": "Neighbours with no dot between them are in no black dot's ratio.",
    "negative xv": "All possible Xs and Vs are given.",
    "thermo": "Digits rise along a thermometer from its bulb.",
    "slowthermo": "Digits never fall along a blue line from its bulb.",
    "whisper": "Neighbours on a green line differ by at least {gaps}.",
    "renban": "A pink line holds a run of distinct digits, in any order.",
    "palindrome": "A grey line reads the same from either end.",
    "clone": "Cloned shapes hold the same digits in the same places.",
    "maximum": "A cell with outward arrows is greater than each neighbour that has none.",
    "minimum": "A cell with inward arrows is smaller than each neighbour that has none.",
    "odd": "A grey circle holds an odd digit.",
    "even": "A grey square holds an even digit.",
    "only": "A cell with given pencil marks holds one of them.",
}


def fpuzzles_json(board: Board) -> str:
    """Return one line of ASCII. It has no `solution`, since that key has room for only one."""
    compile_rules(board.size, board.rules)  # a board built by a program is unchecked so far
    size = board.size
    cells: list[Document] = [
        {} if symbol == BLANK else {"value": SYMBOLS.index(symbol), "given": True}
        for symbol in board.givens
    ]
    document: Document = {"size": size}
    if board.title:
        document["title"] = board.title
    if board.rules:
        document["ruleset"] = ruleset(board)
    document["grid"] = [cells[start : start + size] for start in range(0, size * size, size)]
    _add_regions(board, cells)
    for rule in board.rules:
        if rule.name == "only":
            _add_candidates(document, rule, cells[rule.cells[0]])
        elif rule.name not in ("boxes", "regions"):
            _add_rule(document, rule)
    return json.dumps(document, separators=(",", ":"))


def ruleset(board: Board) -> str:
    """Return the rules in prose, for the player: a link does not draw every one of them."""
    present = {rule.name for rule in board.rules}
    present |= {" ".join((rule.name, *rule.words)) for rule in board.rules}
    if "negative kropki" in present:
        present -= {"nonconsecutive", "negative black"}
    whispers = [rule for rule in board.rules if rule.name == "whisper"]
    gaps = {int(rule.words[0]) if rule.words else (board.size + 1) // 2 for rule in whispers}
    gap = str(min(gaps)) if len(gaps) == 1 else "the number at its start"
    sentences = dict.fromkeys(text for name, text in _SENTENCES.items() if name in present)
    return "\n".join(["Normal sudoku rules apply.", *sentences]).format(gaps=gap)


def _add_regions(board: Board, cells: list[Document]) -> None:
    found = regions(board.size, board.rules)
    if found != regions(board.size, ()):
        numbers = {cell: number for number, region in enumerate(found) for cell in region}
        for cell, entry in enumerate(cells):
            entry["region"] = numbers.get(cell)


def _add_candidates(document: Document, rule: Rule, cell: Document) -> None:
    digits = set(map(int, rule.words))
    cell["givenPencilMarks"] = sorted(digits.intersection(cell.get("givenPencilMarks", digits)))
    if not cell["givenPencilMarks"]:  # to f-puzzles, no marks mean any digit
        _add_rule(document, Rule("odd", rule.cells))
        _add_rule(document, Rule("even", rule.cells))


def _add_rule(document: Document, rule: Rule) -> None:
    size, name = document["size"], rule.name
    cells = [cell_name(cell, size).upper() for cell in rule.cells]
    value = {"value": str(int(rule.words[0]))} if "".join(rule.words).isdigit() else {}
    switches = _SWITCHES.get((name, *rule.words), ())
    document.update(dict.fromkeys(switches, True))
    if name == "negative":
        kind = "xv" if "xv" in rule.words else "ratio"
        document["negative"] = sorted({kind, *document.get("negative", ())})
    elif name in DOT_KEYS:
        _extend(document, DOT_KEYS[name], [{"cells": cells} | value])
    elif name in ("x", "v"):
        _extend(document, "xv", [{"cells": cells, "value": name.upper()}])
    elif name in LINE_KEYS:
        _extend(document, LINE_KEYS[name], [{"lines": [cells]} | value])
        if name in _DRAWN_LINES:
            _draw_line(document, name, cells, value)
    elif name in CELL_KEYS:
        _extend(document, name, [{"cell": cell} for cell in cells])
    elif name == "distinct":
        _extend(document, "extraregion" if len(cells) == size else "killercage", [{"cells": cells}])
    elif name == "clone":
        half = len(cells) // 2
        _extend(document, "clone", [{"cells": cells[:half], "cloneCells": cells[half:]}])
    elif not switches:
        raise InputError(f"f-puzzles and SudokuPad cannot hold the rule {name}")


def _draw_line(document: Document, name: str, cells: list[str], value: dict[str, str]) -> None:
    tag, colour = _DRAWN_LINES[name]
    style = {"outlineC": colour, "fromConstraint": tag}
    _extend(document, "line", [{"lines": [cells], "width": 0.3} | style])
    if name == "slowthermo":
        bulb = {"cells": cells[:1], "baseC": colour, "width": 0.7, "height": 0.7}
        _extend(document, "circle", [bulb | style])
    elif value:
        label = {"cells": cells[:1], "fontC": "#207020", "size": 0.3, "fromConstraint": tag}
        _extend(document, "text", [label | value])


def _extend(document: Document, key: str, entries: Iterable[object]) -> None:
    document.setdefault(key, []).extend(entries)
