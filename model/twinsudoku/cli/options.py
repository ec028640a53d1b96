"""The flags that `solve`, `batch` and `tune` share, and the TOML file that stands in for them."""

import argparse
import difflib
import os
import tomllib
from dataclasses import fields
from pathlib import Path
from typing import Any

from twinsudoku.base.errors import InputError
from twinsudoku.core.settings import Settings

_SETTINGS = [each.name for each in fields(Settings)]
_LIMITS = {"time_limit", "work_limit"}
_OTHER_KEYS: dict[str, tuple[type, ...]] = {
    "alphabet": (str,),
    "as_read": (bool,),
    "hint": (str,),
    "text": (str,),
    "branch": (int,),
    "json": (bool,),
    "link": (bool,),
    "picture": (str,),
    "improve": (bool,),
    "jobs": (int,),
    "max_time": (int, float),
    "seeds": (int,),
    "scheduler": (str,),
}
"""Flags that a file may set besides the settings. A command that lacks one passes it over."""


def add_settings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("settings").add_argument
    for each in fields(Settings):
        kind, options = each.metadata["kind"], dict(each.metadata)
        del options["kind"]
        if kind.typed_as is bool:
            options = {"action": argparse.BooleanOptionalAction, "help": options["help"]}
        elif kind.typed_as is dict:
            options |= {"action": "append", "type": _parameter, "metavar": "NAME=VALUE"}
        else:
            options |= {"type": kind.typed_as, "choices": kind.choices}
        add(f"--{each.name.replace('_', '-')}", **options)
    add("--config", type=Path, metavar="PATH", help="a TOML file of settings; flags win over it")


def read_settings(args: argparse.Namespace) -> Settings:
    """Merge the flags with `--config`, whose other keys fill in the flags that `args` lacks."""
    stored = _read_config(args.config) if args.config else {}
    for key in _OTHER_KEYS.keys() & stored.keys():
        value = stored.pop(key)
        if (typed := getattr(args, key, None)) is None or typed is False:
            setattr(args, key, value)
    flags = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    if _LIMITS & flags.keys():  # a limit typed now replaces a stored one of either kind
        stored = {key: value for key, value in stored.items() if key not in _LIMITS}
    if "pattern" in flags:
        flags["pattern"] = _pattern_in(flags["pattern"], Path())
    flags["cpsat"] = stored.get("cpsat", {}) | dict(args.cpsat or ())
    return Settings(**(stored | flags))


def _read_config(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        stored = {key.replace("-", "_"): value for key, value in table.items()}
        for key, value in stored.items():
            _check_key(key, value)
        if isinstance(stored.get("pattern"), str):
            stored["pattern"] = _pattern_in(stored["pattern"], path.parent)
        Settings(**{key: value for key, value in stored.items() if key in _SETTINGS})
    except UnicodeDecodeError:
        raise InputError(f"{path}: a TOML file must be saved as UTF-8") from None
    except (tomllib.TOMLDecodeError, InputError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    return stored


def _pattern_in(text: str, folder: Path) -> str:
    """Take a typed pattern as it is, and anything else as a file's name."""
    is_typed = len(set(text) - set(" \t\r\n.0123456789")) <= 1 or text.count(".") > len(text) / 4
    # Unlike Path.exists, os.path.exists takes a pattern that is too long to be a file's name.
    if is_typed and not os.path.exists(folder / text):  # noqa: PTH110
        return text
    from twinsudoku.formats.source import open_file

    with open_file(folder / text) as file, file.blamed():
        return "".join(line for _, line in file.lines())


def _check_key(key: str, value: object) -> None:
    if key in _OTHER_KEYS:
        if type(value) not in _OTHER_KEYS[key]:
            raise InputError(f"{key} must be a {_OTHER_KEYS[key][-1].__name__}, not {value!r}")
    elif key not in _SETTINGS:
        near = difflib.get_close_matches(key, [*_SETTINGS, *_OTHER_KEYS], n=1)
        raise InputError(f"{key!r} is no setting" + (f"; did you mean {near[0]}?" if near else ""))


def _parameter(text: str) -> tuple[str, bool | int | float | str]:
    name, equals, value = map(str.strip, text.partition("="))
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return name, value  # the name of an enum's member
