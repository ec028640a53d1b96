"""Shares the model's pairs among workers, by digits that the second grid holds or lacks."""

import threading
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.core.standing import Standing
from twinsudoku.cpsat.refills import CellDigit

_POLL_SECONDS = 0.005

Choice = tuple[CellDigit, bool]
"""Whether the second grid holds this digit."""


@dataclass(frozen=True, eq=False)
class Region:
    choices: tuple[Choice, ...]
    bound: int
    """No admissible twin pair of the model in this region is more distant, proved."""


class Regions:
    """Together the open ones hold every pair of the model that could beat the best."""

    def __init__(
        self, standing: Standing, workers: int, digits: list[CellDigit], sample: np.ndarray
    ) -> None:
        """A region is split at the one of `digits` that best halves its part of some seconds."""
        self._standing, self._workers = standing, workers
        self._digits, self._sample = digits, sample
        self._changed = threading.Condition()
        self._waiting = deque([Region((), standing.bound)])
        self._held: set[Region] = set()

    def take(self, budget: Budget) -> Region | None:
        """Wait for a region. Return `None` if the budget ends first, or if none is left."""
        with self._changed:
            while self._held and not (self._waiting or budget.exhausted):
                self._changed.wait(_POLL_SECONDS)
            if not self._waiting:
                return None
            while len(self._waiting) + len(self._held) < self._workers and self._split():
                pass
            self._held.add(region := self._waiting.popleft())
            return region

    def give_back(self, region: Region, bound: int) -> None:
        with self._changed:
            self._held.remove(region)
            self._waiting.append(replace(region, bound=min(bound, region.bound)))
            known = self._standing.differing
            self._waiting = deque(each for each in self._waiting if each.bound > known)
            bounds = [each.bound for each in (*self._waiting, *self._held)]
            self._standing.tighten(max([known, *bounds]), "cpsat")
            self._changed.notify_all()

    def _split(self) -> bool:
        region, sample = self._waiting[0], self._sample
        for (cell, digit), holds in region.choices:
            sample = sample[(sample[:, cell] == digit) == holds]
        chosen = {choice for choice, _ in region.choices}
        if not (digits := [each for each in self._digits if each not in chosen]):
            return False
        cells, values = np.transpose(digits)
        holding = (sample[:, cells] == values).sum(axis=0)
        halving = digits[np.argmin(abs(2 * holding - len(sample)))]
        self._waiting.popleft()
        for holds in (True, False):
            self._waiting.append(replace(region, choices=(*region.choices, (halving, holds))))
        return True
