"""What all stored files share: a format number, and being replaced whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from twinsudoku.errors import InputError, writing_to

FORMAT = 1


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


def write_record(path: Path, fields: dict[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"format": FORMAT} | fields, indent=2).encode() + b"\n")


def read_record(path: Path) -> dict[str, Any]:
    """Return a stored JSON object, or an empty one if it is missing or damaged."""
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return {}
    if not isinstance(record, dict):
        return {}
    refuse_later_format(record, path)
    return record


def refuse_later_format(record: dict[str, Any], path: Path, latest: int = FORMAT) -> None:
    """Keep a later release's work from being taken for damage, and overwritten."""
    number = record.get("format")
    if isinstance(number, int) and number > latest:
        raise InputError(
            f"{path}: format {number} is from a later release; "
            "upgrade twinsudoku or choose another --out"
        )
