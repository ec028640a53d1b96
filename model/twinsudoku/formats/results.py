"""Results as JSON objects, one a line."""

import json
import os
from collections.abc import Iterator
from dataclasses import MISSING, fields
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

from twinsudoku.errors import InputError
from twinsudoku.formats.source import brief, load_json, on_line, open_file
from twinsudoku.result import Result

__all__ = ["FORMAT", "read_results", "result_from_dict", "result_to_dict"]

FORMAT = 1
_FIELDS = [field for field in fields(Result) if field.name != "trace"]
_TYPES = get_type_hints(Result)
_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    type(None): "null",
}


def result_to_dict(result: Result) -> dict[str, Any]:
    return {"format": FORMAT} | {field.name: getattr(result, field.name) for field in _FIELDS}


def result_from_dict(data: object) -> Result:
    """Check the type of every field. Whether the result is true is for `verify` to say."""
    if not isinstance(data, dict):
        raise InputError(f"a result must be a JSON object, not {brief(data)}")
    version = data.get("format")
    if type(version) is not int or version < 1:
        raise InputError(f'a result needs "format": {FORMAT}, and this has {brief(version)}')
    if version > FORMAT:
        raise InputError(f"this result has format {version}, which needs a newer twinsudoku")
    for field in _FIELDS:
        kind = _TYPES[field.name]
        if field.name not in data:
            if field.default is MISSING:
                raise InputError(f"the result has no {field.name!r}")
        elif not _is_of(kind, data[field.name]):
            raise InputError(f"{field.name} must be {_spell(kind)}, not {brief(data[field.name])}")
    return Result(**{field.name: data[field.name] for field in _FIELDS if field.name in data})


def read_results(source: str | os.PathLike[str]) -> Iterator[tuple[int, Result, object]]:
    """Yield each result of a JSON Lines file, or of `-`, between its line's number and its link."""
    with open_file(source) as file, file.blamed():
        for number, line in file.lines():
            if line.strip():
                with on_line(number):
                    result = result_from_dict(data := load_json(line))
                yield number, result, cast(dict[str, object], data).get("link")


def _is_of(kind: Any, value: object) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if get_args(kind):
        return any(_is_of(choice, value) for choice in get_args(kind))
    return type(value) is kind or (kind is float and type(value) is int)


def _spell(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(map(json.dumps, get_args(kind)))
    if get_args(kind):
        return " or ".join(map(_spell, get_args(kind)))
    return _TYPE_NAMES[kind]
