"""A panel of lamps, and what moves do to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from twinsudoku.base.errors import InputError
from twinsudoku.lights.plan import Flip, Move

Matrix = Iterable[Iterable[int] | str]
"""Rows of 0 and 1, as numbers or as strings such as `"0110"`."""

_LAMPS: dict[object, str] = {0: "0", 1: "1", "0": "0", "1": "1"}


@dataclass(frozen=True, slots=True)
class Panel:
    """Each column is one integer, whose bit `r` is its lamp in row `r`."""

    height: int
    columns: tuple[int, ...]

    @classmethod
    def of(cls, rows: Sequence[str]) -> Self:
        lamps, width = "".join(reversed(rows)), len(rows[0])
        return cls(len(rows), tuple(int(lamps[column::width], 2) for column in range(width)))

    def rows(self) -> list[str]:
        lamps = "".join(f"{column:0{self.height}b}" for column in self.columns)
        return [lamps[row :: self.height] for row in reversed(range(self.height))]

    def after(self, moves: Iterable[Move]) -> "Panel":
        # A flip reaches every column wherever it stands, so all flips can wait until the end.
        columns, flips = list(self.columns), 0
        for move in moves:
            if isinstance(move, Flip):
                flips ^= 1 << move.row
            else:
                columns[move.left], columns[move.right] = columns[move.right], columns[move.left]
        return Panel(self.height, tuple(column ^ flips for column in columns))


def panels_of(start: Matrix, target: Matrix) -> tuple[Panel, Panel]:
    """Check two matrices from a Python caller."""
    ours, theirs = _rows(start, "start"), _rows(target, "target")
    shapes = [f"{len(rows)}x{len(rows[0])}" for rows in (ours, theirs)]
    if shapes[0] != shapes[1]:
        raise InputError(f"the start is {shapes[0]}, but the target is {shapes[1]}")
    return Panel.of(ours), Panel.of(theirs)


def _rows(matrix: Matrix, name: str) -> list[str]:
    if isinstance(matrix, str):
        raise InputError(f"{name} must be a list of rows, not one string")
    try:
        numbered = enumerate(matrix)
    except TypeError:
        raise InputError(f"{name} must be a list of rows, not {matrix!r}") from None
    rows: list[str] = []
    for index, row in numbered:
        try:
            rows.append("".join(map(_LAMPS.__getitem__, row)))
        except KeyError as error:
            raise InputError(f"{name}[{index}] holds {error}; a lamp is 0 or 1") from None
        except TypeError:
            raise InputError(f"{name}[{index}] is not a row of 0 and 1") from None
        if len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"{name}[{index}] has length {len(rows[-1])}, but {name}[0] has {len(rows[0])}"
            )
    if not rows or not rows[0]:
        raise InputError(f"{name} needs at least one row and one column")
    return rows
