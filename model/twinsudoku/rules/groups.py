"""Rules that lay the board out, or keep digits from repeating."""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import combinations
from string import ascii_lowercase
from typing import Annotated, ClassVar

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import cell_name
from twinsudoku.base.json_values import as_number
from twinsudoku.rules.base import Rule
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import (
    Filled,
    Layout,
    Regions,
    Step,
    box_numbers,
    boxes,
    cells_by_label,
    connected_parts,
    default_box_height,
)
from twinsudoku.rules.looks import DiagonalLines, Look, Outline, Unseen
from twinsudoku.rules.primitives import Constraint, Group
from twinsudoku.rules.syntax import NUMBER, SimplePath, WordSlot, choice

_NO_REGION = "."


class Partition(Rule):
    """Takes the place of the usual boxes."""

    fpuzzles = "region"
    says = "These cells lie in no region: {where}."

    @abstractmethod
    def regions(self, size: int) -> Regions: ...

    def check(self, layout: Layout) -> None:
        first = layout.rules_of(Partition)[0]
        if self != first:
            raise InputError(f"an earlier {first.name} rule has already laid the board out")

    def holds(self, grid: Filled) -> bool:
        return all(map(grid.differ, self.regions(grid.layout.size)))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return map(Group, layout.regions)

    def look(self, layout: Layout) -> Look:
        return Unseen()

    def sentence(self, layout: Layout, look: Look | None) -> str:
        """Say nothing that the walls and the basic rule do not."""
        loose = layout.names(cell for cell in range(layout.size**2) if cell not in layout.region_of)
        sentences = [self.says.format(where=loose)] if loose and layout.regions else []
        scattered = [r for r in layout.regions if connected_parts(r, layout.neighbours)[1:]]
        if scattered:
            lists = "; ".join(map(layout.names, scattered))
            each = "each of these lists" if scattered[1:] else "this list"
            sentences.append(
                f"The cells in {each} make one region, though they lie apart: {lists}."
            )
        return " ".join(sentences)

    def export(self, out: Export) -> None:
        size, regions = out.layout.size, out.layout.regions
        if regions != boxes(size, default_box_height(size)):
            numbers = {cell: number for number, region in enumerate(regions) for cell in region}
            for cell, fields in enumerate(out.cells):
                fields["region"] = numbers.get(cell)


class Boxes(Partition, name="boxes"):
    shape: Annotated[
        str,
        WordSlot("ROWSxCOLUMNS|none", f"none|{NUMBER} ?x ?{NUMBER}", lambda s: s.replace(" ", "")),
    ]

    def regions(self, size: int) -> Regions:
        heights = {f"{rows}x{size // rows}": rows for rows in range(1, size + 1) if not size % rows}
        if self.shape != "none" and self.shape not in heights:
            raise InputError(f"boxes of {self.shape} do not fit: a box must have {size} cells")
        return boxes(size, heights.get(self.shape, 1))


class Jigsaw(Partition, name="regions"):
    labels: Annotated[str, WordSlot("LABELS", ".+")]

    def regions(self, size: int) -> Regions:
        labels = self.labels.replace(" ", "")
        if len(labels) != size * size:
            raise InputError(f"regions needs {size**2} labels, one a cell, but has {len(labels)}")
        found = cells_by_label(labels)
        found.pop(_NO_REGION, None)
        for label, cells in found.items():
            if len(cells) != size:
                raise InputError(f"region {label.upper()} has {len(cells)} cells, not {size}")
        return tuple(found.values())

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        size = source.size
        moved: dict[int, int | None] = {}
        for cell, item in source.cells_with(cls.fpuzzles):
            region = item.fields["region"]
            moved[cell] = None if region is None else as_number(region, "region", range(size**2))
        source.reading = "grid"
        if moved:
            usual = box_numbers(size, default_box_height(size))
            yield from partition(size, [moved.get(*each) for each in enumerate(usual)])


