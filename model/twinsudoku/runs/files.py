"""What all stored files share: a format number."""

import json
from pathlib import Path
from typing import Any

from twinsudoku.base.errors import InputError
from twinsudoku.base.files import replacing

FORMAT = 1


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
