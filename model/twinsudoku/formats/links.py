"""Links of f-puzzles, SudokuPad and Sudoku Maker: a whole document inside an address."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from twinsudoku.base.errors import InputError
from twinsudoku.formats.lz import unpack
from twinsudoku.formats.scf import fpuzzles_from_scf

MAX_PAYLOAD_LENGTH = 200_000
_MAX_REPAIR_WORK = 500_000
"""Payload characters to go through, in all, while looking for a lost slash."""
_MAX_PREFIX = 2000

_SITE = r"(?:sudokupad\.app|crackingthecryptic\.com|f-puzzles\.com|sudokumaker\.app)"
_PAD_ID = rf"{_SITE}/(?:sudoku/|\S*?[?&]puzzleid=)?"
_FPUZZLES_START = re.compile(
    rf"(?:{_SITE}/|://)\S*?(?:[?&]load=|(?<=[/=])fpuz(?:zles)?+(?=N4))"
    rf"|{_PAD_ID}fpuz(?:zles)?+(?=N4|[\w+/%]{{40}})"  # with a few other letters, it is an id
    r"|^(?:fpuz(?:zles)?)?(?=N4I[\w+/%-]{40})"
)
_MAKER_START = re.compile(r"sudokumaker\.app/\S*?[?&]puzzle=")
_SCF = re.compile(rf"{_PAD_ID}scf([^?&#<>]*)")
_PICTURES = re.compile(r"[/=](scl|ctc|pack)\S{20}")
_OTHER_LINK = re.compile(rf"(?:https?://)?[\w.]*{_SITE}/(\S*)")


def is_link(text: str) -> bool:
    start = text[:_MAX_PREFIX]
    if "/" not in start and "N4I" not in start[:11]:  # the patterns are slow on a long line
        return False
    starts = (_FPUZZLES_START, _MAKER_START, _SCF)
    return any(each.search(start) for each in starts) or bool(_OTHER_LINK.fullmatch(start))


def link_json(link: str) -> str:
    """Return the JSON text of the document inside something that `is_link`."""
    if scf := _SCF.search(link[:_MAX_PREFIX]):
        return json.dumps(fpuzzles_from_scf(unquote(scf[1]).strip()))
    link = unquote(link)
    start = _MAKER_START.search(link[:_MAX_PREFIX]) or _FPUZZLES_START.search(link[:_MAX_PREFIX])
    if not start:
        raise InputError(_why_unreadable(link))
    # A query-string parser turns each + into a space, and Sudoku Maker writes - for /.
    rest = link[start.end() :].replace(" ", "+").replace("-", "/")
    payload = re.findall("[A-Za-z0-9+/]*", rest[: MAX_PAYLOAD_LENGTH + 1])[0]
    if len(payload) > MAX_PAYLOAD_LENGTH:
        raise InputError(f"the link is over the limit of {MAX_PAYLOAD_LENGTH:,} characters")
    if text := _json_in(payload):
        return text
    for repaired in _with_a_slash_doubled(payload):
        with suppress(InputError):
            if text := _json_in(repaired):
                return text
    raise InputError("the link is cut short or damaged")


def _why_unreadable(link: str) -> str:
    advice = "use the link from f-puzzles or Sudoku Maker"
    if other := _PICTURES.search(link):
        return (
            f"this link is in SudokuPad's {other[1]} format, which holds only a picture of "
            f"the rules, not their meaning; {advice}"
        )
    return f"this link only names a puzzle on a server; {advice}"


def _with_a_slash_doubled(payload: str) -> Iterator[str]:
    """Undo what web servers and chat programs do to `//` in an address."""
    slashes = [match.start() for match in re.finditer("/", payload)]
    for place in slashes[: _MAX_REPAIR_WORK // (len(payload) + 1)]:
        yield f"{payload[:place]}/{payload[place:]}"


def _json_in(payload: str) -> str | None:
    text = unpack(payload)
    try:
        json.loads(text or "")
    except RecursionError:
        pass  # it is JSON so far, and the reader names the limit that it breaks
    except ValueError:
        return None
    return text
