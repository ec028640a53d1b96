"""Rules on two cells: marks on edges, the edges that lack them, clones and fortresses."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Annotated, ClassVar, Literal

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import links
from twinsudoku.rules.fpuzzles import Export, Import, Item
from twinsudoku.rules.groups import WholeBoardRule
from twinsudoku.rules.layout import Filled, Layout, connected_parts
from twinsudoku.rules.looks import CellMark, EdgeMark, Look, Unseen
from twinsudoku.rules.primitives import Constraint
from twinsudoku.rules.syntax import (
    Cells,
    CellSlot,
    DigitPairs,
    SimplePath,
    TwoCells,
    choice,
    digit_slot,
)


def _two_cells(entry: Item) -> tuple[int, ...]:
    if len(cells := entry.cells()) != 2:
        raise InputError(f"a mark joins 2 cells, not {len(cells)}")
    return cells


def _are_apart_by(a: int, b: int, gap: int) -> bool:
    return abs(a - b) == gap


def _have_ratio(a: int, b: int, ratio: int) -> bool:
    return a == ratio * b or b == ratio * a


def _add_up_to(a: int, b: int, total: int) -> bool:
    return a + b == total


class EdgeRule(Rule):
    """A mark between two cells. It is the same mark whichever of them is named first."""

    cells: TwoCells

    def _meaning(self) -> tuple[object, ...]:
        return self.name, frozenset(self.cells), *super()._meaning()[2:]


class Dot(EdgeRule):
    """A Kropki dot. Its number is shown only if it is not the usual one."""

    value: Annotated[int, digit_slot("")]

    usual: ClassVar[int]
    colour: ClassVar[Literal["white", "black"]]

    @property
    def _label(self) -> str:
        return "" if self.value == self.usual else str(self.value)

    def look(self, layout: Layout) -> Look:
        where = f"at a {'numbered ' * bool(self._label)}{self.colour} dot"
        return EdgeMark(self.cells, self.colour, where, self._label)

    def number(self, layout: Layout) -> object:
        return self.value

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            yield cls(_two_cells(entry), entry.digit() or cls.usual)

    def export(self, out: Export) -> None:
        out.add(self.fpuzzles, cells=out.names(self.cells), value=self._label or None)


class White(Dot, name="white"):
    value: Annotated[int, digit_slot("DIFFERENCE")] = 1

    usual, colour = 1, "white"
    says = "Digits {where} differ by {number}."
    fpuzzles = "difference"

    def holds(self, grid: Filled) -> bool:
        low, high = sorted(grid.at(self.cells))
        return low + self.value == high

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, [self.cells], _are_apart_by, self.value)


class Black(Dot, name="black"):
    value: Annotated[int, digit_slot("RATIO")] = 2

    usual, colour = 2, "black"
    says = "Digits {where} are in a ratio of 1 to {number}."
    fpuzzles = "ratio"

    def holds(self, grid: Filled) -> bool:
        low, high = sorted(grid.at(self.cells))
        return low * self.value == high

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, [self.cells], _have_ratio, self.value)


class Numeral(EdgeRule):
    """An X or a V."""

    fpuzzles = "xv"

    def export(self, out: Export) -> None:
        out.add(self.fpuzzles, cells=out.names(self.cells), value=self.name.upper())


class X(Numeral, name="x"):
    says = "Digits {where} sum to 10."

    def holds(self, grid: Filled) -> bool:
        return sum(grid.at(self.cells)) == 10

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, [self.cells], _add_up_to, 10)

    def look(self, layout: Layout) -> Look:
        return EdgeMark(self.cells, "x", "at an X")

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        """Read the Vs too, since they share the key."""
        for entry in source.entries(cls.fpuzzles):
            cells, letter = _two_cells(entry), entry.value.upper()
            if letter in ("X", "V"):
                yield X(cells) if letter == "X" else V(cells)
            elif letter:
                raise InputError(f"the value must be X or V, not {brief(entry.value)}")
            else:
                source.notify("an xv mark that is neither X nor V was left out")


class V(Numeral, name="v"):
    says = "Digits {where} sum to 5."

    def holds(self, grid: Filled) -> bool:
        return sum(grid.at(self.cells)) == 5

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, [self.cells], _add_up_to, 5)

    def look(self, layout: Layout) -> Look:
        return EdgeMark(self.cells, "v", "at a V")


class ListedPairs(Rule):
    cells: TwoCells
    pairs: DigitPairs

    fpuzzles = None

    def look(self, layout: Layout) -> Look:
        return Unseen()


class Allow(ListedPairs, name="allow"):
    says = "The digits {where}, in that order, are one of the pairs {number}."

    def holds(self, grid: Filled) -> bool:
        return tuple(grid.at(self.cells)) in self.pairs

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        listed = set(self.pairs)
        return links(layout, [self.cells], lambda a, b: (a, b) in listed)


class Forbid(ListedPairs, name="forbid"):
    says = "The digits {where}, in that order, are none of the pairs {number}."

    def holds(self, grid: Filled) -> bool:
        return tuple(grid.at(self.cells)) not in self.pairs

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        listed = set(self.pairs)
        return links(layout, [self.cells], lambda a, b: (a, b) not in listed)


def _edges_without(layout: Layout, mark: Callable[..., Rule]) -> list[tuple[int, int]]:
    marked = {frozenset(rule.cells) for rule in layout.rules_of(mark)}
    return [edge for edge in layout.edges() if frozenset(edge) not in marked]


def _on_edges(layout: Layout, mark: Callable[..., Rule]) -> list[Rule]:
    marks = layout.rules_of(mark)
    return [rule for rule in marks if rule.cells[1] in layout.neighbours(rule.cells[0])]


def _bare_edges(layout: Layout, kind: Callable[..., Rule], mark: str) -> str:
    """Speak of a mark only if the player can see one."""
    return "in cells that share an edge" + f" with no {mark} on it" * bool(layout.rules_of(kind))


class Nonconsecutive(WholeBoardRule, name="nonconsecutive"):
    says = "Digits {where} are not consecutive."
    fpuzzles = "nonconsecutive"

    def sentence(self, layout: Layout, look: Look | None) -> str:
        return self.says.format(where=_bare_edges(layout, Dot, "dot"))

    def holds(self, grid: Filled) -> bool:
        bare = map(grid.at, _edges_without(grid.layout, Dot))
        return all(min(digits) + 1 != max(digits) for digits in bare)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, _edges_without(layout, Dot), lambda a, b: abs(a - b) != 1)

    def rests_on(self, layout: Layout) -> Iterable[Rule]:
        return _on_edges(layout, Dot)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        if source.switch(cls.fpuzzles) and not source.negative("ratio"):
            yield cls()


class Negative(Rule, name="negative"):
    marks: Annotated[str, choice("kropki", "black", "xv", "x", "v")]

    says = "Digits {where} {claim}."
    fpuzzles = "negative"
    _CLAIMS: ClassVar[dict[str, str]] = {
        "kropki": "are neither consecutive nor in a ratio of {ratios}",
        "black": "are not in a ratio of {ratios}",
        "xv": "sum to neither 10 nor 5",
        "x": "do not sum to 10",
        "v": "do not sum to 5",
    }

    @property
    def _is_about_dots(self) -> bool:
        return self.marks in ("kropki", "black")

    @staticmethod
    def _ratios(layout: Layout) -> set[int]:
        return {dot.value for dot in layout.rules_of(Black)} or {Black.usual}

    def holds(self, grid: Filled) -> bool:
        layout = grid.layout
        if not self._is_about_dots:
            absent = [kind for kind in (X, V) if kind.name in self.marks]
            edges = _edges_without(layout, Numeral)
            return not any(kind(edge).holds(grid) for edge in edges for kind in absent)
        edges, ratios = _edges_without(layout, Dot), self._ratios(layout)
        if any(Black(edge, ratio).holds(grid) for edge in edges for ratio in ratios):
            return False
        return self.marks == "black" or Nonconsecutive().holds(grid)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        if not self._is_about_dots:
            sums = {"xv": (5, 10), "x": (10,), "v": (5,)}[self.marks]
            yield from links(
                layout, _edges_without(layout, Numeral), lambda a, b: a + b not in sums
            )
            return
        ratios, bare = self._ratios(layout), _edges_without(layout, Dot)
        yield from links(layout, bare, lambda a, b: max(a, b) / min(a, b) not in ratios)
        if self.marks == "kropki":
            yield from Nonconsecutive().constraints(layout)

    def rests_on(self, layout: Layout) -> Iterable[Rule]:
        marks = _on_edges(layout, Dot if self._is_about_dots else Numeral)
        beside_marks = Layout(layout.size, rules=tuple(marks))
        if self._is_about_dots and self._ratios(layout) != self._ratios(beside_marks):
            return [*marks, *layout.rules_of(Black)]
        return marks

    def look(self, layout: Layout) -> Look:
        return Unseen()

    def sentence(self, layout: Layout, look: Look | None) -> str:
        kind, mark = (Dot, "dot") if self._is_about_dots else (Numeral, "X or V")
        ratios = " or ".join(f"1 to {ratio}" for ratio in sorted(self._ratios(layout)))
        claim = self._CLAIMS[self.marks].format(ratios=ratios)
        return self.says.format(where=_bare_edges(layout, kind, mark), claim=claim)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        if source.negative("ratio"):
            yield cls("kropki" if source.switch(Nonconsecutive.fpuzzles) else "black")
        if source.negative("xv"):
            yield cls("xv")

    def export(self, out: Export) -> None:
        if self.marks in ("x", "v"):
            raise InputError(f"f-puzzles and SudokuPad cannot hold the rule negative {self.marks}")
        out.negative("ratio" if self._is_about_dots else "xv")
        if self.marks == "kropki":
            Nonconsecutive().export(out)


def on_missing_marks(layout: Layout) -> Iterator[str]:
    """Yield a warning for each kind of mark whose absence means nothing, as players may assume."""
    about_dots = {rule._is_about_dots for rule in layout.rules_of(Negative)}
    if layout.rules_of(Dot) and not (True in about_dots or layout.rules_of(Nonconsecutive)):
        yield "Not all possible dots are necessarily shown."
    if layout.rules_of(Numeral) and False not in about_dots:
        yield "Not all possible Xs and Vs are necessarily shown."


class Clone(Rule, name="clone"):
    cells: Annotated[tuple[int, ...], CellSlot("CELLS COPIES", 2)]

    says = "Digits {where} are the same, place by place."
    fpuzzles = "clone"

    @property
    def _halves(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        half = len(self.cells) // 2
        return self.cells[:half], self.cells[half:]

    def check(self, layout: Layout) -> None:
        super().check(layout)
        if len(self.cells) % 2:
            raise InputError(
                f"clone needs a copy for each cell, but names {len(self.cells)} in all"
            )

    def holds(self, grid: Filled) -> bool:
        cells, copies = self._halves
        return grid.at(cells) == grid.at(copies)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, zip(*self._halves, strict=True), operator.eq)

    def look(self, layout: Layout) -> Look:
        is_evident = self in layout.once(Clone._evident)
        return CellMark(self.cells, "hatched", "in hatched areas of the same shape" * is_evident)

    @staticmethod
    def _evident(layout: Layout) -> set["Clone"]:
        """Return the clones that shift a whole area, where all areas of its shape are copies."""
        parts = connected_parts(_cells_of(layout, Clone, Equal), layout.neighbours)
        areas = {min(area): set(area) for area in parts}
        copies: dict[int, set[int]] = {first: set() for first in areas}
        shifting = {}
        for clone in layout.rules_of(Clone):
            ours, theirs = map(min, clone._halves)
            shifts = {layout.step(*pair) for pair in zip(*clone._halves, strict=True)}
            if len(shifts) == 1 and all(areas.get(min(h)) == set(h) for h in clone._halves):
                copies[ours].add(theirs)
                copies[theirs].add(ours)
                shifting[clone] = ours
        shapes = {at: frozenset(layout.step(at, cell) for cell in areas[at]) for at in areas}
        families = Counter(shapes[each[0]] for each in connected_parts(areas, copies.__getitem__))
        return {clone for clone, first in shifting.items() if families[shapes[first]] == 1}

    def sentence(self, layout: Layout, look: Look | None) -> str:
        cells, copies = map(layout.names, self._halves)
        return self.says.format(where=look.where if look else f"in {cells} and in {copies}")

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            cells, copies = entry.cells(), entry.cells("cloneCells")
            if len(cells) != len(copies):
                raise InputError(f"{len(cells)} cells have {len(copies)} cloneCells")
            if cells:
                yield cls(cells + copies)

    def export(self, out: Export) -> None:
        cells, copies = map(out.names, self._halves)
        out.add(self.fpuzzles, cells=cells, cloneCells=copies)


class Equal(Rule, name="equal"):
    cells: SimplePath

    says = "Digits {where} are all the same."
    fpuzzles = Clone.fpuzzles

    def holds(self, grid: Filled) -> bool:
        return len(set(grid.at(self.cells))) == 1

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, pairwise(self.cells), operator.eq)

    def look(self, layout: Layout) -> Look:
        return CellMark(self.cells, "hatched", "")

    def export(self, out: Export) -> None:
        Clone(self.cells[:-1] + self.cells[1:]).export(out)


def _cells_of(layout: Layout, *kinds: type[Rule]) -> set[int]:
    return {cell for kind in kinds for rule in layout.rules_of(kind) for cell in rule.cells}


class EachCell(Rule):
    """A mark in single cells, which f-puzzles lists one by one."""

    cells: Cells

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        return (cls((entry.cell(),)) for entry in source.entries(cls.fpuzzles))

    def export(self, out: Export) -> None:
        for name in out.names(self.cells):
            out.add(self.fpuzzles, cell=name)


class Fortress(EachCell):
    def _outward(self, layout: Layout) -> list[tuple[int, int]]:
        """Return each cell with each neighbour that lacks the same mark."""
        walls = layout.once(_cells_of, type(self))
        return [
            (cell, other)
            for cell in dict.fromkeys(self.cells)
            for other in layout.neighbours(cell)
            if other not in walls
        ]

    def rests_on(self, layout: Layout) -> Iterable[Rule]:
        beside = {other for cell in self.cells for other in layout.neighbours(cell)}
        marking = layout.once(Fortress._rules_by_cell, type(self))
        return {rule for cell in beside.difference(self.cells) for rule in marking[cell]}

    @staticmethod
    def _rules_by_cell(layout: Layout, kind: type[Rule]) -> list[list[Rule]]:
        rules: list[list[Rule]] = [[] for _ in range(layout.size**2)]
        for rule in layout.rules_of(kind):
            for cell in set(rule.cells):
                rules[cell].append(rule)
        return rules


class Maximum(Fortress, name="maximum"):
    says = "A digit {where} is greater than its edge neighbours, except those marked alike."
    fpuzzles = "maximum"

    def holds(self, grid: Filled) -> bool:
        return all(grid[inner] > grid[outer] for inner, outer in self._outward(grid.layout))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, self._outward(layout), operator.gt)

    def look(self, layout: Layout) -> Look:
        return CellMark(self.cells, "outward", "in a cell with outward arrows")


class Minimum(Fortress, name="minimum"):
    says = "A digit {where} is less than its edge neighbours, except those marked alike."
    fpuzzles = "minimum"

    def holds(self, grid: Filled) -> bool:
        return all(grid[inner] < grid[outer] for inner, outer in self._outward(grid.layout))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, self._outward(layout), operator.lt)

    def look(self, layout: Layout) -> Look:
        return CellMark(self.cells, "inward", "in a cell with inward arrows")
