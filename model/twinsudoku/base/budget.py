"""When to stop: on the clock, on counted work, or on request."""

import math
import threading
import time
from typing import Self

from twinsudoku.base.errors import OutOfTimeError

_SECONDS_AFTER_A_STOP = 0.5
_SPENDING = threading.Lock()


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
        self._within: tuple[Budget, ...] = ()
        """The budgets whose limits end it too."""
        self._payers: tuple[Budget, ...] = ()
        """Those that are charged with it. The last is the whole run's."""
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
        part._within, part._payers = (self, *self._within), (self, *self._payers)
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
        extra._payers = (self, *self._payers)
        return extra

    def spend(self, work: float) -> None:
        with _SPENDING:
            self.spent += work
            for payer in self._payers:
                payer.spent += work

    @property
    def spent_in_all(self) -> float:
        """By the whole run that this budget is a part of."""
        return (self, *self._payers)[-1].spent

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def seconds_left(self) -> float:
        now = time.monotonic()
        return min([each._seconds - (now - each._began) for each in (self, *self._within)])

    @property
    def work_left(self) -> float:
        return min([each._work - each.spent for each in (self, *self._within)])

    @property
    def stopped(self) -> bool:
        return any(each._stop and each._stop.is_set() for each in (self, *self._within))

    @property
    def exhausted(self) -> bool:
        now = time.monotonic()
        for each in (self, *self._within):
            is_spent = each.spent >= each._work or now - each._began >= each._seconds
            if is_spent or (each._stop and each._stop.is_set()):
                return True
        return False

    def check(self) -> None:
        if self.exhausted:
            raise OutOfTimeError("the limit was reached before there was an answer")
