"""Results as JSON objects, one a line."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import MISSING, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, cast, get_args, get_origin, get_type_hints

from twinsudoku.base.arguments import check_type
from twinsudoku.base.errors import InputError
from twinsudoku.base.files import replacing
from twinsudoku.base.json_values import brief
from twinsudoku.core.board import Board
from twinsudoku.core.clues import MARKS
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Shaping
from twinsudoku.formats.source import load_json, on_line, open_file

FORMAT = 3
"""Results are written in this format, and every earlier one is read."""
_FIELDS = sorted(
    (field for field in fields(Result) if field.compare),
    key=lambda field: field in fields(Shaping),
)
_TYPES = get_type_hints(Result)
_TYPE_NAMES = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    type(None): "null",
}


def result_to_dict(result: Result) -> dict[str, Any]:
    values = ((field.name, getattr(result, field.name)) for field in _FIELDS)
    lists = {name: list(value) if isinstance(value, tuple) else value for name, value in values}
    return {"format": FORMAT} | lists


def finished_puzzle(board: Board, result: Result) -> Board:
    """Return what a player gets: the puzzle with its own rules. The result must have one."""
    assert result.puzzle is not None
    rules: Any = puzzle_rules(board) if result.puzzle_rules is None else result.puzzle_rules
    puzzle = replace(board, givens=result.puzzle, rules=rules)
    return replace(puzzle, rules=tuple(r.as_kept() if r in board.kept else r for r in puzzle.rules))


def result_from_dict(data: object) -> Result:
    """Check the type of every field. Whether the result is true is for `verify` to say."""
    if not isinstance(data, dict):
        raise InputError(f"a result must be a JSON object, not {brief(data)}")
    version = data.get("format")
    if type(version) is not int or version < 1:
        raise InputError(f'a result needs "format": 1 to {FORMAT}, not {brief(version)}')
    if version > FORMAT:
        raise InputError(f"this result has format {version}, which needs a newer twinsudoku")
    data = _migrated(data, version)
    for field in _FIELDS:
        kind = _TYPES[field.name]
        if field.name not in data:
            if field.default is MISSING:
                raise InputError(f"the result has no {field.name!r}")
        elif not _test_of(kind)(data[field.name]):
            raise InputError(f"{field.name} must be {_spell(kind)}, not {brief(data[field.name])}")
    known = {field.name: data[field.name] for field in _FIELDS if field.name in data}
    known |= {name: tuple(value) for name, value in known.items() if isinstance(value, list)}
    return Result(**known)


def _migrated(data: dict[str, Any], version: int) -> dict[str, Any]:
    """Return the fields as the newest format has them."""
    if version > 1 and data.get("puzzle") and "puzzle_rules" not in data:
        raise InputError(f"a result of format {version} needs 'puzzle_rules'")
    if version < 3:  # a rating, if there was one, knew two levels
        levels = ["singles", "basic"] * (data.get("related") is not None)
        data = data | {"rated_levels": levels, "logic_edition": 1}
    if "free_marks" not in data:  # a symmetry was of the digits alone
        has_marks = any(kind in str(data.get("clue_kinds")) for kind in MARKS)
        data = data | {"free_marks": bool(data.get("symmetry")) and has_marks}
    return data


def read_results(source: str | os.PathLike[str]) -> Iterator[tuple[int, Result, object]]:
    """Yield each result of a JSON Lines file, or of `-`, between its line's number and its link."""
    with open_file(source) as file, file.blamed():
        for number, line in file.lines():
            if line.strip():
                with on_line(number):
                    if not line.lstrip().startswith(("{", "[")):
                        raise InputError("this is no JSON object, as solve --json saves a result")
                    if line.strip() in ("{", "["):
                        raise InputError("this JSON is indented; put each result on one line")
                    result = result_from_dict(data := load_json(line))
                yield number, result, cast(dict[str, object], data).get("link")


def load_results(path: str | os.PathLike[str]) -> list[Result]:
    """Return the results that `save_results`, `solve --json`, `batch` or `tune` wrote to a file."""
    check_type("path", path, str | os.PathLike)
    return [result for _, result, _ in read_results(path)]


def save_results(results: Result | Iterable[Result], path: str | os.PathLike[str]) -> None:
    """Write results as `solve --json` prints them. An old file stays until the new one is whole."""
    check_type("path", path, str | os.PathLike)
    target = Path(path).resolve()
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise InputError(f"{path}: results are saved to an ordinary file, in a folder that exists")
    lines = []
    for result in results if isinstance(results, Iterable) else [results]:
        check_type("each result", result, Result)
        result_from_dict(data := result_to_dict(result))  # what cannot be loaded is not saved
        lines.append(f"{json.dumps(data)}\n".encode())
    with replacing(target) as file:
        file.writelines(lines)


@cache
def _test_of(kind: Any) -> Callable[[object], bool]:
    """Return whether a JSON value is of this type, as a function."""
    if get_origin(kind) is Literal:
        return get_args(kind).__contains__
    if get_origin(kind) is tuple:
        is_item = _test_of(get_args(kind)[0])
        return lambda value: isinstance(value, list) and all(map(is_item, value))
    if tests := [*map(_test_of, get_args(kind))]:
        return lambda value: any(test(value) for test in tests)
    return lambda value: type(value) is kind or (kind is float and type(value) is int)


def _spell(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return " or ".join(map(json.dumps, get_args(kind)))
    if get_origin(kind) is tuple:
        return f"a list, each of {_spell(get_args(kind)[0])}"
    if get_args(kind):
        return " or ".join(map(_spell, get_args(kind)))
    return _TYPE_NAMES[kind]
