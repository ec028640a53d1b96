"""f-puzzles and SudokuPad links: f-puzzles JSON, compressed by lz-string, inside an address."""

import json
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from twinsudoku.board import Board
from twinsudoku.errors import InputError
from twinsudoku.formats.fpuzzles_out import fpuzzles_json
from twinsudoku.formats.source import MAX_JSON_LENGTH

MAX_PAYLOAD_LENGTH = 200_000
_MAX_REPAIR_WORK = 500_000
"""Payload characters to go through, in all, while looking for a lost slash."""

_SITE = r"(?:sudokupad\.app|crackingthecryptic\.com|f-puzzles\.com)"
_PAYLOAD_START = re.compile(
    rf"(?:{_SITE}/|://)\S*?(?:[?&]load=|(?<=[/=])fpuz(?:zles)?+(?=N4))"
    rf"|{_SITE}/(?:sudoku/|\?puzzleid=)?fpuz(?:zles)?"
    r"|^(?:fpuz(?:zles)?)?(?=N4I[\w+/%]{40})"
)
_OTHER_LINK = re.compile(rf"(?:https?://)?[\w.]*{_SITE}/(\S*)")
_MAX_PREFIX = 2000
_PAYLOAD = re.compile(r"[A-Za-z0-9+/]*")
_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_BITS = {ord(symbol): f"{value:06b}" for value, symbol in enumerate(_BASE64)}
_LITERAL_BITS = {0: 8, 1: 16}
_END = 2


def sudokupad_link(board: Board) -> str:
    """Return a link that opens the board. A rule that it cannot hold raises `InputError`."""
    from lzstring import compress_to_base64

    return f"https://sudokupad.app/fpuzzles{compress_to_base64(fpuzzles_json(board))}"


def is_link(text: str) -> bool:
    start = text[:_MAX_PREFIX]
    return bool(_PAYLOAD_START.search(start) or _OTHER_LINK.fullmatch(start))


def link_json(link: str) -> str:
    """Return the JSON text inside something that `is_link`."""
    link = unquote(link)
    start = _PAYLOAD_START.search(link[:_MAX_PREFIX])
    if not start:
        if other := re.search(r"[/=](scl|ctc|scf)\S{20}", link):
            raise InputError(f"this link is in SudokuPad's {other[1]} format, not in f-puzzles'")
        raise InputError("this link only names a puzzle on a server; use the full f-puzzles link")
    # A query-string parser turns each + into a space. What follows the payload is never decoded.
    payload = _PAYLOAD.findall(link[start.end() :].replace(" ", "+"))[0]
    if len(payload) > MAX_PAYLOAD_LENGTH:
        raise InputError(f"the link is over the limit of {MAX_PAYLOAD_LENGTH:,} characters")
    if text := _unpack(payload):
        return text
    for repaired in _with_a_slash_doubled(payload):
        with suppress(InputError):
            if text := _unpack(repaired):
                return text
    raise InputError("the link is cut short or damaged")


def _with_a_slash_doubled(payload: str) -> Iterator[str]:
    """Undo what web servers and chat programs do to `//` in an address."""
    slashes = [match.start() for match in re.finditer("/", payload)]
    for place in slashes[: _MAX_REPAIR_WORK // (len(payload) + 1)]:
        yield f"{payload[:place]}/{payload[place:]}"


def _unpack(payload: str) -> str | None:
    """Return the JSON that the payload holds, or `None` if it holds anything else."""
    from lzstring import decompress_from_base64

    if not _ends_within_limit(payload):
        return None
    halves = decompress_from_base64(payload + "====") or ""
    text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    try:
        json.loads(text)
    except RecursionError:
        pass  # it is JSON so far, and the reader names the limit that it breaks
    except ValueError:
        return None
    return text


def _ends_within_limit(payload: str) -> bool:
    """Walk the codes as the decompressor will, but keep only the lengths of its phrases.

    Each code can stand for a phrase one longer than the last, so the text can grow with the
    square of the payload, and the library has no limit of its own.
    """
    bits, place = payload.translate(_BITS), 0
    lengths = [0] * (_END + 1)
    total = previous = 0
    while True:
        width = len(lengths).bit_length()
        if place + width > len(bits):
            return False
        code = int(bits[place : place + width][::-1], 2)
        place += width
        if code == _END:
            return True
        if code in _LITERAL_BITS:
            place += _LITERAL_BITS[code]
            code = len(lengths)
            lengths.append(1)
        if previous:
            lengths.append(previous + 1)
        if code >= len(lengths):
            return False
        previous = lengths[code]
        total += previous
        if total > MAX_JSON_LENGTH:
            raise InputError(f"the link unpacks to over {MAX_JSON_LENGTH:,} characters, the limit")
