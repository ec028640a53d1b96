"""Rules that add digits up: cages, arrows, little killers and lines."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Annotated, Any

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.rules.base import Pieces, Rule
from twinsudoku.rules.builders import adding_up, balance, unroll, weighted
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.groups import Distinct
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.lines import LineRule
from twinsudoku.rules.looks import BulbAndShaft, Look, MarginClue, Outline, Pen, Unseen
from twinsudoku.rules.primitives import Automaton, Constraint, Domain, Group
from twinsudoku.rules.syntax import Cells, CellSlot, DifferentCells, Total, WordSlot

_DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


class Cage(Rule, name="cage"):
    total: Total
    cells: DifferentCells

    says = "Digits {where} do not repeat, and sum to {number}."
    fpuzzles = "killercage"

    def holds(self, grid: Filled) -> bool:
        return grid.differ(self.cells) and sum(grid.at(self.cells)) == self.total

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield Group(self.cells)
        yield adding_up(self.cells, self.total)

    def look(self, layout: Layout) -> Look:
        return Outline(self.cells, label=str(self.total))

    @classmethod
    def of(cls, total: int | None, cells: tuple[int, ...]) -> Iterator[Rule]:
        """Editors take a sum of 0 for none."""
        yield from [cls(total, cells)] if total and cells else Distinct.of(cells)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            if entry.value and entry.total is None:
                source.notify("a cage whose value is no whole number only keeps digits distinct")
            yield from cls.of(entry.total, entry.different_cells())

    def export(self, out: Export) -> None:
        if not self.total:
            raise InputError("f-puzzles and SudokuPad cannot hold the rule cage with a sum of 0")
        out.add(self.fpuzzles, cells=out.names(self.cells), value=str(self.total))


class RootCage(Rule, name="rootcage"):
    root: Annotated[int, WordSlot("ROOT", "[1-9]", int, hint="ROOT is from 1 to 9")]
    cells: DifferentCells

    says = "Digits {where} do not repeat, and the digital root of their sum is {number}."
    fpuzzles = "cage"

    def holds(self, grid: Filled) -> bool:
        total = sum(grid.at(self.cells))
        while total > 9:
            total = sum(map(int, str(total)))
        return grid.differ(self.cells) and total == self.root

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield Group(self.cells)
        layers = unroll(
            layout.size,
            len(self.cells),
            -self.root,
            lambda remainder, _, digit: (remainder + digit) % 9,
            lambda remainder: remainder == 0,
        )
        yield Automaton(self.cells, layers)

    def look(self, layout: Layout) -> Look:
        return Outline(self.cells, "in a cage marked DR", f"DR{self.root}")

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            if root := cls.root_in(entry.value):
                if not re.fullmatch("[1-9]", root) or not entry.cells():
                    raise InputError(f"{brief(entry.value)} needs cells, and a root from 1 to 9")
                yield cls(int(root), entry.different_cells())

    @staticmethod
    def root_in(value: str) -> str | None:
        """Any other entry under the key is a drawing, or holds text such as `title: DR1`."""
        match = re.fullmatch(r"[^:]*?DR\s*([0-9]+)[^:]*", value)
        return match[1] if match else None

    def export(self, out: Export) -> None:
        black = "#000000"
        names = out.names(self.cells)
        out.add(self.fpuzzles, cells=names, value=f"DR{self.root}", outlineC=black, fontC=black)


def diagonal_clue(layout: Layout, cells: Sequence[int], label: str) -> MarginClue | None:
    """Return the clue in the margin that points along these cells, if they make a diagonal."""
    for first in (cells[0], min(cells)):
        row, column = layout.place(first)
        for down, right in _DIRECTIONS.values():
            place = row - down, column - right
            is_outside = layout.cell_at(*place) is None
            if is_outside and sorted(layout.ray(place, (down, right))) == sorted(cells):
                return MarginClue(place, (down, right), label)
    return None


class Addition(Rule, name="sum"):
    total: Total
    cells: DifferentCells

    says = "Digits {where} sum to {number}, and may repeat where other rules allow."
    fpuzzles = "littlekillersum"

    def holds(self, grid: Filled) -> bool:
        return sum(grid.at(self.cells)) == self.total

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield adding_up(self.cells, self.total)

    def _differ_anyway(self, layout: Layout) -> bool:
        return any(set(self.cells) <= set(house) for house in layout.houses)

    def look(self, layout: Layout) -> Look:
        if clue := diagonal_clue(layout, self.cells, str(self.total)):
            return clue
        is_like_a_cage = self._differ_anyway(layout)
        return Cage(self.total, self.cells).look(layout) if is_like_a_cage else Unseen()

    def sentence(self, layout: Layout, look: Look | None) -> str:
        if isinstance(look, Outline):
            return Cage(self.total, self.cells).sentence(layout, look)
        return super().sentence(layout, look)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry, total in source.totals(cls.fpuzzles):
            direction = str(entry.fields.get("direction")).upper()
            if direction not in _DIRECTIONS:
                raise InputError(f"the direction must be UL, UR, DL or DR, not {brief(direction)}")
            if not (cells := Layout(source.size).ray(entry.place(), _DIRECTIONS[direction])):
                raise InputError(f"{entry.fields['cell']} points away from the grid")
            if total:
                yield cls(total, cells)

    def export(self, out: Export) -> None:
        look = self.look(out.layout)
        if isinstance(look, Outline):
            Cage(self.total, self.cells).export(out)
        elif isinstance(look, MarginClue) and self.total:
            out.add(
                self.fpuzzles,
                cell=out.name(look.place),
                cells=out.names(out.layout.ray(look.place, look.step)),
                direction=next(name for name, step in _DIRECTIONS.items() if step == look.step),
                value=look.label,
            )
        else:
            raise InputError(
                "f-puzzles and SudokuPad hold the rule sum only above 0, "
                "and on a whole diagonal or within one row, column or box"
            )


class Arrow(Rule, name="arrow"):
    bulb: Annotated[tuple[int, ...], CellSlot("BULB... =", repeats="none")]
    """Several cells make a pill, which spells a number."""
    shaft: Cells

    says = "Digits {where} sum to the number in {bulb}, and may repeat where other rules allow."
    fpuzzles = "arrow"

    @property
    def pieces(self) -> Pieces:
        return [self.bulb, self.shaft] if len(self.bulb) > 1 else [self.bulb + self.shaft]

    @classmethod
    def _cell_fields(cls, pieces: Pieces) -> dict[str, Any]:
        if len(pieces) == 1:
            pieces = [pieces[0][:1], pieces[0][1:]]
        return super()._cell_fields(pieces)

    @classmethod
    def usage(cls) -> str:
        return "arrow BULB CELLS' or 'arrow A B = CELLS"

    def holds(self, grid: Filled) -> bool:
        return str(sum(grid.at(self.shaft))) == "".join(map(str, grid.at(self.bulb)))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        most, places = layout.size * len(self.shaft), len(self.bulb)
        if places > len(str(most)):
            yield Domain(self.bulb[0], 0)
        elif places == 1 or layout.size < 10:
            powers = [(cell, -(10**place)) for place, cell in enumerate(reversed(self.bulb))]
            yield weighted([*powers, *((cell, 1) for cell in self.shaft)])
        else:  # a digit may take two decimal places, so its neighbour has no fixed weight

            def step(owed: int, place: int, digit: int) -> int | None:
                owed = int(f"{owed}{digit}") if place < places else owed - digit
                return owed if 0 <= owed <= most else None

            layers = unroll(layout.size, len(self.cells), 0, step, lambda owed: not owed)
            yield Automaton(self.cells, layers)

    def look(self, layout: Layout) -> BulbAndShaft:
        def distance(cell: int) -> float:
            """A shaft that starts with a cell of the pill must leave from another."""
            return math.hypot(*layout.step(cell, self.shaft[0])) or math.inf

        return BulbAndShaft(self.bulb, (min(self.bulb, key=distance), *self.shaft))

    def sentence(self, layout: Layout, look: Look | None) -> str:
        if not look:
            where, bulb = f"in {layout.names(self.shaft)}", layout.names(self.bulb)
            return self.says.format(where=where, bulb=bulb)
        bulb = "its circle" if len(self.bulb) == 1 else "its pill, read rightwards or downwards"
        return self.says.format(where=look.where, bulb=bulb)

    @classmethod
    def of(cls, bulb: tuple[int, ...], lines: list[tuple[int, ...]]) -> Iterator[Rule]:
        """Editors start each branch in the bulb."""
        return (cls(bulb, line[1:]) for line in lines if bulb and line[1:])

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            yield from cls.of(entry.cells(), entry.lines())

    def export(self, out: Export) -> None:
        """Branches share an entry, so that their bulb is drawn once and over all of them."""
        bulb, line = out.names(self.bulb), out.names(self.look(out.layout).shaft)
        for entry in out.keys.get("arrow", ()):
            if entry["cells"] == bulb:
                entry["lines"].append(line)
                return
        out.add(self.fpuzzles, cells=bulb, lines=[line])


def _same_sums(pieces: Pieces) -> Iterator[Constraint]:
    """The shortest piece narrows the common sum most, so each other is weighed against it."""
    ordered = sorted(pieces, key=len)
    return (balance(piece, ordered[0]) for piece in ordered[1:])


class EqualSums(Rule, name="equalsums"):
    parts: Annotated[
        tuple[tuple[int, ...], ...], CellSlot("CELLS = CELLS ...", repeats="none", is_nested=True)
    ]

    says = "These all have the same sum: {parts}."
    fpuzzles = None

    def holds(self, grid: Filled) -> bool:
        return len({sum(grid.at(part)) for part in self.parts}) == 1

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return _same_sums(self.parts)

    def look(self, layout: Layout) -> Look:
        return Unseen()

    def sentence(self, layout: Layout, look: Look | None) -> str:
        parts = (layout.names(part).replace(" ", " + ") for part in self.parts)
        return self.says.format(parts="; ".join(parts))


class RegionSum(LineRule, name="regionsum"):
    says = "Digits {where} have the same sum in each stretch that bold lines cut it into."
    fpuzzles = "regionsumline"
    pen = Pen("on a light blue line", "#5cd3ff", 0.16, tag="Region Sum Line")

    def segments(self, layout: Layout) -> Pieces:
        housed = [cell for cell in self.cells if cell in layout.region_of]
        return [tuple(cells) for _, cells in groupby(housed, layout.region_of.get)]

    def holds(self, grid: Filled) -> bool:
        sums: list[int] = []
        current = None
        for cell in self.cells:
            if region := grid.layout.region_of.get(cell):
                if region != current:
                    sums.append(0)
                sums[-1] += grid[cell]
                current = region
        return len(set(sums)) <= 1

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return _same_sums(self.segments(layout))


class DoubleArrow(LineRule, name="doublearrow"):
    says = "The two end digits {where} have the same sum as those between them."
    fpuzzles = "doublearrow"
    pen = Pen("on a red line with circles", "#d97aa9", 0.12, "circles", tag="Double Arrow")

    def holds(self, grid: Filled) -> bool:
        start, *inner, end = grid.at(self.cells)
        return not inner or start + end == sum(inner)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        start, *inner, end = self.cells
        if inner:
            yield balance(inner, (start, end))


class Zipper(LineRule, name="zipper"):
    says = (
        "Pairs of digits {where} that are equally far from its middle have the same sum, "
        "which is the middle digit if there is one."
    )
    fpuzzles = "zipperline"
    pen = Pen("on a lavender line", "#bfa3e8", 0.2, tag="Zipper Line")

    def holds(self, grid: Filled) -> bool:
        digits, sums = grid.at(self.cells), set()
        while digits:
            sums.add(digits.pop() + (digits.pop(0) if digits else 0))
        return len(sums) == 1

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        half, has_middle = divmod(len(self.cells), 2)
        teeth: list[tuple[int, ...]] = [(self.cells[at], self.cells[~at]) for at in range(half)]
        return _same_sums(teeth + [(self.cells[half],)] * has_middle)


class Progression(LineRule, name="sequence"):
    says = "Digits {where} change by the same step throughout, which may be 0."
    fpuzzles = None
    pen = Pen("on a brown line", "#c49a6c", 0.09)

    def holds(self, grid: Filled) -> bool:
        return len({b - a for a, b in pairwise(grid.at(self.cells))}) == 1

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        for a, b, c in zip(self.cells, self.cells[1:], self.cells[2:], strict=False):
            yield balance((a, c), (b, b))
