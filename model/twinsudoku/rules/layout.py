"""Where things are on a board: its boxes or jigsaw regions, and which cells are neighbours."""

from collections.abc import Iterable, Iterator
from math import isqrt

from twinsudoku.board import Rule
from twinsudoku.errors import InputError

Regions = tuple[tuple[int, ...], ...]

NO_REGION = "."
"""The label, in a `regions` rule, of a cell that lies in no region."""


def default_box_height(size: int) -> int:
    return max(height for height in range(1, isqrt(size) + 1) if size % height == 0)


def box_numbers(size: int, height: int) -> list[int]:
    """Return each cell's box, counted in reading order. Boxes of height 1 are the rows."""
    width = size // height
    return [
        row // height * height + column // width for row in range(size) for column in range(size)
    ]


def regions(size: int, rules: tuple[Rule, ...]) -> Regions:
    """Return the boxes or jigsaw regions in reading order; none for a Latin square."""
    for rule in rules:
        if rule.name == "regions":
            return _jigsaw(size, "".join(rule.words))
        if rule.name == "boxes":
            return _boxes(size, _box_height(size, "".join(rule.words)))
    return _boxes(size, default_box_height(size))


def cells_apart(size: int, *steps: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """Yield each two cells that one of the steps, (rows down, columns right), leads between."""
    for cell in range(size * size):
        row, column = divmod(cell, size)
        for down, right in steps:
            if row + down < size and 0 <= column + right < size:
                yield cell, cell + down * size + right


def edges(size: int) -> Iterator[tuple[int, int]]:
    return cells_apart(size, (0, 1), (1, 0))


def _box_height(size: int, shape: str) -> int:
    if shape == "none":
        return 1
    heights = {f"{rows}x{size // rows}": rows for rows in range(1, size + 1) if size % rows == 0}
    if shape not in heights:
        raise InputError(f"boxes of {shape} do not fit: a box must have {size} cells")
    return heights[shape]


def _boxes(size: int, height: int) -> Regions:
    if height in (1, size):  # such boxes only repeat the rows or the columns
        return ()
    return tuple(_cells_by_label(map(str, box_numbers(size, height))).values())


def _jigsaw(size: int, labels: str) -> Regions:
    if len(labels) != size * size:
        raise InputError(f"regions needs {size * size} labels, one a cell, but has {len(labels)}")
    found = _cells_by_label(labels)
    found.pop(NO_REGION, None)
    for label, cells in found.items():
        if len(cells) != size:
            raise InputError(f"region {label.upper()} has {len(cells)} cells, not {size}")
    return tuple(found.values())


def _cells_by_label(labels: Iterable[str]) -> dict[str, tuple[int, ...]]:
    found: dict[str, tuple[int, ...]] = {}
    for cell, label in enumerate(labels):
        found[label] = (*found.get(label, ()), cell)
    return found
