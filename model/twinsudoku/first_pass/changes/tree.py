"""Tries every way of adding a few clues to a puzzle, so that it has just two solutions.

Of any three solutions one must go, so one of the added clues is false in one of them. The tree
branches on that clue. Once a puzzle's solutions are all listed, its branches need no counter.
"""

import random
from collections.abc import Generator, Iterator
from typing import Protocol

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import filled_cells
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of, puzzles_of
from twinsudoku.first_pass.changes.options import Options
from twinsudoku.rules import compile_rules

_LISTED, _ENOUGH_KNOWN, _MOST_KNOWN = 600, 40, 4096
_NODE_WORK, _WORK_PER_BYTE, _WORK_PER_GRID = 8e-5, 1e-9, 3e-6
_COUNTER_WORK = 0.006
"""Of building one."""


class Taker(Protocol):
    @property
    def floor(self) -> int:
        """Only a pair that is more distant than this is of interest."""

    def take(self, pair: Pair, clues: Clues, budget: Budget) -> bool:
        """The puzzle has just these solutions. Return whether to try it with further clues."""


class Tree:
    """Runs one search at a time. It yields often, and may be left at any such point."""

    def __init__(self, options: Options, first: str | None, taker: Taker, seed: int = 0) -> None:
        """`first` is a grid that is known to be one of every pair."""
        self._options, self._question, self._taker = options, options.question, taker
        self._counter = self._switching = Counter.of(self._question)
        self._rng = random.Random(seed)
        self._counting = self._usual_counting = 0.0
        """The counter's work in this search, and its mean in the last few."""
        self._width = width = len(options.places)
        self._first = digits_of([first])[0] if first else None
        self.gains = np.ones(width, bool)
        """Those that may be tried."""
        if first:
            self.gains &= options.rows([first], self._counter)[0, :width] > 0
        self._known = np.empty((_MOST_KNOWN, width + self._question.size**2), np.uint8)
        self._seen: set[str] = set()
        """The grids of the first rows of `_known`. All solve the puzzle at the root."""
        self.budget = Budget()
        """Is charged with the work."""

    def search(self, clues: Clues) -> Iterator[None]:
        """Hand over each puzzle within the limit that has these clues, and no other of the board's.

        One that has a spare clue may be left out.
        """
        question, options = self._question, self._options
        self.budget.spend(_NODE_WORK)
        yield
        if (room := question.changes_left(clues) - len(options.owed(clues))) >= 0:
            lost = (
                c for c in filled_cells(question.givens) if clues.digits[c] != question.givens[c]
            )
            closed = np.zeros(3 * question.size**2, bool)
            closed[[each for cell in lost for each in question.orbits[cell]]] = True
            closed[options.places[options.among(clues)]] = True
            self._seen.clear()
            self._counter = self._switching
            self._usual_counting += (self._counting - self._usual_counting) / 8
            if self._usual_counting > _COUNTER_WORK:
                self._tailor_counter(clues)
            self._counting = 0
            yield from self._grow(clues, [], self.gains & ~closed[options.places], room, None)

    def _grow(
        self, clues: Clues, added: list[int], free: np.ndarray, room: int, rows: np.ndarray | None
    ) -> Iterator[None]:
        """`rows` has all the solutions, if they are known. `room` allows for the owed digits."""
        options, owed, is_whole = self._options, self._options.owed(clues), True
        if rows is None:
            rows, is_whole = yield from self._solutions(clues, added, is_leaf=not (room or owed))
        self.budget.spend(_NODE_WORK + rows.size * _WORK_PER_BYTE)
        yield
        holds, digits = rows[:, : self._width], rows[:, self._width :]
        free = free & self._hopeful(holds, digits) if is_whole else free.copy()
        if is_whole and not self._reaches(digits).any():
            return
        if owed:
            choices = free & (options.places == owed[0])
        elif len(rows) == 2:
            first, second = puzzles_of(digits)
            if not self._taker.take((first, second), clues, self.budget):
                return
            choices = free & (options.costs <= room)
        else:
            free &= options.costs <= room
            nearest = np.argsort(-holds[:, free].sum(axis=1, dtype=int), kind="stable")[:3]
            choices = free & ~holds[nearest].all(axis=0)
            if room == 1:
                choices &= holds.sum(axis=0) <= 2
        gains = np.flatnonzero(choices).tolist()
        self._rng.shuffle(gains)
        for gain in gains:
            free[gain] = False  # the later branches need not try it again
            yield from self._grow(
                options.with_gain(clues, gain),
                [*added, gain],
                free & (options.places != options.places[gain]),
                room if owed else room - int(options.costs[gain]),
                rows[holds[:, gain] > 0] if is_whole else None,
            )

    def _reaches(self, digits: np.ndarray) -> np.ndarray:
        """Say of each of a puzzle's solutions whether it can be in a pair above the floor."""
        if len(digits) < 2:
            return np.zeros(len(digits), bool)
        if self._first is None:
            varying = (digits != digits[0]).any(axis=0).sum()
            return np.full(len(digits), varying > self._taker.floor)
        distances: np.ndarray = (digits != self._first).sum(axis=1)
        return distances > self._taker.floor

    def _hopeful(self, holds: np.ndarray, digits: np.ndarray) -> np.ndarray:
        """Say of each gain whether it leaves two solutions, of which one is far enough."""
        hopeful: np.ndarray = holds[self._reaches(digits)].any(axis=0) & (holds.sum(axis=0) > 1)
        return hopeful

    def _solutions(
        self, clues: Clues, added: list[int], *, is_leaf: bool
    ) -> Generator[None, None, tuple[np.ndarray, bool]]:
        """Return the rows of three solutions at least, or of all. Also say whether they are all."""
        rows = self._known_with(added)
        if len(rows) >= (3 if is_leaf else _ENOUGH_KNOWN):
            return rows, False
        grids = yield from self._list(clues, limit := 3 if is_leaf else _LISTED)
        self.budget.spend(_NODE_WORK + len(grids) * _WORK_PER_GRID)
        rows = self._options.rows(grids, self._counter) if grids else rows
        if len(grids) < limit:
            return rows, True
        if len(self._seen) + limit > _MOST_KNOWN:
            self._seen.clear()
        new = [at for at, grid in enumerate(grids) if grid not in self._seen]
        self._known[len(self._seen) :][: len(new)] = rows[new]
        self._seen.update(grids)
        return rows, False

    def _list(self, clues: Clues, limit: int) -> Generator[None, None, list[str]]:
        counter, grids = self._counter, list[str]()
        counter.switch(clues.rules)
        counter.begin(clues.digits)
        while len(grids) < limit and not counter.finished:
            if self._counting > _COUNTER_WORK and self._tailor_counter(clues):
                return (yield from self._list(clues, limit))
            before = self.budget.spent
            if len(block := counter.advance(limit - len(grids), self.budget)):
                grids += counter.encoding.unpack(block)
            self._counting += self.budget.spent - before
            yield
        return grids

    def _tailor_counter(self, clues: Clues) -> bool:
        """The rule of 45 draws only on rules that are always on. On a killer it gains tenfold."""
        question = self._question
        own = tuple(rule for rule in question.first_rules if rule in clues.rules)
        if not own or self._counter is not self._switching:
            return False
        constraints = compile_rules(question.size, question.fixed + own)
        self._counter = Counter(constraints, self._options.mark_facts)
        self.budget.spend(_COUNTER_WORK)
        return True

    def _known_with(self, gains: list[int]) -> np.ndarray:
        known = self._known[: len(self._seen)]
        self.budget.spend(len(known) * _WORK_PER_BYTE * 10)
        return known[np.flatnonzero(known[:, gains].all(axis=1))[-_LISTED:]]
