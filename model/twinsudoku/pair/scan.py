"""The exhaustive scan's part in the first pass: list every solution, then try every pair."""

import threading
from collections import deque

import numpy as np

from twinsudoku.budget import Budget
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import grid_buffer, new_record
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


class Scan:
    """Shared by the workers. One at a time lists; then all take rows of the list."""

    def __init__(self, standing: Standing) -> None:
        self._standing = standing
        self._lister = Counter(standing.problem.constraints)
        self._lister.begin(standing.problem.shared_givens)
        self._lock = threading.Lock()
        self._listed = 0
        self._rows: deque[range] = deque()
        self._rows_left = 0
        self.grids = grid_buffer(MOST_SOLUTIONS)
        self.varying, self.level_start = grid_buffer(0)[:, 0], [0] * LEVELS
        self.listing = True

    @property
    def promise(self) -> float:
        """The scan's claim on a worker's time, where the search's is 1."""
        if self.listing and self._lock.locked():
            return 0
        if self.listing:
            return 2 if self._lister.solver["ticks"] < _EAGER_TICKS else 0.25
        return 4 if self._rows else 0

    def list_more(self, budget: Budget) -> None:
        with self._lock:
            if not self.listing:
                return
            block = self._lister.advance(MOST_SOLUTIONS - self._listed, budget)
            self.grids[self._listed : self._listed + len(block)] = block
            self._listed += len(block)
            deep = self._lister.solver["pending"] > _HOPELESS_DEPTH
            if self._lister.finished:
                self._hand_out_rows()
            elif self._listed == MOST_SOLUTIONS or (deep and self._listed >= _FEW_SOLUTIONS):
                self.grids, self.listing = grid_buffer(0), False

    def take_rows(self) -> range:
        with self._lock:
            return self._rows.popleft() if self._rows else range(0)

    def return_rows(self, rows: range, reached: int) -> None:
        """Note that the rows before `reached` are done, and their best pair offered."""
        with self._lock:
            if reached < rows.stop:
                self._rows.appendleft(range(reached, rows.stop))
            self._count_off(reached - rows.start)

    def _hand_out_rows(self) -> None:
        self.grids = self.grids[: self._listed]
        self.varying, self.level_start = _varying_cells(self.grids)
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

    @property
    def promise(self) -> float:
        return self._scan.promise

    def step(self, budget: Budget) -> None:
        scan = self._scan
        if scan.listing:
            scan.list_more(budget)
        elif rows := scan.take_rows():
            self._record["level_start"] = scan.level_start
            with self._pursuit.record() as goal, self._counter.charging(budget) as ticks:
                reached = scan_rows(
                    self._counter.solver,
                    goal,
                    self._record,
                    scan.grids,
                    scan.varying,
                    rows.start,
                    rows.stop,
                    ticks,
                )
            scan.return_rows(rows, reached)


def _varying_cells(grids: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Return the cells that vary in each block of each level, and where each level begins."""
    levels = [grids[:0, 0]]
    in_some = in_all = grids
    for _ in range(1, LEVELS):
        starts = np.arange(0, len(in_some), 1 << FAN_BITS)
        in_some = np.bitwise_or.reduceat(in_some, starts)
        in_all = np.bitwise_and.reduceat(in_all, starts)
        levels.append(np.bitwise_or.reduce(in_some ^ in_all, axis=1))
    sizes = [len(level) for level in levels]
    return np.concatenate(levels), [sum(sizes[:level]) for level in range(LEVELS)]
