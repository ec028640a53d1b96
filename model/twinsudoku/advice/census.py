"""What is known of a board's solutions: how many there are, and which digits they hold where."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS, with_cell
from twinsudoku.base.turns import Task
from twinsudoku.counter import Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules.primitives import Constraints, members

ENOUGH = 3
"""A digit that so many solutions hold is a candidate and no addition, so nothing is left to ask."""

_SHORT_LIST = 5000
_HEAD_START, _HEAD_START_SHARE = 0.5, 0.25
"""A short list answers everything, so the listing runs alone for this much work, or share."""
_WORK_PER_CELL_READ = 2e-8
_FIRST_TRY = 0.002


def allowances() -> Iterator[float]:
    """Yield the work for each try of a search that has to start afresh."""
    return (_FIRST_TRY * 4**tries for tries in count())


class Census:
    """Each solution, however it was found, is a witness for the digit in every one of its cells."""

    def __init__(self, constraints: Constraints, givens: str, budget: Budget) -> None:
        self.givens, self.budget = givens, budget
        self.counter = Counter(constraints)
        """For searches that end within a turn."""
        self.witnesses: list[dict[str, list[str]]] = [
            {symbol: [] for symbol in _conceivable(constraints, givens, cell)}
            for cell in range(len(givens))
        ]
        """For each cell and digit, up to `ENOUGH` solutions. A digit that is missing has none."""
        self.open = [set(digits) for digits in self.witnesses]
        """For each cell, the digits that have too few witnesses so far, and may have more."""
        self.exact = False
        self.all_solutions: set[str] | None = None
        """Once they are known, if they are few."""
        self._listed = 0

    @property
    def solutions(self) -> int:
        """At least so many."""
        known = {grid for digits in self.witnesses for grids in digits.values() for grid in grids}
        return max(self._listed, len(known))

    def has_a_solution(self) -> bool:
        """Raise `OutOfTimeError` if that cannot be found out."""
        grids = first_solutions(self.counter, self.givens, 1, self.budget)
        self._note(grids)
        if not grids:
            self._close(set())
        return bool(grids)

    def listing(self, limit: int) -> Task[None]:
        counter, kept = Counter(self.counter.constraints), set[str]()
        alone = self.budget.share(_HEAD_START_SHARE).part(work=_HEAD_START)
        counter.begin(self.givens)
        while not (counter.finished or self.exact) and self._listed < limit:
            block = counter.advance(limit - self._listed, alone)
            self._listed += len(block)
            is_short = self._listed <= _SHORT_LIST
            if len(block) and (is_short or any(self.open)):
                self._note(grids := counter.encoding.unpack(block))
                kept.update(grids if is_short else ())
            if alone.exhausted or not is_short:
                alone = self.budget
            if alone is self.budget:
                yield None
        if counter.finished and self._listed < limit:
            self._close(kept if self._listed <= _SHORT_LIST else None)

    def digit_tasks(self) -> list[Task[None]]:
        return [
            self._digit(cell, symbol)
            for cell, digits in enumerate(self.witnesses)
            for symbol in digits
        ]

    def _digit(self, cell: int, symbol: str) -> Task[None]:
        """One solution is sought first, since it proves the candidate even if no more are found."""
        puzzle, work = with_cell(self.givens, cell, symbol), allowances()
        while symbol in self.open[cell]:
            allowance = self.budget.part(work=next(work))
            with suppress(OutOfTimeError):
                while symbol in self.open[cell]:
                    wanted = ENOUGH if self.witnesses[cell][symbol] else 1
                    self._note(grids := first_solutions(self.counter, puzzle, wanted, allowance))
                    if len(grids) < wanted:
                        self._settle(cell, symbol)
            yield None

    def _settle(self, cell: int, symbol: str) -> None:
        """Its witnesses are all that it has. If that goes for the whole cell, none is unseen."""
        self.open[cell].discard(symbol)
        lists = self.witnesses[cell].values()
        if not self.open[cell] and all(len(grids) < ENOUGH for grids in lists):
            self._close({grid for grids in lists for grid in grids})

    def _note(self, grids: list[str]) -> None:
        text, cells = "".join(grids), len(self.givens)
        self.budget.spend(len(text) * _WORK_PER_CELL_READ)
        for cell, wanted in enumerate(self.open):
            column = text[cell::cells] if wanted else ""
            for symbol in [symbol for symbol in wanted if symbol in column]:
                known, place = self.witnesses[cell][symbol], -1
                while len(known) < ENOUGH and (place := column.find(symbol, place + 1)) >= 0:
                    if grids[place] not in known:
                        known.append(grids[place])
                if len(known) == ENOUGH:
                    wanted.discard(symbol)

    def _close(self, all_solutions: set[str] | None) -> None:
        """Every solution has been seen."""
        self.exact, self.all_solutions = True, all_solutions
        for digits in self.open:
            digits.clear()


def _conceivable(constraints: Constraints, givens: str, cell: int) -> list[str]:
    """Return the digits that neither the cell's domain nor a given that it sees rules out."""
    if givens[cell] != BLANK:
        return [givens[cell]]
    seen = {givens[peer] for peer in members(constraints.peers[cell])}
    allowed = (SYMBOLS[value + 1] for value in members(constraints.candidates[cell]))
    return [symbol for symbol in allowed if symbol not in seen]
