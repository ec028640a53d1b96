"""Writes handouts in the forms that `convert` offers."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.core.board import Board
from twinsudoku.formats.fpuzzles_out import fpuzzles_json, sudokupad_link
from twinsudoku.formats.handout import Handout
from twinsudoku.rules import rule_lines
from twinsudoku.rules.across import Letters

Form = Callable[[Iterable[Handout]], Iterator[str]]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def _lines(handouts: Iterable[Handout]) -> Iterator[str]:
    boards = (handout.puzzle for handout in handouts)
    for size, same_size in groupby(boards, key=lambda board: board.size):
        lines = map(_line, same_size)
        if size == SIZES[0]:
            first = list(islice(lines, size * size + 1))
            if len(first) == size * size:  # unbroken, sixteen of these would read as one 16x16
                first.insert(1, "")
            yield from first
        yield from lines


def _line(board: Board) -> str:
    if names := {rule.name: None for rule in board.rules if not isinstance(rule, Letters)}:
        listed = ", ".join(names)
        raise InputError(f"{board.name}: a line cannot hold the rule {listed}; use --to grid")
    return board.givens


def _grids(handouts: Iterable[Handout]) -> Iterator[str]:
    shared: list[str] | None = None
    for board in (handout.puzzle for handout in handouts):
        size = board.size
        rules = rule_lines(board.rules, size)
        if shared is None:
            shared = rules
        elif unshared := set(rules) ^ set(shared):
            line = next(line for line in chain(rules, shared) if line in unshared)
            name = re.split("[ (]", line.removeprefix("define "))[0]
            raise InputError(
                f"{board.name}: the grids of a file share their rules, but this board and the "
                f"first differ in the rule {name}; use --to fpuzzles"
            )
        else:
            yield ""
        for key, text in (("title", board.title), ("author", board.author)):
            if one_line := _CONTROLS.sub(" ", text).strip():
                yield f"# {key}: {one_line}"
        yield from (board.givens[start : start + size] for start in range(0, size * size, size))
    if shared:
        yield from ("", "[rules]", *shared)


def _each(write: Callable[[Handout], str]) -> Form:
    def write_all(handouts: Iterable[Handout]) -> Iterator[str]:
        for handout in handouts:
            try:
                yield write(handout)
            except InputError as error:
                raise InputError(f"{handout.puzzle.name}: {error}; use --to grid") from None

    return write_all


FORMS: dict[str, Form] = {
    "line": _lines,
    "grid": _grids,
    "fpuzzles": _each(fpuzzles_json),
    "sudokupad": _each(sudokupad_link),
}
"""Each yields the lines of a file that holds the puzzles, or refuses a rule by its name."""
