"""Whether a symmetry of the plain board and a relabelling turn one grid into another."""

from itertools import combinations, product
from math import isqrt

from twinsudoku.rules.layout import default_box_height
from twinsudoku.rules.primitives import value_of

Square = list[list[int]]
Images = dict[int, int]


def related(first: str, second: str) -> bool:
    size = isqrt(len(first))
    ours, theirs = (
        [list(map(value_of, grid[start : start + size])) for start in range(0, size**2, size)]
        for grid in (first, second)
    )
    turns = [ours]
    if default_box_height(size) ** 2 == size:
        turns.append([list(column) for column in zip(*ours, strict=True)])
    return any(_Matching(square, theirs).extends({}, {}) for square in turns)


class _Matching:
    """Looks for the images of the rows and columns. Those of the digits follow from them."""

    def __init__(self, ours: Square, theirs: Square) -> None:
        self._ours, self._theirs, self._size = ours, theirs, len(ours)
        self._height = default_box_height(self._size)
        self._their_columns = [list(column) for column in zip(*theirs, strict=True)]

    def extends(self, rows: Images, columns: Images) -> bool:
        if not self._close(rows, columns):
            return False
        if len(rows) == len(columns) == self._size:
            return True
        lines = set(range(self._size))
        mapped = rows if len(rows) <= len(columns) else columns
        choices = ({min(lines - set(mapped)): image} for image in lines - set(mapped.values()))
        if mapped is rows:
            return any(self.extends(rows | choice, dict(columns)) for choice in choices)
        return any(self.extends(dict(rows), columns | choice) for choice in choices)

    def _close(self, rows: Images, columns: Images) -> bool:
        """Add the images that the others force, and say whether all of them agree."""
        known = -1
        while known < (known := len(rows) + len(columns)):
            labels: Images = {}
            for (row, to_row), (column, to_column) in product(rows.items(), columns.items()):
                label = self._theirs[to_row][to_column]
                if labels.setdefault(self._ours[row][column], label) != label:
                    return False
            for row, column in product(range(self._size), repeat=2):
                if (digit := self._ours[row][column]) not in labels:
                    continue
                if row in rows:
                    columns.setdefault(column, self._theirs[rows[row]].index(labels[digit]))
                elif column in columns:
                    rows[row] = self._their_columns[columns[column]].index(labels[digit])
        widths = self._height, self._size // self._height
        return all(map(_keeps_bands, (rows, columns), widths))


def _keeps_bands(images: Images, width: int) -> bool:
    return all(
        to_a != to_b and (a // width == b // width) == (to_a // width == to_b // width)
        for (a, to_a), (b, to_b) in combinations(images.items(), 2)
    )
