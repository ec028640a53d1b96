"""The exhaustive scan's part in the first pass: list every solution, then try every pair."""

import threading
from collections import deque
from itertools import accumulate

import numpy as np

from twinsudoku.budget import Budget
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import fact_buffer, grid_buffer, new_record
from twinsudoku.kernels.facts import note_facts
from twinsudoku.kernels.lanes import LANES
from twinsudoku.kernels.memory import TICKS_PER_UNIT
from twinsudoku.kernels.witnesses import FAN_BITS, LEVELS, SCAN, scan_rows
from twinsudoku.pair.pursuit import Pursuit
from twinsudoku.pair.standing import Standing

MOST_SOLUTIONS = 2**20
"""At 128 bytes each."""
_FEW_SOLUTIONS = 2**15
_HOPELESS_DEPTH = 30
"""So many guesses still open, after so many solutions, point to far more than the most."""
_EAGER_TICKS = TICKS_PER_UNIT // 4
_CHUNKS = 256
_ROWS_PROMISE = 4
_FACT_BLOCK = 2048


class Scan:
    """Shared by the workers. One at a time lists; then all take rows of the list."""

    def __init__(self, standing: Standing) -> None:
        self._standing = standing
        self._lister = standing.problem.counter()
        self._lister.begin(standing.problem.shared_givens)
        self._lock = threading.Lock()
        self._listed = 0
        self._rows: deque[range] = deque()
        self._rows_left = 0
        self.grids = grid_buffer(MOST_SOLUTIONS)
        self.varying, self.level_start = fact_buffer(0, 0), [0] * LEVELS
        self.facts = fact_buffer(0, 0)
        self._fact_vectors, self._noted = standing.problem.switches.vectors, 0
        self.listing = True

    @property
    def promise(self) -> float:
        """The scan's claim on a worker's time, where the search's is 1."""
        if self.listing and self._lock.locked():
            return 0
        if self.listing:
            return 2 if self._lister.solver["ticks"] < _EAGER_TICKS else 0.25
        return _ROWS_PROMISE if self._rows else 0

    def list_more(self, budget: Budget) -> None:
        with self._lock:
            if not self.listing:
                return
            if self._lister.finished:
                self._note_more_facts(budget)
                return
            block = self._lister.advance(MOST_SOLUTIONS - self._listed, budget)
            self.grids[self._listed : self._listed + len(block)] = block
            self._listed += len(block)
            deep = self._lister.solver["pending"] > _HOPELESS_DEPTH
            if self._lister.finished:
                self.grids = self.grids[: self._listed]
                self.facts = fact_buffer(self._listed, self._fact_vectors)
                self._note_more_facts(budget)
            elif self._listed >= MOST_SOLUTIONS // (1 + self._fact_vectors) or (
                deep and self._listed >= _FEW_SOLUTIONS
            ):
                self.grids, self.listing = grid_buffer(0), False

    def take_rows(self) -> range:
        with self._lock:
            return self._rows.popleft() if self._rows else range(0)

    def return_rows(self, done: int, untouched: range) -> None:
        """Note that so many rows are done, and their best pair offered."""
        with self._lock:
            if untouched:
                self._rows.appendleft(untouched)
            self._count_off(done)

    def _note_more_facts(self, budget: Budget) -> None:
        stop = min(self._noted + _FACT_BLOCK, self._listed) if self._fact_vectors else self._listed
        if self._fact_vectors:
            with self._lister.charging(budget):
                note_facts(self._lister.solver, self.grids, self._noted, stop, self.facts)
        self._noted = stop
        if stop == self._listed:
            self._hand_out_rows()

    def _hand_out_rows(self) -> None:
        self.varying, self.level_start = _varying_cells(self.grids)
        by_grid = self.facts.reshape(self._listed, self._fact_vectors, LANES)
        self.facts = np.concatenate([by_grid, *_by_block(by_grid, np.bitwise_or)]).reshape(
            -1, LANES
        )
        step = max(self._listed // _CHUNKS, _CHUNKS)
        starts = range(0, self._listed, step)
        self._rows.extend(range(start, min(start + step, self._listed)) for start in starts)
        self._rows_left, self.listing = self._listed, False
        self._count_off(0)

    def _count_off(self, rows: int) -> None:
        self._rows_left -= rows
        if not self._rows_left:
            self._standing.tighten(self._standing.differing, "scan")


class ScanWorker:
    """One worker's hand in the scan."""

    def __init__(self, scan: Scan, counter: Counter, pursuit: Pursuit) -> None:
        self._scan, self._counter, self._pursuit = scan, counter, pursuit
        self._record = new_record(SCAN)
        self._unfinished = range(0)
        """A row that is partly done. Only this worker's record knows how far."""

    @property
    def promise(self) -> float:
        return _ROWS_PROMISE if self._unfinished else self._scan.promise

    def step(self, budget: Budget) -> None:
        scan = self._scan
        if scan.listing:
            scan.list_more(budget)
        elif rows := self._unfinished or scan.take_rows():
            self._record["level_start"] = scan.level_start
            with self._pursuit.record() as goal, self._counter.charging(budget) as ticks:
                reached = scan_rows(
                    self._counter.solver,
                    goal,
                    self._record,
                    scan.grids,
                    scan.facts,
                    scan.varying,
                    rows.start,
                    rows.stop,
                    ticks,
                )
            held = int(self._record["second"] > 0)
            self._unfinished = range(reached, reached + held)
            scan.return_rows(reached - rows.start, range(reached + held, rows.stop))


def _varying_cells(grids: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Return the cells that vary in each block of each level, and where each level begins."""
    in_some, in_all = _by_block(grids, np.bitwise_or), _by_block(grids, np.bitwise_and)
    levels = [np.bitwise_or.reduce(a ^ b, axis=1) for a, b in zip(in_some, in_all, strict=True)]
    return np.concatenate(levels), [0, *accumulate(map(len, levels[:-1]), initial=0)]


def _by_block(rows: np.ndarray, operation: np.ufunc) -> list[np.ndarray]:
    """Return the rows combined within each block, for each level above that of single grids."""
    levels = []
    for _ in range(1, LEVELS):
        rows = operation.reduceat(rows, np.arange(0, len(rows), 1 << FAN_BITS))
        levels.append(rows)
    return levels
