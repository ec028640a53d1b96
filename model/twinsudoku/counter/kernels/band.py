"""The solver for plain 9x9 rules: every digit at once, without a branch.

A digit's places in one band fill one lane, a row to ten bits. The tenth is a guard, which lets
one subtraction test all three rows:

    bit 29                              0
        G ccc bbb aaa G ccc bbb aaa G ccc bbb aaa      a, b, c: the minirows of the three boxes
          row 2         row 1         row 0

A digit takes half a vector (three bands and an empty lane), so a frame is five vectors.
"""

import numpy as np

from twinsudoku.counter.kernels.memory import BAND_VECTORS, PLANES
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import (
    Lanes,
    first_of,
    lesser,
    load,
    lowest_bit,
    nonzero,
    popcount,
    shuffler,
    splat,
    store,
    word,
    zero_lanes,
)

Frame = tuple[Lanes, Lanes, Lanes, Lanes, Lanes]

PATIENCE = 2000
"""Failures in a row after which the general solver, which learns from them, should take over."""
_TICKS_PER_ROUND, _TICKS_PER_GUESS = 115, 40
_HASTY_CELLS, _SLOW_PROGRESS = 48, 3
"""With so few cells open and no failure since the last solution, a guess will most likely hold.
So it is made as soon as a round decides no more than a few cells."""
_FEW_CELLS = 30
"""Among fewer, choosing a cell with care costs more than it saves."""

_EACH_ROW = 1 | 1 << 10 | 1 << 20
_ROW = 0o777
_ALL = _ROW * _EACH_ROW
_GUARDS = 0o1000 * _EACH_ROW
_FIRST_COLUMNS = 0o111 * _EACH_ROW  # of each box
_LAST_COLUMNS = 0o444 * _EACH_ROW
_LAST_BOX = 0o700 * _EACH_ROW

_next_band = shuffler(1, 2, 0, 3, 5, 6, 4, 7)
_other_digit = shuffler(4, 5, 6, 7, 0, 1, 2, 3)
low_half = shuffler(0, 1, 2, 3, 8, 8, 8, 8)
high_half = shuffler(4, 5, 6, 7, 8, 8, 8, 8)
to_high_half = shuffler(8, 8, 8, 8, 0, 1, 2, 3)


@inline
def _next_row(bits: Lanes) -> Lanes:
    """Rotate the rows. This leaves stray bits above the last row, for the caller to mask."""
    return bits >> 10 | bits << 20


@inline
def _next_box(bits: Lanes) -> Lanes:
    return (bits >> 3 & (_ALL ^ _LAST_BOX)) | (bits << 6 & _LAST_BOX)


@inline
def _next_column(bits: Lanes) -> Lanes:
    """Rotate the columns within each box."""
    return (bits >> 1 & (_ALL ^ _LAST_COLUMNS)) | (bits << 2 & _LAST_COLUMNS)


