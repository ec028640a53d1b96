"""Random starting points for the search."""

import random
from contextlib import suppress

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import fact_buffer, grid_buffer
from twinsudoku.counter.sampling import QUICK_COUNT, random_grid
from twinsudoku.jit.lanes import LANES

_MOST_COUNTED = 4000
_FEWEST_SOLUTIONS, _STEPS_FOR_EACH_SOLUTION = 4, 10
_TOLERATED_GROWTH = 1.25
_ENRICHING_WORK, _REFILLS, _KEPT_SHARE, _LARGE_KEPT_SHARE = 0.15, 256, 0.35, 0.5
_RARITY_WHEN_LEAN = 3
"""Few marks must each say much, so a start for them counts each by this power of its rarity."""
_STEP_WORK = 5e-4
"""Of Python's own part."""


class Seeder:
    """Draws first grids whose clues leave few solutions.

    A grid's digits leave one, but a shape or the marks alone may leave millions. It then walks
    from grid to nearby grid for as long as the count does not grow by much.
    """

    def __init__(
        self,
        question: Question,
        counter: Counter,
        grid: str,
        rng: random.Random,
        *,
        is_lean: bool = False,
    ) -> None:
        """`grid` is any solution of the board."""
        self._question, self._counter, self._fallback, self._rng = question, counter, grid, rng
        self._rarity = _RARITY_WHEN_LEAN * is_lean
        self._needs_marks = question.marks and (
            is_lean or question.wishes.logic or question.edges.are_joined
        )
        self._walk: tuple[str, float] | None = None
        """The grid that a walk has reached, and about how many solutions its clues leave."""
        self._steps = 0

    def draw(self, budget: Budget) -> tuple[str, Clues | None]:
        """Do a short piece of work. The clues are `None` if the walk must go on."""
        if self._walk is None:
            self._counter.switch(self._question.first_rules)
            givens = self._question.first_givens
            grid = random_grid(self._counter, givens, self._rng, budget) or self._fallback
            if self._needs_marks:
                grid = self._rich_in_marks(grid, budget.part(work=_ENRICHING_WORK))
            self._walk, self._steps = (grid, self._solutions(grid, _MOST_COUNTED, budget)), 0
        else:
            self._step(*self._walk, budget)
        grid, solutions = self._walk
        # The longer the walk, the more it settles for.
        if solutions > _FEWEST_SOLUTIONS + self._steps / _STEPS_FOR_EACH_SOLUTION:
            return grid, None
        self._walk = None
        return grid, self._question.common_clues(grid, grid)

    def _rich_in_marks(self, grid: str, budget: Budget) -> str:
        """Refill most of the grid again and again, each time in the way that has the most marks.

        A run loses marks as its grids move apart, and logic needs many, so it helps to have spares.
        """
        counter, givens, rng = self._counter, self._question.first_givens, self._rng
        facts = fact_buffer(_REFILLS, counter.facts.vectors)
        kept = _KEPT_SHARE if self._question.size <= 9 else _LARGE_KEPT_SHARE
        for _ in range(givens.count(BLANK) ** 2 // 13):
            if budget.exhausted:
                break
            puzzle = (s if rng.random() < kept else g for s, g in zip(grid, givens, strict=True))
            counter.begin("".join(puzzle))
            found = counter.advance(_REFILLS - 1, budget)
            grids = grid_buffer(1 + len(found))
            grids[:1], grids[1:] = counter.encoding.pack([grid]), found
            with counter.charging(budget):
                counter.note_facts(grids, range(len(grids)), facts)
            marks = self._marks_in(facts.reshape(_REFILLS, -1)[: len(grids)])
            best = rng.choice(np.flatnonzero(marks == marks.max()))
            (grid,) = counter.encoding.unpack(grids[best : best + 1])
        return grid

    def _marks_in(self, facts: np.ndarray) -> np.ndarray:
        """Add up, for each grid's row of facts, the marks that can be clues."""
        edges, layout = self._question.edges, self._counter.facts
        ranks = facts[:, : layout.ranks * layout.rank_vectors * LANES].reshape(
            len(facts), layout.ranks, -1
        )
        bits = np.unpackbits(ranks.view(np.uint8), axis=2, bitorder="little")
        worth = np.array([odds and odds**-self._rarity for odds in edges.odds])
        marks = worth[bits.argmax(axis=1)] * bits.any(axis=1)
        orbits = marks[:, [(each * 4)[:4] for each in edges.orbits]]
        total: np.ndarray = (orbits[:, :, 0] * orbits.all(axis=2)).sum(axis=1).round(6)
        return total

    def _step(self, grid: str, solutions: float, budget: Budget) -> None:
        question, rng = self._question, self._rng
        self._steps += 1
        free = [cell for cell, symbol in enumerate(question.first_givens) if symbol == BLANK]
        kept = [cell for cell in free if cell in question.required]
        kept = rng.sample(kept or free, len(kept) or len(free) // 2)
        if not kept:
            return
        digits = list(question.first_givens)
        for cell in kept[rng.randint(1, 2) :]:
            digits[cell] = grid[cell]
        symbols = SYMBOLS[1 : question.constraints.size + 1].replace(grid[kept[0]], "")
        self._counter.switch(question.first_rules)
        for symbol in rng.sample(symbols, len(symbols)):
            digits[kept[0]] = symbol
            with suppress(OutOfTimeError):
                allowance = budget.part(work=QUICK_COUNT)
                if near := self._counter.solution("".join(digits), allowance):
                    most = solutions * _TOLERATED_GROWTH + 1
                    if (count := self._solutions(near, most, budget)) < most:
                        self._walk = near, count
                    return

    def _solutions(self, grid: str, most: float, budget: Budget) -> float:
        """Beyond what can be counted, each guess that is still open stands for a doubling."""
        clues = self._question.common_clues(grid, grid)
        assert clues
        if BLANK not in clues.digits:
            return 1
        self._counter.switch(clues.rules)
        self._counter.begin(clues.digits)
        limit = int(min(most + 1, _MOST_COUNTED))
        found = len(self._counter.advance(limit, budget))
        budget.spend(_STEP_WORK)
        if self._counter.finished or found >= most:
            return found
        return _MOST_COUNTED * 2.0**self._counter.open_guesses
