"""Rules that compare the digits along a line. Those that add them up are in `sums`."""

import operator
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import Annotated, ClassVar

from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import links, meeting, unroll
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import EdgeMark, Line, Look, Pen, Unseen
from twinsudoku.rules.primitives import Automaton, Constraint, Group, Layers
from twinsudoku.rules.syntax import DigitSets, Path, SeveralCells, SimplePath, digit_slot, in_braces


class LineRule(Rule):
    cells: Path

    pen: ClassVar[Pen]
    preposition = "along the line"

    def look(self, layout: Layout) -> Look:
        return Line(self.cells, self.pen)

    @classmethod
    def of(cls, cells: tuple[int, ...]) -> Iterator[Rule]:
        """Yield the rule for a line as an editor drew it, unless it is too short to be one."""
        if len(cells) > 1:
            yield cls(cells)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles) if cls.fpuzzles else ():
            for cells in entry.lines():
                yield from cls.of(cells)

    def export(self, out: Export) -> None:
        if not self.fpuzzles:
            super().export(out)
        out.add(self.fpuzzles, lines=[out.names(self.cells)])


def _are_mixed(layout: Layout, kind: type[Rule]) -> bool:
    """Return whether lines of one kind, which share a pen, differ in their numbers."""
    return len({line.number(layout) for line in layout.rules_of(kind)}) > 1


def _differ_by_one_of(a: int, b: int, gaps: Sequence[int]) -> bool:
    return abs(a - b) in gaps


class Thermo(LineRule, name="thermo"):
    cells: SimplePath

    says = "Digits rise {where}."
    fpuzzles = "thermometer"
    pen = Pen("from the bulb of a grey thermometer", "#c4c4c4", 0.26, "bulb")

    def holds(self, grid: Filled) -> bool:
        return grid.at(self.cells) == sorted(set(grid.at(self.cells)))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        if len(self.cells) > layout.size:
            yield Group(self.cells)
        yield from links(layout, pairwise(self.cells), operator.lt)

    def look(self, layout: Layout) -> Look:
        if _are_neighbours(layout, self.cells):
            return EdgeMark(self.cells, "sign", "from the point of a sign to its open end")
        return super().look(layout)

    def sentence(self, layout: Layout, look: Look | None) -> str:
        if look or len(self.cells) > 2:
            return super().sentence(layout, look)
        return f"Of the digits in {layout.names(self.cells)}, the first is the smaller."

    def export(self, out: Export) -> None:
        """SudokuPad gives every thermometer a bulb, but leaves the drawing of a slow one to us.

        Neighbours cannot be level, so between them the two rules are the same.
        """
        if _are_neighbours(out.layout, self.cells):
            out.add(SlowThermo.fpuzzles, lines=[out.names(self.cells)], sign=True)
        else:
            super().export(out)


def _are_neighbours(layout: Layout, cells: tuple[int, ...]) -> bool:
    return len(cells) == 2 and cells[1] in layout.neighbours(cells[0])


class SlowThermo(LineRule, name="slowthermo"):
    says = "Digits rise or stay level {where}."
    fpuzzles = "slowthermometer"
    pen = Pen(
        "from the bulb of a blue thermometer",
        "#6495ed",
        0.28,
        "hollow bulb",
        tag="Slow Thermometer",
    )

    def holds(self, grid: Filled) -> bool:
        return grid.at(self.cells) == sorted(grid.at(self.cells))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, pairwise(self.cells), operator.le)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        """Read the signs too; see `Thermo.export`."""
        for entry in source.entries(cls.fpuzzles):
            for cells in entry.lines():
                is_sign = entry.fields.get("sign") and _are_neighbours(Layout(source.size), cells)
                yield from (Thermo if is_sign else cls).of(cells)


