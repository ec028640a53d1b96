"""When to stop: on the clock, on counted work, or on request."""

import math
import threading
import time
from typing import Self

from twinsudoku.errors import OutOfTimeError


def first_pass_share(size: int) -> float:
    """Return the share of a limit that goes to finding the pair. Thinning gets the rest."""
    return 0.95 if size <= 9 else 0.9


class Budget:
    """Seconds and work that several threads may draw on. `None` means no limit."""

    def __init__(
        self,
        seconds: float | None = None,
        work: float | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        self._began = time.monotonic()
        self._seconds = math.inf if seconds is None else seconds
        self._work = math.inf if work is None else work
        self._stop = stop
        self._parent: Budget | None = None
        self._lock = threading.Lock()
        self.spent = 0.0

    def part(
        self,
        *,
        seconds: float | None = None,
        work: float | None = None,
        stop: threading.Event | None = None,
    ) -> Self:
        """Return a budget that draws on this one, and also ends on limits of its own."""
        part = type(self)(seconds, work, stop)
        part._parent = self
        return part

    def spend(self, work: float) -> None:
        with self._lock:
            self.spent += work
        if self._parent:
            self._parent.spend(work)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def seconds_left(self) -> float:
        left = self._seconds - self.elapsed
        return min(left, self._parent.seconds_left) if self._parent else left

    @property
    def work_left(self) -> float:
        left = self._work - self.spent
        return min(left, self._parent.work_left) if self._parent else left

    @property
    def stopped(self) -> bool:
        return bool((self._stop and self._stop.is_set()) or (self._parent and self._parent.stopped))

    @property
    def exhausted(self) -> bool:
        return self.stopped or self.work_left <= 0 or self.seconds_left <= 0

    def check(self) -> None:
        if self.exhausted:
            raise OutOfTimeError("the limit was reached before there was an answer")
