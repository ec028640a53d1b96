"""Weighted sums.

A sum comes in *parts*: cells that have one weight and all differ. Each part finds the sums that
it can make, as a mask with bit s for the sum s. Those that no choice of the other parts brings to
the total are struck, and each part then keeps the digits that make one of the rest.
"""

from twinsudoku.counter.kernels.narrowing import narrow
from twinsudoku.counter.kernels.subsets import grow, settle
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import leading_zeros, load, lowest_bit, nonzero, splat

_WIDEST_SLACK = 62
"""The sums of several parts are followed one by one while they fit a word, else only as bounds."""


@inline
def _highest_bit(mask: int) -> int:
    return 63 - leading_zeros(mask)


@inline
def _possible_sums(solver: Record, stop: int, least: int, most: int) -> int:
    low, high = load(solver.prefixes, 2 * stop), load(solver.prefixes, 2 * stop + 1)
    sums = 0
    for total in range(least, min(most, len(solver.with_sum) - 1) + 1):
        found = low & load(solver.with_sum, 2 * total) | high & load(solver.with_sum, 2 * total + 1)
        sums |= nonzero(found) << total
    solver.ticks += 10 + 2 * (most - least)
    return sums


@inline
def _gather(solver: Record, at: int) -> tuple[int, int]:
    """List the parts that have an open cell. Return how many, and what they must add up to."""
    tables = solver.tables
    owed, parts, start = tables[at] + 0, 0, 0
    cursor = at + 2
    for _ in range(tables[at + 1]):
        weight, count = tables[cursor], tables[cursor + 1]
        cursor += 2 + count
        stop, taken, decided, least, most = start, 0, 0, 0, 0
        for index in range(cursor - count, cursor):
            digits = solver.digits[tables[index]] + 0
            is_open = digits & (digits - 1) != 0
            taken |= 0 if is_open else digits
            decided += 0 if is_open else lowest_bit(digits) + 1
            least += lowest_bit(digits) + 1
            most += _highest_bit(digits) + 1
            solver.open_cell[stop] = tables[index]
            stop += is_open
        solver.ticks += 10 + 3 * count
        if stop == start:
            owed -= weight * decided
            continue
        part = solver.open_part[parts]
        part.weight, part.start, part.stop, part.taken = weight, start, stop, taken
        if stop == start + 1:
            owed -= weight * decided
            part.sums = solver.digits[solver.open_cell[start]] << 1
        else:
            grow(solver, start, stop, taken)
            part.sums = _possible_sums(solver, stop, least, most)
        parts, start = parts + 1, stop + 1
    return parts, owed


@inline
def _weigh_exactly(solver: Record, parts: int, slack: int) -> None:
    """Bit k of a reach says that some parts can together lie k above their least."""
    reach = 1
    for index in range(parts):
        part = solver.open_part[index]
        part.reach, reach, left = reach, 0, part.wanted
        while left:
            reach |= part.reach << (part.weight * lowest_bit(left) - part.least)
            left &= left - 1
    goal = 1 << slack
    for index in range(parts - 1, -1, -1):
        part = solver.open_part[index]
        earlier, wanted, left = 0, 0, part.wanted
        while left:
            total = lowest_bit(left)
            left &= left - 1
            rest = goal >> (part.weight * total - part.least)
            earlier |= rest
            wanted |= (rest & part.reach != 0) << total
            solver.ticks += 3
        goal, part.wanted = earlier, wanted


@inline
def _keep_wanted(solver: Record, part: Record) -> bool:
    if not part.wanted:
        return False
    if part.wanted == part.sums:
        return True
    if part.stop == part.start + 1:
        narrow(solver, solver.open_cell[part.start], part.wanted >> 1)
        return True
    low = high = splat(0)
    left = part.wanted
    while left:
        low |= load(solver.with_sum, 2 * lowest_bit(left))
        high |= load(solver.with_sum, 2 * lowest_bit(left) + 1)
        left &= left - 1
    return settle(solver, part.start, part.stop, part.taken, low, high)


@inline
def is_loose(solver: Record, at: int) -> bool:
    """Say whether a sum has so much room either way that revising it would hardly strike a digit.

    In each part, a cell whose lowest or highest digit is taken moves on to the next.
    """
    tables = solver.tables
    slack, excess, widest, opened, cursor = tables[at] + 0, -tables[at], 0, 0, at + 2
    for _ in range(tables[at + 1]):
        weight, count = tables[cursor], tables[cursor + 1]
        cursor += 2 + count
        lows = highs = least = most = 0
        for index in range(cursor - count, cursor):
            digits = solver.digits[tables[index] & 0xFF] + 0
            low, high = lowest_bit(digits | 1 << 16), _highest_bit(digits | 1)  # it may be empty
            widest, opened = max(widest, (high - low) * abs(weight)), opened + (high > low)
            low, high = lowest_bit(~lows & -1 << low), _highest_bit(~highs & (2 << high) - 1 | 1)
            lows, highs = lows | 1 << low, highs | 1 << high
            least, most = least + low + 1, most + high + 1
        slack -= min(weight * least, weight * most)
        excess += max(weight * least, weight * most)
        solver.ticks += 3 + 4 * count
    return opened > 2 and min(slack, excess) >= widest


@inner
def revise_sum(solver: Record, at: int) -> bool:
    """Return whether the sum can still be met. See `wide` for the table."""
    parts, owed = _gather(solver, at)
    slack, excess = owed, -owed  # how far the total lies above the least, and below the most
    for index in range(parts):
        part = solver.open_part[index]
        if not part.sums:
            return False
        ends = part.weight * lowest_bit(part.sums), part.weight * _highest_bit(part.sums)
        part.least = min(ends)
        slack, excess = slack - part.least, excess + max(ends)
    if slack < 0 or excess < 0:
        return False
    for index in range(parts):
        part = solver.open_part[index]
        rise, fall = (slack, excess) if part.weight > 0 else (excess, slack)
        if abs(part.weight) > 1:
            rise, fall = rise // abs(part.weight), fall // abs(part.weight)
        highest = min(lowest_bit(part.sums) + rise, _WIDEST_SLACK - 1)
        lowest = max(_highest_bit(part.sums) - fall, 0)
        part.wanted = part.sums & ((2 << highest) - 1) & (-1 << lowest)
    if slack <= _WIDEST_SLACK and parts > 1:
        _weigh_exactly(solver, parts, slack)
    solver.ticks += 20 * parts
    for index in range(parts):  # noqa: SIM110
        if not _keep_wanted(solver, solver.open_part[index]):
            return False
    return True
