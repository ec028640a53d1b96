"""Standard output, made to name itself when a write fails."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from twinsudoku.base.errors import InputError

_NAME = "standard output"


@contextmanager
def standard_output() -> Iterator[None]:
    """Everything is flushed by the end of the block, so that no failure is left for the exit."""
    if sys.stdout is None:
        raise InputError(f"{_NAME}: it is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stdout(_Named(sys.stdout)) as output:
        try:
            yield
        finally:
            output.flush()


class _Named:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text)
        except OSError as error:
            self._give_up(error)
            raise

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)
            raise

    def _give_up(self, error: OSError) -> None:
        error.filename = _NAME
        # Python flushes once more at exit: let that succeed.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
