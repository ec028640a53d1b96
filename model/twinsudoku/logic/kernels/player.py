"""What the compiled player remembers."""

import numpy as np

from twinsudoku.counter.kernels.memory import MAX_SIZE, POSITIONS, SOLVER
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANES, load, popcount, store

TIERS = 5
ALWAYS = -1
"""In place of a fact, for a step that needs none."""

PLAYER = np.dtype(
    [
        ("candidates", np.uint16, (POSITIONS,)),  # each cell's candidates
        ("before_fork", np.uint16, (POSITIONS,)),
        ("unseen", np.uint32, (TIERS, LANES)),  # the cells that changed since a tier last ran
        ("news", np.uint32, (1, LANES)),
        ("trials", np.int64, (33, 32)),  # the candidates after each choice
        ("fitting", np.int64, (32,)),  # the digits that some filling was seen to have
        ("matrix", np.int64, (2, MAX_SIZE)),
        ("preferred", np.int64, (POSITIONS,)),  # the cells, in the order in which forks are tried
        ("may_fork", np.int64, (POSITIONS,)),
        ("tier_start", np.int64, (TIERS + 1,)),  # rows of the tables
        ("open_cells", np.int64),
        ("padding", np.int64, (1,)),
        ("solver", SOLVER),  # only for its tables, and to run wide constraints
    ]
)


@inner
def keep(player: Record, cell: int, digits: int) -> None:
    left = player.candidates[cell] & digits
    if left != player.candidates[cell]:
        player.candidates[cell] = left
        player.open_cells -= popcount(left) == 1
        store(player.news, 0, load(player.news, 0) | load(player.solver.single, cell))


@inline
def holds(facts: np.ndarray, fact: int) -> bool:
    return fact == ALWAYS or bool(facts[fact >> 8, fact >> 5 & 7] >> (fact & 31) & 1)
