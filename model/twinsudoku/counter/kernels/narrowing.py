"""Each cell's digits as a mask, which is how wide constraints read and change the frame."""

from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import load, lowest_bit, splat, spread, store, word

NARROWED, DECIDED = 1, 2
"""Bits of `solver.news`: some cell has lost a digit; some cell has one digit left."""


@inline
def catch_up(solver: Record) -> None:
    """Bring `solver.digits` up to date, and wake the constraints on the cells that changed."""
    changed = splat(0)
    for value in range(solver.size):
        changed |= load(solver.places, value) ^ load(solver.seen_by_wide, value)
        store(solver.seen_by_wide, value, load(solver.places, value))
    for lane in range(solver.lanes):
        low = high = splat(0)
        for value in range(solver.size):
            low |= spread(solver.places[value, lane], 1 << value)
            high |= spread(solver.places[value, lane] >> 16, 1 << value)
        store(solver.digits, 2 * lane, low)
        store(solver.digits, 2 * lane + 1, high)
    changed &= load(solver.cells, 0)
    awake = load(solver.awake, 0)
    for index in range((solver.lanes + 1) >> 1):
        left = word(changed, index)
        while left:
            awake |= load(solver.watchers, 64 * index + lowest_bit(left))
            left &= left - 1
    store(solver.awake, 0, awake)
    solver.ticks += 30 + solver.lanes * solver.size


@inner
def narrow(solver: Record, position: int, kept: int) -> None:
    """Leave a cell these of its digits, and wake its other constraints.

    A cell that this decides or empties stays news to all of them, the running one included. So
    each constraint is run once more after its last cell is decided, however weakly it reasons.
    """
    lost = solver.digits[position] & ~kept
    left = solver.digits[position] & kept
    solver.digits[position] = left
    rest = ~load(solver.single, position)
    is_open = left & (left - 1) != 0
    seen = rest | -(not is_open)
    while lost:
        value = lowest_bit(lost) & 15
        lost &= lost - 1
        store(solver.places, value, load(solver.places, value) & rest)
        store(solver.seen_by_wide, value, load(solver.seen_by_wide, value) & seen)
    woken = load(solver.watchers, position) & ~load(solver.running, 0)
    store(solver.awake, 0, load(solver.awake, 0) | woken)
    solver.news |= NARROWED if is_open else DECIDED
    solver.ticks += 12
