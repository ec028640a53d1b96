"""Carries the problem to the kernels, and their best pair back to the standing."""

from collections.abc import Iterator
from contextlib import contextmanager

from twinsudoku.constraints import allows_equal
from twinsudoku.counter.encoding import encoding_for, new_record
from twinsudoku.grid import filled_cells
from twinsudoku.kernels.admission import GOAL
from twinsudoku.kernels.jit import Record
from twinsudoku.pair.standing import Standing


class Pursuit:
    """One worker's copy."""

    def __init__(self, standing: Standing) -> None:
        self._standing, problem = standing, standing.problem
        self._encoding = encoding = encoding_for(problem.constraints)
        self._record = record = new_record(GOAL)
        record["is_ordered"] = problem.is_ordered
        if problem.mode == "first":
            record["given_grid"] = encoding.pack([problem.givens])
            record["given_cells"] = encoding.cell_set(filled_cells(problem.givens))
        across = {each.cell: each.table for each in problem.constraints.crossings}
        record["restricted"] = encoding.cell_set(across)
        for cell, table in across.items():
            record["across"][encoding.positions[cell], : len(table)] = table
        record["must_differ"] = encoding.cell_set(
            cell for cell, table in across.items() if not allows_equal(table)
        )

    @contextmanager
    def record(self) -> Iterator[Record]:
        """Yield the record for one kernel call, and then share any better pair that it holds."""
        self._record["best"] = known = self._standing.differing
        yield self._record
        if self._record["best"] > known:
            self._standing.offer(*self._encoding.unpack(self._record["best_pair"]))
