"""A complete list of solutions, but for the relabellings of some values that nothing tells apart.

Of the grids that such relabellings turn into each other, just one has those values in rising order
along a chosen row. That one is listed.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK, SYMBOLS
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import fact_buffer, grid_buffer
from twinsudoku.counter.kernels.memory import MAX_SIZE

MOST_SOLUTIONS = 2**20
"""At 128 bytes each."""
_FEW_SOLUTIONS = 2**15
_HOPELESS_DEPTH = 27
"""So many guesses still open, after so many solutions, point to far more than the most."""
_MOST_FREE_VALUES = 9
"""There is a table of their relabellings."""
_FACT_BLOCK = 2048


class Listing:
    def __init__(self, counter: Counter, puzzle: str, free_values: Sequence[int] = ()) -> None:
        """The free values must be in rising order, and none of them in the puzzle."""
        self.counter, self._puzzle = counter, puzzle
        self.free_values = list(free_values[:_MOST_FREE_VALUES])
        size = counter.constraints.size
        rows = (range(start, start + size) for start in range(0, size**2, size))
        self.row = min(rows, key=lambda row: puzzle[row.start : row.stop].count(BLANK))
        self.grids, self.facts = grid_buffer(0), fact_buffer(0, 0)
        self.is_complete = False

    def fill(self, budget: Budget) -> Iterator[None]:
        """List the grids and note their facts, pausing often. It gives up if they are too many."""
        counter, vectors = self.counter, self.counter.facts.vectors
        most = MOST_SOLUTIONS // (1 + vectors)
        grids, listed = grid_buffer(most + 1), 0
        for start in self._starts():
            counter.begin(start)
            while not counter.finished:
                block = counter.advance(most + 1 - listed, budget)
                grids[listed : listed + len(block)] = block
                listed += len(block)
                is_deep = counter.open_guesses > _HOPELESS_DEPTH
                if listed > most or (is_deep and listed >= _FEW_SOLUTIONS):
                    return
                yield
        self.grids, self.facts = grids[:listed], fact_buffer(listed, vectors)
        for first in range(0, listed if vectors else 0, _FACT_BLOCK):
            with counter.charging(budget):
                stop = min(first + _FACT_BLOCK, listed)
                counter.note_facts(self.grids, range(first, stop), self.facts)
            yield
        self.is_complete = True

    def relabellings(self) -> np.ndarray:
        """Return a row for each, which has every value's new value."""
        labels = np.tile(
            np.arange(MAX_SIZE, dtype=np.uint8), (math.factorial(len(self.free_values)), 1)
        )
        orders = b"".join(map(bytes, permutations(self.free_values)))
        labels[:, self.free_values] = np.frombuffer(orders, np.uint8).reshape(len(labels), -1)
        return labels

    def as_listed(self, values: np.ndarray) -> np.ndarray:
        """Relabel grids, each a row of values, as this list has them."""
        row = values[:, self.row]
        in_order = row[np.isin(row, self.free_values)].reshape(len(values), -1)
        labels = np.tile(np.arange(MAX_SIZE, dtype=np.uint8), (len(values), 1))
        np.put_along_axis(labels, in_order, np.array(self.free_values, np.uint8), axis=1)
        return np.take_along_axis(labels, values, axis=1)

    def _starts(self) -> Iterator[str]:
        blanks = [cell for cell in self.row if self._puzzle[cell] == BLANK]
        for cells in combinations(blanks, len(self.free_values)):
            symbols = list(self._puzzle)
            for cell, value in zip(cells, self.free_values, strict=True):
                symbols[cell] = SYMBOLS[value + 1]
            yield "".join(symbols)
