"""The failures that are the user's to mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


def located(message: str, line: int | None, source: str = "") -> str:
    """Put the place in front of a message, as in `a.txt, line 3: ...`."""
    place = ", ".join(filter(None, [source, f"line {line}" if line else ""]))
    return f"{place}: {message}" if place else message


class InputError(ValueError):
    """Bad input or settings. The message is one line: where, and the cause."""

    def __init__(self, cause: str, line: int | None = None, source: str = "") -> None:
        super().__init__(cause)
        self.cause, self.line, self.source = cause, line, source

    def __str__(self) -> str:
        return located(self.cause, self.line, self.source)


class OutOfTimeError(Exception):
    """A limit ended the work before there was an answer. It does not mean that none exists."""


@contextmanager
def writing_to(path: str | PathLike[str]) -> Iterator[None]:
    """Name the file in an `OSError`, as a failed `open` does and a failed `write` does not."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or path
        raise
