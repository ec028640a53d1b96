"""Rules on which digits some cells hold, and how often."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import containing, counting, domains, meeting
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.looks import CellMark, CornerCircle, Look, Outline, PencilMarks, Unseen
from twinsudoku.rules.pairs import EachCell
from twinsudoku.rules.primitives import Constraint
from twinsudoku.rules.syntax import DifferentCells, Digits, DigitSets, OneCell, WordSlot, in_braces


class Odd(EachCell, name="odd"):
    says = "Each digit {where} is odd."
    fpuzzles = "odd"

    def holds(self, grid: Filled) -> bool:
        return all(digit % 2 == 1 for digit in grid.at(self.cells))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return domains(self.cells, layout.digits[0::2])

    def look(self, layout: Layout) -> Look:
        return CellMark(self.cells, "disc", "in a grey circle")

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        """Old links have either parity in the cell itself."""
        yield from super().imported(source)
        for cell, item in source.cells_with("parity"):
            if parity := item.fields["parity"]:
                if str(parity).lower() not in ("odd", "even"):
                    raise InputError(f"parity must be Odd or Even, not {brief(parity)}")
                yield Odd((cell,)) if parity.lower() == "odd" else Even((cell,))


class Even(EachCell, name="even"):
    says = "Each digit {where} is even."
    fpuzzles = "even"

    def holds(self, grid: Filled) -> bool:
        return all(digit % 2 == 0 for digit in grid.at(self.cells))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return domains(self.cells, layout.digits[1::2])

    def look(self, layout: Layout) -> Look:
        return CellMark(self.cells, "square", "in a grey square")


class Only(Rule, name="only"):
    cells: OneCell
    digits: Digits

    says = "The digit {where} is one of {number}."
    fpuzzles = "givenPencilMarks"

    def holds(self, grid: Filled) -> bool:
        return grid[self.cells[0]] in self.digits

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return domains(self.cells, self.digits)

    def look(self, layout: Layout) -> Look:
        return PencilMarks(self.cells, tuple(sorted(set(self.digits))))

    def sentence(self, layout: Layout, look: Look | None) -> str:
        if look:
            return self.says.format(where=look.where, number="those digits")
        return super().sentence(layout, look)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for cell, item in source.cells_with(cls.fpuzzles):
            if 0 < len(digits := set(item.digits("givenPencilMarks"))) < source.size:
                yield cls((cell,), tuple(sorted(digits)))

    def export(self, out: Export) -> None:
        fields = out.cells[self.cells[0]]
        digits = sorted(set(self.digits).intersection(fields.get("givenPencilMarks", self.digits)))
        # f-puzzles obeys the first key, and SudokuPad shows only the second.
        fields["givenPencilMarks"] = fields["centerPencilMarks"] = digits
        if not digits:  # to f-puzzles, no marks mean any digit
            Odd(self.cells).export(out)
            Even(self.cells).export(out)


class Contains(Rule, name="contains"):
    cells: DifferentCells
    digits: Digits

    says = "The digits {where} include {number}."
    fpuzzles = "quadruple"

    def holds(self, grid: Filled) -> bool:
        return Counter(self.digits) <= Counter(grid.at(self.cells))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield containing(layout, self.cells, self.digits)

    def look(self, layout: Layout) -> Look:
        return Unseen()

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry in source.entries(cls.fpuzzles):
            yield from cls.of(Layout(source.size), entry.different_cells(), entry.digits("values"))

    @classmethod
    def of(cls, layout: Layout, cells: tuple[int, ...], digits: tuple[int, ...]) -> Iterator[Rule]:
        """Yield a quadruple if the cells make a 2x2, and nothing if there are no digits."""
        if not cells:
            raise InputError("a quadruple has no cells")
        if digits:
            quadruple = Quadruple((min(cells),), digits)
            is_square = len(cells) == 4 and set(quadruple.square(layout)) == set(cells)
            yield quadruple if is_square else cls(cells, digits)

    def export(self, out: Export) -> None:
        out.add(self.fpuzzles, cells=out.names(self.cells), values=list(self.digits))


class Quadruple(Rule, name="quadruple"):
    cells: OneCell
    """The top left of the four."""
    digits: Digits

    says = "The four cells {where} hold all the digits in it."
    fpuzzles = Contains.fpuzzles

    def square(self, layout: Layout) -> tuple[int, ...]:
        row, column = layout.place(self.cells[0])
        return layout.around((row + 1, column + 1))

    def _plain(self, layout: Layout) -> Contains:
        return Contains(self.square(layout), self.digits)

    def check(self, layout: Layout) -> None:
        super().check(layout)
        if len(self.square(layout)) < 4:
            cell = layout.names(self.cells)
            raise InputError(f"quadruple names the top left cell of a 2x2, and {cell} is none")

    def holds(self, grid: Filled) -> bool:
        return self._plain(grid.layout).holds(grid)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return self._plain(layout).constraints(layout)

    def look(self, layout: Layout) -> Look:
        return CornerCircle(self.square(layout), self.digits)

    def sentence(self, layout: Layout, look: Look | None) -> str:
        return (
            super().sentence(layout, look) if look else self._plain(layout).sentence(layout, None)
        )

    def export(self, out: Export) -> None:
        self._plain(out.layout).export(out)


class Squares(Rule, name="squares"):
    sets: DigitSets

    says = "Every 2x2 holds a digit from each of the sets {number}."
    fpuzzles = None

    def number(self, layout: Layout) -> object:
        return in_braces(self.sets)

    @staticmethod
    def _all(layout: Layout) -> list[tuple[int, ...]]:
        inner = range(1, layout.size)
        return [layout.around((row, column)) for row in inner for column in inner]

    def holds(self, grid: Filled) -> bool:
        fillings = map(grid.at, self._all(grid.layout))
        return all(set(digits) & set(each) for digits in fillings for each in self.sets)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return (meeting(layout, cells, self.sets, len(self.sets)) for cells in self._all(layout))

    def look(self, layout: Layout) -> Look:
        return Unseen()


class LookAndSay(Rule, name="looksay"):
    clue: Annotated[
        str, WordSlot("CLUE", "(?:[0-9]{2}){1,16}", hint="CLUE is pairs of a count and its digit")
    ]
    cells: DifferentCells

    says = "Digits {where} are described by {number}: each pair in it is a count, then its digit."
    fpuzzles = None

    @property
    def _counts(self) -> list[tuple[int, int]]:
        return [(int(self.clue[at]), int(self.clue[at + 1])) for at in range(0, len(self.clue), 2)]

    def holds(self, grid: Filled) -> bool:
        return all(grid.at(self.cells).count(digit) == times for times, digit in self._counts)

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return (counting(layout, self.cells, digit, times) for times, digit in self._counts)

    def look(self, layout: Layout) -> Look:
        return Outline(self.cells, "in a cage with quotation marks", f'"{self.clue}"')


class CountingCircles(Rule, name="circles"):
    cells: DifferentCells

    says = "A digit {where} says how many such cells hold that digit."
    fpuzzles = None

    def holds(self, grid: Filled) -> bool:
        return all(digit == times for digit, times in Counter(grid.at(self.cells)).items())

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        return (counting(layout, self.cells, digit, 0, digit) for digit in layout.digits)

    def look(self, layout: Layout) -> Look:
        if len(layout.rules_of(CountingCircles)) > 1:  # each counts only its own
            return Unseen()
        return CellMark(self.cells, "ring", "in a ringed cell")
