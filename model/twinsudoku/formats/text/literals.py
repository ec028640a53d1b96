"""JSON, XML and the arrays of programs, read by the standard library's parsers."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from xml.parsers import expat

from twinsudoku.base.errors import InputError
from twinsudoku.formats.source import (
    MAX_JSON_DEPTH,
    MAX_JSON_LENGTH,
    Lines,
    load_json,
    without_repeats,
)

XML_START = re.compile(r"\s*<(\?xml|opensudoku)")

_START = re.compile(r"(?:^|[=:(,]|<-)[\s\"]*+([\[{]|\((?=\s*(?:$|\(|\w+,)))")
_OBJECT = re.compile(r'\[?[ \t]*\{\s*["}]')
_BOARD = re.compile(r"[\d.*_xX-]{16}")
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]|\\.)*+"?|'[^']*+'|([\[{(])|([\]})])""")
_ITEM = re.compile(r"('[^']*'|[\w.]+|\])(\s+(?=[\w.\['-]))?")
_NAMES = {"true": True, "false": False, "null": None}


@dataclass(slots=True)
class Literal:
    value: object
    lines: list[str]
    """Its text."""
    before: str
    after: str

    def give_back(self, following: Lines) -> None:
        following.put_back([*self.lines[:-1], self.lines[-1] + self.after][1:])


def take_literal(number: int, line: str, following: Lines) -> Literal | None:
    """Parse the value in brackets that starts on this line. If there is none, take nothing."""
    start = _START.search(line)
    if not start or _BOARD.search(before := line[: start.start(1)]):
        return None
    if before.lstrip(" \t\"'").startswith(("#", "//")):
        return None
    taken, after = _until_closed(line[len(before) :], following)
    text = "\n".join(taken)
    try:
        return Literal(load_json(text, number), taken, before, after)
    except InputError:
        if len(text) <= MAX_JSON_LENGTH and (value := _load_program(text)) is not None:
            return Literal(value, taken, before, after)
        if _OBJECT.match(text) and not before.strip():
            raise  # read line by line, an object would lose its rules
    Literal([], taken, before, after).give_back(following)
    # A long list is streamed: with its bracket gone, its items are taken one by one.
    return Literal([], [], before, line[len(before) + 1 :]) if len(text) > MAX_JSON_LENGTH else None


def _until_closed(first: str, following: Lines) -> tuple[list[str], str]:
    """Return the lines up to the bracket that closes the first, and the rest of the last line."""
    taken: list[str] = []
    depth = length = 0
    for line in chain([first], (line for _, line in following)):
        for token in _STRING_OR_BRACKET.finditer(line):
            depth += bool(token[1]) - bool(token[2])
            if not depth:
                return [*taken, line[: token.end()]], line[token.end() :]
        taken.append(line)
        length += len(line) + 1
        if length > MAX_JSON_LENGTH + 1 or depth > MAX_JSON_DEPTH:
            break
    return taken, ""


def _load_program(text: str) -> object:
    """Respell the arrays of NumPy, MATLAB and MiniZinc as Python, and parse that."""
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


def xml_values(number: int, line: str, following: Lines) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each element's attributes and its text by name, with the line that has them."""
    found: list[dict[str, str]] = []
    texts: list[str] = []  # of the elements that are open

    def start(_: str, attributes: dict[str, str]) -> None:
        found.append(attributes)
        texts.append("")

    def add(text: str) -> None:
        texts[-1] = (texts[-1] + text).lstrip()

    parser = expat.ParserCreate("utf-8")  # whatever it declares, the text is decoded already
    parser.StartElementHandler, parser.CharacterDataHandler = start, add
    parser.EndElementHandler = lambda tag: found.append({tag: texts.pop().rstrip()})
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
        raise InputError(f"line {number + error.lineno - 1}: broken XML: {cause}") from None
