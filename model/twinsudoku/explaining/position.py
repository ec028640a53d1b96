"""A board's rules as a player uses them, and the marks on it at one moment."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, Self, TypeVar

from twinsudoku.base.budget import Budget
from twinsudoku.explaining.parts import MOST_CELLS, Part, Table, parts_of_rule, wholes_of_rule
from twinsudoku.explaining.sheet import Area, Sheet
from twinsudoku.explaining.totals import implied_totals
from twinsudoku.explaining.trials import Reach, Trials
from twinsudoku.rules import Rule, layout_of
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.distinctness import groups_in_sight

_WORK_FOR_A_RULE = 2e-5
_WORK_FOR_A_TOTAL = 3e-4
_WORK_TO_LIST, _WORK_TO_GIVE_UP, _WORK_TO_SIFT = 1e-4, 2.5e-4, 3e-5
"""For each cell of a part."""
_LOSSES_FOR_A_RETRY = 4
"""A total that had too many fillings is listed again once it has lost so many candidates."""

_Item = TypeVar("_Item")
_sheet = lru_cache(maxsize=8)(Sheet)


class Rulebook:
    """Boards that share a rule, or all their areas, share the set-up of those.

    Work is charged alike whether or not it was done before, so that a work limit repeats.
    """

    sheet: Sheet
    parts: list[Part]
    wholes: list[Part]

    def __init__(self, size: int, rules: tuple[Rule, ...]) -> None:
        self._size, self._rules, self._is_open = size, rules, False
        self.totals: list[Part] | None = None

    def opened(self, budget: Budget) -> Self:
        if not self._is_open:
            self._set_up(budget)
            self._is_open = True
        budget.spend(len(self.parts) * _WORK_FOR_A_RULE)
        return self

    def _set_up(self, budget: Budget) -> None:
        layout, lines = layout_of(self._size, self._rules), range(self._size)
        areas = [Area(cells, f"box {at + 1}") for at, cells in enumerate(layout.regions)]
        areas += [Area(layout.row(at), f"row {at + 1}") for at in lines]
        areas += [Area(layout.column(at), f"column {at + 1}") for at in lines]
        compiled = {rule: compile_alone(rule, layout) for rule in _checking(budget, self._rules)}
        plain = {area.cells for area in areas}
        for rule, alone in compiled.items():
            areas += [Area(cells, rule) for cells in groups_in_sight(alone) if cells not in plain]
        sheet = _sheet(self._size, tuple(areas))
        parts = (part for each in compiled.items() for part in parts_of_rule(sheet, *each))
        wholes = (part for each in compiled.items() for part in wholes_of_rule(sheet, *each))
        made = sheet, [*_checking(budget, parts)], [*_checking(budget, wholes)]
        self.sheet, self.parts, self.wholes = made


def _checking(budget: Budget, items: Iterable[_Item]) -> Iterator[_Item]:
    for item in items:
        budget.check()
        yield item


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

    def other_cells(self, sheet: Sheet) -> list[int]:
        """Return the cells that it rests on, besides those that its rules name."""
        named = {cell for use in self.uses if isinstance(use, Rule) for cell in use.cells}
        return [cell for cell in sheet.cells_of(self.seen) if cell not in named]


class Scan(NamedTuple):
    marks: int
    trials: Trials
    leads: dict[int, Move]
    """The candidates that it refuted."""


@dataclass
class Position:
    book: Rulebook
    budget: Budget
    marks: int
    scans: dict[Reach, Scan] = field(default_factory=dict)
    """The last one for each kind of chain."""
    fillings: dict[Part, list[int]] = field(default_factory=dict)
    """Some that were found for each rule, which spare looking again while they still fit."""
    tables: dict[Part, tuple[int, Table | None]] = field(default_factory=dict)
    """Each part's marks and fillings, when it was last looked at."""
    known_totals: list[Part] | None = None
    quiet: dict[int, int] = field(default_factory=dict)
    """For each technique, the marks when it last found nothing."""
    is_exact: bool = True
    """Whether the level in play is one that may miss no step."""
    news: int = -1
    """What has gone since then, for the technique at work. It need look nowhere else."""
    _options: tuple[int, tuple[int, ...]] = (0, ())

    def __post_init__(self) -> None:
        self.empty, self.singles = self.sheet.empty_and_single(self.marks)

    def branch(self, candidate: int) -> "Position":
        marks, tables = self.marks & self.sheet.after[candidate], self.tables.copy()
        return replace(
            self, marks=marks, scans={}, fillings={}, tables=tables, quiet=self.quiet.copy()
        )

    @property
    def sheet(self) -> Sheet:
        return self.book.sheet

    @property
    def is_solved(self) -> bool:
        return self.sheet.is_full(self.marks)

    @property
    def placed(self) -> int:
        flags = self.marks >> self.sheet.size & self.sheet.firsts
        return self.marks & (self.sheet.firsts ^ flags) * self.sheet.any_digit

    @property
    def options(self) -> tuple[int, ...]:
        if self._options[0] != self.marks:
            self._options = self.marks, self.sheet.options(self.marks)
        return self._options[1]

    def totals(self) -> list[Part]:
        if self.known_totals is None:
            book = self.book
            if book.totals is None:
                book.totals = implied_totals(book.sheet, book.parts, self.budget)
            self.known_totals = book.totals
            self.budget.spend(len(book.totals) * _WORK_FOR_A_TOTAL)
        return self.known_totals

    def in_full(self, part: Part) -> Part | Table:
        """Return the list of a part's fillings, or the part itself while there are too many."""
        marks, (before, table) = self.marks & part.scope, self.tables.get(part, (0, None))
        is_too_soon = (
            part.houses
            and not table
            and 0 <= before.bit_count() - marks.bit_count() < _LOSSES_FOR_A_RETRY
        )
        if marks != before and not is_too_soon:
            if not table:
                self.budget.check()
                table = part.table(marks)
                work = _WORK_TO_LIST if table else _WORK_TO_GIVE_UP
                self.budget.spend(work * len(part.cells) * (len(part.cells) <= MOST_CELLS))
            elif table.is_wasteful(marks):
                table = table.within(marks)
                self.budget.spend(_WORK_TO_SIFT * len(part.cells))
            self.tables[part] = marks, table
        return table or part

    def make(self, move: Move) -> None:
        self.marks = self.sheet.made(self.marks, move.places, move.strikes)
        self.__post_init__()
