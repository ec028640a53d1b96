"""A board's rules as a player uses them, and the marks on it at one moment."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from twinsudoku.base.budget import Budget
from twinsudoku.explaining.parts import Part, Table, parts_of_rule
from twinsudoku.explaining.sheet import Area, Sheet
from twinsudoku.explaining.totals import implied_totals
from twinsudoku.rules import Rule, layout_of
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.distinctness import groups_in_sight

_sheet = lru_cache(maxsize=8)(Sheet)


class Rulebook:
    """Boards that share a rule, or all their areas, share the set-up of those."""

    def __init__(self, size: int, rules: tuple[Rule, ...]) -> None:
        layout, lines = layout_of(size, rules), range(size)
        areas = [Area(cells, f"box {at + 1}") for at, cells in enumerate(layout.regions)]
        areas += [Area(layout.row(at), f"row {at + 1}") for at in lines]
        areas += [Area(layout.column(at), f"column {at + 1}") for at in lines]
        compiled = {rule: compile_alone(rule, layout) for rule in rules}
        plain = {area.cells for area in areas}
        for rule, alone in compiled.items():
            areas += [Area(cells, rule) for cells in groups_in_sight(alone) if cells not in plain]
        self.sheet = sheet = _sheet(size, tuple(areas))
        split = [parts_of_rule(sheet, rule, alone) for rule, alone in compiled.items()]
        self.parts = [part for each in split for part in each.parts]
        self.wholes = [part for each in split for part in each.wholes]
        self._totals: list[Part] | None = None

    def totals(self, budget: Budget) -> list[Part]:
        if self._totals is None:
            self._totals = implied_totals(self.sheet, self.parts, budget)
        return self._totals


rulebook_for = lru_cache(maxsize=8)(Rulebook)


class Phrase:
    """Words that are put together only if someone reads them; see `wording.Wording`."""

    def __init__(self, template: str, *values: object) -> None:
        self.template, self.values = template, values


class Move(NamedTuple):
    """A step as a technique finds it. Its integers are sets of candidates."""

    why: Phrase
    basis: int
    """All that it looked at: it holds wherever the same ones of these are gone."""
    places: int = 0
    strikes: int = 0
    uses: tuple[Rule | str, ...] = ()
    seen: int = 0
    """Candidates in the further cells that it rests on."""
    name: Phrase | None = None
    """Where it has a more exact name than its technique's."""
    links: tuple[int, ...] = ()
    """What each forced step of a chain leaves."""
    clash: int = 0
    """Where a chain ends."""

    @property
    def length(self) -> int:
        return len(self.links)


@dataclass
class Position:
    book: Rulebook
    budget: Budget
    marks: int
    leads: dict[tuple[int, ...], list[int]] = field(default_factory=dict)
    """For each kind of chain, the candidates that it refuted when the board was last scanned."""
    scanned: dict[tuple[int, ...], int] = field(default_factory=dict)
    """And the marks of that moment."""
    fillings: dict[Part, list[int]] = field(default_factory=dict)
    """Some that were found for each rule, which spare looking again while they still fit."""

    @property
    def sheet(self) -> Sheet:
        return self.book.sheet

    @property
    def is_solved(self) -> bool:
        return self.sheet.is_full(self.marks)

    def in_full(self, part: Part) -> Part | Table:
        """Return the list of a part's fillings, or the part itself while there are too many."""
        self.budget.check()
        return part.table(self.marks & part.scope) or part

    def make(self, move: Move) -> None:
        self.marks = self.sheet.made(self.marks, move.places, move.strikes)
