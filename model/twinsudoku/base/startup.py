"""Makes a process's big imports cheaper."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting_up() -> Iterator[None]:
    """Spare the collector from walking, again and again, the objects that big imports create."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
