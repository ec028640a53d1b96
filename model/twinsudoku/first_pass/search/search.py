"""The search's part in the first pass: which runs to make, and when to give one up."""

import random
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question
from twinsudoku.counter.kernels.memory import TICKS_PER_UNIT
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.search.climb import Climb, Tactics
from twinsudoku.first_pass.search.starts import Seeder
from twinsudoku.first_pass.search.trials import Run, Trials
from twinsudoku.symmetry.mirrors import symmetries
from twinsudoku.symmetry.puzzles import symmetric_puzzle

# Pairing each solution with every other is quadratic, which keeps the free listings short.
_FREE = Tactics(cap=200, single_cap=60, moves=16, refresh=60, slack=2)
_SYMMETRIC = Tactics(cap=700, single_cap=100, moves=60, refresh=60, slack=4, is_bold=True)
_SHAPED = Tactics(cap=1000, single_cap=1000, moves=100, refresh=30, slack=6)
"""In a fixed shape few solutions have a twin, and only those that agree on it are paired."""
_LARGE_FREE = Tactics(cap=120, single_cap=60, moves=100, refresh=10, slack=2, toll=1)
_LARGE_SYMMETRIC = replace(_LARGE_FREE, cap=600, slack=4, is_bold=True)

_FEW_MARKS = Tactics(cap=1000, single_cap=1000, moves=8, refresh=20, slack=2, toll=16)
"""Few marks take long to list, however few their solutions are, so each listing should be long."""
# Above 9x9 a listing's cost varies wildly, and it pays to abandon the dear ones early.
_LISTING_WORK, _LARGE_LISTING_WORK, _MOST_LISTING_WORK = 0.02, 0.0015, 0.5

_SHARES = 1, 0.25, 0.1
"""Of the kind of search that leads, of one that is close behind, and of one further back."""
_FREE_HEAD_START = 0.03
"""An easy board is settled within this work, before any is spent on listing its symmetries."""
_LISTING_A_KIND = 5e-4
_SEEDING_WORK, _LARGE_SEEDING_WORK, _LEAST_COUNT_WORK = 0.03, 0.1, 0.003
"""For a start in the first round of trials, and for each count in it."""
_FIRST_HURDLE, _LARGE_FIRST_HURDLE = 0.03, 0.1
"""The work after which a trial is first compared with the others. It is again at each doubling."""
_LEADERS, _LARGE_LEADERS = 3, 1
"""A large board's runs are long, so a limit has room for few."""
_SYMMETRIC_PATIENCE, _LISTINGS_IN_VAIN = 0.4, 30


class Search:
    """What the workers learn together."""

    def __init__(self, question: Question, grid: str, *, is_lean: bool = False) -> None:
        """`grid` is any solution of the board. The goal of a lean search is fewer clues."""
        self.question, self.grid, self.is_lean = question, grid, is_lean
        self.is_large = self.question.constraints.size > 9
        self.listing_work = _LARGE_LISTING_WORK if self.is_large else _LISTING_WORK
        self.listing_work *= 2 if is_lean and question.marks else 1
        self.free_top = self.symmetric_top = 0
        self.free_work = 0.0
        self.trials = Trials(symmetries(question), _LARGE_LEADERS if self.is_large else _LEADERS)

    def tactics(self, *, symmetric: bool) -> Tactics:
        small, large = (_SYMMETRIC, _LARGE_SYMMETRIC) if symmetric else (_FREE, _LARGE_FREE)
        if self.question.wishes.pattern:
            small = large = _SHAPED
        elif self.is_lean and self.question.marks:
            small = _FEW_MARKS
        ticks = int(self.listing_work * TICKS_PER_UNIT) * (2 if symmetric and self.is_large else 1)
        return replace(large if self.is_large else small, listing_ticks=ticks)

    def lengthen_listings(self) -> None:
        """Under strong rules solutions lie far apart, and a run stalls on listings given up."""
        self.listing_work = min(3 * self.listing_work, _MOST_LISTING_WORK)


