"""Writes boards in the forms that `convert` offers."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.core.board import Board
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.formats.links import sudokupad_link


def _lines(boards: Iterable[Board]) -> Iterator[str]:
    for size, same_size in groupby(boards, key=lambda board: board.size):
        lines = map(_line, same_size)
        if size == SIZES[0]:
            first = list(islice(lines, size * size + 1))
            if len(first) == size * size:  # unbroken, sixteen of these would read as one 16x16
                first.insert(1, "")
            yield from first
        yield from lines


def _line(board: Board) -> str:
    if board.rules:
        names = ", ".join(dict.fromkeys(rule.name for rule in board.rules))
        raise InputError(f"{board.name}: a line cannot hold the rule {names}; use --to grid")
    return board.givens


def _grids(boards: Iterable[Board]) -> Iterator[str]:
    shared: list[str] | None = None
    for board in boards:
        size = board.size
        rules = [rule.line(size) for rule in board.rules]
        if shared is None:
            shared = rules
        elif unshared := set(rules) ^ set(shared):
            name = next(line for line in chain(rules, shared) if line in unshared).split()[0]
            raise InputError(
                f"{board.name}: the grids of a file share their rules, but this board and the "
                f"first differ in the rule {name}; use --to fpuzzles"
            )
        else:
            yield ""
        yield from (board.givens[start : start + size] for start in range(0, size * size, size))
    if shared:
        yield from ("", "[rules]", *shared)


def _each(write: Callable[[Board], str]) -> Callable[[Iterable[Board]], Iterator[str]]:
    def write_all(boards: Iterable[Board]) -> Iterator[str]:
        for board in boards:
            try:
                yield write(board)
            except InputError as error:
                raise InputError(f"{board.name}: {error}; use --to grid") from None

    return write_all


FORMS: dict[str, Callable[[Iterable[Board]], Iterator[str]]] = {
    "line": _lines,
    "grid": _grids,
    "fpuzzles": _each(fpuzzles_json),
    "sudokupad": _each(sudokupad_link),
}
"""Each yields the lines of a file that holds the boards, or refuses a rule by its name."""
