"""The search's part in the first pass: which runs to make, and when to give one up."""

import math
import random
import threading

from twinsudoku.board import common_clues, filled_cells
from twinsudoku.budget import Budget
from twinsudoku.errors import OutOfTimeError
from twinsudoku.pair.climb import Climb, Tactics
from twinsudoku.pair.goal import Goal
from twinsudoku.pair.seeds import random_grid, symmetric_puzzle
from twinsudoku.pair.standing import Standing
from twinsudoku.pair.symmetry import Symmetry, symmetries

# Pairing each solution with every other is quadratic, which keeps these listings short.
_FREE = Tactics(cap=200, single_cap=60, moves=20, refresh=50, slack=2)
_FIXED_FIRST = Tactics(cap=600, single_cap=100, moves=20, refresh=50, slack=2)
_LARGE = Tactics(cap=120, single_cap=60, moves=100, refresh=10, slack=2)
_SYMMETRIC = Tactics(cap=3000, single_cap=1000, moves=12, refresh=100, slack=4)

_SEEDING_WORK = 0.05
_TRAILING_PROMISE = 0.2


class Search:
    """What the workers learn together."""

    def __init__(self, standing: Standing, grid: str) -> None:
        """`grid` is any solution of the board."""
        self.problem, self.standing, self.grid = standing.problem, standing, grid
        self.free_top = self.symmetric_top = 0
        self._tops: dict[Symmetry, list[int]] = {}
        self._untried = symmetries(self.problem)[::-1]
        self._lock = threading.Lock()

    @property
    def has_symmetries(self) -> bool:
        return bool(self._untried or self._tops)

    def choose_symmetry(self, rng: random.Random) -> Symmetry | None:
        """Try each kind once, and then mostly those whose runs have ended highest."""

        def hope(symmetry: Symmetry) -> float:
            tops = self._tops[symmetry]
            return sum(tops) / len(tops) + rng.gauss(0, 0.3 + 1.5 / math.sqrt(len(tops)))

        with self._lock:
            return self._untried.pop() if self._untried else max(self._tops, key=hope, default=None)

    def note_run(self, symmetry: Symmetry, top: int) -> None:
        with self._lock:
            if top:
                self._tops.setdefault(symmetry, []).append(top)

    def is_tried(self, symmetry: Symmetry) -> bool:
        return symmetry in self._tops


class FreeSearcher:
    """Runs among all twin pairs."""

    def __init__(self, search: Search, goal: Goal, rng: random.Random) -> None:
        self._search, self._rng = search, rng
        self._climb = Climb(search.problem, goal, rng)
        self._patience = 0.05
        self._adopted = 0

    @property
    def promise(self) -> float:
        return 1 if self._search.free_top > self._search.symmetric_top else _TRAILING_PROMISE

    def step(self, budget: Budget) -> None:
        climb, search = self._climb, self._search
        if not climb.alive or climb.work_since_top > self._patience + 3 * climb.work_to_top:
            self._patience = min(self._patience * 1.5, 2)
            self._restart(budget)
        climb.advance(budget)
        search.free_top = max(search.free_top, climb.top)

    def _restart(self, budget: Budget) -> None:
        search, problem = self._search, self._search.problem
        pair, differing = search.standing.pair, search.standing.differing
        if pair and differing > max(search.free_top, self._adopted):  # another part leads
            self._adopted = differing
            grid, puzzle = pair[0], common_clues(*pair)
        else:
            grid = (
                random_grid(self._climb.counter, problem.givens, self._rng, budget) or search.grid
            )
            puzzle = grid
        if problem.constraints.size > 9:
            tactics = _LARGE
        else:
            tactics = _FREE if problem.mode == "both" else _FIXED_FIRST
        self._climb.start(grid, filled_cells(puzzle), tactics, None)


class SymmetricSearcher:
    """Runs among the pairs whose second grid is the image of the first under a symmetry."""

    def __init__(self, search: Search, goal: Goal, rng: random.Random) -> None:
        self._search, self._rng = search, rng
        self._climb = Climb(search.problem, goal, rng)
        self._symmetry: Symmetry | None = None
        self._patience = 0.0

    @property
    def promise(self) -> float:
        search = self._search
        if not (search.has_symmetries or self._symmetry):
            return 0
        return 1 if search.symmetric_top >= search.free_top - 1 else _TRAILING_PROMISE

    def step(self, budget: Budget) -> None:
        climb, search = self._climb, self._search
        if self._symmetry is None:
            self._restart(budget)
            return
        climb.advance(budget)
        search.symmetric_top = max(search.symmetric_top, climb.top)
        if not climb.alive or climb.work_since_top > self._patience + climb.work_to_top:
            search.note_run(self._symmetry, climb.top)
            self._symmetry = None

    def _restart(self, budget: Budget) -> None:
        symmetry = self._search.choose_symmetry(self._rng)
        if symmetry is None:
            return
        try:
            allowance = budget.part(work=_SEEDING_WORK)
            puzzle = symmetric_puzzle(self._climb.counter, symmetry, self._rng, allowance)
        except OutOfTimeError:
            return
        if puzzle:
            self._symmetry = symmetry
            self._patience = 0.3 if self._search.is_tried(symmetry) else 0.05
            self._climb.start(puzzle, filled_cells(puzzle), _SYMMETRIC, symmetry)