class Whisper(LineRule, name="whisper"):
    gap: Annotated[int | None, digit_slot("GAP")] = None

    says = "Successive digits {where} differ by at least {number}."
    fpuzzles = "whispers"
    pen = Pen("on a green line", "#4cbb63", 0.11, tag="Whispers", binds_neighbours_only=True)

    def number(self, layout: Layout) -> int:
        return self.gap or (layout.size + 1) // 2

    def holds(self, grid: Filled) -> bool:
        gaps = (max(two) - min(two) for two in pairwise(grid.at(self.cells)))
        return min(gaps) >= self.number(grid.layout)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        gaps = range(self.number(layout), layout.size)
        return links(layout, pairwise(self.cells), _differ_by_one_of, gaps)

    def look(self, layout: Layout) -> Look:
        """Where the gaps are mixed, every line shows its own."""
        is_mixed = layout.once(_are_mixed, Whisper)
        return Line(self.cells, self.pen, str(self.number(layout)) if is_mixed else "")

    @classmethod
    def with_gap(cls, cells: tuple[int, ...], gap: int | None, size: int) -> Iterator[Rule]:
        if len(cells) > 1:
            yield cls(cells, None if gap == cls(cells).number(Layout(size)) else gap)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            for cells in entry.lines():
                yield from cls.with_gap(cells, entry.digit(), source.size)

    def export(self, out: Export) -> None:
        out.add(self.fpuzzles, lines=[out.names(self.cells)], value=self.gap and str(self.gap))


class Palindrome(LineRule, name="palindrome"):
    cells: SeveralCells

    says = "Digits {where} read the same from either end."
    fpuzzles = "palindrome"
    pen = Pen("on a grey line", "#b0b0b0", 0.18)

    def holds(self, grid: Filled) -> bool:
        return grid.at(self.cells) == grid.at(reversed(self.cells))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return links(layout, zip(self.cells, self.cells[::-1], strict=True), operator.eq)


class UnorderedLine(LineRule):
    """Its digits differ, and their order is free."""

    cells: SimplePath

    @abstractmethod
    def _may_differ_by(self, gap: int) -> bool: ...

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield Group(self.cells)
        if len(self.cells) <= layout.size:
            gaps = tuple(filter(self._may_differ_by, range(layout.size)))
            yield from links(layout, combinations(self.cells, 2), _differ_by_one_of, gaps)

    @classmethod
    def of(cls, cells: tuple[int, ...]) -> Iterator[Rule]:
        return super().of(tuple(dict.fromkeys(cells)))  # a loop names a cell again


class Renban(UnorderedLine, name="renban"):
    says = "Digits {where} form a run of consecutive digits, in any order and with no repeats."
    fpuzzles = "renban"
    pen = Pen("on a pink line", "#eeb3ea", 0.42, tag="Renban")

    def holds(self, grid: Filled) -> bool:
        digits = sorted(grid.at(self.cells))
        return digits == list(range(digits[0], digits[0] + len(digits)))

    def _may_differ_by(self, gap: int) -> bool:
        return 0 < gap < len(self.cells)


class Nabner(UnorderedLine, name="nabner"):
    says = "No two digits {where} are equal or consecutive, wherever they stand."
    fpuzzles = "nabner"
    pen = Pen("on a gold line", "#dcd27a", 0.33, tag="Nabner")

    def holds(self, grid: Filled) -> bool:
        return all(low + 1 < high for low, high in pairwise(sorted(grid.at(self.cells))))

    def _may_differ_by(self, gap: int) -> bool:
        return gap > 1


class Between(LineRule, name="between"):
    says = "Digits {where} lie strictly between those at its two ends."
    fpuzzles = "betweenline"
    pen = Pen("on a thin grey line with circles", "#8c8c8c", 0.05, "circles")

    def holds(self, grid: Filled) -> bool:
        start, *inner, end = grid.at(self.cells)
        return all(start < digit < end or start > digit > end for digit in inner)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        start, *inner, end = self.cells
        if inner:
            yield Automaton((start, end, *inner), _ends_first(layout.size, len(inner), inside=True))


class Lockout(LineRule, name="lockout"):
    says = (
        "The two end digits {where} differ by at least {number}, "
        "and each other digit is below both or above both."
    )
    fpuzzles = "lockout"
    pen = Pen("on a line with diamonds", "#3d8fd6", 0.06, "diamonds", tag="Lockout")

    def number(self, layout: Layout) -> int:
        return layout.size // 2

    def holds(self, grid: Filled) -> bool:
        start, *inner, end = grid.at(self.cells)
        locked = range(min(start, end), max(start, end) + 1)
        return len(locked) > self.number(grid.layout) and not set(inner) & set(locked)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        start, *inner, end = self.cells
        yield Automaton((start, end, *inner), _ends_first(layout.size, len(inner), inside=False))


