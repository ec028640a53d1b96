"""Turns the search's goal from distance to fewer clues."""

import numpy as np

from twinsudoku.base.grid import BLANK
from twinsudoku.core.clues import Clues
from twinsudoku.fewest.leanest import Leanest
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.search.kernels.paring import PARE


class LeanGoal(Goal):
    """One worker's copy. The kernels' `paring` says how a pair is scored."""

    def __init__(self, leanest: Leanest, par: int) -> None:
        super().__init__(leanest.standing)
        self._leanest, self._par = leanest, par
        record = self._record
        record["enough"], record["par"], record["pare_at"] = leanest.enough, par, PARE.address

    @property
    def best(self) -> int:
        return self._leanest.enough + self._par - self.lead()[1].size

    def lead(self) -> tuple[str, Clues]:
        """The search does not count the board's rules where both grids must obey them."""
        pair, draft = self._leanest.best
        facts = self._standing.question.facts.bits
        return pair[0], Clues(draft.clues.digits, tuple(r for r in draft.clues.rules if r in facts))

    @property
    def _to_beat(self) -> int:
        return self.best

    def _allow_for(self, distance: int) -> None:
        """A score says nothing of the bound."""

    def _offer(self, slot: int) -> None:
        pair, question = self._pair_in(slot), self._standing.question
        common = question.common_clues(*pair)
        assert common
        bits = np.unpackbits(self._record["kept_clues"][slot].view(np.uint8), 1, bitorder="little")
        shown, held = bits[0, self._encoding.positions], bits[1:].ravel()
        digits = "".join(
            s if is_shown else BLANK for s, is_shown in zip(pair[0], shown, strict=True)
        )
        facts = question.facts.bits
        rules = tuple(rule for rule in common.rules if rule not in facts or held[facts[rule]])
        self._leanest.offer(pair, Clues(digits, rules))
