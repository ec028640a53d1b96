"""How hard a puzzle is. The compiled player judges the exact levels, and a walkthrough the rest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import cell_name, differing_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.result import Rating
from twinsudoku.core.settings import EXACT_LEVELS, LEVELS, Level, levels_below
from twinsudoku.explaining.route import Route, branch_level
from twinsudoku.logic.reviewer import Reviewer
from twinsudoku.rules.across import Letters, coded_cells

_MOST_WORK = 10
"""Chains on a large or a dotted board can go on for minutes, and still lead nowhere."""


class BoardRater:
    """Rates a board with these two solutions, or with one, by the way through it."""

    def __init__(self, puzzle: Board, pair: Pair | None, printed_fork: int | None = None) -> None:
        self._puzzle, self._pair, self._printed_fork = puzzle, pair, printed_fork
        self._shunned: set[int] = set()
        self.rating = Rating(rated_levels=())
        """As far as it has got."""

    def follow(self, budget: Budget, up_to: Level = LEVELS[-1]) -> Rating:
        """A fork that was found before keeps its rating, and gains only the score."""
        self.route = Route(self._puzzle, self._pair, budget, self._printed_fork, self._shunned)
        known = levels_below(self.rating.logic) if self.rating.logic else self.rating.rated_levels
        try:
            found = self.route.find(up_to, known)
        finally:
            if not self.rating.logic:
                tried = max(self.rating.rated_levels, tuple(self.route.too_low), key=len)
                self.rating = Rating(tried)
        if found:
            if not self.rating.logic:
                self._note(found.fork, found.level, budget, self.route)
            self.rating = self.rating._replace(score=found.score)
        return self.rating

    def _note(
        self, fork: int | None, level: Level, budget: Budget, route: Route | None = None
    ) -> None:
        """The puzzle's own level is known to finish a branch, so only those below are tried."""
        if fork is None or not self._pair:
            self.rating = Rating(LEVELS, level)
            return
        branches = tuple(
            level
            if route and route.surely_needs(side, level)
            else self._lowest(fork, grid, levels_below(level), budget) or level
            for side, grid in enumerate(self._pair)
        )
        self.rating = Rating(LEVELS, level, cell_name(fork, self._puzzle.size), branches)

    def _lowest(
        self, fork: int, grid: str, levels: Sequence[Level], budget: Budget
    ) -> Level | None:
        return branch_level(self._puzzle, fork, grid, budget, levels[-1]) if levels else None


class Rater(BoardRater):
    """Rates a pair's clues, up to the level that was asked for, or else the highest."""

    _pair: Pair

    def __init__(self, question: Question, reviewer: Reviewer, pair: Pair, clues: Clues) -> None:
        """The reviewer must know the rules among the clues."""
        puzzle, coded = question.puzzle(clues), coded_cells(question.board.rules)
        super().__init__(
            replace(puzzle, rules=(*puzzle.rules, Letters(coded))) if coded else puzzle, pair
        )
        self._reviewer, self._clues = reviewer, clues
        self._ceiling = question.wishes.logic or LEVELS[-1]

    def rate(self, budget: Budget) -> Rating:
        """Return as much as the budget allows. It cannot stop the exact levels."""
        with suppress(OutOfTimeError):
            self.rate_in_full(budget.part(work=_MOST_WORK))
        return self.rating

    def rate_in_full(self, budget: Budget) -> Rating:
        self.rating = Rating(EXACT_LEVELS)
        self._reviewer.shun(self._shunned)
        for level in EXACT_LEVELS:
            self._printed_fork = self._reviewer.fork(self._pair, self._clues, level, budget)
            if self._printed_fork is not None:
                self._note(self._printed_fork, level, budget)
                return self.follow(budget)
        return self.follow(budget, self._ceiling)

    def shun_easy_forks(self, level: Level, budget: Budget) -> None:
        """A fork's digit may take the player round the hard step. Prefer one that does not."""
        easy = (*levels_below(level), level)
        self._shunned = {
            cell
            for cell in differing_cells(*self._pair)
            if any(self._lowest(cell, grid, easy, budget) for grid in self._pair)
        }

    def _lowest(
        self, fork: int, grid: str, levels: Sequence[Level], budget: Budget
    ) -> Level | None:
        clues = self._clues._replace(digits=with_cell(self._clues.digits, fork, grid[fork]))
        for level in levels:
            if level not in EXACT_LEVELS:
                return super()._lowest(fork, grid, levels, budget)
            if self._reviewer.finishes(grid, clues, level, budget):
                return level
        return None
