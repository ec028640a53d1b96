"""The vocabulary: boards and their named rules, as plain frozen data.

A cell is a number, counted row by row from 0. A grid, a puzzle and a board's givens are all
strings with one of `SYMBOLS` for each cell.
"""

from dataclasses import dataclass, field

from twinsudoku.errors import InputError

BLANK = "."
SYMBOLS = ".123456789ABCDEFG"
"""A digit's symbol stands at its index."""
SIZES = range(4, 17)


@dataclass(frozen=True, slots=True)
class Rule:
    """One line of a `[rules]` section: its name, the cells it names and its other words."""

    name: str
    cells: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Board:
    """A size, givens and rules. The other fields are for display, and `==` ignores them."""

    size: int
    givens: str
    rules: tuple[Rule, ...] = ()
    name: str = field(default="", compare=False)
    """The file's name, with the board's place in it if it holds several."""
    title: str = field(default="", compare=False)
    alphabet: str = field(default=SYMBOLS, compare=False)
    """The symbols to draw with, indexed like `SYMBOLS`."""

    def __post_init__(self) -> None:
        if self.size not in SIZES:
            raise InputError(f"the size is {self.size}; sizes run from {SIZES[0]} to {SIZES[-1]}")
        if len(self.givens) != self.size**2:
            raise InputError(f"size {self.size} needs {self.size**2} cells, not {len(self.givens)}")
        if stray := self.givens.lstrip(SYMBOLS[: self.size + 1]):
            cell = cell_name(len(self.givens) - len(stray), self.size)
            raise InputError(f"{cell} holds {stray[0]!r}, which is no digit of size {self.size}")


def cell_name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"


def differing_cells(first: str, second: str) -> list[int]:
    return [cell for cell, (a, b) in enumerate(zip(first, second, strict=True)) if a != b]


def filled_cells(puzzle: str) -> list[int]:
    return [cell for cell, symbol in enumerate(puzzle) if symbol != BLANK]


def holds(grid: str, clues: str) -> bool:
    return all(grid[cell] == clues[cell] for cell in filled_cells(clues))


def common_clues(first: str, second: str) -> str:
    """Return the puzzle whose clues are the cells in which two grids agree."""
    return "".join(a if a == b else BLANK for a, b in zip(first, second, strict=True))


def with_cell(puzzle: str, cell: int, symbol: str) -> str:
    return puzzle[:cell] + symbol + puzzle[cell + 1 :]
