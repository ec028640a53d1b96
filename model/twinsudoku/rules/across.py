"""Rules between the two grids. They choose among twin pairs, and are no part of the puzzle."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated

from twinsudoku.constraints import Crossing
from twinsudoku.errors import InputError
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import table_of
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import Look, Unseen
from twinsudoku.rules.syntax import PAIRS, CellSlot, WordSlot


class PairRule(Rule):
    fpuzzles = None

    @abstractmethod
    def admits(self, first: Filled, second: Filled) -> bool: ...

    def holds(self, grid: Filled) -> bool:
        return True


class Across(PairRule, name="across"):
    cells: Annotated[tuple[int, ...], CellSlot("CELLS|all", least=0)]
    everywhere: Annotated[bool, WordSlot("", "all", bool, lambda _: "all")] = False
    kind: Annotated[str, WordSlot("", "differ|same|allow|forbid")] = ""
    pairs: Annotated[tuple[tuple[int, ...], ...], PAIRS] = ()

    says = "Between the two solutions, {claim}."

    @classmethod
    def usage(cls) -> str:
        return "across CELLS|all differ|same|allow 1-2 ...|forbid 1-2 ..."

    def check(self, layout: Layout) -> None:
        super().check(layout)
        if not self.kind or bool(self.pairs) != (self.kind in ("allow", "forbid")):
            raise self._misuse("")
        if self.everywhere == bool(self.cells):
            raise InputError("across needs either cells or the word all")

    def _bound(self, layout: Layout) -> tuple[int, ...]:
        return self.cells or tuple(range(layout.size**2))

    def admits(self, first: Filled, second: Filled) -> bool:
        cells = self._bound(first.layout)
        changes = [(first[cell], second[cell]) for cell in cells if first[cell] != second[cell]]
        return {
            "differ": len(changes) == len(cells),
            "same": not changes,
            "allow": set(changes) <= set(self.pairs),
            "forbid": not set(changes) & set(self.pairs),
        }[self.kind]

    def constraints(self, layout: Layout) -> Iterator[Crossing]:
        listed = set(self.pairs)

        def may_be(a: int, b: int) -> bool:
            if self.kind in ("same", "differ"):
                return (a == b) == (self.kind == "same")
            return a == b or ((a, b) in listed) == (self.kind == "allow")

        table = table_of(layout, may_be)
        return (Crossing(cell, table) for cell in self._bound(layout))

    def look(self, layout: Layout) -> Look:
        return Unseen()

    def sentence(self, layout: Layout, look: Look | None) -> str:
        cells = layout.names(self.cells)
        if not self.pairs:
            claim = f"{cells or 'all cells'} must {'agree' if self.kind == 'same' else 'differ'}"
        else:
            amount = "one" if self.kind == "allow" else "none"
            held = f"the first and the second hold {amount} of {PAIRS.write(self.pairs)}"
            claim = f"where {cells or 'any cells'} differ, {held}"
        return self.says.format(claim=claim)
