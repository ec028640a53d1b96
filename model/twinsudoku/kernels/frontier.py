"""The search's memory: two-solution puzzles in buckets by score, without repeats, of bounded size.

A pair's *score* is its distance, less a penalty for each `across` rule that it breaks. An entry
keeps the first grid and the cells in which the second agrees, which are the puzzle's clues.
"""

import numpy as np

from twinsudoku.kernels.jit import Record, inline, inner
from twinsudoku.kernels.lanes import LANES, Lanes, load, store, word
from twinsudoku.kernels.memory import MAX_SIZE, PLANES, POSITIONS, copy_grid

BUCKETS = 8
"""Only the best scores are kept, so a bucket is reused for every eighth."""
_CAPACITY = 2**10
_MEMORY = 2**18
CURRENT = BUCKETS * _CAPACITY
"""The slot of the entry being expanded."""
SEED_SCORE = -(2**20)

_WEIGHT_VECTORS = POSITIONS // 32
_MIXER = 0x9E3779B97F4A7C15 - 2**64
_LCG_FACTOR, _LCG_STEP = 6364136223846793005, 1442695040888963407

SEARCH = np.dtype(
    [
        ("grids", np.uint32, (CURRENT + 1, PLANES, LANES)),
        ("clues", np.uint32, (CURRENT + 1, LANES)),
        ("weights", np.uint8, (CURRENT + 1, POSITIONS)),  # of each clue; see `moves`
        ("orbit", np.uint32, (POSITIONS, LANES)),  # a position and its mirror image
        ("movable", np.uint32, (1, LANES)),
        ("seen", np.int64, (_MEMORY,)),  # fingerprints; a newer one may push out an older
        ("bucket_score", np.int64, (BUCKETS,)),
        ("bucket_size", np.int64, (BUCKETS,)),
        ("mirror", np.int64, (POSITIONS,)),
        ("relabel", np.int64, (MAX_SIZE,)),
        ("order", np.int64, (POSITIONS,)),  # the current entry's movable clues, one to an orbit
    ]
    + [
        (name, np.int64)
        for name in (
            # Set for each run.
            *("symmetric", "random", "salt", "cap", "single_cap", "moves", "refresh", "slack"),
            *("toll", "listing_ticks"),
            # The state of the run, and of the current entry's expansion.
            *("top", "top_ticks", "reach", "score", "step", "movable_clues"),
        )
    ]
)


@inline
def random_below(search: Record, limit: int) -> int:
    search.random = search.random * _LCG_FACTOR + _LCG_STEP
    drawn: int = (search.random >> 33 & 0x7FFFFFFF) * limit >> 31
    return drawn


@inline
def _mixed(fingerprint: int, bits: Lanes) -> int:
    for index in range(4):
        fingerprint = (fingerprint ^ word(bits, index)) * _MIXER
        fingerprint ^= fingerprint >> 32 & 0xFFFFFFFF
    return fingerprint


@inner
def is_new(search: Record, grids: np.ndarray, index: int, clues: Lanes, salt: int) -> bool:
    """Note the puzzle that has these cells of a grid as clues. Say if it is new under this salt."""
    fingerprint = _mixed(salt, clues)
    for plane in range(PLANES):
        fingerprint = _mixed(fingerprint, load(grids, index * PLANES + plane) & clues)
    slot = fingerprint & (_MEMORY - 1)
    known: bool = search.seen[slot] == fingerprint
    search.seen[slot] = fingerprint
    return not known


@inner
def _put(
    search: Record, slot: int, grids: np.ndarray, index: int, clues: Lanes, weights_slot: int
) -> None:
    copy_grid(grids, index, search.grids, slot)
    store(search.clues, slot, clues)
    for part in range(_WEIGHT_VECTORS):
        weights = load(search.weights, weights_slot * _WEIGHT_VECTORS + part)
        store(search.weights, slot * _WEIGHT_VECTORS + part, weights)


@inner
def push(search: Record, grids: np.ndarray, index: int, clues: Lanes, score: int) -> int:
    """Add an entry with the current one's weights, and return its slot."""
    bucket = score & (BUCKETS - 1)
    if search.bucket_score[bucket] != score:
        search.bucket_score[bucket], search.bucket_size[bucket] = score, 0
    place = search.bucket_size[bucket]
    if place < _CAPACITY:
        search.bucket_size[bucket] += 1
    else:
        place = random_below(search, _CAPACITY)
    slot: int = bucket * _CAPACITY + place
    _put(search, slot, grids, index, clues, CURRENT)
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
        _put(search, slot, search.grids, source, load(search.clues, source), source)
    return True
