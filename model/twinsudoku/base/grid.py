"""Cells and digits as text.

A cell is a number, counted row by row from 0. A grid, a puzzle and a board's givens are all
strings with one of `SYMBOLS` for each cell.
"""

BLANK = "."
SYMBOLS = ".123456789ABCDEFG"
"""A digit's symbol stands at its index."""
SIZES = range(4, 17)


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