def partition(size: int, numbers: list[int | None]) -> Iterator[Rule]:
    """Yield the simplest rule that puts each cell in its numbered region; none if it is usual."""
    members = cells_by_label(numbers)
    members.pop(None, None)
    for number, region in members.items():
        if len(region) != size:
            raise InputError(
                f"region {number}, which holds {cell_name(region[0], size)}, "
                f"has {len(region)} cells, not {size}"
            )
    found = tuple(members.values())
    if all(len({cell // size for cell in region}) == 1 for region in found):
        found = ()  # the rows, which are f-puzzles' boxes for a prime size
    if found == boxes(size, default_box_height(size)):
        return
    for shape in ("none", *(f"{h}x{size // h}" for h in range(2, size) if size % h == 0)):
        if found == Boxes(shape).regions(size):
            yield Boxes(shape)
            return
    label_of = {cell: ascii_lowercase[place] for place, each in enumerate(found) for cell in each}
    labels = "".join(label_of.get(cell, _NO_REGION) for cell in range(size * size))
    yield Jigsaw(" ".join(labels[start : start + size] for start in range(0, size**2, size)))


class Diagonal(Rule, name="diagonal"):
    direction: Annotated[str, choice("up", "down")]

    says = "Digits do not repeat {where}."
    fpuzzles = "diagonal+"
    _KEYS: ClassVar[dict[str, str]] = {"up": "diagonal+", "down": "diagonal-"}

    def holds(self, grid: Filled) -> bool:
        last = grid.layout.size - 1
        start, step = ((last, 0), (-1, 1)) if self.direction == "up" else ((0, 0), (1, 1))
        return grid.differ(grid.layout.ray(start, step))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        size = layout.size
        columns = range(size) if self.direction == "down" else reversed(range(size))
        yield Group(tuple(row * size + column for row, column in enumerate(columns)))

    def look(self, layout: Layout) -> Look:
        return DiagonalLines(up=self.direction == "up", down=self.direction == "down")

    def sentence(self, layout: Layout, look: Look | None) -> str:
        corner = "bottom" if self.direction == "up" else "top"
        return self.says.format(
            where=look.where if look else f"on the diagonal from the {corner} left"
        )

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        found = [cls(direction) for direction, key in cls._KEYS.items() if source.switch(key)]
        yield from [Diagonals()] if len(found) == len(cls._KEYS) else found

    def export(self, out: Export) -> None:
        out.switch(self._KEYS[self.direction])


class Diagonals(Rule, name="diagonals"):
    says = Diagonal.says
    fpuzzles = Diagonal.fpuzzles
    _BOTH: ClassVar[tuple[Diagonal, ...]] = (Diagonal("up"), Diagonal("down"))

    def holds(self, grid: Filled) -> bool:
        return all(each.holds(grid) for each in self._BOTH)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        for each in self._BOTH:
            yield from each.constraints(layout)

    def look(self, layout: Layout) -> Look:
        return DiagonalLines(up=True, down=True)

    def sentence(self, layout: Layout, look: Look | None) -> str:
        return self.says.format(where=look.where if look else "on either long diagonal")

    def export(self, out: Export) -> None:
        for each in self._BOTH:
            each.export(out)


class WholeBoardRule(Rule):
    """Binds the whole board, and is never drawn."""

    def look(self, layout: Layout) -> Look:
        return Unseen()

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        if source.switch(cls.fpuzzles):
            yield cls()

    def export(self, out: Export) -> None:
        out.switch(self.fpuzzles)


class Disjoint(WholeBoardRule, name="disjoint"):
    says = "Cells at the same place in their boxes hold different digits."
    fpuzzles = "disjointgroups"

    def check(self, layout: Layout) -> None:
        if not layout.regions:
            raise InputError("disjoint needs boxes or regions, and this board has none")

    def sentence(self, layout: Layout, look: Look | None) -> str:
        if layout.rules_of(Jigsaw):
            return self.says.replace("boxes", "regions, counted in reading order,")
        return self.says

    def holds(self, grid: Filled) -> bool:
        fillings = map(grid.at, grid.layout.regions)
        return all(
            a != b
            for ours, theirs in combinations(fillings, 2)
            for a, b in zip(ours, theirs, strict=True)
        )

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return map(Group, zip(*layout.regions, strict=True))


class AntiKnight(WholeBoardRule, name="antiknight"):
    says = "Cells a knight's move apart hold different digits."
    fpuzzles = "antiknight"

    def holds(self, grid: Filled) -> bool:
        return all(abs(down * right) != 2 for down, right in _steps_between_equals(grid))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return map(Group, layout.pairs_apart((1, -2), (1, 2), (2, -1), (2, 1)))


class AntiKing(WholeBoardRule, name="antiking"):
    says = "Cells a king's move apart hold different digits."
    fpuzzles = "antiking"

    def holds(self, grid: Filled) -> bool:
        return all(max(map(abs, step)) > 1 for step in _steps_between_equals(grid))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return map(Group, layout.pairs_apart((1, -1), (1, 1)))  # rows and columns cover the rest


def _steps_between_equals(grid: Filled) -> Iterator[Step]:
    for cells in cells_by_label(grid.digits).values():
        yield from (grid.layout.step(a, b) for a, b in combinations(cells, 2))


class Distinct(Rule, name="distinct"):
    cells: SimplePath

    says = "Digits {where} do not repeat."
    fpuzzles = "extraregion"

    def holds(self, grid: Filled) -> bool:
        return grid.differ(self.cells)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield Group(self.cells)

    def look(self, layout: Layout) -> Look:
        return Outline(self.cells)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            yield from cls.of(entry.cells())

    @classmethod
    def of(cls, cells: tuple[int, ...]) -> Iterator[Rule]:
        """Yield the rule, unless too few different cells are left for it to say anything."""
        if len(cells := tuple(dict.fromkeys(cells))) > 1:
            yield cls(cells)

    def export(self, out: Export) -> None:
        is_whole = len(self.cells) == out.layout.size
        out.add(self.fpuzzles if is_whole else "killercage", cells=out.names(self.cells))
