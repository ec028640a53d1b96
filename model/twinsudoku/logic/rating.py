"""How hard a puzzle is. The compiled player judges the exact levels, and a walkthrough the rest."""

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


class Rater:
    """Rates one puzzle, up to the level that was asked for, or else the highest."""

    def __init__(self, question: Question, reviewer: Reviewer, pair: Pair, clues: Clues) -> None:
        """The reviewer must know the rules among the clues."""
        self._question, self._reviewer, self._pair, self._clues = question, reviewer, pair, clues
        self._ceiling = question.wishes.logic or LEVELS[-1]
        self._shunned: set[int] = set()
        self.rating = Rating(rated_levels=())
        """As far as it has got."""

    def rate(self, budget: Budget) -> Rating:
        """Return as much as the budget allows. It cannot stop the exact levels."""
        with suppress(OutOfTimeError):
            self.rate_in_full(budget.part(work=_MOST_WORK))
        return self.rating

    def rate_in_full(self, budget: Budget) -> Rating:
        fork = self._exact_fork(budget)
        route = Route(self._puzzle(), self._pair, budget, fork, self._shunned)
        try:
            found = route.find(self._ceiling if fork is None else LEVELS[-1])
        finally:
            if fork is None:
                self.rating = Rating(max(EXACT_LEVELS, tuple(route.too_low), key=len))
        if found and found.fork is not None:
            if fork is None:
                self._note_fork(found.fork, found.level, budget)
            self.rating = self.rating._replace(score=found.score)
        return self.rating

    def shun_easy_forks(self, level: Level, budget: Budget) -> None:
        """A fork's digit may take the player round the hard step. Prefer one that does not."""
        self._shunned = {
            cell
            for cell in differing_cells(*self._pair)
            if any(self._finishes(cell, grid, level, budget) for grid in self._pair)
        }

    def _exact_fork(self, budget: Budget) -> int | None:
        self.rating = Rating(EXACT_LEVELS)
        self._reviewer.shun(self._shunned)
        for level in EXACT_LEVELS:
            if (fork := self._reviewer.fork(self._pair, self._clues, level, budget)) is not None:
                self._note_fork(fork, level, budget)
                return fork
        return None

    def _note_fork(self, fork: int, level: Level, budget: Budget) -> None:
        branches = tuple(self._branch(fork, grid, level, budget) for grid in self._pair)
        self.rating = Rating(LEVELS, level, cell_name(fork, self._question.size), branches)

    def _branch(self, fork: int, grid: str, level: Level, budget: Budget) -> Level:
        """The puzzle's own level is known to finish it, so only those below are tried."""
        easier = (each for each in levels_below(level) if self._finishes(fork, grid, each, budget))
        return next(easier, level)

    def _finishes(self, fork: int, grid: str, level: Level, budget: Budget) -> bool:
        if level not in EXACT_LEVELS:
            return bool(branch_level(self._puzzle(), fork, grid, budget, level))
        clues = self._clues._replace(digits=with_cell(self._clues.digits, fork, grid[fork]))
        return self._reviewer.finishes(grid, clues, level, budget)

    def _puzzle(self) -> Board:
        puzzle, coded = self._question.puzzle(self._clues), coded_cells(self._question.board.rules)
        return replace(puzzle, rules=(*puzzle.rules, Letters(coded))) if coded else puzzle
