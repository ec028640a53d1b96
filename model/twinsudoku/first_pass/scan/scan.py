"""The exhaustive scan's part in the first pass: list the solutions, then try every pair.

Every admissible pair is the image, under an automorphism, of one that is tried. Its first is the
earliest of its class, and its second is any relabelling of a listed grid. Where the order of a pair
does not matter, the grid with the earlier class is taken as the first, so that no second need lie
before it in the list.
"""

import threading
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple, assert_never

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.core.question import Question
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import encoding_for, new_record
from twinsudoku.counter.kernels.memory import POSITIONS
from twinsudoku.counter.stream import vectors
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.scan.classes import earliest_of_each_class
from twinsudoku.first_pass.scan.kernels.pages import PAGE, PAGE_GRIDS, ROOM
from twinsudoku.first_pass.scan.kernels.tiles import TILE, TILE_GRIDS
from twinsudoku.first_pass.scan.kernels.witnesses import SCAN, scan_tiles
from twinsudoku.first_pass.scan.listing import Listing
from twinsudoku.jit.lanes import LANES
from twinsudoku.rules.primitives import Automaton, Domain, Group, Link, Sum, cells_of
from twinsudoku.symmetry.automorphisms import automorphisms, free_values

_EAGER_WORK, _LEAST_STEP = 0.25, 0.002
_PAIRS_WORTH_CLASSES = 2**24
_PAIRS_WITHIN_REACH = 2**41
_LEAST_PAGES, _LEAST_PAGE_GRIDS = 16, 256
_TILES_OF_A_TASK = 4096
_EAGER, _PATIENT, _PROVING, _FINISHING = 2, 0.25, 4, 80
"""Claims on a worker's time, where the search's is 1."""
_FROM_BIT = vectors((1 << TILE_GRIDS) - (1 << bit) for bit in range(TILE_GRIDS + 1))


class Task(NamedTuple):
    rows: range
    """Of the firsts: one page."""
    tiles: range


@dataclass(frozen=True)
class Pairing:
    """What there is to scan."""

    firsts: np.ndarray
    first_facts: np.ndarray
    seconds: Listing
    labels: np.ndarray
    pages: list[Task]
    reach: np.ndarray

    @property
    def size(self) -> int:
        """Rows times tiles."""
        return sum(len(rows) * len(tiles) for rows, tiles in self.pages)

    def tasks(self) -> Iterator[Task]:
        for rows, tiles in self.pages:
            for start in range(0, len(tiles), _TILES_OF_A_TASK):
                yield Task(rows, tiles[start : start + _TILES_OF_A_TASK])


class Scan:
    """Shared by the workers. One at a time prepares; then all take tasks."""

    def __init__(self, standing: Standing) -> None:
        self._standing = standing
        self._lock = threading.Lock()
        self._effort = Budget()
        self._preparation = self._prepare(standing.question)
        self._tasks: Iterator[Task] = iter(())
        self._next: Task | None = None
        self._done = self._total = 0
        self.pairing: Pairing | None = None
        self.preparing, self._is_listed = True, False

    @property
    def share(self) -> float:
        if not self.preparing:
            return self.tasks_share if self._next else 0
        if self._lock.locked():
            return 0
        return _EAGER if self._effort.spent < _EAGER_WORK or self._is_listed else _PATIENT

    @property
    def tasks_share(self) -> float:
        """It grows as the scan goes on: by then the search seldom has more to give."""
        if self._total * TILE_GRIDS >= _PAIRS_WITHIN_REACH:
            return _PATIENT
        return _PROVING + (_FINISHING - _PROVING) * self._done / self._total

    def prepare_more(self, budget: Budget) -> None:
        with self._lock:
            before = self._effort.spent
            self.preparing = next(self._preparation, False) is None
            budget.spend(self._effort.spent - before)

    def close(self) -> None:
        """Free a half-made list now: it hangs in a cycle, and may take over 100 MB."""
        self._preparation.close()

    def take_task(self) -> Task | None:
        with self._lock:
            task, self._next = self._next, next(self._tasks, None)
            return task

    def count_off(self, done: int) -> None:
        """Note that so many rows times tiles are done, and their best pair offered."""
        with self._lock:
            self._done += done
            if done and self._standing.watchers.on_scan:
                self._standing.watchers.on_scan(self._done / self._total)
            if self._done == self._total:
                self._standing.tighten(self._standing.differing, "scan")

    def _prepare(self, question: Question) -> Generator[None, None, None]:
        free = free_values(question, of_seconds_alone=question.is_ordered)
        firsts = seconds = Listing(Counter.of(question), question.shared_givens, free)
        yield from seconds.fill(self._effort)
        if seconds.is_complete and question.is_ordered:
            firsts = Listing(Counter.of(question), question.first_givens, free_values(question))
            firsts.counter.switch(question.first_rules)
            yield from firsts.fill(self._effort)
        if not firsts.is_complete:
            return
        self._is_listed = True
        labels, places = seconds.relabellings(), np.arange(len(firsts.grids))
        grids, facts = firsts.grids, firsts.facts
        if len(places) * len(seconds.grids) * len(labels) >= _PAIRS_WORTH_CLASSES:
            places = yield from earliest_of_each_class(
                firsts, automorphisms(question), self._effort
            )
        if len(places) < len(grids):
            facts = facts.reshape(len(grids), -1, LANES)[places].reshape(-1, LANES)
            grids = grids[places]
        starts = np.zeros_like(places) if question.is_ordered else places
        pages = _pages(starts, len(seconds.grids), len(labels))
        self.pairing = Pairing(grids, facts, seconds, labels, pages, _reach(question))
        self._total, self._tasks = self.pairing.size, self.pairing.tasks()
        self._next = next(self._tasks, None)
        if not self._total:
            self._standing.tighten(self._standing.differing, "scan")


