"""Clues outside the grid, about the row, column or diagonal that they face."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Annotated, ClassVar, Literal

from twinsudoku.base.errors import InputError
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import table_of, unroll
from twinsudoku.rules.fpuzzles import Export, Import
from twinsudoku.rules.layout import Filled, Layout, Place, Step
from twinsudoku.rules.looks import Look, MarginClue, Unseen
from twinsudoku.rules.primitives import Automaton, Cases, Constraint, Layers, Link, Table
from twinsudoku.rules.sums import diagonal_clue
from twinsudoku.rules.syntax import DifferentCells, Total, WordSlot, digit_slot

_STEPS: dict[str, Step] = {"left": (0, 1), "right": (0, -1), "top": (1, 0), "bottom": (-1, 0)}
_SIDES = {"row": "left", "column": "top", "col": "top"}

_LARGEST_WITH_SETS = 9
"""Up to this size a state knows which digits it has added, and so that they do not come again.
Above it there are too many such sets, and a state knows only their sum."""


class OutsideClue(Rule):
    total: Total
    side: Annotated[str, WordSlot("left|right|top|bottom", "|".join([*_STEPS, *_SIDES]))]
    index: Annotated[int, digit_slot("N")]
    """Of the row or column, from 1."""

    noun: ClassVar[str]
    frame: ClassVar[Literal["none", "ring", "box", "diamond"]]
    tag: ClassVar[str] = ""

    @abstractmethod
    def reads_rightly(self, digits: list[int]) -> bool:
        """Judge the digits of the row or column, as seen from the clue."""

    def holds(self, grid: Filled) -> bool:
        return self.reads_rightly(grid.at(self.faced(grid.layout)))

    def look(self, layout: Layout) -> MarginClue:
        down, right = step = _STEPS[_SIDES.get(self.side, self.side)]
        margin = -1 if down + right > 0 else layout.size
        place = (margin, self.index - 1) if down else (self.index - 1, margin)
        return MarginClue(place, step, str(self.total), self.frame, self.tag)

    def faced(self, layout: Layout) -> tuple[int, ...]:
        clue = self.look(layout)
        return layout.ray(clue.place, clue.step)

    def sentence(self, layout: Layout, look: Look | None) -> str:
        if look:
            clue, line = f"{self.noun} outside the grid", "its row or column"
            return self.says.format(clue=clue, line=line, side="that side", size=layout.size)
        side = _SIDES.get(self.side, self.side)
        line = f"{'row' if side in ('left', 'right') else 'column'} {self.index}"
        return self.says.format(clue=self.total, line=line, side=f"the {side}", size=layout.size)

    @classmethod
    def at(cls, place: Place, total: int, size: int) -> Rule:
        row, column = place
        if (0 <= row < size) == (0 <= column < size):
            raise InputError(f"R{row + 1}C{column + 1} faces no row or column from outside")
        if 0 <= row < size:
            return cls(total, "left" if column < 0 else "right", row + 1)
        return cls(total, "top" if row < 0 else "bottom", column + 1)

    @classmethod
    def imported(cls, source: Import) -> Iterator[Rule]:
        for entry, total in source.totals(cls.fpuzzles) if cls.fpuzzles else ():
            yield cls.at(entry.place(), total, source.size)

    def export(self, out: Export) -> None:
        if not self.fpuzzles:
            super().export(out)
        out.add(self.fpuzzles, cell=out.name(self.look(out.layout).place), value=str(self.total))


class Sandwich(OutsideClue, name="sandwich"):
    side: Annotated[str, WordSlot("row|column", "|".join([*_STEPS, *_SIDES]))]

    says = "{clue} is the sum of the digits between the 1 and the {size} in {line}."
    fpuzzles = "sandwichsum"
    noun, frame = "A bare number", "none"

    def reads_rightly(self, digits: list[int]) -> bool:
        start, end = sorted((digits.index(1), digits.index(len(digits))))
        return sum(digits[start + 1 : end]) == self.total

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        total = min(self.total, layout.size**2)  # all sums beyond reach share one automaton
        yield Automaton(
            self.faced(layout), _sandwich(layout.size, total), _sandwiches(layout.size, total)
        )

    @classmethod
    def at(cls, place: Place, total: int, size: int) -> Rule:
        rule = super().at(place, total, size)
        assert isinstance(rule, Sandwich)
        return replace(rule, side={"left": "row", "top": "column"}.get(rule.side, rule.side))


@lru_cache(maxsize=256)
def _sandwich(size: int, total: int) -> Layers:
    """A state is the crust that is still to come, the sum so far, and its digits."""
    before, after = (0, 0, 0), (-1, 0, 0)
    State = tuple[int, int, int]  # noqa: N806

    def step(state: State, _: int, digit: int) -> State | None:
        crust, filling, used = state
        if digit in (1, size):
            if state == before:
                return 1 + size - digit, 0, 0
            return after if (digit, filling) == (crust, total) else None
        if state in (before, after):
            return state
        if filling + digit > total or used >> digit & 1:
            return None
        return crust, filling + digit, used | (size <= _LARGEST_WITH_SETS) << digit

    return unroll(size, size, before, step, lambda state: state == after)


@lru_cache(maxsize=256)
def _sandwiches(size: int, total: int) -> Cases:
    low, high, cases = 1, 1 << size - 1, []
    for filling in _sets_adding_up(size, total):
        if not filling & (low | high):
            inner, rest = (filling,) * filling.bit_count(), high - 2 - filling
            outer = (rest,) * rest.bit_count()
            for at, (a, b) in product(range(len(outer) + 1), ((low, high), (high, low))):
                cases.append((*outer[:at], a, *inner, b, *outer[at:]))
    return tuple(cases)


def _sets_adding_up(size: int, total: int) -> list[int]:
    """Return none if the size has too many sets."""
    sums = [0]
    for digit in range(1, size + 1) if size <= _LARGEST_WITH_SETS else ():
        sums += [each + digit for each in sums]
    return [digits for digits, each in enumerate(sums) if each == total and len(sums) > 1]


class XSum(OutsideClue, name="xsum"):
    says = "{clue} is the sum of the first X digits in {line} from {side}; X is the first digit."
    fpuzzles = "xsum"
    noun, frame, tag = "A ringed number", "ring", "X Sum"

    def reads_rightly(self, digits: list[int]) -> bool:
        return sum(digits[: digits[0]]) == self.total

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        layers = _x_sum(layout.size, layout.size, self.total, differ=True)
        yield Automaton(self.faced(layout), layers, _x_sums(layout.size, self.total))


@lru_cache(maxsize=256)
def _x_sums(size: int, total: int) -> Cases:
    cases = []
    for digits in filter(None, _sets_adding_up(size, total)):
        count = digits.bit_count()
        if digits & (first := 1 << count - 1):
            rest = (1 << size) - 1 - digits
            cases.append((first, *[digits - first] * (count - 1), *[rest] * (size - count)))
    return tuple(cases)


class DiagonalXSum(Rule, name="diagonalxsum"):
    total: Total
    cells: DifferentCells

    says = "The first X digits {where} sum to {number}; X is the first digit."
    fpuzzles = None

    def holds(self, grid: Filled) -> bool:
        digits = grid.at(self.cells)
        return digits[0] <= len(digits) and sum(digits[: digits[0]]) == self.total

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield Automaton(self.cells, _x_sum(layout.size, len(self.cells), self.total, differ=False))

    def look(self, layout: Layout) -> Look:
        clue = diagonal_clue(layout, self.cells, str(self.total))
        if not clue or layout.ray(clue.place, clue.step) != self.cells:
            return Unseen()
        return replace(clue, frame="ring")


@lru_cache(maxsize=256)
def _x_sum(size: int, length: int, total: int, *, differ: bool) -> Layers:
    """A state is how many digits are still to be added, what they owe, and the digits so far."""
    done, has_sets = (0, 0, 0), differ and size <= _LARGEST_WITH_SETS
    State = tuple[int, int, int]  # noqa: N806

    def step(state: State, place: int, digit: int) -> State | None:
        left, owed, used = state if place else (digit, total, 0)
        if not left:
            return done
        left, owed = left - 1, owed - digit
        spread = differ * left * (left - 1) // 2  # keeps different digits from either extreme
        if used >> digit & 1 or not left + spread <= owed <= left * size - spread:
            return None
        return (left, owed, used | has_sets << digit) if left else done

    return unroll(size, length, done, step, lambda state: state == done)


class Skyscraper(OutsideClue, name="skyscraper"):
    says = "{clue} counts the digits in {line} that exceed all before them, read from {side}."
    fpuzzles = "skyscraper"
    noun, frame, tag = "A boxed number", "box", "Skyscraper"

    def reads_rightly(self, digits: list[int]) -> bool:
        return self.total == sum(d == max(digits[: at + 1]) for at, d in enumerate(digits))

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        yield Automaton(self.faced(layout), _skyline(layout.size, self.total))


@lru_cache(maxsize=256)
def _skyline(size: int, visible: int) -> Layers:
    def step(state: tuple[int, int], place: int, digit: int) -> tuple[int, int] | None:
        tallest, seen = state
        if digit > tallest:
            return digit, seen + 1
        # The digits of a row differ, so only as many as the tallest can stand in its shadow.
        return state if digit < tallest > place else None

    return unroll(size, size, (0, 0), step, lambda state: state == (size, visible))


class NumberedRoom(OutsideClue, name="room"):
    total: Annotated[int, digit_slot("DIGIT")]

    says = "{clue} is the X-th digit in {line} from {side}; X is the first digit."
    fpuzzles = None
    noun, frame = "A number in a diamond", "diamond"

    def reads_rightly(self, digits: list[int]) -> bool:
        return digits[digits[0] - 1] == self.total

    def constraints(self, layout: Layout) -> Iterator[Constraint]:
        cells = self.faced(layout)
        return pointing(layout, cells[0], cells, self.total)


def pointing(
    layout: Layout, pointer: int, house: tuple[int, ...], digit: int
) -> Iterator[Constraint]:
    """The pointer holds the place, from 1, that a digit has in a house."""
    return (
        Link(pointer, cell, _at(layout.size, place, digit)) for place, cell in enumerate(house, 1)
    )


@lru_cache(maxsize=1024)
def _at(size: int, place: int, digit: int) -> Table:
    return table_of(Layout(size), lambda held, there: (held == place) == (there == digit))
