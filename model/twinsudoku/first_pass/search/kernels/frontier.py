"""The search's memory: two-solution puzzles in buckets by score, without repeats, of bounded size.

A pair's *score* is its distance, less a penalty for whatever makes it inadmissible. An
entry keeps the first grid and the pair's clues, in `width` vectors: the cells, and then the facts.
A clue's number is its bit among those.
"""

import numpy as np

from twinsudoku.counter.kernels.memory import (
    MAX_FACT_VECTORS,
    MAX_SIZE,
    PLANES,
    POSITIONS,
    copy_grid,
    stirred,
)
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANES, Lanes, load, store, word

BUCKETS = 8
"""Only the best scores are kept, so a bucket is reused for every eighth."""
_CAPACITY = 2**10
_MEMORY = 2**18
CURRENT = BUCKETS * _CAPACITY
"""The slot of the entry being expanded."""
SEED_SCORE = -(2**20)
LONGEST_LISTING = 2**13

_MAX_WIDTH = 1 + MAX_FACT_VECTORS
_WEIGHT_VECTORS = POSITIONS // 32
_LCG_FACTOR, _LCG_STEP = 6364136223846793005, 1442695040888963407

SEARCH = np.dtype(
    [
        ("grids", np.uint32, (CURRENT + 1, PLANES, LANES)),
        ("clues", np.uint32, ((CURRENT + 1) * _MAX_WIDTH, LANES)),
        ("trial", np.uint32, (_MAX_WIDTH, LANES)),  # the clues of the listing in hand
        ("fresh", np.uint32, (_MAX_WIDTH, LANES)),  # those of a pair that was found in it
        ("spare", np.uint32, (3 * _MAX_WIDTH, LANES)),  # three sets of clues, for `paring`
        ("orbit", np.uint32, (POSITIONS, LANES)),  # the cells that are dropped with a position
        ("movable", np.uint32, (1, LANES)),
        ("seen", np.int64, (_MEMORY,)),  # fingerprints; a newer one may push out an older
        # Of the listing in hand: chains of the grids that may agree on the required cells.
        ("first_alike", np.int32, (LONGEST_LISTING,)),
        ("next_alike", np.int32, (LONGEST_LISTING,)),
        ("chain_of", np.int32, (LONGEST_LISTING,)),
        ("bucket_score", np.int64, (BUCKETS,)),
        ("bucket_size", np.int64, (BUCKETS,)),
        ("mirror", np.int64, (POSITIONS,)),
        ("relabel", np.int64, (MAX_SIZE,)),
        # The current entry's movable clues, one to an orbit.
        ("order", np.int64, (_MAX_WIDTH * POSITIONS,)),
        ("paring_order", np.int64, (_MAX_WIDTH * POSITIONS,)),
    ]
    + [
        (name, np.int64)
        for name in (
            # Set for each run.
            *("symmetric", "random", "salt", "cap", "single_cap", "moves", "refresh", "slack"),
            *("toll", "listing_ticks", "width", "is_bold", "widest_orbit"),
            # The state of the run, and of the current entry's expansion.
            *("top", "top_ticks", "reach", "score", "step", "movable_clues"),
            *("given_up", "overlong"),  # listings that ran out of ticks, and of room
            "most_bonus",  # that any pair of the listing in hand can get for its few clues
            "paring_ends",  # the tick at which the rest of its pairs are passed over
        )
    ]
    # One for each clue of each entry; see `moves`. It runs on past the end of the record.
    + [("weights", np.uint8, (8,))]
)


@inline
def random_below(search: Record, limit: int) -> int:
    search.random = search.random * _LCG_FACTOR + _LCG_STEP
    drawn: int = (search.random >> 33 & 0x7FFFFFFF) * limit >> 31
    return drawn


@inline
def weight_index(search: Record, slot: int, clue: int) -> int:
    index: int = slot * search.width * POSITIONS + clue
    return index


@inline
def _mixed(fingerprint: int, bits: Lanes) -> int:
    for index in range(4):
        fingerprint = stirred(fingerprint ^ word(bits, index))
    return fingerprint


@inline
def fingerprint_of(grids: np.ndarray, index: int, cells: Lanes, salt: int) -> int:
    for plane in range(PLANES):
        salt = _mixed(salt, load(grids, index * PLANES + plane) & cells)
    return salt


@inner
def is_new(search: Record, grids: np.ndarray, index: int, clues: np.ndarray, salt: int) -> bool:
    """Note the puzzle that has these clues of a grid. Say if it is new under this salt."""
    fingerprint = salt
    for vector in range(search.width):
        fingerprint = _mixed(fingerprint, load(clues, vector))
    fingerprint = fingerprint_of(grids, index, load(clues, 0), fingerprint)
    slot = fingerprint & (_MEMORY - 1)
    known: bool = search.seen[slot] == fingerprint
    search.seen[slot] = fingerprint
    return not known


@inner
def copy_clues(search: Record, clues: np.ndarray, slot: int, into: np.ndarray, place: int) -> None:
    for vector in range(search.width):
        store(into, place * search.width + vector, load(clues, slot * search.width + vector))


@inner
def _copy_weights(search: Record, source: int, slot: int) -> None:
    length = search.width * _WEIGHT_VECTORS
    for part in range(length):
        store(search.weights, slot * length + part, load(search.weights, source * length + part))


@inner
def push(search: Record, grids: np.ndarray, index: int, score: int) -> int:
    """Add an entry with the fresh clues and the current entry's weights, and return its slot."""
    bucket = score & (BUCKETS - 1)
    if search.bucket_score[bucket] != score:
        search.bucket_score[bucket], search.bucket_size[bucket] = score, 0
    place = search.bucket_size[bucket]
    if place < _CAPACITY:
        search.bucket_size[bucket] += 1
    else:
        place = random_below(search, _CAPACITY)
    slot: int = bucket * _CAPACITY + place
    copy_grid(grids, index, search.grids, slot)
    copy_clues(search, search.fresh, 0, search.clues, slot)
    _copy_weights(search, CURRENT, slot)
    return slot


@inline
def pop(search: Record) -> bool:
    """Make a random entry of the best bucket the current one, unless none is left."""
    best, search.score = 0, SEED_SCORE
    for bucket in range(BUCKETS):
        if search.bucket_size[bucket] and search.bucket_score[bucket] > search.score:
            best, search.score = bucket, search.bucket_score[bucket]
    if search.score == SEED_SCORE:
        return False
    chosen = best * _CAPACITY + random_below(search, search.bucket_size[best])
    search.bucket_size[best] -= 1
    last = best * _CAPACITY + search.bucket_size[best]
    for source, slot in ((chosen, CURRENT), (last, chosen)):
        copy_grid(search.grids, source, search.grids, slot)
        copy_clues(search, search.clues, source, search.clues, slot)
        _copy_weights(search, source, slot)
    return True
