"""The Python side of `kernels.objections`."""

from collections.abc import Collection, Iterable

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.settings import Level
from twinsudoku.counter.encoding import SINGLES, digits_of, new_record, record_with_tail
from twinsudoku.counter.kernels.memory import MAX_SIZE, TICKS_PER_UNIT
from twinsudoku.counter.stream import add_families, fact_rows
from twinsudoku.logic.kernels.objections import CASE, RELATED, REVIEWER, TAKEN, UNFAIR, object_to
from twinsudoku.logic.steps import steps_for
from twinsudoku.rules import Rule
from twinsudoku.rules.across import coded_cells
from twinsudoku.rules.facts import Facts
from twinsudoku.rules.layout import default_box_height

_TIERS: dict[Level | None, int] = {None: 0, "singles": 3, "basic": 5, "tough": 5, "expert": 5}
"""Above `basic` it knows no further steps, so there a fair fork may escape it."""
_CALL_WORK = 4e-5  # of Python's own part in one call


class Reviewer:
    """Takes one pair at a time, so each thread needs its own."""

    def __init__(
        self,
        question: Question,
        rules: tuple[Rule, ...],
        facts: Facts,
        taken: Iterable[Pair] = (),
    ) -> None:
        """`rules` always hold. It objects to what the wishes forbid, and to pairs like `taken`."""
        self._facts, self._level, self._size = facts, question.wishes.logic, question.board.size
        steps = steps_for(question.layout, rules, facts)
        self._record, tail = record_with_tail(REVIEWER, steps.items.nbytes)
        tail[:] = steps.items.view(np.uint8)
        self._case = new_record(CASE)
        self._coded = set(coded_cells(question.board.rules))
        self._set_up_player(steps.tier_start)
        self._set_up_likeness()
        wishes = question.wishes
        self.checks = UNFAIR * bool(wishes.logic) | RELATED * wishes.unrelated
        self.waived = UNFAIR * wishes.has_high_ceiling
        """The objections that only steer the search."""
        self.tiers = _TIERS[wishes.logic]
        for count, pair in enumerate(taken):
            self._look_for(TAKEN, pair)
            self._record["taken"][count] = self._case["fingerprint"]
            self._record["taken_count"] = count + 1
            self.checks |= TAKEN

    @classmethod
    def of(cls, question: Question) -> "Reviewer":
        """Return one for the pairs of the first pass."""
        rules = question.fixed + (() if question.first_rules else question.droppable)
        return cls(question, rules, question.facts, question.taken)

    @property
    def address(self) -> int:
        """Of its record, for other kernels. They must not outlive it."""
        return int(self._record.base.ctypes.data)

    def objects(self, pair: Pair, clues: Clues) -> bool:
        return bool(self._look_for(self.checks & ~self.waived, pair, clues, self._level))

    def are_related(self, pair: Pair) -> bool:
        return bool(self._look_for(RELATED, pair))

    def fork(self, pair: Pair, clues: Clues, level: Level, budget: Budget) -> int | None:
        """Return a fair fork at this level. Both grids must have the clues."""
        is_unfair = self._look_for(UNFAIR, pair, clues, level)
        budget.spend(int(self._case["ticks"]) / TICKS_PER_UNIT + _CALL_WORK)
        return None if is_unfair else int(self._case["fork"])

    def finishes(self, grid: str, clues: Clues, level: Level, budget: Budget) -> bool:
        """Say whether the steps fill the grid with no fork at all."""
        self.fork((grid, grid), clues, level, budget)
        return not self._case["shortfall"]

    def shun(self, cells: Collection[int]) -> None:
        """Try forks there last. A fork names its digits, so one in a code comes later still."""
        order = sorted(range(self._size**2), key=lambda cell: (cell in self._coded, cell in cells))
        self._record["player"]["preferred"][: len(order)] = order

    def _look_for(
        self, checks: int, pair: Pair, clues: Clues | None = None, level: Level | None = None
    ) -> int:
        case, cells = self._case, self._size**2
        case["checks"], case["tiers"] = checks, _TIERS[level]
        case["values"][:, :cells] = digits_of(pair) - 1
        if clues:
            case["is_clue"][:cells] = [symbol != BLANK for symbol in clues.digits]
            case["facts"] = fact_rows(self._facts.mask(clues.rules))
        return object_to(self._record, case)

    def _set_up_player(self, tier_start: list[int]) -> None:
        player = self._record["player"]
        player["tier_start"] = tier_start
        self.shun(())
        player["solver"]["size"], player["solver"]["single"] = self._size, SINGLES
        add_families(player["solver"])

    def _set_up_likeness(self) -> None:
        likeness, size = self._record["likeness"], self._size
        height = default_box_height(size)
        likeness["size"], likeness["turns"] = size, 1 + (height**2 == size)
        band_widths = np.array([[height], [size // height], [1]])  # of rows, columns and digits
        likeness["band"] = (np.arange(MAX_SIZE) // band_widths).ravel()
