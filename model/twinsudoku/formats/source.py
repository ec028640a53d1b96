"""Turns a file, standard input or a string into numbered lines, within stated limits."""

import codecs
import io
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import IO, NamedTuple, Self

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief

MAX_FILE_BYTES = 4 << 30
MAX_LINE_LENGTH = 1 << 20
MAX_JSON_LENGTH = 1 << 20
MAX_JSON_DEPTH = 32
MAX_TITLE_LENGTH = 200

Tell = Callable[[int, str], None]
"""Takes a notice, after the number of the line that it is about."""

_CHUNK = 1 << 16
_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.?[^"\\]*+)*+"?', re.DOTALL)
_AS_STEPS = bytes.maketrans(b"[{]}", b"\1\1\xff\xff"), bytes(set(range(256)) - set(b"[{]}"))
"""Leaves a signed byte for each bracket: how it changes the depth."""


class Block(NamedTuple):
    text: str
    """Whole lines, each with its line break."""
    lines: int


class Lines:
    """Numbered lines, one at a time or, where that would be too slow, many at once."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self._blocks = blocks
        self._uncut: Block | None = None
        self._block: list[str] = []
        self._place = 0
        self.number = 0
        """That of the line that was last taken."""
        self.depth = 0
        """The brackets that are open around them, of arrays too long to be parsed whole."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[int, str]:
        if self._place == len(self._block) and not self._cut():
            raise StopIteration
        self._place += 1
        self.number += 1
        return self.number, self._block[self._place - 1]

    def ahead(self) -> list[str]:
        """Return some of the lines that come next, unless none is left, without taking them."""
        if self._place == len(self._block):
            self._cut()
        return self._block[self._place :]

    def take_block(self, is_wanted: Callable[[str], bool]) -> str:
        """Take the text of the next lines if it passes the test, and is not yet cut into lines."""
        if self._place == len(self._block):
            block = self._uncut = self._uncut or next(self._blocks, None)
            if block and is_wanted(block.text):
                self._uncut = None
                self.number += block.lines
                return block.text
        return ""

    def _cut(self) -> bool:
        block, self._uncut = self._uncut or next(self._blocks, None), None
        self._block, self._place = block.text.split("\n")[:-1] if block else [], 0
        return bool(block)

    def skip(self, count: int) -> None:
        """Take lines that `ahead` has shown."""
        self._place += count
        self.number += count

    def put_back(self, lines: list[str]) -> None:
        """Have these come next, in place of as many of the last lines that were taken."""
        if len(lines) <= self._place:
            self._place -= len(lines)
            self._block[self._place : self._place + len(lines)] = lines
        else:
            self._block, self._place = lines + self._block[self._place :], 0
        self.number -= len(lines)


@dataclass(frozen=True)
class Source:
    """Text that can be read from its start any number of times, one reading at a time."""

    name: str
    """What its boards are called: the file's name without its folder."""
    label: str
    """What messages call it."""
    text: IO[str]

    def lines(self, before: int | None = None) -> Lines:
        """Return all the lines, or those before the line with this number."""
        return Lines(self.blocks(before))

    def blocks(self, before: int | None = None) -> Iterator[Block]:
        number, rest, before = 1, "", before or sys.maxsize
        self.text.seek(0)
        while number < before and (chunk := self.text.read(_CHUNK)):
            text = rest + chunk
            if len(text) > MAX_LINE_LENGTH and "\n" not in text[: MAX_LINE_LENGTH + 1]:
                raise InputError(f"over the limit of {MAX_LINE_LENGTH:,} characters", number)
            if "\0" in chunk:
                raise InputError("it holds NUL bytes, so it is not text in UTF-8 or UTF-16")
            if lines := min(chunk.count("\n"), before - number):
                is_last = number + lines == before
                rest = text.split("\n", lines)[-1] if is_last else text[text.rfind("\n") + 1 :]
                yield Block(text[: len(text) - len(rest)], lines)
                number += lines
            else:
                rest = text
        if rest and number < before:
            yield Block(rest + "\n", 1)

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """Allow another reading in the middle of one."""
        place = self.text.tell()
        yield
        self.text.seek(place)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this source in any error that does not name its own."""
        try:
            yield
        except InputError as error:
            error.source = error.source or self.label
            raise


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Name the line in any error that does not name its own."""
    try:
        yield
    except InputError as error:
        error.line = error.line or number
        raise


def from_text(text: str, name: str) -> Source:
    return Source(name, name, io.StringIO(text.removeprefix("\ufeff"), newline=None))


@contextmanager
def open_file(path: str | os.PathLike[str]) -> Iterator[Source]:
    """Open a path, or standard input for `-`. What cannot be read twice is spooled to disk."""
    label = os.fspath(path)
    with ExitStack() as stack:
        try:
            if path == "-":
                name, label = "stdin", "standard input"
                data = _spool(_standard_input(), stack)
            else:
                name = Path(path).name
                data = stack.enter_context(Path(path).open("rb"))
                if not Path(path).is_file():
                    data = _spool(data, stack)
            if os.fstat(data.fileno()).st_size > MAX_FILE_BYTES:
                raise InputError(f"over the limit of {MAX_FILE_BYTES >> 30} GiB; split it")
            start = data.read(4)
        except OSError as error:
            raise InputError(error.strerror or str(error), source=label) from None
        except ValueError as error:
            raise InputError(str(error), source=label) from None
        if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
            raise InputError(
                "a workbook or an archive, not text; save it as CSV or text", source=label
            )
        # Cells and rules are ASCII, so bytes of another code page can only spoil a title.
        text = io.TextIOWrapper(data, encoding=_encoding(start), errors="replace")
        yield Source(name, label, stack.enter_context(text))


def load_json(text: str, first_line: int = 1) -> object:
    if len(text) > MAX_JSON_LENGTH:
        raise InputError(f"the JSON is over the limit of {MAX_JSON_LENGTH:,} characters")
    steps = _JSON_STRING.sub("", text).encode(errors="replace").translate(*_AS_STEPS)
    check_depth(max(accumulate(memoryview(steps).cast("b"), initial=0)))
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1 if "\n" in text.strip() else None
        raise InputError(f"broken JSON at column {error.colno}: {error.msg}", line) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("the JSON holds a number with too many digits") from None


def check_depth(depth: int) -> None:
    if depth > MAX_JSON_DEPTH:
        raise InputError(f"this is nested beyond the limit of {MAX_JSON_DEPTH} levels")


def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    for key, value in pairs if len(found) < len(pairs) else ():
        if found[key] is not value and found[key] != value:  # it would be lost in silence
            raise InputError(f"the JSON gives {brief(key)} twice")
    return found


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise InputError("it is closed")
    if hasattr(sys.stdin, "buffer"):
        return sys.stdin.buffer
    return io.BytesIO(sys.stdin.read().encode(errors="replace"))  # as in a notebook


def _spool(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    unbroken = 0
    while copy.tell() <= MAX_FILE_BYTES and unbroken <= 4 * MAX_LINE_LENGTH:
        chunk = stream.read(_CHUNK)
        try:
            copy.write(chunk)
            copy.flush()
        except OSError as error:
            with suppress(OSError):  # closing tries to flush again
                copy.close()
            raise InputError(f"its copy in {tempfile.gettempdir()}: {error.strerror}") from None
        if len(chunk) < _CHUNK:  # one more read would make a terminal wait for a second Ctrl-D
            break
        # An endless line is cut off here, and refused when it is read.
        unbroken = 0 if b"\n" in chunk or b"\r" in chunk else unbroken + len(chunk)
    copy.seek(0)
    return copy


def _encoding(start: bytes) -> str:
    return "utf-16" if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
