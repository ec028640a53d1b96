"""Checks on what a caller passes in. NumPy's numbers count as Python's."""

import math
import reprlib
import sys
from types import UnionType
from typing import Any, get_args

from twinsudoku.base.errors import InputError


def check_type(name: str, value: object, kind: type | UnionType) -> None:
    """Refuse a caller's argument that is not of this class, or of a union such as `A | None`."""
    if not isinstance(value, kind):
        kinds = get_args(kind) if isinstance(kind, UnionType) else (kind,)
        names = (each.__name__.replace("NoneType", "None") for each in kinds)
        raise InputError(f"{name} must be of type {' or '.join(names)}, not {reprlib.repr(value)}")


def as_limit(name: str, value: object) -> float:
    """Return seconds or work as a plain Python number."""
    number = plain_value(value)
    is_number = isinstance(number, int | float) and not isinstance(number, bool)
    if not (is_number and 0 < number <= sys.float_info.max):
        raise InputError(f"{name} must be a number above 0, not {reprlib.repr(number)}")
    return float(number)


def as_whole(name: str, value: object, least: int, most: float = math.inf) -> int:
    number = plain_value(value)
    if isinstance(number, bool) or not isinstance(number, int) or not least <= number <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {span}, not {reprlib.repr(number)}")
    return number


def check_limit(name: str, value: object) -> float | None:
    """As `as_limit`, for an argument that may be left out."""
    return None if value is None else as_limit(name, value)


def check_whole(name: str, value: object, least: int, most: float = math.inf) -> int | None:
    """As `as_whole`, for an argument that may be left out."""
    return None if value is None else as_whole(name, value, least, most)


def check_choice(name: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {reprlib.repr(value)}")
    return value


def plain_value(value: Any) -> Any:
    """Return Python's own value for one of NumPy's, without the time it takes to import NumPy."""
    if isinstance(value, list):
        return [plain_value(item) for item in value]
    return value.tolist() if type(value).__module__ == "numpy" else value
