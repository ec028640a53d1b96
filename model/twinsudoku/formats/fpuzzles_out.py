"""Writes a board as f-puzzles JSON."""

import json

from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.core.board import Board
from twinsudoku.formats.handout import instructions
from twinsudoku.formats.pad import annotations, cautions, depicted, drawings
from twinsudoku.rules.depiction import Depiction, breadth
from twinsudoku.rules.fpuzzles import Export


def fpuzzles_json(board: Board) -> str:
    """Return one line of ASCII. It has no `solution`, since that key has room for only one."""
    size, depiction = board.size, depicted(board)
    out = Export(depiction.layout)
    for fields, symbol in zip(out.cells, board.givens, strict=True):
        if symbol != BLANK:
            fields.update(value=SYMBOLS.index(symbol), given=True)
        if not out.layout.regions:  # or, at a prime size, each row gets the walls of a box
            fields["region"] = None
    for rule in board.rules:
        rule.export(out)
    for look in sorted(dict.fromkeys(depiction.looks), key=breadth, reverse=True):
        for key, drawing in drawings(look, out):
            out.add(key, **drawing)
    for key, drawing in annotations(board, out):
        out.add(key, **drawing)
    texts = {"title": board.title, "author": board.author, "ruleset": ruleset(board, depiction)}
    grid = [out.cells[start : start + size] for start in range(0, size * size, size)]
    document = {"size": size} | {key: text for key, text in texts.items() if text} | {"grid": grid}
    return json.dumps(document | out.keys, separators=(",", ":"))


def ruleset(board: Board, depiction: Depiction) -> str:
    """Return the rules and the instructions in prose: a link does not draw every one of them."""
    rules = [
        depiction.basics(f"1 to {board.size}"),
        *(caption.sentence for caption in depiction.captions),
        *cautions(depiction),
    ]
    return "\n\n".join("\n".join(part) for part in (rules, instructions(board, None)) if part)
