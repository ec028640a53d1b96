"""What can be a clue: digits, marks between cells, and the board's own rules."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple

from twinsudoku.base.grid import BLANK, with_cell
from twinsudoku.rules import Rule
from twinsudoku.rules.across import PairRule
from twinsudoku.rules.layout import Layout, Place
from twinsudoku.rules.lines import Thermo
from twinsudoku.rules.outside import OutsideClue
from twinsudoku.rules.pairs import Black, V, White, X

Orbit = tuple[int, ...]
"""A cell and its images under the symmetry. Their digits are clues together or not at all."""

MARKS: dict[str, tuple[Callable[[tuple[int, int]], Rule], ...]] = {
    "kropki": (White, Black),
    "xv": (X, V),
    "inequality": (Thermo, lambda edge: Thermo(edge[::-1])),
}
"""By the kind of clue. An edge gets the first that both grids obey."""

_TURNS: dict[str | None, Callable[[int, int, int], Place]] = {
    None: lambda row, column, last: (row, column),
    "rot180": lambda row, column, last: (last - row, last - column),
    "rot90": lambda row, column, last: (column, last - row),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}


class Clue(NamedTuple):
    """What comes and goes as one: a rule, or the digits or the marks that a symmetry joins."""

    cells: Orbit = ()
    rules: tuple[Rule, ...] = ()

    @property
    def size(self) -> int:
        return len(self.cells) + len(self.rules)


class Clues(NamedTuple):
    digits: str
    rules: tuple[Rule, ...] = ()
    """Marks, and rules of the board that may go. Those that always stay are not among them."""

    @property
    def size(self) -> int:
        return len(self.digits) - self.digits.count(BLANK) + len(self.rules)

    def has(self, clue: Clue) -> bool:
        has_digits = all(self.digits[cell] != BLANK for cell in clue.cells)
        return has_digits and all(rule in self.rules for rule in clue.rules)

    def without(self, *clues: Clue) -> "Clues":
        digits, rules = self
        for clue in clues:
            for cell in clue.cells:
                digits = with_cell(digits, cell, BLANK)
            if clue.rules:
                rules = tuple(rule for rule in rules if rule not in clue.rules)
        return Clues(digits, rules)


def image_of(cell: int, size: int, symmetry: str | None) -> int:
    row, column = _TURNS[symmetry](*divmod(cell, size), size - 1)
    return row * size + column


def orbit_of(cell: int, size: int, symmetry: str | None) -> Orbit:
    orbit = [cell]
    while (cell := image_of(cell, size, symmetry)) != orbit[0]:
        orbit.append(cell)
    return tuple(sorted(orbit))


@cache
def orbits_of(size: int, symmetry: str | None) -> tuple[Orbit, ...]:
    return tuple(orbit_of(cell, size, symmetry) for cell in range(size**2))


def local_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Return the rules about certain cells of one grid, each just once."""
    return [
        rule
        for rule in dict.fromkeys(rules)
        if (rule.cells or isinstance(rule, OutsideClue)) and not isinstance(rule, PairRule)
    ]


def sort_rules(
    layout: Layout, kept: Collection[Rule] = ()
) -> tuple[tuple[Rule, ...], tuple[Rule, ...]]:
    """Return the rules that must stay, and those that may go.

    Any number of the second kind can go together, and each other rule means what it did. A line
    that only repeats part of a `maximum` or `minimum` is of neither kind: it says nothing.
    """
    rules, needed = [], set(kept)
    for rule in layout.rules_of(Rule):
        supports, cells = rule.rests_on(layout), set(rule.cells)
        if rule in kept or not (cells and any(cells.issubset(each.cells) for each in supports)):
            rules.append(rule)
            needed.update(supports)
    may_go = dict.fromkeys(rule for rule in local_rules(rules) if rule not in needed)
    return tuple(rule for rule in rules if rule not in may_go), tuple(may_go)
