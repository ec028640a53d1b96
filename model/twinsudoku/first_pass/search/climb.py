"""One run of the best-first search after another, on one worker."""

import math
import random
from dataclasses import asdict, dataclass

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import filled_cells
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import SINGLES, fact_buffer, grid_buffer, record_with_tail
from twinsudoku.counter.kernels.memory import POSITIONS, TICKS_PER_UNIT
from twinsudoku.counter.stream import fact_rows
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.search.kernels.frontier import (
    CURRENT,
    LONGEST_LISTING,
    SEARCH,
    SEED_SCORE,
)
from twinsudoku.first_pass.search.kernels.harvest import UNWEIGHED
from twinsudoku.first_pass.search.kernels.moves import (
    NEW_SEED,
    REACH_STEPS,
    WEIGHT_OF_A_DOUBLING,
    search_on,
)
from twinsudoku.symmetry.mirrors import Symmetry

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
    is_bold: bool = False
    """Whether a move must drop more cells than one orbit has, and so more than one can put back."""
    listing_ticks: int = TICKS_PER_UNIT // 50
    """The work after which a listing counts as overflowed."""


class Climb:
    def __init__(self, question: Question, goal: Goal, rng: random.Random) -> None:
        self.counter = Counter.of(question)
        self._goal, self._rng, self._orbits = goal, rng, question.orbits
        self._width = width = 1 + question.facts.vectors
        self._search, weights = record_with_tail(SEARCH, (CURRENT + 1) * width * POSITIONS)
        self._current_weights = weights[CURRENT * width * POSITIONS :]
        self._grids, self._facts = grid_buffer(0), fact_buffer(0, 0)
        self._began = self._listing_ticks = 0
        self._search["width"], self._givens = width, question.shared_givens
        self.alive = False

    def start(
        self, grid: str, clues: Clues, tactics: Tactics, symmetry: Symmetry | None = None
    ) -> None:
        """Start from some clues of a grid."""
        search, encoding, width = self._search, self.counter.encoding, self._width
        assert tactics.single_cap <= tactics.cap <= LONGEST_LISTING
        if len(self._grids) < tactics.cap:
            self._grids, self._facts = grid_buffer(tactics.cap), fact_buffer(tactics.cap, width - 1)
        for name, value in asdict(tactics).items():
            search[name] = value
        self._listing_ticks = tactics.listing_ticks
        self._set_symmetry(symmetry)
        search["random"], search["salt"] = self._rng.getrandbits(63), self._rng.getrandbits(63)
        search["reach"] = int(math.log2(tactics.cap / 4) * WEIGHT_OF_A_DOUBLING * REACH_STEPS)
        search["bucket_size"] = search["given_up"] = search["overlong"] = 0
        search["grids"][CURRENT] = encoding.pack([grid])[0]
        current = search["clues"][CURRENT * width : (CURRENT + 1) * width]
        current[0] = encoding.cell_set(filled_cells(clues.digits))
        current[1:] = fact_rows(self.counter.facts.mask(clues.rules))[: width - 1]
        self._current_weights[:] = UNWEIGHED
        search["top"] = search["score"] = SEED_SCORE
        search["step"] = NEW_SEED
        search["top_ticks"] = self._began = self.counter.ticks
        self.alive = True

    def advance(self, budget: Budget) -> None:
        left = min(budget.seconds_left, budget.work_left) * TICKS_PER_UNIT
        self._search["listing_ticks"] = int(min(self._listing_ticks, max(left, _LEAST_TICKS)))
        with self._goal.record() as goal, self.counter.charging(budget) as ticks:
            self.alive = search_on(
                self.counter.solver, goal, self._search, self._grids, self._facts, ticks
            )

    @property
    def top(self) -> int:
        """The run's best score, or 0."""
        return max(int(self._search["top"]), 0)

    @property
    def starves(self) -> bool:
        """Whether the last run gave up more listings for their cost than for their length."""
        return bool(self._search["given_up"] > self._search["overlong"])

    @property
    def work_to_top(self) -> float:
        return (int(self._search["top_ticks"]) - self._began) / TICKS_PER_UNIT

    @property
    def work_since_top(self) -> float:
        return (self.counter.ticks - int(self._search["top_ticks"])) / TICKS_PER_UNIT

    def _set_symmetry(self, symmetry: Symmetry | None) -> None:
        search, single = self._search, SINGLES
        positions = images = self.counter.encoding.positions
        search["symmetric"] = symmetry is not None
        givens = symmetry.givens if symmetry else self._givens
        search["movable"] = ~self.counter.encoding.cell_set(filled_cells(givens))
        if symmetry:
            images = positions[np.array(symmetry.cells)]
            search["relabel"][: len(symmetry.values)] = symmetry.values
        search["mirror"][positions] = images
        # The symmetry maps each of the pattern's orbits to another.
        orbits = np.array([(orbit * 4)[:4] for orbit in self._orbits])
        joined = single[positions[orbits]] | single[images[orbits]]
        search["orbit"][positions] = np.bitwise_or.reduce(joined, axis=1)
        search["widest_orbit"] = np.bitwise_count(search["orbit"]).sum(axis=1).max()
