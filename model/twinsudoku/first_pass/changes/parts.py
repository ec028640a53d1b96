"""What the scan and the search are under a limit on the changes."""

import heapq
import random
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import differing_cells
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Pair
from twinsudoku.first_pass.changes.tree import Tree
from twinsudoku.first_pass.changes.vetting import Vetter, subsets

FEW = 2
"""So many changes are soon tried in full."""
_TURN, _MOVE_WORK = 0.01, 0.03
_SLACK, _COST_OF_A_VISIT, _FRESH_STARTS = 12, 0.5, 0.15
"""A puzzle is stored if it falls short of the best by less than the slack."""


class ChangeScan:
    """Hands out each set of losses once. When all have been tried, no pair is left unseen."""

    def __init__(self, vetter: Vetter, first: str | None) -> None:
        """`first` is the board's solution, if it has just one."""
        self.vetter, self.first = vetter, first
        self._sets = subsets(vetter.options.losses, vetter.most)
        self._lock, self._workers = threading.Lock(), 0

    def work(self, tree: Tree) -> Iterator[None]:
        """A worker that is left halfway never signs off, and so nothing is proved."""
        with self._lock:
            self._workers += 1
        while (lost := self._next()) is not None:
            yield from tree.search(self.vetter.options.without(lost))
        with self._lock:
            self._workers -= 1
            if not self._workers:
                self.vetter.standing.tighten(self.vetter.floor, "scan")

    def _next(self) -> tuple[Clue, ...] | None:
        with self._lock:
            return next(self._sets, None)


class ChangeScanner:
    def __init__(self, scan: ChangeScan) -> None:
        self._tree = Tree(scan.vetter.options, scan.first, scan.vetter)
        self._steps = scan.work(self._tree)
        self.share = 50.0 if scan.vetter.most <= FEW else 1.0

    def step(self, budget: Budget) -> None:
        self._tree.budget = budget
        for _ in self._steps:
            if budget.spent >= _TURN or budget.exhausted:
                return
        self.share = 0


class _Stored(NamedTuple):
    rank: float
    """The lowest is visited next."""
    pair: Pair
    clues: Clues


class ChangeSearcher:
    """A move takes a good puzzle, undoes a change or two, and lets the tree spend them again."""

    def __init__(self, scan: ChangeScan, rng: random.Random) -> None:
        self._vetter, self._options, self._rng = scan.vetter, scan.vetter.options, rng
        self._tree = Tree(self._options, scan.first, self, rng.getrandbits(32))
        self._store: list[_Stored] = []
        self._seen: set[frozenset[str]] = set()
        self._best = 0
        self.share = 1.0

    @property
    def floor(self) -> int:
        return max(min(self._best, self._vetter.floor) - _SLACK, 0)

    def take(self, pair: Pair, clues: Clues, budget: Budget) -> bool:
        distance, question = len(differing_cells(*pair)), self._options.question
        if not (question.admits(*pair) or question.admits(*pair[::-1])):
            return False
        if (key := frozenset(pair)) not in self._seen:
            self._seen.add(key)
            self._best = max(self._best, distance)
            heapq.heappush(self._store, _Stored(self._rng.random() - distance, pair, clues))
        return distance > self._vetter.floor and self._vetter.take(pair, clues, budget)

    def step(self, budget: Budget) -> None:
        self._tree.budget = budget
        for _ in self._tree.search(self._start()):
            if budget.spent >= _MOVE_WORK or budget.exhausted:
                return

    def _start(self) -> Clues:
        options, rng, most = self._options, self._rng, self._vetter.most
        if not self._store or rng.random() < _FRESH_STARTS:
            count = min(rng.randint(1, max(most // 2, 1)), len(options.losses))
            return options.without(rng.sample(options.losses, count))
        stored = self._store[0]
        heapq.heapreplace(self._store, stored._replace(rank=stored.rank + _COST_OF_A_VISIT))
        lost = [loss for loss in options.losses if not stored.clues.has(loss)]
        gains = np.flatnonzero(options.among(stored.clues)).tolist()
        if lost and rng.random() < 0.4:
            lost.remove(rng.choice(lost))
        if options.losses and rng.random() < 0.6:
            lost = list(dict.fromkeys([*lost, rng.choice(options.losses)]))
        staying = min(len(gains), most - len(lost)) - rng.choice([0, 1, 1, 2, 2, 3])
        clues = options.without(lost)
        closed = {cell for loss in lost for cell in loss.cells}
        for gain in rng.sample(gains, max(staying, 0)):
            if options.places[gain] not in closed:
                clues = options.with_gain(clues, gain)
        return clues
