"""JSON, XML and the arrays of programs, read by the standard library's parsers."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple
from xml.parsers import expat

from twinsudoku.base.errors import InputError
from twinsudoku.formats.source import (
    MAX_JSON_LENGTH,
    Lines,
    check_depth,
    load_json,
    without_repeats,
)
from twinsudoku.formats.text.prose import names_a_variant

XML_START = re.compile(r"\s*<(\?xml|opensudoku)")

_START = re.compile(r"(?:^|[=:(,]|<-)[\s\"]*+([\[{]|\((?=\s*(?:$|\(|\w+,)))")
_OBJECT = re.compile(r'\[?[ \t]*\{\s*["}]')
_BOARD = re.compile(r"[\d.*_xX-]{16}")
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"?|'[^']*+'|([\[{(])|([\]})])""")
_ITEM = re.compile(r"('[^']*'|[\w.]+|\])(\s+(?=[\w.\['-]))?")
_NAMES = {"true": True, "false": False, "null": None}


class Literal(NamedTuple):
    value: object
    lines: list[str]
    """Its text."""
    before: str
    after: str


def find_literal(number: int, line: str, following: Lines) -> Literal | None:
    """Parse the value in brackets that starts on this line, without taking the lines after it."""
    if following.depth and not line.strip("], \t"):
        following.depth = max(0, following.depth - line.count("]"))
    start = _START.search(line)
    if not start or _BOARD.search(before := line[: start.start(1)]):
        return None
    if before.lstrip(" \t\"'").startswith(("#", "//")):
        return None
    rest = line[len(before) :]
    if rest.endswith("}") and not following.depth:  # most often, its end need not be sought
        with suppress(InputError):
            return Literal(load_json(rest, number), [rest], before, "")
    taken, after = _until_closed(rest, following)
    following.put_back([*taken[:-1], taken[-1] + after][1:])
    text = "\n".join(taken)
    is_long = len(text) > MAX_JSON_LENGTH
    try:
        return Literal(load_json(text, number), taken, before, after)
    except InputError:
        if not is_long and (value := _load_program(text)) is not None:
            return Literal(value, taken, before, after)
        if (_OBJECT.match(text) and not before.strip()) or (is_long and text[0] == "{"):
            raise  # read line by line, an object would lose its keys
    # A long list is streamed: with its bracket gone, its items are taken one by one.
    following.depth += is_long
    return Literal([], [""], before, line[len(before) + 1 :]) if is_long else None


def _until_closed(first: str, following: Lines) -> tuple[list[str], str]:
    """Return the lines up to the bracket that closes the first, and the rest of the last line."""
    taken: list[str] = []
    depth = length = 0
    for line in chain([first], (line for _, line in following)):
        for token in _STRING_OR_BRACKET.finditer(line):
            depth += bool(token[1]) - bool(token[2])
            check_depth(following.depth + depth)
            if not depth:
                return [*taken, line[: token.end()]], line[token.end() :]
        taken.append(line)
        if (length := length + len(line) + 1) > MAX_JSON_LENGTH + 1:
            break
    return taken, ""


def _load_program(text: str) -> object:
    """Respell the arrays of NumPy, MATLAB and MiniZinc as Python, and parse that."""
    text = re.sub(r"(?m)(?<=[\s,])//[^\"']*?$", "", text)
    if "," not in text:
        text = _ITEM.sub(lambda item: item[1] + "," * bool(item[2]), text)
    if text.startswith("[") and re.search("[|;]", text) and not re.search("['\"]", text):
        text = f"[{re.sub('[|;]', '],[', text)}]"
    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes, and meant for programmers
            return _value(ast.parse(text, mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr | None) -> object:
    """Unlike `ast.literal_eval`, see through `array(...)` and keep the order within braces."""
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return list(map(_value, items))
        case ast.Dict(keys, values):
            pairs = zip(map(_value, keys), map(_value, values), strict=True)
            return without_repeats([(str(key), value) for key, value in pairs])
        case ast.Call(args=[first, *_]):
            return _value(first)
        case ast.Name(name) | ast.Attribute(attr=name):
            return _NAMES.get(name, name)
        case ast.UnaryOp():
            return ast.literal_eval(node)
    raise ValueError("no literal")


def xml_values(number: int, line: str, following: Lines) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each element's attributes and its text by name, with the line that has them."""
    found: list[dict[str, Any]] = []
    texts: list[str] = []  # of the elements that are open

    def start(_: str, attributes: dict[str, str]) -> None:
        found.append(attributes)
        texts.append("")
        check_depth(len(texts))

    def add(text: str) -> None:
        texts[-1] = (texts[-1] + text).lstrip()

    def end(tag: str) -> None:
        found.append({tag: texts.pop().rstrip() or names_a_variant(tag)})  # as in <antiknight/>

    parser = expat.ParserCreate("utf-8")  # whatever it declares, the text is decoded already
    parser.StartElementHandler, parser.CharacterDataHandler = start, add
    parser.EndElementHandler = end
    try:
        for at, text in chain([(number, line.lstrip())], following):
            parser.Parse(text.encode(errors="replace") + b"\n")
            yield from ((at, values) for values in found)
            if found and not texts:
                return
            found.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"broken XML: {cause}", number + error.lineno - 1) from None
