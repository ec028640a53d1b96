"""What may be a clue: which digits, which marks, and which of the board's own rules."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, filled_cells
from twinsudoku.core.board import Board
from twinsudoku.core.settings import Settings
from twinsudoku.rules import Rule, layout_of
from twinsudoku.rules.across import PairRule, coded_cells
from twinsudoku.rules.layout import Filled, Layout, Place
from twinsudoku.rules.lines import Thermo
from twinsudoku.rules.outside import OutsideClue
from twinsudoku.rules.pairs import Black, V, White, X

Kind = TypeVar("Kind")
Mark = Callable[[tuple[int, int]], Rule]

_MARKS: dict[str, tuple[Mark, ...]] = {
    "kropki": (White, Black),
    "xv": (X, V),
    "inequality": (Thermo, lambda edge: Thermo(edge[::-1])),
}
"""An edge gets the first that both grids obey."""
_TURNS: dict[str | None, Callable[[int, int, int], Place]] = {
    None: lambda row, column, last: (row, column),
    "rot180": lambda row, column, last: (last - row, last - column),
    "rot90": lambda row, column, last: (column, last - row),
    "mirror": lambda row, column, last: (row, last - column),
    "diagonal": lambda row, column, last: (column, row),
}

Orbit = tuple[int, ...]
"""Cells whose digits are clues together or not at all."""
Unit = Orbit | Rule
"""What the second pass removes at one go."""


class Clues(NamedTuple):
    digits: str
    rules: tuple[Rule, ...] = ()
    """Marks, and rules of the board that may go. Those that always stay are not among them."""

    def without(self, unit: Unit) -> "Clues":
        if isinstance(unit, Rule):
            return self._replace(rules=tuple(rule for rule in self.rules if rule != unit))
        digits = list(self.digits)
        for cell in unit:
            digits[cell] = BLANK
        return self._replace(digits="".join(digits))


class Design:
    """A board under the settings that shape its puzzle. It refuses those that cannot be met."""

    def __init__(self, board: Board, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        self.board, self.layout = board, layout_of(board.size, board.rules)
        self._kinds, self._keeps_givens = settings.clues.split(","), settings.keep_givens
        self.has_pattern = settings.pattern is not None
        self.logic, self.unrelated = settings.logic, settings.unrelated
        self.orbits = [self._orbit(cell, settings.symmetry) for cell in range(board.size**2)]
        """Of each cell."""
        givens = set(filled_cells(board.givens))
        allowed = set(range(board.size**2)) if "digits" in self._kinds else givens
        allowed = allowed - set(coded_cells(board.rules))
        self.required = self._whole_orbits(givens) if self._keeps_givens else set()
        """The cells that must be clues."""
        if settings.pattern is not None:
            shape = self._shape(settings.pattern, settings.symmetry)
            self.required, allowed = self.required | shape, allowed & shape
        self.eligible = {cell for cell in allowed if allowed.issuperset(self.orbits[cell])}
        """The cells that are clues if the grids agree on their orbits."""
        if impossible := self.required - self.eligible:
            raise InputError(self._why_no_clue(impossible, settings.pattern))
        may_drop = "rules" in self._kinds and not self._keeps_givens
        self.droppable = dispensable_rules(self.layout) if may_drop else ()
        dropped = set(self.droppable)
        self.fixed = tuple(rule for rule in self.layout.rules_of(Rule) if rule not in dropped)
        self._refuse_marks_under_negative_rules()

    @property
    def places_marks(self) -> bool:
        return any(kind in _MARKS for kind in self._kinds)

    @property
    def takes_every_common_digit(self) -> bool:
        return len(self.eligible) == len(self.orbits) == len(set(self.orbits))

    @cached_property
    def marks(self) -> list[list[Rule]]:
        """For each edge that may get one, its marks in the order of preference."""
        makers = [mark for kind in _MARKS if kind in self._kinds for mark in _MARKS[kind]]
        taken = {frozenset(rule.cells) for rule in puzzle_rules(self.board)}
        edges = [edge for edge in self.layout.edges() if frozenset(edge) not in taken]
        return [[make(edge) for make in makers] for edge in edges if makers]

    def obeys(self, grid: str, rules: tuple[Rule, ...]) -> bool:
        filled = self._filled(grid)
        return all(rule.holds(filled) for rule in rules)

    def common_clues(self, first: str, second: str) -> Clues | None:
        """Return all the clues of two grids, or `None` if they differ where a clue must stand."""
        cells = {
            cell
            for cell in self.eligible
            if all(first[each] == second[each] for each in self.orbits[cell])
        }
        if not cells >= self.required:
            return None
        ours, theirs = self._filled(first), self._filled(second)
        rules = [rule for rule in self.droppable if rule.holds(ours) and rule.holds(theirs)]
        for options in self.marks:
            for mark in options:
                if mark.holds(ours) and mark.holds(theirs):
                    rules.append(mark)
                    break
        digits = "".join(symbol if cell in cells else BLANK for cell, symbol in enumerate(first))
        return Clues(digits, tuple(rules))

    def removable(self, clues: Clues) -> list[list[Unit]]:
        """Return what may go, in tiers: added digits, marks, givens, the board's rules."""
        cells = set(filled_cells(clues.digits)) - self.required
        orbits = sorted({self.orbits[cell] for cell in cells})
        given = self._whole_orbits(set(filled_cells(self.board.givens)))
        own = set(self.droppable)
        return [
            [orbit for orbit in orbits if orbit[0] not in given],
            [rule for rule in clues.rules if rule not in own],
            [orbit for orbit in orbits if orbit[0] in given],
            [rule for rule in clues.rules if rule in own],
        ]

    def puzzle(self, clues: Clues) -> Board:
        """Return the finished puzzle: the board's rules that remain, in their order, then marks."""
        gone = set(self.droppable) - set(clues.rules)
        kept = (rule for rule in puzzle_rules(self.board) if rule not in gone)
        return Board(self.board.size, clues.digits, tuple(dict.fromkeys([*kept, *clues.rules])))

    def _filled(self, grid: str) -> Filled:
        return Filled(self.layout, list(map(SYMBOLS.index, grid)))

    def _orbit(self, cell: int, symmetry: str | None) -> Orbit:
        size, orbit = self.board.size, {cell}
        for _ in range(3):
            row, column = _TURNS[symmetry](*divmod(cell, size), size - 1)
            orbit.add(cell := row * size + column)
        return tuple(sorted(orbit))

    def _whole_orbits(self, cells: set[int]) -> set[int]:
        return {image for cell in cells for image in self.orbits[cell]}

    def _shape(self, pattern: str, symmetry: str | None) -> set[int]:
        size = self.board.size
        if len(pattern) != size**2:
            raise InputError(
                f"the pattern has {len(pattern)} cells, but a {size}x{size} board has {size**2}"
            )
        shape = set(filled_cells(pattern))
        if unmarked := self._whole_orbits(shape) - shape:
            empty = min(unmarked)
            marked = min(shape.intersection(self.orbits[empty]))
            raise InputError(
                f"the pattern lacks the symmetry {symmetry}: "
                f"{cell_name(marked, size)} is marked, but {cell_name(empty, size)} is not"
            )
        return shape

    def _why_no_clue(self, cells: set[int], pattern: str | None) -> str:
        coded = cells.intersection(coded_cells(self.board.rules))
        blank = {cell for cell in cells if self.board.givens[cell] == BLANK}
        unmarked = {cell for cell in cells if pattern and pattern[cell] == BLANK}
        cell = min(coded or unmarked or blank or cells)
        need = "the pattern" if pattern and pattern[cell] != BLANK else "keep-givens"
        if coded:
            cause = "it is part of a code"
        else:
            cause = "the pattern leaves it empty" if unmarked else "digits are no kind of clue"
        return f"{need} needs a digit in {cell_name(cell, self.board.size)}, but {cause}"

    def _refuse_marks_under_negative_rules(self) -> None:
        for rule in self.board.rules if self.places_marks else ():
            watched = _kinds_read_by(rule, self.layout)
            for kind in self._kinds:
                if any(isinstance(make((0, 1)), watched) for make in _MARKS.get(kind, ())):
                    raise InputError(
                        f"{kind} marks cannot be placed under the rule "
                        f"'{rule.line(self.board.size)}', which gives a meaning to their absence"
                    )