@inline
def _columns_used(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """Which columns a band has takes one row of bits, so three vectors fit in one."""
    return (
        ((a | a >> 10 | a >> 20) & _ROW)
        | ((b | b << 10 | b >> 10) & _ROW << 10)
        | ((c | c << 10 | c << 20) & _ROW << 20)
    )


@inline
def _lock_stacks(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Keep a digit in a minicolumn only if the stack's other two bands can take the other two.

    That covers locked candidates and hidden singles in columns.
    """
    second = _next_column(_columns_used(a, b, c))
    third = _next_column(second)
    kept = _next_band((second & _next_band(third)) | (third & _next_band(second)))
    return (
        a & (kept & _ROW) * _EACH_ROW,
        b & (kept >> 10 & _ROW) * _EACH_ROW,
        c & (kept >> 20) * _EACH_ROW,
    )


@inline
def _lock_bands(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Keep a digit in a minirow only if the band's other two rows can take the other two boxes.

    Whether a minirow has the digit takes one of its three bits, so three vectors share the work.
    """
    used = (
        ((a | a >> 1 | a >> 2) & _FIRST_COLUMNS)
        | ((b | b << 1 | b >> 1) & _FIRST_COLUMNS << 1)
        | ((c | c << 1 | c << 2) & _LAST_COLUMNS)
    )
    second = _next_box(used)
    third = _next_box(second)
    kept = _next_row((second & _next_row(third)) | (third & _next_row(second)))
    return (
        a & (kept & _FIRST_COLUMNS) * 7,
        b & (kept >> 1 & _FIRST_COLUMNS) * 7,
        c & (kept >> 2 & _FIRST_COLUMNS) * 7,
    )


@inline
def _claim_rows(places: Lanes, contested: Lanes) -> Lanes:
    """Where a row has a cell that only this digit can fill, strike the digit from the rest.

    If it has two, the second loses its last candidate, and the frame fails as it should.
    """
    alone = places & ~contested
    less_one = (alone | _GUARDS) - _EACH_ROW
    claimed = less_one & _GUARDS  # a row with no such cell has borrowed its guard
    return places & ~((claimed - (claimed >> 9)) & (less_one | ~alone))


@inline
def _last_in_row(places: Lanes) -> Lanes:
    # An empty row may borrow from the next, but by now a lane has all its rows or none.
    lone = (splat(_GUARDS) - (places & (places - _EACH_ROW))) & _GUARDS
    return places & (lone - (lone >> 9))


@inline
def _tally(frame: Frame) -> tuple[Lanes, Lanes]:
    """Return the cells with at least one candidate, and with at least two, in both halves."""
    a, b, c, d, e = frame
    once = a | b | c | d | e
    twice = (a & b) | (c & d) | ((a | b) & (c | d)) | ((a | b | c | d) & e)
    other = _other_digit(once)
    return once | other, twice | _other_digit(twice) | (once & other)


@inline
def _tightest(frame: Frame, contested: Lanes) -> Lanes:
    """Return the cells with two candidates, or else those with three, or else all that are open."""
    once = twice = thrice = more = splat(0)
    for places in frame:
        more |= thrice & places
        thrice |= twice & places
        twice |= once & places
        once |= places
    crowded = thrice | twice & _other_digit(once)
    choices = contested & ~(crowded | _other_digit(crowded))
    if not nonzero(choices):
        more |= thrice & _other_digit(once) | twice & _other_digit(twice)
        choices = contested & ~(more | _other_digit(more))
    return choices if nonzero(choices) else contested


@inline
def _infer(frame: Frame, contested: Lanes) -> tuple[Frame, bool]:
    """Apply one round of every inference, and say whether each digit still has a place."""
    a, b, c, d, e = frame
    a, b, c = _lock_stacks(
        _claim_rows(a, contested), _claim_rows(b, contested), _claim_rows(c, contested)
    )
    d, e, unused = _lock_stacks(_claim_rows(d, contested), _claim_rows(e, contested), splat(0))
    a, b, c = _lock_bands(a, b, c)
    d, e, unused = _lock_bands(d, e, unused)
    in_a, in_b, in_c = _last_in_row(a), _last_in_row(b), _last_in_row(c)
    in_d, in_e = _last_in_row(d), _last_in_row(e)
    taken = in_a | in_b | in_c | in_d | in_e
    free = ~(taken | _other_digit(taken))
    empty = zero_lanes(lesser(lesser(a, b), lesser(c, d))) | zero_lanes(e) & 0xF
    return (
        (a & free | in_a, b & free | in_b, c & free | in_c, d & free | in_d, e & free | in_e),
        empty & 0x77 == 0,
    )


@inline
def _gaps(a: Lanes, b: Lanes, c: Lanes) -> Lanes:
    """Return a bit for each row, column and box that lacks one of these digits."""
    used = _columns_used(a, b, c)
    rows = ((a + _ALL) & (b + _ALL) & (c + _ALL)) >> 9  # a row with the digit carries to its guard
    boxes = used | used >> 1 | used >> 2
    columns = used | _next_band(used | _next_band(used))
    return ~(columns & (boxes | ~_FIRST_COLUMNS) & (rows | ~_EACH_ROW))


@inline
def _is_sound(frame: Frame, cells: Lanes) -> bool:
    """Check a frame with one digit in each cell, which is quicker than a further round."""
    a, b, c, d, e = frame
    return not nonzero((_gaps(a, b, c) | _gaps(d, d, e | _other_digit(e))) & cells)


@inline
def _count(cells: Lanes) -> int:
    return popcount(word(cells, 0)) + popcount(word(cells, 1))


@inline
def _busiest(solver: Record, choices: Lanes, contested: Lanes) -> int:
    """Return the position, among the choices, that sees the most undecided cells."""
    low, high = word(contested, 0), word(contested, 1)
    best = 0
    for index in range(2):
        left = word(choices, index)
        while left:
            position = 64 * index + lowest_bit(left)
            left &= left - 1
            peers = load(solver.peers, position)
            score = popcount(word(peers, 0) & low) + popcount(word(peers, 1) & high)
            best = max(best, score << 8 | position)
    return best & 0xFF


@inline
def _guess(solver: Record, frame: Frame, contested: Lanes, depth: int) -> Frame:
    """Return the frame with one digit placed, and stack the frame with that digit struck out."""
    a, b, c, d, e = frame
    choices = _tightest(frame, contested)
    is_easy = _count(contested) < _FEW_CELLS
    cell = load(
        solver.single, first_of(choices) if is_easy else _busiest(solver, choices, contested)
    )
    cell |= _other_digit(cell)
    absent = (
        zero_lanes(a & cell)
        | zero_lanes(b & cell) << 8
        | zero_lanes(c & cell) << 16
        | zero_lanes(d & cell) << 24
    )
    slot = (lowest_bit(~absent) >> 2) * BAND_VECTORS
    in_a = cell & load(solver.band_slot, slot)
    in_b = cell & load(solver.band_slot, slot + 1)
    in_c = cell & load(solver.band_slot, slot + 2)
    in_d = cell & load(solver.band_slot, slot + 3)  # the lowest of several values is not the ninth
    top = depth * BAND_VECTORS
    store(solver.band_stack, top, a ^ in_a)
    store(solver.band_stack, top + 1, b ^ in_b)
    store(solver.band_stack, top + 2, c ^ in_c)
    store(solver.band_stack, top + 3, d ^ in_d)
    store(solver.band_stack, top + 4, e)
    rest = ~cell
    return a & rest | in_a, b & rest | in_b, c & rest | in_c, d & rest | in_d, e & rest


@inline
def _record(frame: Frame, grids: np.ndarray, index: int) -> None:
    a, b, c, d, e = frame
    store(grids, index * PLANES, high_half(a | b | c | d))
    store(grids, index * PLANES + 1, low_half(b | d) | high_half(b | d))
    store(grids, index * PLANES + 2, low_half(c | d) | high_half(c | d))
    store(grids, index * PLANES + 3, e)


@inner
def explore_bands(solver: Record, grids: np.ndarray, found: int, wanted: int, until: int) -> int:
    """As `counting.explore`, but it also returns when its patience is at an end."""
    cells = load(solver.cells, 0)
    cells |= _other_digit(cells)
    pending, ticks, fruitless = solver.pending, solver.ticks, solver.fruitless
    while pending and found < wanted and ticks < until and fruitless < PATIENCE:
        pending -= 1
        stack, top = solver.band_stack, pending * BAND_VECTORS
        frame = (
            load(stack, top),
            load(stack, top + 1),
            load(stack, top + 2),
            load(stack, top + 3),
            load(stack, top + 4),
        )
        fruitless += 1
        filled, contested = _tally(frame)
        while True:
            ticks += _TICKS_PER_ROUND
            before = _count(contested)
            frame, placeable = _infer(frame, contested)
            filled, contested = _tally(frame)
            if not placeable or nonzero(filled ^ cells):
                break
            left = _count(contested)
            if not left:
                if _is_sound(frame, cells):
                    _record(frame, grids, found)
                    found += 1
                    fruitless = 0
                break
            is_hasty = left <= _HASTY_CELLS and fruitless == 1
            if before - left > is_hasty * _SLOW_PROGRESS:
                continue
            frame = _guess(solver, frame, contested, pending)
            pending += 1
            ticks += _TICKS_PER_GUESS
            filled, contested = _tally(frame)
    solver.pending, solver.ticks, solver.fruitless = pending, ticks, fruitless
    return found
