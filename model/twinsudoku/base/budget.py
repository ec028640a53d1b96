"""When to stop: on the clock, on counted work, or on request."""

import math
import threading
import time
from typing import Self

from twinsudoku.base.errors import OutOfTimeError

_SECONDS_AFTER_A_STOP = 0.5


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
        self._payer: Budget | None = None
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
        part._parent = part._payer = self
        return part

    def share(self, fraction: float) -> Self:
        return self.part(seconds=fraction * self.seconds_left, work=fraction * self.work_left)

    def shorten(self, fraction: float) -> None:
        """Keep so much of its own limits."""
        self._seconds, self._work = fraction * self._seconds, fraction * self._work

    def overtime(self, least: float) -> Self:
        """Return what is left, but at least so much, for work that a result cannot do without.

        It is charged to this budget. After a stop it is a moment long, whatever the limits.
        """
        if self.stopped:
            extra = type(self)(_SECONDS_AFTER_A_STOP)
        else:
            extra = type(self)(
                max(self.seconds_left, least), max(self.work_left, least), self._stop
            )
        extra._payer = self
        return extra

    def spend(self, work: float) -> None:
        with self._lock:
            self.spent += work
        if self._payer:
            self._payer.spend(work)

    @property
    def spent_in_all(self) -> float:
        """By the whole run that this budget is a part of."""
        return self._payer.spent_in_all if self._payer else self.spent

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
