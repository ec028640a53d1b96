"""Cells whose digit says where another digit stands."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Literal

from twinsudoku.rules.base import Rule
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import Look, Tint
from twinsudoku.rules.outside import pointing
from twinsudoku.rules.primitives import Constraint
from twinsudoku.rules.syntax import DifferentCells


class Indexer(Rule):
    """If a cell at place p of its house holds v, then place v holds p."""

    cells: DifferentCells

    colour: ClassVar[tuple[str, str]]
    """In words, and as a code."""
    band: ClassVar[Literal["upright", "level", "corner"]]
    tag: ClassVar[str]

    @abstractmethod
    def house(self, layout: Layout, cell: int) -> tuple[int, ...]: ...

    def holds(self, grid: Filled) -> bool:
        houses = ((cell, self.house(grid.layout, cell)) for cell in self.cells)
        return all(
            house[grid[house[grid[cell] - 1]] - 1] == cell for cell, house in houses if house
        )

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        for cell in self.cells:
            if house := self.house(layout, cell):
                yield from pointing(layout, cell, house, house.index(cell) + 1)

    def look(self, layout: Layout) -> Look:
        word, code = self.colour
        return Tint(self.cells, code, self.band, f"in a {word} cell", self.tag)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        entries = source.entries(cls.fpuzzles)
        if cells := tuple({cell: None for entry in entries for cell in entry.cells()}):
            yield cls(cells)

    def export(self, out: Export) -> None:
        out.add(self.fpuzzles, cells=out.names(self.cells))


class RowIndex(Indexer, name="rowindex"):
    says = "If a digit X {where} is in row R, then row X of its column holds R."
    fpuzzles = "rowindexer"
    colour, band, tag = ("green", "#7cc77c"), "upright", "Row Indexer"

    def house(self, layout: Layout, cell: int) -> tuple[int, ...]:
        return layout.column(cell % layout.size)


class ColumnIndex(Indexer, name="columnindex"):
    says = "If a digit X {where} is in column C, then column X of its row holds C."
    fpuzzles = "columnindexer"
    colour, band, tag = ("red", "#c77c7c"), "level", "Column Indexer"

    def house(self, layout: Layout, cell: int) -> tuple[int, ...]:
        return layout.row(cell // layout.size)


class BoxIndex(Indexer, name="boxindex"):
    says = (
        "Number a box's cells in reading order. "
        "If a digit X {where} is at place P, then place X of its box holds P."
    )
    fpuzzles = "boxindexer"
    colour, band, tag = ("blue", "#7c7cc7"), "corner", "Box Indexer"

    def house(self, layout: Layout, cell: int) -> tuple[int, ...]:
        return layout.region_of.get(cell, ())