class ScanWorker:
    """One worker's hand in the scan."""

    def __init__(self, scan: Scan, counter: Counter, goal: Goal) -> None:
        self._scan, self._counter, self._goal = scan, counter, goal
        self._record, self._page, self._tile = map(new_record, (SCAN, PAGE, TILE))
        self._page["room"], self._tile["from_bit"] = ROOM, _FROM_BIT
        self._task: Task | None = None
        """What is left of one. Only this worker's records know how far its first tile has got."""

    @property
    def share(self) -> float:
        return self._scan.tasks_share if self._task else self._scan.share

    def step(self, budget: Budget) -> None:
        """An easy board takes just one step, so that no other part begins in vain."""
        while self._scan.preparing:
            self._scan.prepare_more(budget)
            if budget.spent >= _LEAST_STEP or budget.exhausted:
                return
        if task := self._task or self._scan.take_task():
            rows, tiles = task
            reached = self._work_on(task, budget)
            self._task = Task(rows, range(reached, tiles.stop)) if reached < tiles.stop else None
            self._scan.count_off(len(rows) * (reached - tiles.start))

    def _work_on(self, task: Task, budget: Budget) -> int:
        pairing, record = self._scan.pairing, self._record
        assert pairing
        if record["stop"] != task.rows.stop:
            record["start"], record["stop"] = task.rows.start, task.rows.stop
            record["is_planted"], record["reach"] = False, pairing.reach
        with self._goal.record() as goal, self._counter.charging(budget) as ticks:
            return scan_tiles(
                self._counter.solver,
                goal,
                record,
                self._page,
                self._tile,
                pairing.firsts,
                pairing.first_facts,
                pairing.seconds.grids,
                pairing.seconds.facts,
                pairing.labels,
                task.tiles.start,
                task.tiles.stop,
                ticks,
            )


def _pages(starts: np.ndarray, seconds: int, labellings: int) -> list[Task]:
    """`starts` has, for each first, the place of the earliest second that it must meet."""
    rows = range(len(starts))
    length = min(max(len(rows) // _LEAST_PAGES, _LEAST_PAGE_GRIDS), PAGE_GRIDS)
    stop = -(-seconds // TILE_GRIDS) * labellings
    return [
        Task(rows[row : row + length], range(int(starts[row]) // TILE_GRIDS * labellings, stop))
        for row in rows[::length]
    ]


def _reach(question: Question) -> np.ndarray:
    """Return, for each position, the other cells that decide what a refill of its cell does.

    Two grids that agree on a set of cells and on all these can be refilled alike there, and lose
    the same clues by it.
    """
    constraints, encoding = question.constraints, encoding_for(question.constraints, question.facts)
    ties = [orbit for orbit in set(question.orbits) if len(orbit) > 1]
    for item in constraints.items:
        match item:
            case Group(cells):  # if it holds every digit, a refill only permutes its part of it
                ties += [cells] if len(cells) < constraints.size else []
            case Link() | Automaton():
                ties.append(cells_of(item))
            case Sum() | Domain():
                pass  # both fillings add up alike; the new digit is the same in both grids
            case _:
                assert_never(item)
    for fact in question.facts.constraints.values():
        ties.append(tuple(cell for item in fact.items for cell in cells_of(item)))
    positions, reach = encoding.positions.tolist(), [0] * POSITIONS
    for cells in set(ties):
        together = sum(1 << positions[cell] for cell in set(cells))
        for cell in cells:
            reach[positions[cell]] |= together
    return vectors(reach)
