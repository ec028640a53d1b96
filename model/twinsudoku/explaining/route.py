"""The way through a puzzle, and the verdicts that follow from it. Nothing here builds a sentence.

Each function raises `OutOfTimeError` at its budget. A puzzle must have the solutions given for it,
or at least one; if it has others too, logic cannot finish it, and the verdict says so.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import differing_cells, filled_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.question import Pair, puzzle_rules
from twinsudoku.core.settings import EXACT_LEVELS, LEVELS, Level
from twinsudoku.explaining.position import Position, rulebook_for
from twinsudoku.explaining.sheet import Sheet
from twinsudoku.explaining.techniques import Taken, play, score_of
from twinsudoku.rules.across import coded_cells
from twinsudoku.rules.primitives import value_of


class Verdict(NamedTuple):
    level: Level
    """The lowest that finishes the puzzle."""
    score: float
    fork: int | None
    """A fair fork at that level, if there are two solutions."""


def rate(
    puzzle: Board, pair: Pair | None, budget: Budget, up_to: Level = LEVELS[-1]
) -> Verdict | None:
    """Rate a puzzle with these two solutions, or with one. `None` means that `up_to` is too low."""
    return Route(puzzle, pair, budget).find(up_to)


def branch_level(
    puzzle: Board, fork: int, grid: str, budget: Budget, up_to: Level = LEVELS[-1]
) -> Level | None:
    """Return the lowest level that finishes the puzzle once the fork has its digit in this grid."""
    branch = replace(puzzle, givens=with_cell(puzzle.givens, fork, grid[fork]))
    rating = rate(branch, None, budget, up_to)
    return rating.level if rating else None


class Route:
    """It keeps the steps taken so far, also when the budget ends."""

    def __init__(
        self,
        puzzle: Board,
        pair: Pair | None,
        budget: Budget,
        printed_fork: int | None = None,
        shunned: Collection[int] = (),
    ) -> None:
        """A fork is taken in a `shunned` cell only if there is no other."""
        self._shunned = shunned
        self._puzzle, self._pair, self._budget = puzzle, pair, budget
        self._printed_fork, self._coded = printed_fork, set(coded_cells(puzzle.rules))
        self.opening: list[Taken] = []
        self.fork: int | None = None
        self.branches: list[list[Taken]] = []
        self._reached = 0
        """The digits that stuck branches placed at this level: a fork on one leads no further."""
        self._stuck_side = 0
        """The branch that was stuck last is tried first, as it is the likelier to fail again."""
        self.too_low: list[Level] = []
        """The levels that were seen not to finish the puzzle."""
        self._begun: dict[tuple[int, int, bool], tuple[Position, list[Taken]]] = {}
        """The branches so far. A higher level goes on with one, if both are exact or neither is."""

    @cached_property
    def _at(self) -> Position:
        """Set up on first use, so that only `find` can run out of budget."""
        book = rulebook_for(self._puzzle.size, puzzle_rules(self._puzzle)).opened(self._budget)
        return Position(book, self._budget, marks_of(book.sheet, self._puzzle.givens, self._budget))

    @property
    def sheet(self) -> Sheet:
        return self._at.sheet

    def find(self, up_to: Level, too_low: Collection[Level] = ()) -> Verdict | None:
        """No fork is tried at the levels that are known to be `too_low`."""
        for level in LEVELS[: LEVELS.index(up_to) + 1]:
            if level in too_low:
                self.opening.extend(play(self._at, level))
            elif self._finishes(level):
                steps = [step for stretch in (self.opening, *self.branches) for step in stretch]
                return Verdict(level, score_of(steps), self.fork)
            self.too_low.append(level)
        return None

    def _finishes(self, level: Level) -> bool:
        self._reached = self._stuck_side = 0
        # A fork is easier than a chain, and few of the chains before a fork would be needed.
        if self._pair and level == "expert" and self._has_fair_fork(self._pair, level):
            return True
        self.opening.extend(play(self._at, level))
        return self._has_fair_fork(self._pair, level) if self._pair else self._at.is_solved

    def go_as_far_as_possible(self) -> None:
        """Where no fork is fair, still follow both branches of one."""
        if self._pair and (forks := self._forks(self._pair)):
            self.fork, self.branches = forks[0], [[], []]
            for side in range(2):
                self._play_branch(self._pair, side, forks[0], LEVELS[-1])

    def surely_needs(self, side: int, level: Level) -> bool:
        """Whether the way that was found shows that no lower level finishes this branch.

        Among plain areas, a player who is stuck would be no less so with more candidates left.
        """
        is_plain = not (self._at.book.parts or self._at.book.wholes)
        return is_plain and any(step.technique.level == level for step in self.branches[side])

    def _has_fair_fork(self, pair: Pair, level: Level) -> bool:
        for fork in self._forks(pair):
            if self._reached & self.sheet.choices[fork].scope and fork != self._printed_fork:
                continue
            self.fork, self.branches = fork, [[], []]
            for side in self._stuck_side, 1 - self._stuck_side:
                at = self._play_branch(pair, side, fork, level)
                if not at.is_solved:
                    self._reached, self._stuck_side = self._reached | at.placed, side
                    break
            else:
                return True
        self.fork, self.branches = None, []
        return False

    def _forks(self, pair: Pair) -> Sequence[int]:
        """A printed fork comes first. A fork names its digits, so one in a code comes last."""
        digits = self.sheet.digits
        forks = [c for c in differing_cells(*pair) if digits(self._at.marks, c).bit_count() == 2]
        printed, coded, shunned = self._printed_fork, self._coded, self._shunned
        return sorted(forks, key=lambda cell: (cell != printed, cell in coded, cell in shunned))

    def _play_branch(self, pair: Pair, side: int, fork: int, level: Level) -> Position:
        """Put its steps in `branches`, and return where they lead."""
        candidate = fork * self.sheet.width + value_of(pair[side][fork])
        if (key := (self._at.marks, candidate, level in EXACT_LEVELS)) not in self._begun:
            self._begun[key] = self._at.branch(candidate), []
        at, self.branches[side] = self._begun[key]
        self.branches[side].extend(play(at, level))
        return at


def marks_of(sheet: Sheet, givens: str, budget: Budget) -> int:
    marks = sheet.blank
    for cell in filled_cells(givens):
        budget.check()
        marks &= sheet.after[cell * sheet.width + value_of(givens[cell])]
    return marks
