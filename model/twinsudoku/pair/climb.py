"""One run of the best-first search after another, on one worker."""

import math
import random
from dataclasses import asdict, dataclass

import numpy as np

from twinsudoku.budget import Budget
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import grid_buffer, new_record
from twinsudoku.grid import filled_cells
from twinsudoku.kernels.frontier import CURRENT, SEARCH, SEED_SCORE
from twinsudoku.kernels.harvest import UNWEIGHED
from twinsudoku.kernels.memory import TICKS_PER_UNIT
from twinsudoku.kernels.moves import NEW_SEED, REACH_STEPS, WEIGHT_OF_A_DOUBLING, search_on
from twinsudoku.pair.problem import Problem
from twinsudoku.pair.pursuit import Pursuit
from twinsudoku.pair.symmetry import Symmetry

_LEAST_TICKS = TICKS_PER_UNIT // 1000


@dataclass(frozen=True)
class Tactics:
    cap: int
    """The most solutions that a move lists."""
    single_cap: int
    """The same, when one clue is weighed."""
    moves: int
    """From each entry."""
    refresh: int
    """The percentage of inherited weights that are measured anew."""
    slack: int
    """How far below an entry's score its neighbours are kept."""
    toll: int = 2
    """Added to each weight: clues that are spare one by one are not spare all together."""
    listing_ticks: int = TICKS_PER_UNIT // 50
    """The work after which a listing counts as overflowed."""


class Climb:
    def __init__(self, problem: Problem, pursuit: Pursuit, rng: random.Random) -> None:
        self.counter = Counter(problem.constraints)
        self._pursuit, self._rng = pursuit, rng
        self._search = search = new_record(SEARCH)
        self._grids = grid_buffer(0)
        self._began = self._listing_ticks = 0
        encoding = self.counter.encoding
        search["movable"] = ~encoding.cell_set(filled_cells(problem.shared_givens))
        self.alive = False

    def start(
        self, grid: str, clues: list[int], tactics: Tactics, symmetry: Symmetry | None = None
    ) -> None:
        """Start from the puzzle that has these cells of the grid as clues."""
        search, encoding = self._search, self.counter.encoding
        if len(self._grids) < tactics.cap:
            self._grids = grid_buffer(tactics.cap)
        for name, value in asdict(tactics).items():
            search[name] = value
        self._listing_ticks = tactics.listing_ticks
        self._set_symmetry(symmetry)
        search["random"], search["salt"] = self._rng.getrandbits(63), self._rng.getrandbits(63)
        search["reach"] = int(math.log2(tactics.cap / 4) * WEIGHT_OF_A_DOUBLING * REACH_STEPS)
        search["bucket_size"] = 0
        search["grids"][CURRENT] = encoding.pack([grid])[0]
        search["clues"][CURRENT] = encoding.cell_set(clues)
        search["weights"][CURRENT] = UNWEIGHED
        search["top"] = search["score"] = SEED_SCORE
        search["step"] = NEW_SEED
        search["top_ticks"] = self._began = int(self.counter.solver["ticks"])
        self.alive = True

    def advance(self, budget: Budget) -> None:
        left = min(budget.seconds_left, budget.work_left) * TICKS_PER_UNIT
        self._search["listing_ticks"] = int(min(self._listing_ticks, max(left, _LEAST_TICKS)))
        with self._pursuit.record() as goal, self.counter.charging(budget) as ticks:
            self.alive = search_on(self.counter.solver, goal, self._search, self._grids, ticks)

    @property
    def top(self) -> int:
        """The run's best score, or 0."""
        return max(int(self._search["top"]), 0)

    @property
    def work_to_top(self) -> float:
        return (int(self._search["top_ticks"]) - self._began) / TICKS_PER_UNIT

    @property
    def work_since_top(self) -> float:
        return int(self.counter.solver["ticks"] - self._search["top_ticks"]) / TICKS_PER_UNIT

    def _set_symmetry(self, symmetry: Symmetry | None) -> None:
        search, single = self._search, self.counter.solver["single"]
        positions = images = self.counter.encoding.positions
        search["symmetric"] = symmetry is not None
        if symmetry:
            images = positions[np.array(symmetry.cells)]
            search["relabel"][: len(symmetry.values)] = symmetry.values
        search["mirror"][positions] = images
        search["orbit"][positions] = single[positions] | single[images]
