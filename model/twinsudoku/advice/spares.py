"""Which givens and rules can each go alone, with the solutions unchanged."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from twinsudoku.advice.breaches import breaches
from twinsudoku.advice.census import Census, allowances
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import SYMBOLS, filled_cells, with_cell
from twinsudoku.base.turns import Task
from twinsudoku.core.board import Board, Rule
from twinsudoku.core.clues import local_rules
from twinsudoku.counter.counter import WORK_PER_CONSTRAINT, Counter
from twinsudoku.counter.triage import first_solutions
from twinsudoku.rules import compile_rules
from twinsudoku.rules.compiler import with_constraint
from twinsudoku.rules.primitives import Constraint, Constraints

_Case = tuple[Callable[[], Counter], str]
"""A counter to be built, and a puzzle for it."""


class Spares:
    """For a board without `across` and `code` rules."""

    def __init__(self, board: Board, census: Census) -> None:
        self._board, self._census, self._budget = board, census, census.budget
        self.givens: dict[int, bool | None] = dict.fromkeys(filled_cells(board.givens))
        """Whether each can go, or `None` while that is undecided."""
        self.rules: dict[Rule, bool | None] = dict.fromkeys(local_rules(board.rules))

    def tasks(self) -> list[Task[None]]:
        return [*map(self._given, self.givens), *map(self._rule, self.rules)]

    def _given(self, cell: int) -> Task[None]:
        givens = self._board.givens
        others = SYMBOLS[1 : self._board.size + 1].replace(givens[cell], "")
        cases = [(lambda: self._census.counter, with_cell(givens, cell, each)) for each in others]
        self.givens[cell] = yield from self._have_no_solution(cases)

    def _rule(self, rule: Rule) -> Task[None]:
        with suppress(InputError):  # a question too large to compile stays undecided
            self.rules[rule] = yield from self._is_spare(rule)

    def _is_spare(self, rule: Rule) -> Task[bool]:
        """Its loss may also forbid something, as that of a dot does under a negative rule."""
        board, ours = self._board, self._census.counter.constraints
        theirs = compile_rules(board.size, tuple(each for each in board.rules if each != rule))
        self._budget.spend(len(theirs.items) * WORK_PER_CONSTRAINT)
        if solutions := self._census.all_solutions:
            return (yield from self._leave_just(solutions, theirs))
        cases = [
            (partial(self._counter, obeyed, breach), board.givens)
            for wanted, obeyed in ((ours, theirs), (theirs, ours))
            for breach in breaches(wanted, obeyed)
        ]
        return (yield from self._have_no_solution(cases))

    def _counter(self, constraints: Constraints, extra: Constraint) -> Counter:
        self._budget.spend(len(constraints.items) * WORK_PER_CONSTRAINT)
        return Counter(with_constraint(constraints, extra))

    def _have_no_solution(self, cases: Sequence[_Case]) -> Task[bool]:
        work = allowances()
        while cases:
            undecided, allowance = [], next(work)
            for build, puzzle in cases:
                try:
                    if first_solutions(build(), puzzle, 1, self._budget.part(work=allowance)):
                        return False
                except OutOfTimeError:
                    undecided.append((build, puzzle))
                yield None
            cases = undecided
        return True

    def _leave_just(self, solutions: set[str], constraints: Constraints) -> Task[bool]:
        """One listing is far cheaper than a counter for each breach. A stranger ends it."""
        counter, listed = Counter(constraints), 0
        counter.begin(self._board.givens)
        while not counter.finished:
            if len(block := counter.advance(listed + 1, self._budget)):
                if not solutions.issuperset(counter.encoding.unpack(block)):
                    return False
                listed += len(block)
            yield None
        return listed == len(solutions)
