"""Exact reasoning on cells that all differ, for boards of up to nine digits.

A *family* is a set of sets of digits, in two vectors. Bit m of those 512 stands for the digits in
mask m, so giving value v to every set that lacks it is a shift by 2**v bits:

    bit   7    6    5    4    3    2    1    0
    set  123   23   13   3    12   2    1    -        adding the digit 2 moves 0, 1, 4, 5 up by two

Among sets of one size, the first eight digits tell whether the ninth is there. So such a family is
*folded* into one vector, which halves the work.

One pass over the cells grows the family of sets that they can spell, and one pass back strikes
each digit that leads to no wanted set. In between, the solver's `open_cell` lists the undecided
cells, and `prefixes` has the folded family before each of them, and the whole one after the last.
"""

from twinsudoku.counter.kernels.memory import SUBSET_DIGITS
from twinsudoku.counter.kernels.narrowing import NARROWED, narrow
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import Lanes, load, lowest_bit, nonzero, popcount, shuffler, splat, store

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
def _grown(family: Lanes, digits: int, without_ninth: Lanes) -> Lanes:
    """Add one of the digits to each set of a folded family, in every way."""
    grown = (
        _add_sixth(family) & -(digits >> 5 & 1)
        | _add_seventh(family) & -(digits >> 6 & 1)
        | _add_eighth(family) & -(digits >> 7 & 1)
        | family & without_ninth & -(digits >> 8)
    )
    for value in range(_VALUES_WITHIN_A_LANE):
        grown |= (family & (_lacking(value) & -(digits >> value & 1))) << (1 << value)
    return grown


@inner
def grow(solver: Record, start: int, stop: int, taken: int) -> None:
    """Fill in the prefixes of these open cells, whose decided fellows hold `taken`."""
    family, count = load(solver.single, taken & 0xFF), popcount(taken)
    for index in range(start, stop):
        store(solver.prefixes, 2 * index, family)
        family = _grown(family, solver.digits[solver.open_cell[index]], load(solver.of_size, count))
        count += 1
    store(solver.prefixes, 2 * stop, family & load(solver.of_size, count))
    store(solver.prefixes, 2 * stop + 1, family & ~load(solver.of_size, count))
    solver.ticks += 10 + 10 * (stop - start)


@inner
def settle(solver: Record, start: int, stop: int, taken: int, low: Lanes, high: Lanes) -> bool:
    """Keep the digits of grown cells that lead to a set of this family, and say if any do."""
    low &= load(solver.prefixes, 2 * stop)
    family = low | high & load(solver.prefixes, 2 * stop + 1)
    if not nonzero(family):
        return False
    spare = taken | nonzero(low) << 8
    for value in range(SUBSET_DIGITS - 1):
        spare |= nonzero(family & ~load(solver.with_value, 2 * value)) << value
    count = popcount(taken) + stop - start
    for index in range(stop - 1, start - 1, -1):
        count -= 1
        position, before = solver.open_cell[index], load(solver.prefixes, 2 * index)
        digits, useful, earlier = solver.digits[position], 0, splat(0)
        for value, less in (
            (0, family >> 1 & 0x55555555),
            (1, family >> 2 & 0x33333333),
            (2, family >> 4 & 0x0F0F0F0F),
            (3, family >> 8 & 0x00FF00FF),
            (4, family >> 16),
            (5, _drop_sixth(family)),
            (6, _drop_seventh(family)),
            (7, _drop_eighth(family)),
            (8, family & load(solver.of_size, count)),
        ):
            useful |= nonzero(less & before) << value
            earlier |= less & -(digits >> value & 1)
        family = earlier & before
        if digits & ~useful:
            narrow(solver, position, useful)
    solver.ticks += 20 + 20 * (stop - start)
    _claim(solver, start, stop, ~spare & ((1 << SUBSET_DIGITS) - 1))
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
