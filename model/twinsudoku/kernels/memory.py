"""The memory that the counter's kernels work on.

A *cell set* is one vector of `Lanes`, and a cell's *position* is its bit in it. A *value* is a
digit less one. A packed grid is four cell sets, the *planes*: plane k holds the cells whose value
has bit k set. So the cells in which two grids differ are four XORs away.
"""

import numpy as np

from twinsudoku.kernels.jit import inline
from twinsudoku.kernels.lanes import LANES, Lanes, load, store

MAX_SIZE = 16
POSITIONS = MAX_SIZE * MAX_SIZE
PLANES = 4
MAX_UNITS = 64
"""Hidden singles are sought in this many units, which are groups that hold every digit."""
MAX_DEPTH = POSITIONS + 2

TICKS_PER_UNIT = 10**9
"""Kernels count work in ticks, each about a nanosecond."""

BAND_VECTORS = 5
BAND_ROW_BITS = 10

# A frame of the general solver: a cell set for each value, then these.
OPEN = MAX_SIZE
FRAME = MAX_SIZE + 1


def _sets(*shape: int) -> tuple[type, tuple[int, ...]]:
    return np.uint32, (*shape, LANES)


SOLVER = np.dtype(
    [
        # The rules. Vectors come first, to stay aligned.
        ("cells", *_sets(1)),
        ("linked", *_sets(1)),
        ("allowed", *_sets(MAX_SIZE)),
        ("single", *_sets(POSITIONS)),  # the set of just this position
        ("peers", *_sets(POSITIONS)),
        ("units", *_sets(MAX_UNITS)),
        (
            "unit_lanes",
            np.uint32,
            (MAX_UNITS // LANES, LANES, LANES),
        ),  # `units`, transposed
        ("band_slot", *_sets(9, BAND_VECTORS)),  # all ones where a band frame keeps this value
        # The search in progress: a stack of frames that are still to be explored.
        ("band_stack", *_sets(MAX_DEPTH, BAND_VECTORS)),
        ("stack", *_sets(MAX_DEPTH, FRAME)),
        ("places", *_sets(FRAME)),  # the general solver's current frame
        ("seen_by_links", *_sets(MAX_SIZE)),
        ("seen_by_units", *_sets(MAX_SIZE)),
        ("forced", *_sets(MAX_SIZE)),
        ("planes", *_sets(1, PLANES)),
        # For each value of the link's far cell, the values of its near cell that go with it.
        ("link_supports", np.uint16, (POSITIONS * POSITIONS, MAX_SIZE)),
        ("link_target", np.uint8, (POSITIONS * POSITIONS,)),
        ("link_start", np.int64, (POSITIONS + 1,)),
        ("units_of", np.int64, (POSITIONS,)),
        ("position", np.int64, (POSITIONS,)),  # of each cell
        ("served_stack", np.int64, (MAX_DEPTH, MAX_SIZE)),
        ("served", np.int64, (MAX_SIZE,)),  # for each value, the units that need it no more
        ("refuted", np.int64, (MAX_DEPTH,)),  # the guess to strike out when a frame is taken up
        ("cell_failures", np.int32, (POSITIONS,)),
        ("unit_failures", np.int32, (MAX_SIZE, MAX_UNITS)),
        ("size", np.int64),
        ("lanes", np.int64),  # how many hold cells
        ("unit_count", np.int64),
        ("has_bands", np.int64),
        ("in_bands", np.int64),
        ("pending", np.int64),  # frames on the stack; none once the search is exhausted
        ("fruitless", np.int64),  # failures since the last solution
        ("ticks", np.int64),
    ]
)


@inline
def difference(grids: np.ndarray, index: int, others: np.ndarray, other: int) -> Lanes:
    """Return the cells in which `grids[index]` and `others[other]` differ."""
    ours, theirs = index * PLANES, other * PLANES
    return (
        (load(grids, ours) ^ load(others, theirs))
        | (load(grids, ours + 1) ^ load(others, theirs + 1))
        | (load(grids, ours + 2) ^ load(others, theirs + 2))
        | (load(grids, ours + 3) ^ load(others, theirs + 3))
    )


@inline
def copy_grid(grids: np.ndarray, index: int, into: np.ndarray, place: int) -> None:
    for plane in range(PLANES):
        store(into, place * PLANES + plane, load(grids, index * PLANES + plane))


@inline
def value_at(grids: np.ndarray, index: int, position: int) -> int:
    lane, bit = (position >> 5) & 7, position & 31
    value = 0
    for plane in range(PLANES):
        value |= (grids[index, plane, lane] >> bit & 1) << plane
    return value
