"""Automata: one pass forward finds the states in reach, and one back those that lead to the end."""

from twinsudoku.counter.kernels.narrowing import narrow
from twinsudoku.jit.decorators import Record, inner
from twinsudoku.jit.lanes import lowest_bit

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
