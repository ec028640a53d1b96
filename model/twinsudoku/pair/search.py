"""The search's part in the first pass: which runs to make, and when to give one up."""

import math
import random
import threading
from collections import Counter
from dataclasses import replace

from twinsudoku.budget import Budget
from twinsudoku.clues import Clues
from twinsudoku.kernels.memory import TICKS_PER_UNIT
from twinsudoku.pair.climb import Climb, Tactics
from twinsudoku.pair.pursuit import Pursuit
from twinsudoku.pair.seeds import Seeder, symmetric_puzzle
from twinsudoku.pair.standing import Standing
from twinsudoku.pair.symmetry import Symmetry, symmetries

# Pairing each solution with every other is quadratic, which keeps the free listings short.
_FREE = Tactics(cap=200, single_cap=60, moves=16, refresh=60, slack=2)
_SYMMETRIC = Tactics(cap=500, single_cap=200, moves=20, refresh=60, slack=4)
_SHAPED = Tactics(cap=1000, single_cap=1000, moves=100, refresh=30, slack=6)
"""In a fixed shape few solutions have a twin, and only those that agree on it are paired."""
_LARGE_FREE = Tactics(cap=120, single_cap=60, moves=100, refresh=10, slack=2, toll=1)
_LARGE_SYMMETRIC = replace(_LARGE_FREE, cap=300, moves=40, slack=4)

# Above 9x9 a listing's cost varies wildly, and it pays to abandon the dear ones early.
_LISTING_WORK, _LARGE_LISTING_WORK, _MOST_LISTING_WORK = 0.02, 0.0015, 0.5

_TRAILING_PROMISE = 0.1
_SEEDING_WORK, _SEEDING_LISTINGS = 0.003, 30
_SEEDING_ATTEMPTS = 3
_TRIAL_WORK = 0.2
"""What a symmetry's first run gets, unless it is among the leaders by then."""
_SYMMETRIC_PATIENCE = 0.3


class Search:
    """What the workers learn together."""

    def __init__(self, standing: Standing, grid: str) -> None:
        """`grid` is any solution of the board."""
        self.problem, self.standing, self.grid = standing.problem, standing, grid
        self.is_large = self.problem.constraints.size > 9
        self.listing_work = _LARGE_LISTING_WORK if self.is_large else _LISTING_WORK
        self.free_top = self.symmetric_top = 0
        self.tops: dict[Symmetry, list[int]] = {}
        """How high each run ended."""
        self._untried = symmetries(self.problem)[::-1]
        self._failures: Counter[Symmetry] = Counter()
        self._lock = threading.Lock()

    @property
    def has_symmetries(self) -> bool:
        return bool(self._untried or self.tops)

    @property
    def is_exploring(self) -> bool:
        return bool(self._untried)

    def tactics(self, *, symmetric: bool) -> Tactics:
        small, large = (_SYMMETRIC, _LARGE_SYMMETRIC) if symmetric else (_FREE, _LARGE_FREE)
        if self.problem.design.has_pattern:
            small = large = _SHAPED
        ticks = int(self.listing_work * TICKS_PER_UNIT)
        return replace(large if self.is_large else small, listing_ticks=ticks)

    def lengthen_listings(self) -> None:
        """Under strong rules solutions lie far apart, and a run stalls on listings given up."""
        self.listing_work = min(3 * self.listing_work, _MOST_LISTING_WORK)

    def choose_symmetry(self, rng: random.Random) -> Symmetry | None:
        """Try each kind once, and then mostly those whose runs have ended highest."""

        def hope(symmetry: Symmetry) -> float:
            tops = self.tops[symmetry]
            return sum(tops) / len(tops) + rng.gauss(0, 0.4 + 1 / math.sqrt(len(tops)))

        with self._lock:
            return self._untried.pop() if self._untried else max(self.tops, key=hope, default=None)

    def note_run(self, symmetry: Symmetry, top: int) -> None:
        """A top of 0 means that the run found no pair to start from."""
        with self._lock:
            if top:
                self.tops.setdefault(symmetry, []).append(top)
            elif symmetry not in self.tops:
                self._failures[symmetry] += 1
                if self._failures[symmetry] < _SEEDING_ATTEMPTS:
                    # The last attempt waits for its turn, when listings may have grown longer.
                    place = len(self._untried) if self._failures[symmetry] == 1 else 0
                    self._untried.insert(place, symmetry)


class FreeSearcher:
    """Runs among all twin pairs."""

    def __init__(self, search: Search, pursuit: Pursuit, rng: random.Random) -> None:
        self._search, self._rng = search, rng
        self._climb = Climb(search.problem, pursuit, rng)
        self._seeder = Seeder(search.problem, self._climb.counter, search.grid, rng)
        self._patience = 0.05
        self._adopted = 0

    @property
    def promise(self) -> float:
        return 1 if self._search.free_top >= self._search.symmetric_top else _TRAILING_PROMISE

    def step(self, budget: Budget) -> None:
        climb, search = self._climb, self._search
        if not climb.alive or climb.work_since_top > self._patience + 3 * climb.work_to_top:
            self._restart(budget)
        if climb.alive:
            climb.advance(budget)
        search.free_top = max(search.free_top, climb.top)

    def _restart(self, budget: Budget) -> None:
        search, problem = self._search, self._search.problem
        pair, differing = search.standing.pair, search.standing.differing
        if pair and differing > max(search.free_top, self._adopted):  # another part leads
            self._adopted = differing
            grid, clues = pair[0], problem.design.common_clues(*pair)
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

    def __init__(self, search: Search, pursuit: Pursuit, rng: random.Random) -> None:
        self._search, self._rng = search, rng
        self._climb = Climb(search.problem, pursuit, rng)
        self._symmetry: Symmetry | None = None

    @property
    def promise(self) -> float:
        search = self._search
        if not (search.has_symmetries or self._symmetry):
            return 0
        leads = search.symmetric_top >= search.free_top - 1
        return 1 if leads or search.is_exploring else _TRAILING_PROMISE

    def step(self, budget: Budget) -> None:
        climb, search = self._climb, self._search
        if self._symmetry is None:
            self._restart(budget)
            return
        climb.advance(budget)
        search.symmetric_top = max(search.symmetric_top, climb.top)
        if not climb.alive or self._has_stalled() or self._failed_its_trial():
            search.note_run(self._symmetry, climb.top)
            self._symmetry = None

    def _has_stalled(self) -> bool:
        # On small boards fresh starts pay better than long runs; large ones rise for a long time.
        earned = self._climb.work_to_top * (3 if self._search.is_large else 1)
        return self._climb.work_since_top > _SYMMETRIC_PATIENCE + earned

    def _failed_its_trial(self) -> bool:
        climb, search = self._climb, self._search
        return (
            self._symmetry not in search.tops
            and climb.work_to_top + climb.work_since_top > _TRIAL_WORK
            and climb.top < search.symmetric_top - 2
        )

    def _restart(self, budget: Budget) -> None:
        symmetry = self._search.choose_symmetry(self._rng)
        if symmetry is None:
            return
        work = max(self._search.listing_work, _SEEDING_WORK)
        allowance = budget.part(work=_SEEDING_LISTINGS * work)
        counter, orbits = self._climb.counter, self._search.problem.design.orbits
        if puzzle := symmetric_puzzle(counter, symmetry, orbits, work, self._rng, allowance):
            self._symmetry = symmetry
            tactics = self._search.tactics(symmetric=True)
            self._climb.start(puzzle, Clues(puzzle), tactics, symmetry)
        else:
            self._search.note_run(symmetry, 0)