@lru_cache(maxsize=64)
def _ends_first(size: int, inner: int, *, inside: bool) -> Layers:
    """Read a line's two ends, and then its other digits, which lie inside them or outside."""

    def step(ends: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        if place < 2:
            is_too_close = ends and not inside and abs(ends[0] - digit) < size // 2
            return None if is_too_close else tuple(sorted((*ends, digit)))
        low, high = ends
        return ends if (low < digit < high if inside else digit < low or digit > high) else None

    unread: tuple[int, ...] = ()
    return unroll(size, 2 + inner, unread, step, lambda _: True)


class CyclingLine(LineRule):
    """Its digits take turns among sets that have no digit in common."""

    @abstractmethod
    def digit_sets(self, layout: Layout) -> Sequence[Sequence[int]]: ...

    def number(self, layout: Layout) -> object:
        return in_braces(self.digit_sets(layout))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        sets = tuple(map(tuple, self.digit_sets(layout)))
        for distance in range(1, len(sets) + 1):
            pairs = zip(self.cells, self.cells[distance:], strict=False)
            yield from links(layout, pairs, _lie_in, sets, distance == len(sets))


def _lie_in(a: int, b: int, sets: Sequence[Sequence[int]], in_one: bool) -> bool:
    """Say whether two digits both lie in the sets: in one of them, or else in two."""
    home = {digit: index for index, each in enumerate(sets) for digit in each}
    return a in home and b in home and (home[a] == home[b]) == in_one


def _windows(digits: list[int], width: int) -> list[list[int]]:
    """A line shorter than the width is one window."""
    return [digits[start : start + width] for start in range(max(len(digits) - width, 0) + 1)]


class Entropic(CyclingLine, name="entropic"):
    says = "Any three successive digits {where} come from different sets: {number}."
    fpuzzles = "entropicline"
    pen = Pen("on a peach line", "#ffbf94", 0.24, tag="Entropic Line")

    def digit_sets(self, layout: Layout) -> Sequence[Sequence[int]]:
        digits, outer = layout.digits, (layout.size + 1) // 3
        return digits[:outer], digits[outer:-outer], digits[-outer:]

    def holds(self, grid: Filled) -> bool:
        size = grid.layout.size
        outer = size // 3 + (size % 3 == 2)
        levels = [(digit > outer) + (digit > size - outer) for digit in grid.at(self.cells)]
        return all(len(set(window)) == len(window) for window in _windows(levels, 3))


class Modular(CyclingLine, name="modular"):
    says = Entropic.says
    fpuzzles = "modularline"
    pen = Pen("on a teal line", "#33bbbb", 0.14, tag="Modular Line")

    def digit_sets(self, layout: Layout) -> Sequence[Sequence[int]]:
        return [layout.digits[start::3] for start in range(3)]

    def holds(self, grid: Filled) -> bool:
        remainders = [digit % 3 for digit in grid.at(self.cells)]
        return all(len(set(window)) == len(window) for window in _windows(remainders, 3))


class SetLine(CyclingLine, name="setline"):
    sets: DigitSets

    says = "Any {count} successive digits {where} include one from each of the sets {number}."
    fpuzzles = None
    pen = Pen("on a dashed red line", "#f08a8a", 0.2, dashes=(0.2, 0.08))

    def digit_sets(self, layout: Layout) -> Sequence[Sequence[int]]:
        return self.sets

    def sentence(self, layout: Layout, look: Look | None) -> str:
        where = look.where if look else f"{self.preposition} {layout.names(self.cells)}"
        return self.says.format(count=len(self.sets), where=where, number=self.number(layout))

    @property
    def _sets_overlap(self) -> bool:
        return any(set(a) & set(b) for a, b in combinations(self.sets, 2))

    def holds(self, grid: Filled) -> bool:
        """A line too short to meet every set meets as many as it has cells."""
        windows = _windows(grid.at(self.cells), len(self.sets))
        return all(
            sum(bool(set(each) & set(window)) for each in self.sets) >= len(window)
            for window in windows
        )

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        if not self._sets_overlap:
            return super().constraints(layout)
        windows = _windows(list(self.cells), len(self.sets))
        return (meeting(layout, cells, self.sets, len(cells)) for cells in windows)

    def look(self, layout: Layout) -> Look:
        return Unseen() if layout.once(_are_mixed, SetLine) else super().look(layout)
