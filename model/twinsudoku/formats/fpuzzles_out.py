"""Writes a handout as f-puzzles JSON, and as the SudokuPad link that holds such JSON."""

import json

from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.core.board import Board
from twinsudoku.formats import pad
from twinsudoku.formats.handout import Handout
from twinsudoku.formats.lz import pack
from twinsudoku.rules import layout_of
from twinsudoku.rules.depiction import breadth
from twinsudoku.rules.fpuzzles import Document, Export

_LONGEST_INNER_LINK = 2500
"""Packed again it grows, and web servers often refuse an address of over 8,000 characters."""


def sudokupad_link(given: Handout | Board) -> str:
    """A rule that a link cannot hold raises `InputError`."""
    return f"https://sudokupad.app/fpuzzles{pack(fpuzzles_json(given, with_letters=True))}"


def fpuzzles_json(given: Handout | Board, *, with_letters: bool = False) -> str:
    """Return one line of ASCII. Only a branch has a `solution`: that key has room for just one.

    f-puzzles and the solvers that read it need numbers above 9, where SudokuPad needs letters.
    """
    handout = given if isinstance(given, Handout) else Handout(given)
    board, size = handout.puzzle, handout.puzzle.size
    depiction, out = pad.depicted(board), Export(layout_of(size, board.rules))

    def value(symbol: str) -> object:
        return pad.typed(SYMBOLS.index(symbol)) if with_letters else SYMBOLS.index(symbol)

    for fields, symbol in zip(out.cells, board.givens, strict=True):
        if symbol != BLANK:
            fields.update(value=value(symbol), given=True)
        if not out.layout.regions:  # or, at a prime size, each row gets the walls of a box
            fields["region"] = None
    if handout.fork:
        out.in_corner(handout.fork.cell, "\N{BLACK STAR}", pad.FORK, down=-1)
    for rule in board.rules:
        rule.export(out)
    for look in sorted(dict.fromkeys(depiction.looks), key=breadth, reverse=True):
        for key, drawing in pad.drawings(look, out):
            out.add(key, **drawing)
    pad.add_ties(out)
    rules = pad.rules_in_words(depiction)
    if with_letters and size > 9:
        rules.insert(1, pad.key_to_letters(size))
        for fields in out.cells:
            if "centerPencilMarks" in fields:
                fields["centerPencilMarks"] = [*map(pad.typed, fields["centerPencilMarks"])]
    if handout.solution:
        out.keys["solution"] = [*map(value, handout.solution)]
    metadata = _closing_message(handout, has_rules=bool(depiction.captions))
    if metadata := metadata | ({pad.TEXT_LENGTH: len(handout.text)} if handout.text else {}):
        out.keys["metadata"] = metadata
    parts = ("\n".join(rules), "\n".join(handout.instructions()), handout.text)
    prose = "\n\n".join(filter(None, parts))
    texts = {"title": board.title, "author": board.author, "ruleset": prose}
    grid = [out.cells[start : start + size] for start in range(0, size * size, size)]
    document = {"size": size} | {key: text for key, text in texts.items() if text} | {"grid": grid}
    return json.dumps(document | out.keys, separators=(",", ":"))


def _closing_message(handout: Handout, *, has_rules: bool) -> Document:
    if not handout.solution:  # SudokuPad would then call any grid without a repeat correct
        message = "No digit repeats." + " The other rules were not checked." * has_rules
        return {"msgvalid": message + " Have you found both solutions?" * handout.has_two_solutions}
    if not (other := handout.onward):
        return {"msgcorrect": "Correct! You have found both solutions."} if handout.branch else {}
    link, name = sudokupad_link(other), f"branch {other.branch}"
    way = f"[{name}]({link})" if len(link) <= _LONGEST_INNER_LINK else f"the link to {name}"
    return {"msgcorrect": f"Correct! That is one solution. For the other, open {way}."}
