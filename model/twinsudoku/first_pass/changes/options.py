"""What a board can lose, and what it can gain."""

from collections.abc import Iterable

import numpy as np

from twinsudoku.base.grid import BLANK, SYMBOLS, filled_cells, with_cell
from twinsudoku.core.clues import Clue, Clues
from twinsudoku.core.question import Question
from twinsudoku.counter import Counter
from twinsudoku.counter.encoding import digits_of, fact_buffer, grid_buffer
from twinsudoku.rules.facts import Facts


class Options:
    """A *gain* is one digit in a blank cell, or one mark. It is known by its number, digits first.

    A *loss* is a rule of the board, or an orbit that has a given.
    """

    def __init__(self, question: Question) -> None:
        self.question, givens, size = question, question.givens, question.size
        given = set(filled_cells(givens))
        blanks = sorted(question.eligible - given)
        self._cells = np.repeat(blanks, size).astype(int)
        self._digits = np.tile(np.arange(1, size + 1), len(blanks))
        self._marks = [mark for marks in question.marks for mark in marks]
        self.mark_facts = Facts.of(question.layout, question.marks)
        edges = [edge for edge, marks in enumerate(question.marks, size**2) for _ in marks]
        self.places = np.array([*self._cells, *edges], int)
        """Of each gain: its cell, or a number for its edge. A place has room for one."""
        lacks = [len(set(question.orbits[cell]) - given) for cell in self._cells]
        lacks += [len(question.edges.orbits[edge - size**2]) for edge in edges]
        self.costs = np.array(lacks, int)
        """Of each gain, with the others that the symmetry adds to it."""
        digits = "".join(s if c in question.eligible else BLANK for c, s in enumerate(givens))
        self.board = Clues(digits, question.droppable)
        """Without the givens that can be no clues."""
        orbits = sorted({question.orbits[c] for c in given & question.eligible - question.required})
        self.partial = [Clue(orbit) for orbit in orbits if not given.issuperset(orbit)]
        """These orbits must be lost, or else be filled up."""
        own = [*map(Clue, orbits), *(Clue(rules=(rule,)) for rule in question.droppable)]
        self.losses = own if question.mode == "first" else self.partial
        """To lose a clue that both grids hold gains nothing."""

    def without(self, losses: Iterable[Clue]) -> Clues:
        return self.board.without(*losses)

    def with_gain(self, clues: Clues, gain: int) -> Clues:
        if gain >= len(self._cells):
            return Clues(clues.digits, (*clues.rules, self._marks[gain - len(self._cells)]))
        symbol = SYMBOLS[self._digits[gain]]
        return Clues(with_cell(clues.digits, int(self._cells[gain]), symbol), clues.rules)

    def among(self, clues: Clues) -> np.ndarray:
        """Say of each gain whether it is one of these clues."""
        digits, rules = digits_of([clues.digits])[0], set(clues.rules)
        marks = np.array([mark in rules for mark in self._marks], bool)
        return np.concatenate([digits[self._cells] == self._digits, marks])

    def owed(self, clues: Clues) -> list[int]:
        """Return the empty places that the symmetry or the pattern needs a gain in."""
        question = self.question
        needed = set(question.required)
        if question.wishes.symmetry:
            needed.update(*(question.orbits[cell] for cell in filled_cells(clues.digits)))
        edges = [question.size**2 + edge for edge in question.edges.bare_images(clues.rules)]
        return sorted(cell for cell in needed if clues.digits[cell] == BLANK) + edges

    def rows(self, grids: list[str], counter: Counter) -> np.ndarray:
        """Return a row for each grid: whether each gain holds in it, and then its digits."""
        digits, facts = digits_of(grids), counter.facts
        columns = [digits[:, self._cells] == self._digits]
        if self._marks:
            packed, held = grid_buffer(len(grids)), fact_buffer(len(grids), facts.vectors)
            packed[:] = counter.encoding.pack(grids)
            counter.note_facts(packed, range(len(grids)), held)
            bits = np.unpackbits(held.view(np.uint8).reshape(len(grids), -1), 1, bitorder="little")
            columns.append(bits[:, [facts.bits[mark] for mark in self._marks]])
        return np.hstack([*columns, digits])