class FreeSearcher:
    """Runs among all twin pairs."""

    def __init__(self, search: Search, goal: Goal, rng: random.Random) -> None:
        self._search, self._goal, self._rng = search, goal, rng
        self._climb = Climb(search.question, goal, rng)
        self._seeder = Seeder(
            search.question, self._climb.counter, search.grid, rng, is_lean=search.is_lean
        )
        self._patience = 0.05
        # Few marks are best found from a grid that was made for it.
        self._adopted = goal.best if search.is_lean and search.question.marks else 0

    @property
    def share(self) -> float:
        return _share(self._search.symmetric_top - self._search.free_top + 1)

    def step(self, budget: Budget) -> None:
        climb, search = self._climb, self._search
        if not climb.alive or self._has_stalled():
            self._restart(budget)
        if climb.alive:
            climb.advance(budget)
        search.free_top = max(search.free_top, climb.top)
        search.free_work += budget.spent

    def _has_stalled(self) -> bool:
        climb, search = self._climb, self._search
        patience, earned = self._patience, 3 * climb.work_to_top
        if search.question.marks and search.is_lean:  # such runs rise slowly, but for a long time
            patience = _LISTINGS_IN_VAIN * search.listing_work
            earned *= 0.1 if climb.top < search.free_top - 1 else 1
        elif search.question.marks and not search.is_large:  # the opening soon sets
            patience, earned = min(patience, _LISTINGS_IN_VAIN * search.listing_work), earned / 6
        return climb.work_since_top > patience + earned

    def _restart(self, budget: Budget) -> None:
        search, best = self._search, self._goal.best
        leads_elsewhere = best > search.free_top or (search.is_lean and self._rng.random() < 0.5)
        if leads_elsewhere and best > self._adopted:
            self._adopted = best
            grid, clues = self._goal.lead()
        else:
            grid, clues = self._seeder.draw(budget)
        if clues is None:
            self._climb.alive = False
            return
        self._patience = min(self._patience * 1.5, 2)
        if self._climb.starves:
            search.lengthen_listings()
        self._climb.start(grid, clues, search.tactics(symmetric=False))


class SymmetricSearcher:
    """Runs among the pairs whose second grid is the image of the first under a symmetry."""

    def __init__(self, search: Search, goal: Goal, rng: random.Random) -> None:
        self._search, self._rng = search, rng
        self._climb = Climb(search.question, goal, rng)
        self._run: Run | None = None
        self._hurdles = 0

    @property
    def share(self) -> float:
        search = self._search
        if search.trials.is_empty or search.free_work < _FREE_HEAD_START:
            return 0
        lag = search.free_top - search.symmetric_top
        return _share(min(lag, 1) if search.trials.is_in_first_round else lag)

    def step(self, budget: Budget) -> None:
        trials = self._search.trials
        if run := self._run:
            self._go_on(run, budget)
        elif run := trials.choose(self._rng):
            self._start(run, budget)
        else:
            budget.spend(_LISTING_A_KIND)
        if run:
            trials.note_work(run, budget.spent)

    def _start(self, run: Run, budget: Budget) -> None:
        """A start that was hard to find gets more work in each round."""
        search, symmetry = self._search, run.symmetry
        least = _LARGE_SEEDING_WORK if search.is_large else _SEEDING_WORK
        allowance = budget.part(work=least * 4 ** min(run.round + (not run.is_trial), 2))
        work, orbits = max(search.listing_work, _LEAST_COUNT_WORK), search.question.orbits
        counter = self._climb.counter
        if puzzle := symmetric_puzzle(counter, symmetry, orbits, work, self._rng, allowance):
            self._run, self._hurdles = run, 0
            self._climb.start(puzzle, Clues(puzzle), search.tactics(symmetric=True), symmetry)

    def _go_on(self, run: Run, budget: Budget) -> None:
        climb, search = self._climb, self._search
        first = _LARGE_FIRST_HURDLE if search.is_large else _FIRST_HURDLE
        climb.advance(budget)
        search.symmetric_top = max(search.symmetric_top, climb.top)
        work = climb.work_to_top + climb.work_since_top
        if not climb.alive or self._has_stalled():
            self._run = None
            if climb.top and (self._hurdles or not run.is_trial):
                search.trials.note_full_run(run.symmetry, climb.top)
        elif work >= first * 2**self._hurdles and (run.is_trial or search.is_large):
            self._hurdles += 1
            keeps_pace = search.trials.keeps_pace(run.symmetry, self._hurdles, climb.top)
            if run.is_trial and not keeps_pace:
                self._run = None

    def _has_stalled(self) -> bool:
        # On small boards fresh starts pay better than long runs; large ones rise for a long time.
        earned = self._climb.work_to_top * (3 if self._search.is_large else 1)
        return self._climb.work_since_top > _SYMMETRIC_PATIENCE + earned


def _share(lag: int) -> float:
    return _SHARES[min(max(lag, 0), len(_SHARES) - 1)]
