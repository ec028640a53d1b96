"""Exact reasoning on cells that all differ, for boards of up to nine digits.

A *family* is a set of sets of digits, in two vectors. Bit m of those 512 stands for the digits in
mask m, so giving value v to every set that lacks it is a shift by 2**v bits:

    bit   7    6    5    4    3    2    1    0
    set  123   23   13   3    12   2    1    -        adding the digit 2 moves 0, 1, 4, 5 up by two

One pass over the cells grows the family of sets that they can spell, and one pass back strikes
each digit that leads to no wanted set. In between, the solver's `open_cell` lists the undecided
cells, and `prefixes` has the family before each of them and after the last.
"""

from twinsudoku.counter.kernels.memory import SUBSET_DIGITS
from twinsudoku.counter.kernels.narrowing import NARROWED, narrow
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import Lanes, load, lowest_bit, nonzero, shuffler, splat, store

_VALUES_WITHIN_A_LANE = 5
_add_sixth = shuffler(8, 0, 8, 2, 8, 4, 8, 6)
_add_seventh = shuffler(8, 8, 0, 1, 8, 8, 4, 5)
_add_eighth = shuffler(8, 8, 8, 8, 0, 1, 2, 3)
_drop_sixth = shuffler(1, 8, 3, 8, 5, 8, 7, 8)
_drop_seventh = shuffler(2, 3, 8, 8, 6, 7, 8, 8)
_drop_eighth = shuffler(4, 5, 6, 7, 8, 8, 8, 8)


@inline
def _lacking(value: int) -> int:
    """Return the bits of a lane whose sets lack the value: 0x55555555, 0x33333333, ..."""
    return 0xFFFFFFFF // ((1 << (1 << value)) + 1)


@inline
def _grown(half: Lanes, digits: int) -> Lanes:
    """Add one of the first eight digits to each set, in every way."""
    grown = (
        _add_sixth(half) & -(digits >> 5 & 1)
        | _add_seventh(half) & -(digits >> 6 & 1)
        | _add_eighth(half) & -(digits >> 7 & 1)
    )
    for value in range(_VALUES_WITHIN_A_LANE):
        grown |= (half & (_lacking(value) & -(digits >> value & 1))) << (1 << value)
    return grown


@inner
def grow(solver: Record, start: int, stop: int, taken: int) -> None:
    """Fill in the prefixes of these open cells, whose decided fellows hold `taken`."""
    only = load(solver.single, taken & 0xFF)
    low, high = only & ((taken >> 8) - 1), only & -(taken >> 8)
    for index in range(start, stop):
        store(solver.prefixes, 2 * index, low)
        store(solver.prefixes, 2 * index + 1, high)
        digits = solver.digits[solver.open_cell[index]]
        low, high = _grown(low, digits), _grown(high, digits) | low & -(digits >> 8)
    store(solver.prefixes, 2 * stop, low)
    store(solver.prefixes, 2 * stop + 1, high)
    solver.ticks += 10 + 15 * (stop - start)


@inner
def settle(solver: Record, start: int, stop: int, taken: int, low: Lanes, high: Lanes) -> bool:
    """Keep the digits of grown cells that lead to a set of this family, and say if any do."""
    low &= load(solver.prefixes, 2 * stop)
    high &= load(solver.prefixes, 2 * stop + 1)
    if not nonzero(low | high):
        return False
    needed = ((1 << SUBSET_DIGITS) - 1) & ~taken
    for value in range(SUBSET_DIGITS):
        without = low & ~load(solver.with_value, 2 * value)
        needed &= ~(nonzero(without | high & ~load(solver.with_value, 2 * value + 1)) << value)
    for index in range(stop - 1, start - 1, -1):
        position = solver.open_cell[index]
        digits = solver.digits[position]
        was_low, was_high = load(solver.prefixes, 2 * index), load(solver.prefixes, 2 * index + 1)
        next_low, next_high = high & -(digits >> 8), splat(0)
        useful = nonzero(high & was_low) << 8
        for value in range(_VALUES_WITHIN_A_LANE):
            lacking = _lacking(value) & -(digits >> value & 1)
            a, b = low >> (1 << value) & lacking, high >> (1 << value) & lacking
            useful |= nonzero(a & was_low | b & was_high) << value
            next_low, next_high = next_low | a, next_high | b
        for value, a, b in (
            (5, _drop_sixth(low), _drop_sixth(high)),
            (6, _drop_seventh(low), _drop_seventh(high)),
            (7, _drop_eighth(low), _drop_eighth(high)),
        ):
            useful |= nonzero(a & was_low | b & was_high) << value
            next_low |= a & -(digits >> value & 1)
            next_high |= b & -(digits >> value & 1)
        low, high = next_low, next_high
        if digits & ~useful:
            narrow(solver, position, useful)
    solver.ticks += 20 + 30 * (stop - start)
    _claim(solver, start, stop, needed)
    return True


@inline
def _claim(solver: Record, start: int, stop: int, needed: int) -> None:
    """A digit that these cells must hold is in no cell that sees all its places among them."""
    while needed:
        value = lowest_bit(needed) & 15
        needed &= needed - 1
        seeing = load(solver.places, value)
        for index in range(start, stop):
            position = solver.open_cell[index]
            seeing &= load(solver.peers, position) | ((solver.digits[position] >> value & 1) - 1)
        if nonzero(seeing):
            store(solver.places, value, load(solver.places, value) ^ seeing)
            solver.news |= NARROWED
        solver.ticks += 8


@inner
def revise_bundle(solver: Record, at: int) -> bool:
    """The cells differ, and their digits make one of a family of sets. See `wide` for the table."""
    tables = solver.tables
    family, count = tables[at], tables[at + 1]
    taken = opened = 0
    for index in range(at + 2, at + 2 + count):
        digits = solver.digits[tables[index]]
        is_open = digits & (digits - 1) != 0
        taken |= 0 if is_open else digits
        solver.open_cell[opened] = tables[index]
        opened += is_open
    grow(solver, 0, opened, taken)
    return settle(solver, 0, opened, taken, load(tables, family), load(tables, family + 1))
