"""Tells the user when a first run has to compile the kernels, and when they cannot be kept."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from twinsudoku.jit.cache import CACHE, failed_writes

Notify = Callable[[str], None]


@contextmanager
def announcing_compilation(notify: Notify | None) -> Iterator[None]:
    with event.install_listener("numba:compile", _Announcer(notify)):
        yield
    if notify and failed_writes:
        notify(f"notice: {failed_writes[0]}; the next run will compile again")
        failed_writes.clear()


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, notify: Notify | None) -> None:
        self._notify = notify

    def on_start(self, _: Any) -> None:
        if self._notify:
            kept = f"kept in {CACHE}" if CACHE else "not kept, since no cache folder can be written"
            self._notify(f"Compiling the solver for this machine: 10 to 20 seconds, {kept}")
            self._notify = None

    def on_end(self, _: Any) -> None:
        pass
