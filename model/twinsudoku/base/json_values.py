"""Values from a user's JSON, checked for their type."""

import json
import re
from typing import Any

from twinsudoku.base.errors import InputError

_NUMBER = re.compile(r"\s*(-?[0-9]{1,9})(\.0)?\s*")


def brief(value: object) -> str:
    """Quote something from a file, short enough for a one-line message."""
    text = repr(value) if isinstance(value, str) else json.dumps(value, default=repr)
    return text if len(text) <= 40 else f"{text[:37]}..."


def as_list(value: object, what: str) -> list[Any]:
    """Anything false, as an absent key is, stands for an empty list."""
    if value and not isinstance(value, list):
        raise InputError(f"{what} must be a list, not {brief(value)}")
    return value if isinstance(value, list) else []


def as_objects(value: object, what: str) -> list[dict[str, Any]]:
    entries = as_list(value, what)
    for entry in entries:
        if not isinstance(entry, dict):
            raise InputError(f"an entry must be an object, not {brief(entry)}")
    return entries


def as_number(value: object, what: str, span: range) -> int:
    """Take a whole number, also one that is spelt as text."""
    match = _NUMBER.fullmatch(str(value))
    if not match or int(match[1]) not in span:
        raise InputError(f"{what} must be from {span[0]} to {span[-1]}, not {brief(value)}")
    return int(match[1])
