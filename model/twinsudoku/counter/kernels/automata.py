"""Automata: one pass forward finds the states in reach, and one back those that lead to the end."""

from twinsudoku.counter.kernels.narrowing import narrow
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import (
    Lanes,
    disjoint_items,
    load,
    lowest_bit,
    nonzero,
    permuted,
    splat,
    store,
    word,
)

DEAD, FIRST = 0, 1
"""The state that a digit with no arc leads to, and the one that every path starts in."""


@inner
def revise_automaton(solver: Record, at: int) -> bool:
    """Return whether some path is left. See `wide` for the table."""
    tables, queue, marks, size = solver.tables, solver.state_queue, solver.state_mark, solver.size
    moves, count, cells = tables[at], tables[at + 1], at + 2
    # Fresh marks for each call spare clearing them.
    reached, useful = solver.stamp + 1, solver.stamp + 2
    solver.stamp = useful
    marks[DEAD], queue[0] = reached, FIRST
    start, stop, steps = 0, 1, 0
    for layer in range(count):
        solver.layer_start[layer], end = start, stop
        digits = solver.digits[tables[cells + layer]] + 0
        while digits:
            column = moves + lowest_bit(digits)
            digits &= digits - 1
            for index in range(start, stop):
                target = tables[column + queue[index] * size]
                queue[end] = target
                end += marks[target] != reached
                marks[target] = reached
            steps += stop - start + 2
        if end == stop:
            solver.ticks += 3 * steps
            return False
        start, stop = stop, end
    solver.ticks += 30 + 6 * steps
    marks[queue[start]] = useful
    for layer in range(count - 1, -1, -1):
        start, stop = solver.layer_start[layer], start
        position = tables[cells + layer]
        digits, kept = solver.digits[position] + 0, 0
        while digits:
            value = lowest_bit(digits)
            digits &= digits - 1
            best = reached
            for index in range(start, stop):
                state = queue[index]
                mark = marks[tables[moves + value + state * size]]
                marks[state] = max(marks[state], mark)
                best = max(best, mark)
            kept |= (best == useful) << value
        if not kept:  # a cell that the automaton reads twice has lost what this layer needs
            return False
        if kept != solver.digits[position]:
            narrow(solver, position, kept)
    return True


@inline
def _lacking(solver: Record, value: int, count: int) -> Lanes:
    """Return the folded sets of so many digits that lack the value."""
    return load(solver.of_size, count) if value == 8 else ~load(solver.with_value, 2 * value)


@inner
def revise_house(solver: Record, at: int) -> bool:
    """As `revise_automaton`, for one that reads a house of up to nine cells.

    A path counts only if its digits all differ. So each state has two folded families in
    `solver.spelt` (see `subsets`): the sets that lead to it, and those of them that lead on.
    """
    tables, queue, marks, size = solver.tables, solver.state_queue, solver.state_mark, solver.size
    moves, cells, spelt = tables[at], at + 2, solver.spelt
    reached = solver.stamp = solver.stamp + 1
    marks[DEAD], queue[0] = reached, FIRST
    store(spelt, 2 * FIRST, load(solver.single, 0))
    store(spelt, 2 * FIRST + 1, splat(0))
    store(spelt, 2 * DEAD + 1, splat(0))
    start, stop, steps = 0, 1, 0
    for layer in range(size):
        solver.layer_start[layer], end = start, stop
        digits = solver.digits[tables[cells + layer]] + 0
        while digits:
            value = lowest_bit(digits) & 15
            digits &= digits - 1
            lacking, order = _lacking(solver, value, layer), load(solver.lane_order, value)
            for index in range(start, stop):
                state = queue[index & 0xFFFF] & 0xFFFF
                target = tables[moves + value + state * size] & 0xFFFF
                family = permuted((load(spelt, 2 * state) & lacking) << (1 << value & 31), order)
                is_new, is_met = marks[target] != reached, nonzero(family)
                store(spelt, 2 * target, load(spelt, 2 * target) & (is_new - 1) | family)
                store(spelt, 2 * target + 1, splat(0))
                queue[end & 0xFFFF] = target
                end += is_new & is_met
                marks[target] = reached if is_met else marks[target]
            steps += stop - start + 2
        if end == stop:
            solver.ticks += 4 * steps
            return False
        start, stop = stop, end
    solver.ticks += 30 + 7 * steps
    store(spelt, 2 * queue[start] + 1, load(spelt, 2 * queue[start]))
    for layer in range(size - 1, -1, -1):
        start, stop = solver.layer_start[layer], start
        position = tables[cells + layer]
        digits, kept = solver.digits[position] + 0, 0
        while digits:
            value = lowest_bit(digits) & 15
            digits &= digits - 1
            lacking, order = _lacking(solver, value, layer), load(solver.lane_order, value)
            found = splat(0)
            for index in range(start, stop):
                state = queue[index & 0xFFFF] & 0xFFFF
                later = load(spelt, 2 * tables[moves + value + state * size] + 1)
                family = (
                    permuted(later, order) >> (1 << value & 31) & lacking & load(spelt, 2 * state)
                )
                store(spelt, 2 * state + 1, load(spelt, 2 * state + 1) | family)
                found |= family
            kept |= nonzero(found) << value
        if kept != solver.digits[position]:
            narrow(solver, position, kept)
    return True


@inner
def revise_cases(solver: Record, at: int) -> bool:
    """Keep the digits of those cases that leave each cell a digit, and each digit a cell."""
    tables, size, line = solver.tables, solver.size, solver.line
    every = (1 << size) - 1
    for place in range(size):
        line[place] = solver.digits[tables[at + 2 + place]]
    digits, kept = load(line, 0), splat(0)
    for row in range(tables[at], tables[at] + tables[at + 1]):
        left = load(tables, row) & digits
        placed = word(left, 0) | word(left, 1) | word(left, 2) | word(left, 3)
        placed |= placed >> 32
        kept |= left & -((disjoint_items(left, -1) | ~(placed | placed >> 16)) & every == 0)
    solver.ticks += 30 + 3 * tables[at + 1]
    if not nonzero(kept):
        return False
    store(line, 0, kept)
    for place in range(size):
        if line[place] != solver.digits[tables[at + 2 + place]]:
            narrow(solver, tables[at + 2 + place], line[place])
    return True
