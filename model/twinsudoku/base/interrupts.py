"""Ctrl-C and SIGTERM, which mean the same to every command."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

SIGNALS = (signal.SIGINT, signal.SIGTERM)

_ECHO_SECONDS = 1.0
"""Signals this close are one request: `timeout` sends to its command, and then to the group."""


class Interruption:
    """The first signal that a command got, and who is to hear of it."""

    def __init__(self) -> None:
        self.signal: int | None = None
        self.stop: threading.Event | None = None
        self._heard_at = 0.0

    def hear(self, number: int, _frame: object) -> None:
        if self.signal is None:
            self.signal, self._heard_at = number, time.monotonic()
            if self.stop is None:
                raise KeyboardInterrupt
            self.stop.set()
        elif time.monotonic() - self._heard_at >= _ECHO_SECONDS:
            raise KeyboardInterrupt


_this_thread = threading.local()


@contextmanager
def heeding_signals() -> Iterator[Interruption]:
    """Make both signals raise `KeyboardInterrupt`. Only the main thread can hear them."""
    interruption = _this_thread.interruption = Interruption()
    with ExitStack() as stack:
        stack.callback(delattr, _this_thread, "interruption")
        if threading.current_thread() is threading.main_thread():
            for number in SIGNALS:
                stack.callback(signal.signal, number, signal.signal(number, interruption.hear))
        yield interruption


@contextmanager
def deferring_interrupt() -> Iterator[threading.Event]:
    """Let a first signal only set an event, so that the block can save its best so far.

    `KeyboardInterrupt` follows at the end of the block, or at once on a second request.
    """
    interruption = getattr(_this_thread, "interruption", None) or Interruption()
    stop = interruption.stop = threading.Event()
    try:
        if interruption.signal:  # raised inside a finaliser or a callback from C, and dropped there
            raise KeyboardInterrupt
        yield stop
    finally:
        interruption.stop = None
    if stop.is_set():
        raise KeyboardInterrupt