def puzzle_rules(board: Board) -> tuple[Rule, ...]:
    return tuple(rule for rule in board.rules if not isinstance(rule, PairRule))


def dispensable_rules(layout: Layout) -> tuple[Rule, ...]:
    """Return the rules about certain cells whose loss would leave the others' meanings alone."""
    rules = [rule for rule in layout.rules_of(Rule) if not isinstance(rule, PairRule)]
    local = [rule for rule in rules if rule.cells or isinstance(rule, OutsideClue)]
    needed = set()
    for reader in rules if local else ():
        watched = _kinds_read_by(reader, layout)
        meaning = set(reader.constraints(layout)) if watched else set()
        for rule in local:
            if isinstance(rule, watched) and rule != reader and rule not in needed:
                fewer = Layout(layout.size, layout.regions, tuple(r for r in rules if r != rule))
                if set(reader.constraints(fewer)) != meaning:
                    needed.add(rule)
    return tuple(rule for rule in local if rule not in needed)


@dataclass(frozen=True)
class _WatchedLayout(Layout):
    asked: set[object] = field(default_factory=set)

    def rules_of(self, kind: Callable[..., Kind]) -> list[Kind]:
        self.asked.add(kind)
        return super().rules_of(kind)


def _kinds_read_by(rule: Rule, layout: Layout) -> tuple[type, ...]:
    """Return the kinds of rule that a rule's meaning rests on, such as dots for a negative one."""
    watched = _WatchedLayout(layout.size, layout.regions, layout.rules)
    list(rule.constraints(watched))
    return tuple(kind for kind in watched.asked if isinstance(kind, type))
