"""Which kind of symmetry gets the next run. Nothing tells the good ones in advance but trying.

The kinds come round in turn for a *trial*: a run that ends as soon as it falls behind the others.
The rest of the time goes to the kinds whose full runs have ended highest.
"""

import math
import random
import threading
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from twinsudoku.pair.symmetry import Symmetry

_FIRST_ROUND_SHARE, _LATER_SHARE = 0.4, 0.1
"""Of the work, for trials."""
_SHARE_THAT_GOES_ON = 0.4
"""Of the trials that reach a hurdle."""


class Fixture(NamedTuple):
    symmetry: Symmetry
    is_trial: bool
    round: int
    """How often every kind has had its trial."""


class League:
    """Shared by the workers."""

    def __init__(self, kinds: Iterator[Symmetry | None]) -> None:
        self._unlisted, self._kinds = kinds, list[Symmetry]()
        self._round = self._later_trials = 0
        self._owed_to_trials = 0.0
        self._tops: dict[Symmetry, list[int]] = {}
        self._at_hurdle: defaultdict[int, list[int]] = defaultdict(list)
        self._lock = threading.Lock()

    @property
    def is_empty(self) -> bool:
        return self._round > 0 and not self._kinds

    @property
    def is_in_first_round(self) -> bool:
        return self._round == 0

    def choose(self, rng: random.Random) -> Fixture | None:
        """Return `None` after a short piece of work that brought no run."""

        def hope(symmetry: Symmetry) -> float:
            tops = self._tops[symmetry]
            return sum(tops) / len(tops) + rng.gauss(0, 0.4 + 1 / math.sqrt(len(tops)))

        with self._lock:
            if self._tops and self._owed_to_trials < 0:
                return Fixture(max(self._tops, key=hope), False, self._round)
            symmetry = self._next_in_turn()
            return Fixture(symmetry, True, self._round) if symmetry else None

    def note_work(self, fixture: Fixture, work: float) -> None:
        share = _LATER_SHARE if self._round else _FIRST_ROUND_SHARE
        with self._lock:
            self._owed_to_trials += work * (share - fixture.is_trial)

    def keeps_pace(self, hurdle: int, top: int) -> bool:
        """Say whether a trial is among the better ones that have come this far."""
        with self._lock:
            others = self._at_hurdle[hurdle]
            ahead = len(others) - bisect_left(others, top + 1)
            insort(others, top)
            return ahead <= _SHARE_THAT_GOES_ON * len(others)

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
