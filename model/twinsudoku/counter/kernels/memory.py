"""The memory that the counter's kernels work on.

A *cell set* is one vector of `Lanes`, and a cell's *position* is its bit in it. A *value* is a
digit less one. A packed grid is four cell sets, the *planes*: plane k holds the cells whose value
has bit k set. So the cells in which two grids differ are four XORs away.
"""

import numpy as np

from twinsudoku.jit.decorators import Record, inline
from twinsudoku.jit.lanes import LANES, Lanes, load, store

MAX_SIZE = 16
POSITIONS = MAX_SIZE * MAX_SIZE
PLANES = 4
MAX_HOUSES = 64
"""Hidden singles are sought in this many houses, which are groups that hold every digit."""
MAX_DEPTH = POSITIONS + 2

TICKS_PER_UNIT = 10**9
"""Kernels count work in ticks, each about a nanosecond."""

BAND_VECTORS = 5
BAND_ROW_BITS = 10

# A frame of the general solver: a cell set for each value, then these.
OPEN = MAX_SIZE
FRAME = MAX_SIZE + 1

FAILED, STABLE, CHANGED = range(3)
"""What an inference reports."""

SUBSET_DIGITS = 9
MAX_SUBSET_SUM = SUBSET_DIGITS * (SUBSET_DIGITS + 1) // 2
MAX_FACT_VECTORS = 32
"""Enough for six marks on each edge of the largest board, and for all its rules."""
MAX_STATES = 100_002
"""Of one automaton. The limit on the arcs of a rule keeps them below this."""
MAX_HOUSE_STATES = 4096
"""Of one that is followed together with its house."""

_MIXER = 0x9E3779B97F4A7C15 - 2**64

_PART = np.dtype(
    [
        (name, np.int64)
        for name in ("weight", "start", "stop", "taken", "sums", "wanted", "least", "reach")
    ]
)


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
        ("houses", *_sets(MAX_HOUSES)),
        (
            "house_lanes",
            np.uint32,
            (MAX_HOUSES // LANES, LANES, LANES),
        ),  # `houses`, transposed
        ("band_slot", *_sets(9, BAND_VECTORS)),  # all ones where a band frame keeps this value
        ("watchers", *_sets(POSITIONS)),  # of each position; wide constraint k has bit k % 256
        ("with_sum", *_sets(MAX_SUBSET_SUM + 1, 2)),  # families; see `subsets`
        ("with_value", *_sets(SUBSET_DIGITS, 2)),
        ("of_size", *_sets(SUBSET_DIGITS + 1)),
        ("lane_order", *_sets(SUBSET_DIGITS)),
        ("first_weight", np.float32, (POSITIONS,)),
        # What `facts` starts from, and the facts that it is to switch on.
        ("fixed_linked", *_sets(1)),
        ("fixed_allowed", *_sets(MAX_SIZE)),
        ("fixed_peers", *_sets(POSITIONS)),
        ("fixed_watchers", *_sets(POSITIONS)),
        ("all_facts", *_sets(MAX_FACT_VECTORS)),
        ("facts", *_sets(MAX_FACT_VECTORS)),
        # The search in progress: a stack of frames that are still to be explored.
        ("band_stack", *_sets(MAX_DEPTH, BAND_VECTORS)),
        ("stack", *_sets(MAX_DEPTH, FRAME)),
        ("places", *_sets(FRAME)),  # the general solver's current frame
        ("seen_by_links", *_sets(MAX_SIZE)),
        ("seen_by_houses", *_sets(MAX_SIZE)),
        ("seen_by_locks", *_sets(MAX_SIZE)),
        ("seen_by_wide", *_sets(MAX_SIZE)),
        ("awake", *_sets(1)),  # the wide constraints that have yet to see a change
        ("running", *_sets(1)),
        ("blamed", *_sets(1)),  # the cells of the constraint that last failed
        ("digits", np.uint16, (POSITIONS,)),  # `seen_by_wide`, cell by cell
        ("line", np.uint16, (MAX_SIZE,)),  # the digits of one house
        ("cell_weight", np.float32, (POSITIONS,)),
        ("house_weight", np.float32, (MAX_SIZE, MAX_HOUSES)),
        ("prefixes", *_sets(2 * POSITIONS, 2)),
        ("spelt", *_sets(MAX_HOUSE_STATES, 2)),  # see `automata`
        ("forced", *_sets(MAX_SIZE)),
        ("values", np.uint8, (POSITIONS,)),  # of the puzzle being begun, or 255 for a blank
        ("blanks", *_sets()),
        ("planes", *_sets(1, PLANES)),
        # For each value of the link's far cell, the values of its near cell that go with it.
        ("link_supports", np.uint16, (POSITIONS * POSITIONS, MAX_SIZE)),
        ("link_target", np.uint8, (POSITIONS * POSITIONS,)),
        ("link_start", np.int64, (POSITIONS + 1,)),
        ("first_arc", np.int64, (POSITIONS,)),  # of the links that are switched on, or 0
        ("houses_of", np.int64, (POSITIONS,)),
        ("position", np.int64, (POSITIONS,)),  # of each cell
        ("served_stack", np.int64, (MAX_DEPTH, MAX_SIZE)),
        ("served", np.int64, (MAX_SIZE,)),  # for each value, the houses that need it no more
        ("refuted", np.int64, (MAX_DEPTH,)),  # the guess to strike out when a frame is taken up
        ("open_cell", np.int64, (2 * POSITIONS,)),
        ("open_part", _PART, (POSITIONS,)),
        ("size", np.int64),
        ("lanes", np.int64),  # how many hold cells
        ("house_count", np.int64),
        ("has_bands", np.int64),
        ("in_bands", np.int64),
        ("pending", np.int64),  # frames on the stack; none once the search is exhausted
        ("fruitless", np.int64),  # failures since the last solution
        ("patience", np.int64),  # how many of them pass before guesses are weighed
        ("last_guess", np.int64),
        ("bump", np.float64),  # the weight of the next failure
        ("wide_count", np.int64),
        ("fixed_wide_count", np.int64),
        ("fact_vectors", np.int64),
        ("facts_at", np.int64),
        ("news", np.int64),
        ("stamp", np.int64),
        ("ticks", np.int64),
        ("layer_start", np.int64, (MAX_STATES,)),
        ("state_queue", np.int32, (MAX_STATES,)),
        ("state_mark", np.int64, (MAX_STATES,)),
        ("padding", np.int64, (3,)),  # aligns the rows of `tables`
        ("tables", np.int32, (LANES,)),  # it runs on past the end of the record; see `wide`
    ]
)


@inline
def stirred(number: int) -> int:
    """Return a hash of a 64-bit integer."""
    number *= _MIXER
    return number ^ (number >> 32 & 0xFFFFFFFF)


@inline
def candidates_at(solver: Record, position: int) -> int:
    lane, bit = (position >> 5) & 7, position & 31
    mask = 0
    for value in range(solver.size):
        mask |= (solver.places[value, lane] >> bit & 1) << value
    return mask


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
