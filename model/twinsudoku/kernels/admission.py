"""Tests on pairs of grids, which the search and the scan share."""

import numpy as np

from twinsudoku.kernels.jit import Record, inline
from twinsudoku.kernels.lanes import LANES, Lanes, first_of, load, nonzero, size_of
from twinsudoku.kernels.memory import MAX_SIZE, PLANES, POSITIONS, copy_grid, difference, value_at

GOAL = np.dtype(
    [
        ("given_grid", np.uint32, (1, PLANES, LANES)),
        ("given_cells", np.uint32, (1, LANES)),  # where the first grid must match `given_grid`
        ("must_differ", np.uint32, (1, LANES)),
        ("restricted", np.uint32, (1, LANES)),  # cells that may not differ in just any way
        ("best_pair", np.uint32, (2, PLANES, LANES)),
        ("across", np.uint16, (POSITIONS, MAX_SIZE)),  # for the first's value, the second's
        ("is_ordered", np.int64),  # whether it matters which grid is the first
        ("best", np.int64),  # the distance to beat; a kernel that beats it fills `best_pair`
    ]
)
"""What makes a twin pair admissible, and the best one that a worker has found."""


@inline
def may_be_first(goal: Record, grids: np.ndarray, index: int) -> bool:
    return not nonzero(difference(grids, index, goal.given_grid, 0) & load(goal.given_cells, 0))


@inline
def violations(
    solver: Record, goal: Record, grids: np.ndarray, first: int, second: int, differing: Lanes
) -> int:
    """Return how many cells break an `across` rule."""
    broken = size_of(load(goal.must_differ, 0) & ~differing)
    left = load(goal.restricted, 0) & differing
    while nonzero(left):
        position = first_of(left) & 0xFF
        left ^= load(solver.single, position)
        allowed = goal.across[position, value_at(grids, first, position)]
        broken += 1 - (allowed >> value_at(grids, second, position) & 1)
    return broken


@inline
def keep_if_best(goal: Record, grids: np.ndarray, first: int, second: int, distance: int) -> None:
    if distance > goal.best:
        goal.best = distance
        copy_grid(grids, first, goal.best_pair, 0)
        copy_grid(grids, second, goal.best_pair, 1)
