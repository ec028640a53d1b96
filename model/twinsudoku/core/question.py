"""The question that the two passes answer: a board, and the wishes for its puzzle."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, differing_cells, filled_cells, holds
from twinsudoku.core.board import Board
from twinsudoku.core.clues import MARKS, Clue, Clues, orbits_of, sort_rules
from twinsudoku.core.edges import Edges
from twinsudoku.core.settings import Wishes
from twinsudoku.rules import Rule, compile_rules, layout_of
from twinsudoku.rules.across import PairRule, coded_cells
from twinsudoku.rules.facts import Facts
from twinsudoku.rules.layout import Filled, Layout
from twinsudoku.rules.primitives import Constraints, Group

Pair = tuple[str, str]
"""The first grid and the second."""
Extension = Callable[[Any], object]
"""A user's function that adds to the CP-SAT model; see `cpsat.extension`."""

SHARE_BEFORE_FEWEST = 0.5
"""Under `fewest`, a first pass that has a pair gets only this much of its usual share."""
_FEWEST_CLUES_OF_A_CLASSIC_PUZZLE = 17
"""McGuire, Tugemann and Civario, "There is no 16-clue Sudoku" (2012)."""


class Question:
    """Says which pairs are wanted, and what their clues are. It refuses impossible wishes."""

    def __init__(
        self,
        board: Board,
        wishes: Wishes | None = None,
        taken: tuple[Pair, ...] = (),
        extend: Extension | None = None,
    ) -> None:
        """A pair that is like one in `taken` is not wanted."""
        self.board, self.wishes, self.taken = board, wishes or Wishes(), taken
        self.extend = extend
        self.size, self.givens = board.size, board.givens
        self.layout = layout_of(board.size, board.rules)
        self.clue_kinds = self.wishes.clues.split(",")
        self.orbits = orbits_of(board.size, self.wishes.symmetry)
        """For each cell, itself and its images under the symmetry."""
        self.required, self.eligible = self._cells_for_clues()
        """The cells that must be clues, and those that are if the grids agree on their orbits."""
        self.lets_rules_go = "rules" in self.clue_kinds and not self.wishes.keep_givens
        all_stay = tuple(self.layout.rules_of(Rule)), ()
        kept = set(board.kept)
        if self.limits_changes:  # even a line that says nothing would be a change
            kept |= set(board.rules).difference(*sort_rules(self.layout, kept))
        self.fixed, self.droppable = (
            sort_rules(self.layout, kept) if self.lets_rules_go else all_stay
        )
        """The board's rules that always stay, and those that are clues."""
        self._refuse_marks_under_negative_rules()

    def with_mode(self, mode: Literal["both", "first"]) -> "Question":
        return Question(self.board, replace(self.wishes, givens=mode), self.taken, self.extend)

    # What binds each grid.

    @property
    def mode(self) -> Literal["both", "first"]:
        """Which grids hold the givens. The first pass settles `auto` before it asks."""
        return "first" if self.wishes.givens == "first" else "both"

    @property
    def shared_givens(self) -> str:
        """The givens that the second grid must hold too."""
        return self.givens if self.mode == "both" else BLANK * len(self.givens)

    @cached_property
    def first_givens(self) -> str:
        """The givens, and the digits to which a code or an `across` rule ties the first grid."""
        digits = list(self.givens)
        for crossing in self.constraints.crossings:
            options = [digit for digit, seconds in enumerate(crossing.table, 1) if seconds]
            if len(options) == 1 and digits[crossing.cell] == BLANK:
                digits[crossing.cell] = SYMBOLS[options[0]]
        return "".join(digits)

    @property
    def first_rules(self) -> tuple[Rule, ...]:
        """The rules that the second grid need not obey."""
        return self.droppable if self.mode == "first" else ()

    @cached_property
    def first_constraints(self) -> Constraints:
        return compile_rules(self.size, self.board.rules)

    @cached_property
    def constraints(self) -> Constraints:
        """What binds both grids, and every puzzle that the first pass considers."""
        return compile_rules(self.size, self.fixed) if self.first_rules else self.first_constraints

    @property
    def is_ordered(self) -> bool:
        """Whether a pair may be wanted in one order only."""
        has_own_givens = self.givens != self.shared_givens or self.first_rules
        return bool(self.constraints.crossings or has_own_givens)

    @property
    def limits_changes(self) -> bool:
        return self.wishes.max_changes is not None

    @property
    def needs_review(self) -> bool:
        """Whether a twin pair may be turned down, for its logic or its likeness to another."""
        return bool(self.wishes.logic or self.wishes.unrelated or self.taken)

    @property
    def needs_grading(self) -> bool:
        """Whether a twin pair may be turned down for a difficulty on which no proof can rest."""
        return self.wishes.has_floor or self.wishes.has_high_ceiling

    def admits(self, first: str, second: str) -> bool:
        """Say whether two grids, in this order, hold the givens and meet the `across` rules."""
        return (
            holds(first, self.givens)
            and holds(second, self.shared_givens)
            and self.constraints.admits(first, second)
            and self.obeys(first, self.first_rules)
        )

    def obeys(self, grid: str, rules: tuple[Rule, ...]) -> bool:
        filled = self._filled(grid)
        return all(rule.holds(filled) for rule in rules)

    @property
    def bound_by_theorem(self) -> int:
        """The limit on a pair's distance that needs no search."""
        rules = self.first_constraints  # those that may go are clues of another kind
        is_plain = rules.is_classic_layout and all(isinstance(i, Group) for i in rules.items)
        if is_plain and not self.marks:
            # One more clue, in any differing cell, would make the puzzle unique.
            fewest, limit = _FEWEST_CLUES_OF_A_CLASSIC_PUZZLE - 1, self.wishes.max_changes
            is_too_bare = limit is not None and len(filled_cells(self.givens)) + limit < fewest
            return 0 if is_too_bare else self.size**2 - fewest
        return self.size**2

    # The clues of a pair.

    @property
    def takes_every_common_digit(self) -> bool:
        return len(self.eligible) == len(self.orbits) == len(set(self.orbits))

    @cached_property
    def edges(self) -> Edges:
        symmetry = None if self.wishes.free_marks else self.wishes.symmetry
        return Edges(self.layout, self.clue_kinds, puzzle_rules(self.board), symmetry)

    @property
    def marks(self) -> list[list[Rule]]:
        return self.edges.marks

    @cached_property
    def facts(self) -> Facts:
        """The clues other than digits that one pair may have and another lack."""
        return Facts.of(self.layout, self.marks, self.first_rules)

    def common_clues(self, first: str, second: str) -> Clues | None:
        """Return all the clues of two grids, or `None` if they differ where a clue must stand."""
        cells = self.eligible - self._whole_orbits(differing_cells(first, second))
        if not cells >= self.required:
            return None
        ours, theirs = self._filled(first), self._filled(second)
        rules = [rule for rule in self.droppable if rule.holds(ours) and rule.holds(theirs)]
        marks: dict[int, Rule] = {}
        for edge, options in enumerate(self.marks):
            for mark in options:
                if mark.holds(ours) and mark.holds(theirs):
                    marks[edge] = mark
                    break
        rules += [
            mark for edge, mark in marks.items() if marks.keys() >= {*self.edges.orbits[edge]}
        ]
        digits = "".join(symbol if cell in cells else BLANK for cell, symbol in enumerate(first))
        return Clues(digits, tuple(rules))

    def removable(self, clues: Clues) -> list[list[Clue]]:
        """Return what may go, in tiers: added digits, marks, givens, the board's rules."""
        cells = set(filled_cells(clues.digits)) - self.required
        orbits = sorted({self.orbits[cell] for cell in cells})
        given = self._whole_orbits(set(filled_cells(self.givens)))
        own = set(self.droppable)
        rules = self.edges.in_orbits(clues.rules)
        tiers = [
            [Clue(orbit) for orbit in orbits if orbit[0] not in given],
            [Clue(rules=each) for each in rules if each[0] not in own],
            [Clue(orbit) for orbit in orbits if orbit[0] in given],
            [Clue(rules=each) for each in rules if each[0] in own],
        ]
        return tiers[:2] if self.limits_changes else tiers

    def changes(self, clues: Clues) -> int:
        """Count what the board loses and gains in becoming this puzzle."""
        digits = len(differing_cells(self.givens, clues.digits))
        return digits + len(set(self.droppable).symmetric_difference(clues.rules))

    def changes_left(self, clues: Clues) -> int:
        return (self.wishes.max_changes or 0) - self.changes(clues)

    def puzzle(self, clues: Clues) -> Board:
        """Return the finished puzzle: the board's rules that remain, in their order, then marks."""
        staying = {*self.fixed, *clues.rules}
        kept = (rule for rule in puzzle_rules(self.board) if rule in staying)
        return Board(self.size, clues.digits, tuple(dict.fromkeys([*kept, *clues.rules])))

    def _filled(self, grid: str) -> Filled:
        return Filled(self.layout, list(map(SYMBOLS.index, grid)))

    def _cells_for_clues(self) -> tuple[set[int], set[int]]:
        givens, pattern = set(filled_cells(self.givens)), self.wishes.pattern
        allowed = set(range(self.size**2)) if "digits" in self.clue_kinds else givens
        allowed = allowed - set(coded_cells(self.board.rules))
        required = self._whole_orbits(givens) if self.wishes.keep_givens else set()
        if pattern is not None:
            marked = self._marked_cells(pattern, self.wishes.symmetry)
            required, allowed = required | marked, allowed & marked
        eligible = allowed - self._whole_orbits(set(range(self.size**2)) - allowed)
        if impossible := required - eligible:
            raise InputError(self._why_no_clue(impossible, pattern))
        return required, eligible

    def _whole_orbits(self, cells: Iterable[int]) -> set[int]:
        return {image for cell in cells for image in self.orbits[cell]}

    def _marked_cells(self, pattern: str, symmetry: str | None) -> set[int]:
        size = self.size
        if len(pattern) != size**2:
            raise InputError(
                f"the pattern has {len(pattern)} cells, but a {size}x{size} board has {size**2}"
            )
        cells = set(filled_cells(pattern))
        if unmarked := self._whole_orbits(cells) - cells:
            empty = min(unmarked)
            marked = min(cells.intersection(self.orbits[empty]))
            raise InputError(
                f"the pattern lacks the symmetry {symmetry}: "
                f"{cell_name(marked, size)} is marked, but {cell_name(empty, size)} is not"
            )
        return cells

    def _why_no_clue(self, cells: set[int], pattern: str | None) -> str:
        coded = cells.intersection(coded_cells(self.board.rules))
        blank = {cell for cell in cells if self.givens[cell] == BLANK}
        unmarked = {cell for cell in cells if pattern and pattern[cell] == BLANK}
        cell = min(coded or unmarked or blank or cells)
        need = "the pattern" if pattern and pattern[cell] != BLANK else "keep-givens"
        if coded:
            cause = "it is part of a code"
        else:
            cause = "the pattern leaves it empty" if unmarked else "digits are no kind of clue"
        return f"{need} needs a digit in {cell_name(cell, self.size)}, but {cause}"

    def _refuse_marks_under_negative_rules(self) -> None:
        for kind in self.clue_kinds:
            marks = tuple(make((0, 1)) for make in MARKS.get(kind, ()))
            marked = Layout(self.size, self.layout.regions, marks)
            for rule in self.board.rules if marks else ():
                if rule.rests_on(marked):
                    raise InputError(
                        f"{kind} marks cannot be placed under the rule "
                        f"'{rule.line(self.size)}', which gives a meaning to their absence"
                    )


def first_pass_share(board: Board, wishes: Wishes) -> float:
    """Return the share of a limit that goes to finding the pair. Thinning and rating get the rest.

    Under strong rules the last counts are long, and at a high level each needs a walkthrough.
    """
    is_short_proof = wishes.max_changes in (0, 1, 2)  # which also leaves next to nothing to thin
    if not is_short_proof and (board.rules or (wishes.has_high_ceiling and not wishes.has_floor)):
        return 0.8 if board.size <= 9 else 0.65
    return 0.9


def puzzle_rules(board: Board) -> tuple[Rule, ...]:
    return tuple(rule for rule in board.rules if not isinstance(rule, PairRule))
