"""The parts of an f-puzzles document, as a rule reads and writes them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import cell_name
from twinsudoku.base.json_values import as_list, as_number, as_objects, brief
from twinsudoku.rules.layout import Layout, Place
from twinsudoku.rules.syntax import parse_cell, parse_place

Document = dict[str, Any]

RED = "#B03A2E"


class Item:
    """One object of a document: an entry under a rule's key, or a cell of the grid."""

    def __init__(self, fields: Document, size: int) -> None:
        self.fields, self._size = fields, size

    @property
    def value(self) -> str:
        value = self.fields.get("value")
        return "" if value is None else str(value).strip()

    @property
    def total(self) -> int | None:
        """The value, if it is a whole number."""
        whole = self.value.removesuffix(".0")
        return int(whole) if whole.isascii() and whole.isdigit() and len(whole) < 10 else None

    def digit(self) -> int | None:
        return as_number(self.value, "the value", range(1, self._size + 1)) if self.value else None

    def digits(self, key: str) -> tuple[int, ...]:
        listed = as_list(self.fields.get(key), key)
        return tuple(as_number(each, f"each of {key}", range(1, self._size + 1)) for each in listed)

    def cell(self) -> int:
        return self._cells([self.fields.get("cell")])[0]

    def cells(self, key: str = "cells") -> tuple[int, ...]:
        return self._cells(self.fields.get(key))

    def different_cells(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.cells()))

    def lines(self) -> list[tuple[int, ...]]:
        if "lines" not in self.fields:
            raise InputError('an entry has no "lines"')
        return [self._cells(line) for line in as_list(self.fields["lines"], "lines")]

    def place(self) -> Place:
        """Return where `cell` is, which may be in the margin."""
        name = self.fields.get("cell")
        place = parse_place(name) if isinstance(name, str) else None
        if place is None or max(place) > self._size:
            raise InputError(f"{brief(name)} is no place in or beside the grid, such as R0C2")
        return place

    def _cells(self, names: object) -> tuple[int, ...]:
        if not isinstance(names, list):
            raise InputError(f"an entry needs a list of cells, not {brief(names)}")
        try:
            return tuple(map(_cells_by_name(self._size).__getitem__, names))
        except (KeyError, TypeError):
            return tuple(map(self._oddly_named, names))

    def _oddly_named(self, name: object) -> int:
        if not isinstance(name, str) or (cell := parse_cell(name, self._size)) is None:
            raise InputError(f"{brief(name)} is no cell, such as R1C2")
        return cell


@cache
def _cells_by_name(size: int) -> dict[str, int]:
    return {cell_name(cell, size).upper(): cell for cell in range(size**2)}


class Import:
    """A document being read. It notes what the rules ask for, so that the rest can be refused."""

    def __init__(
        self, document: Document, cells: list[Document], size: int, notify: Callable[[str], None]
    ) -> None:
        self._document = document
        self._cells = [(cell, fields) for cell, fields in enumerate(cells) if fields]
        self.size, self.notify = size, notify
        self.keys: set[str] = set()
        self.cell_keys: set[str] = set()
        self.negatives: set[str] = set()
        self.reading = ""
        """The key or the cell in hand, for messages."""

    def entries(self, key: str | None) -> list[Item]:
        assert key
        self.keys.add(key)
        self.reading = key
        listed = self._document.get(key)
        return [Item(fields, self.size) for fields in as_objects(listed, "it")] if listed else []

    def totals(self, key: str | None) -> Iterator[tuple[Item, int]]:
        """Yield the entries whose value is a whole number. The others restrict nothing."""
        for entry in self.entries(key):
            if entry.total is not None:
                yield entry, entry.total
            else:
                self.notify(f"a {key} clue that is no whole number was left out")

    def switch(self, key: str | None) -> bool:
        assert key
        self.keys.add(key)
        self.reading = key
        value = self._document.get(key)
        if value and value != 1:  # which `true` equals
            raise InputError(f"it must be true or false, not {brief(value)}")
        return bool(value)

    def negative(self, kind: str) -> bool:
        self.keys.add("negative")
        self.negatives.add(kind)
        self.reading = "negative"
        return kind in as_list(self._document.get("negative"), "it")

    def tagged_cells(self, tag: str) -> tuple[int, ...]:
        """Undo `Export.in_corner`."""
        texts = (each for each in self.entries("text") if each.fields.get("fromConstraint") == tag)
        firsts = (as_list(each.fields.get("cells"), "cells")[:1] for each in texts)
        return Item({"cells": [*chain(*firsts)]}, self.size).different_cells()

    def cells_with(self, key: str | None) -> Iterator[tuple[int, Item]]:
        assert key
        self.cell_keys.add(key)
        for cell, fields in self._cells:
            if key in fields:
                self.reading = cell_name(cell, self.size)
                yield cell, Item(fields, self.size)


class Export:
    """A document being written."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.keys: Document = {}
        self.cells: list[Document] = [{} for _ in range(layout.size**2)]

    def add(self, key: str | None, **fields: object) -> None:
        """Add an entry, without its fields that are `None`."""
        assert key
        entry = {name: value for name, value in fields.items() if value is not None}
        self.keys.setdefault(key, []).append(entry)

    def switch(self, key: str | None) -> None:
        assert key
        self.keys[key] = True

    def negative(self, kind: str) -> None:
        self.keys["negative"] = sorted({kind, *self.keys.get("negative", ())})

    def in_corner(self, cell: int, text: str, tag: str, *, down: int) -> None:
        """Write on the right of a cell, clear of a cage's number and of the player's digit."""
        cells = self.corner(cell, down=down, right=1)
        self.add("text", cells=cells, value=text, fontC=RED, size=0.65, fromConstraint=tag)

    def corner(self, cell: int, *, down: int, right: int) -> list[str]:
        """A drawing stands at the mean of its cells, so one that is named three times outweighs."""
        row, column = self.layout.place(cell)
        return [*self.names([cell] * 3), self.name((row + down, column + right))]

    def names(self, cells: Iterable[int]) -> list[str]:
        return [self.name(self.layout.place(cell)) for cell in cells]

    @staticmethod
    def name(place: Place) -> str:
        return f"R{place[0] + 1}C{place[1] + 1}"
