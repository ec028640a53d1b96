"""Replaces a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from twinsudoku.base.errors import writing_to


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` once it is complete."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with writing_to(path), draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            draft.replace(path)
        except OSError as error:  # name the file that the user knows
            raise OSError(error.errno, error.strerror, path) from None
    finally:
        draft.unlink(missing_ok=True)
