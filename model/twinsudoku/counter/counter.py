"""Counts and lists the solutions of puzzles that share one set of rules."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.core.question import Pair, Question
from twinsudoku.counter.encoding import (
    digits_of,
    encoding_for,
    fact_buffer,
    grid_buffer,
    puzzles_of,
)
from twinsudoku.counter.kernels.counting import NO_CELL, begin_with_digits, count_each, explore
from twinsudoku.counter.kernels.facts import note_facts, switch
from twinsudoku.counter.kernels.far_calls import EXPLORE
from twinsudoku.counter.kernels.memory import TICKS_PER_UNIT
from twinsudoku.counter.kernels.sparing import drop_spare_digits
from twinsudoku.counter.stream import fact_rows
from twinsudoku.jit.decorators import Record
from twinsudoku.rules import Rule
from twinsudoku.rules.facts import NO_FACTS, Facts
from twinsudoku.rules.primitives import Constraints

SLICE = 0.01
"""The work that a kernel may do before Python looks at the clock again."""
WORK_PER_CONSTRAINT = 5e-5
"""Of building a counter."""

_BLOCK = 4096
_QUICK_TICKS = TICKS_PER_UNIT // 500
_CALL_WORK = 6e-5  # of Python's own part in one call
_FEE_TICKS = TICKS_PER_UNIT // 25_000
"""For each count of `thinned`. It keeps a puzzle of easy counts to a few orders of its clues."""


class Counter:
    """Runs one search at a time, so each thread needs its own.

    A method that runs out of budget raises `OutOfTimeError`.
    """

    def __init__(self, constraints: Constraints, facts: Facts = NO_FACTS) -> None:
        """The facts start off."""
        self.constraints, self.facts = constraints, facts
        self.encoding = encoding_for(constraints, facts)

    @cached_property
    def solver(self) -> Record:
        """Made on first use, since an easy board is settled before most parts have a turn."""
        return self.encoding.solver()

    @cached_property
    def _views(self) -> dict[str, np.ndarray]:
        """Of the fields that each count reads, which a record is slow to look up."""
        return {name: self.solver.base[name] for name in ("pending", "ticks")}

    @cached_property
    def _grids(self) -> np.ndarray:
        return grid_buffer(_BLOCK)

    @classmethod
    def of(cls, question: Question) -> "Counter":
        """Return one for the puzzles that the first pass considers."""
        return cls(question.constraints, question.facts)

    def are_twins(self, question: Question, pair: Pair, budget: Budget) -> bool:
        """Count the solutions of all the clues of two different grids."""
        if not (clues := question.common_clues(*pair)):
            return False
        self.switch(clues.rules)
        return sorted(self.solutions(clues.digits, 3, budget)) == sorted(pair)

    def switch(self, rules: Iterable[Rule]) -> None:
        """Have just these of the facts on from now."""
        if self.facts.bits:
            self.solver["facts"] = fact_rows(self.facts.mask(rules))
            switch(self.solver)

    def broken_facts(self, grids: list[str]) -> list[list[Rule]]:
        """Return, for each grid, the facts that do not hold in it."""
        if not (self.facts.bits and grids):
            return [[] for _ in grids]
        packed, held = grid_buffer(len(grids)), fact_buffer(len(grids), self.facts.vectors)
        packed[:] = self.encoding.pack(grids)
        self.note_facts(packed, range(len(grids)), held)
        masks = (int.from_bytes(row.tobytes(), "little") for row in held.reshape(len(grids), -1))
        return [[r for r, bit in self.facts.bits.items() if not mask >> bit & 1] for mask in masks]

    def count(self, puzzle: str, limit: int, budget: Budget, barred: int = NO_CELL) -> int:
        """The cell `barred` must have another digit than the puzzle gives it."""
        return sum(map(len, self.blocks(puzzle, limit, budget, barred)))

    def solutions(self, puzzle: str, limit: int, budget: Budget) -> list[str]:
        blocks = self.blocks(puzzle, limit, budget)
        return [grid for block in blocks for grid in self.encoding.unpack(block)]

    def solution(self, puzzle: str, budget: Budget) -> str | None:
        return next(iter(self.solutions(puzzle, 1, budget)), None)

    def needs(self, puzzle: str, cell: int, budget: Budget) -> bool:
        """Whether some grid has all the clues but this one."""
        return bool(self.count(puzzle, 1, budget, barred=cell))

    def thinned(self, puzzle: str, cells: list[int], budget: Budget) -> tuple[str, int]:
        """Blank each cell in turn that the puzzle does not need, for one slice of work.

        Also return how many were decided.
        """
        digits, order = digits_of([puzzle]), np.array(cells, np.uint8)
        with self.charging(budget) as ticks:
            decided = drop_spare_digits(
                self.solver, EXPLORE.address, digits, order, self._grids, _FEE_TICKS, ticks
            )
        return puzzles_of(digits)[0], decided

    def blocks(
        self, puzzle: str, limit: int, budget: Budget, barred: int = NO_CELL
    ) -> Iterator[np.ndarray]:
        """Yield packed solutions, a slice of work at a time. Each block overwrites the last."""
        self.begin(puzzle, barred)
        while limit and not self.finished:
            budget.check()
            block = self.advance(limit, budget)
            limit -= len(block)
            yield block

    def begin(self, puzzle: str, barred: int = NO_CELL) -> None:
        begin_with_digits(self.solver, digits_of([puzzle]), 0, barred)

    def advance(self, limit: int, budget: Budget) -> np.ndarray:
        """Do one slice of the search that was begun, and return the packed solutions it finds."""
        before = self.ticks
        found = explore(self.solver, self._grids, min(limit, _BLOCK), _slice_of(budget))
        self._charge(budget, before)
        return self._grids[:found]

    @property
    def open_guesses(self) -> int:
        """How many the search that was begun has yet to take back."""
        return int(self._views["pending"][0])

    @property
    def finished(self) -> bool:
        return not self._views["pending"][0]

    @property
    def ticks(self) -> int:
        """The work of its kernels so far."""
        return int(self._views["ticks"][0])

    def note_facts(self, grids: np.ndarray, rows: range, facts: np.ndarray) -> None:
        """Write which facts hold in these rows of some packed grids. No search may be under way."""
        note_facts(self.solver, grids, rows.start, rows.stop, facts)

    def quick_counts(self, puzzles: np.ndarray, limit: int) -> np.ndarray:
        """Count each row of digits in one call. `UNFINISHED` marks one that needs over a moment."""
        counts = np.empty(len(puzzles), np.int64)
        count_each(self.solver, puzzles, self._grids, min(limit, _BLOCK + 1), _QUICK_TICKS, counts)
        return counts

    @contextmanager
    def charging(self, budget: Budget) -> Iterator[int]:
        """Yield the ticks that one kernel call may use, and charge the budget what it did use."""
        before = self.ticks
        yield _slice_of(budget)
        self._charge(budget, before)

    def _charge(self, budget: Budget, since: int) -> None:
        budget.spend((self.ticks - since) / TICKS_PER_UNIT + _CALL_WORK)


def _slice_of(budget: Budget) -> int:
    return max(1, int(min(SLICE, budget.work_left) * TICKS_PER_UNIT))
