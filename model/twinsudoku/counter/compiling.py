"""Tells the user when a first run has to compile the kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from twinsudoku.kernels.jit import CACHE

Notify = Callable[[str], None]


@contextmanager
def announcing_compilation(notify: Notify | None) -> Iterator[None]:
    with event.install_listener("numba:compile", _Announcer(notify)):
        yield


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, notify: Notify | None) -> None:
        self._notify = notify

    def on_start(self, _: Any) -> None:
        if self._notify:
            kept = f"kept in {CACHE}" if CACHE else "not kept, since no cache folder can be written"
            self._notify(f"Compiling the solver for this machine: up to half a minute, {kept}")
            self._notify = None

    def on_end(self, _: Any) -> None:
        pass
