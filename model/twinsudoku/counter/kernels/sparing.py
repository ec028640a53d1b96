"""Drops the digits of a puzzle that it can spare, one after another."""

import numpy as np

from twinsudoku.counter.kernels.counting import begin_with_digits
from twinsudoku.counter.kernels.far_calls import BYTES, GRIDS, call_explore
from twinsudoku.counter.kernels.memory import SOLVER
from twinsudoku.jit.decorators import Record, kernel
from twinsudoku.jit.entries import ArrayOf, Entry


@kernel
def drop_spare_digits(
    solver: Record,
    explore_at: int,
    digits: np.ndarray,
    cells: np.ndarray,
    grids: np.ndarray,
    fee: int,
    ticks: int,
) -> int:
    """Blank each of these cells of the first row, if the other digits leave it no choice.

    Each count costs the fee besides. Return how many cells were decided within the ticks.
    """
    until = solver.ticks + ticks
    for place in range(len(cells)):
        if solver.ticks >= until:
            return place
        begin_with_digits(solver, digits, 0, cells[place])
        if not call_explore(explore_at, (solver, grids, 1, until - solver.ticks)):
            if solver.pending:
                return place
            digits[0, cells[place]] = 0
        solver.ticks += fee
    return len(cells)


DROP_SPARE_DIGITS = Entry(
    drop_spare_digits, SOLVER, int, BYTES, ArrayOf(np.uint8, 1), GRIDS, int, int
)
