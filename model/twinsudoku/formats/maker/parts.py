"""The objects of a Sudoku Maker document, in which every position is one number."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import as_list, as_number, as_objects
from twinsudoku.rules import Rule, layout_of
from twinsudoku.rules.fpuzzles import Document
from twinsudoku.rules.groups import partition
from twinsudoku.rules.layout import Layout, Place, Regions, cells_by_label
from twinsudoku.rules.primitives import members

REGIONS = 1
_ANY = range(10**9)


class Puzzle:
    def __init__(self, size: int, constraints: list[Document], *, zero_is_blank: bool) -> None:
        self.size, self.zero_is_blank = size, zero_is_blank
        self.parts = [
            MakerPart(self, as_number(fields.get("type"), "a constraint's type", _ANY), fields)
            for fields in constraints
        ]

    def parts_of(self, *kinds: int) -> list["MakerPart"]:
        return [part for part in self.parts if part.kind in kinds]

    @cached_property
    def regions(self) -> Regions:
        """Those of the first constraint that has any. They may be of any size."""
        for part in self.parts_of(REGIONS):
            with part.blamed():
                return part.regions()
        return ()

    def partition(self) -> tuple[Rule, ...]:
        """Return the rule for those regions that hold every digit."""
        whole = [region for region in self.regions if len(region) == self.size]
        numbers = {cell: number for number, region in enumerate(whole) for cell in region}
        return tuple(partition(self.size, list(map(numbers.get, range(self.size**2)))))

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.size, self.partition())


class MakerPart:
    """A constraint, or one of its clues."""

    def __init__(self, puzzle: Puzzle, kind: int, fields: Document) -> None:
        self.puzzle, self.kind, self.fields = puzzle, kind, fields
        self._size = puzzle.size

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"the constraint of type {self.kind}: {error}") from None

    def each(self, key: str) -> list["MakerPart"]:
        listed = as_objects(self.fields.get(key), key)
        return [MakerPart(self.puzzle, self.kind, fields) for fields in listed]

    def number(self, key: str, default: int | None = None, span: range = _ANY) -> int:
        value = self.fields.get(key)
        return default if value is None and default is not None else as_number(value, key, span)

    def digit(self, key: str, default: int | None = None) -> int:
        return self.number(key, default, range(1, self._size + 1))

    def numbers(self, key: str, span: range = _ANY) -> tuple[int, ...]:
        return _numbers(self.fields.get(key), key, span)

    def digits(self, key: str) -> tuple[int, ...]:
        return self.numbers(key, range(1, self._size + 1))

    def cells(self, key: str = "cells") -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.numbers(key, range(self._size**2))))

    def lines(self, key: str = "lines") -> list[tuple[int, ...]]:
        listed = as_list(self.fields.get(key), key)
        return [_numbers(line, key, range(self._size**2)) for line in listed]

    def digit_sets(self) -> tuple[tuple[int, ...], ...]:
        """Each is a mask, in which bit d is digit d."""
        digits = (1 << self._size + 1) - 2
        sets = tuple(tuple(members(mask & digits)) for mask in self.numbers("groups"))
        if len(sets) > self._size or not all(sets):
            raise InputError(f"groups must be at most {self._size} sets, each with a digit")
        return sets

    def regions(self) -> Regions:
        numbers = self.numbers("regions", range(-1, self._size**2))
        if len(numbers) != self._size**2:
            raise InputError(f"regions needs {self._size**2} numbers, not {len(numbers)}")
        return tuple(cells for number, cells in cells_by_label(numbers).items() if number >= 0)

    def edge(self) -> tuple[int, int]:
        """Each row numbers the edges left of its cells, and then those below them."""
        size = self._size
        row, place = divmod(number := self.number("edge"), 2 * size)
        cell = row * size + place % size
        a, b = (cell - 1, cell) if place < size else (cell, cell + size)
        if not place or b >= size * size:
            raise InputError(f"edge {number} does not lie between two cells")
        return a, b

    def corner(self) -> Place:
        return divmod(self.number("corner", span=range((self._size + 1) ** 2)), self._size + 1)

    def outer_place(self) -> Place:
        width = self._size + 2
        row, column = divmod(self.number("outerCell", span=range(width * width)), width)
        return row - 1, column - 1


def _numbers(value: object, what: str, span: range) -> tuple[int, ...]:
    return tuple(as_number(each, f"each of {what}", span) for each in as_list(value, what))
