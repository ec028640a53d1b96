"""The failures that are the user's to mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class InputError(ValueError):
    """Bad input or settings. The message is one line: where, and the cause."""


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
