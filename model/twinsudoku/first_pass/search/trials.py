"""Which kind of symmetry gets the next run. Nothing tells the good ones in advance but trying.

The kinds come round in turn for a *trial*: a run that ends as soon as it falls behind the others.
The rest of the time goes to the kinds whose full runs have ended highest. Until one has ended it
goes to the first kind, which is the likeliest.
"""

import math
import random
import threading
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from twinsudoku.symmetry.mirrors import Symmetry

_FIRST_ROUND_SHARE, _LATER_SHARE = 0.25, 0.1
"""Of the work, for trials."""
_WEARINESS = 0.3
"""Ending high does not show that a kind can go higher, so each loses hope with its runs."""


class Run(NamedTuple):
    symmetry: Symmetry
    is_trial: bool
    round: int
    """How often every kind has had its trial."""


class Trials:
    """Shared by the workers."""

    def __init__(self, kinds: Iterator[Symmetry | None], leaders: int = 3) -> None:
        """So many kinds set the pace. The first so many get their runs before any gets a second."""
        self._leaders = leaders
        self._unlisted, self._kinds = kinds, list[Symmetry]()
        self._round = self._later_trials = 0
        self._owed_to_trials = 0.0
        self._tops: dict[Symmetry, list[int]] = {}
        self._paces: defaultdict[int, dict[Symmetry, int]] = defaultdict(dict)
        self._lock = threading.Lock()

    @property
    def is_empty(self) -> bool:
        return self._round > 0 and not self._kinds

    @property
    def is_in_first_round(self) -> bool:
        return self._round == 0

    def choose(self, rng: random.Random) -> Run | None:
        """Return `None` after a short piece of work that brought no run."""

        def hope(symmetry: Symmetry) -> float:
            tops = self._tops[symmetry]
            doubt = rng.gauss(0, 0.3 + 0.4 / math.sqrt(len(tops)))
            return (fmean(tops) + max(tops)) / 2 + doubt - _WEARINESS * math.log(len(tops))

        with self._lock:
            if self._owed_to_trials < 0:
                favourite = max(self._tops, key=hope, default=self._kinds[0])
                return Run(favourite, False, self._round)
            symmetry = self._next_in_turn()
            is_trial = self._round > 0 or len(self._kinds) > 1
            return Run(symmetry, is_trial, self._round) if symmetry else None

    def note_work(self, run: Run, work: float) -> None:
        share = _LATER_SHARE if self._round else _FIRST_ROUND_SHARE
        with self._lock:
            if self._round or len(self._kinds) > self._leaders:
                self._owed_to_trials += work * (share - run.is_trial)

    def keeps_pace(self, symmetry: Symmetry, hurdle: int, top: int) -> bool:
        """Say whether a trial is among the leading kinds, as they last stood at this hurdle."""
        with self._lock:
            paces = self._paces[hurdle]
            paces[symmetry] = top
            return sum(other > top for other in paces.values()) < self._leaders

    def note_full_run(self, symmetry: Symmetry, top: int) -> None:
        with self._lock:
            self._tops.setdefault(symmetry, []).append(top)

    def _next_in_turn(self) -> Symmetry | None:
        if not self._round:
            for symmetry in self._unlisted:
                self._kinds += [symmetry] if symmetry else []
                return symmetry
            self._round = 1
        if not self._kinds:
            return None
        rounds, place = divmod(self._later_trials, len(self._kinds))
        self._round, self._later_trials = 1 + rounds, self._later_trials + 1
        return self._kinds[place]
