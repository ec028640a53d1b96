"""Judges the text around the boards: it is a title, a label or a comment, or it is an error."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SIZES
from twinsudoku.base.json_values import brief
from twinsudoku.formats.links import is_link
from twinsudoku.formats.text.tokens import Credit, Entry, Reading, Text
from twinsudoku.rules import KINDS, parse_rule, split_name
from twinsudoku.rules.syntax import KEEP, words_of

SOLUTION_NOTICE = "a full grid beside a puzzle was taken as its solution, not as another board"
NOT_APPLIED = "is not applied; rules go under a [rules] line"
DATE = re.compile(r"((19|20)\d\d([-./])\d\d?\3\d\d?|\d\d?([-./])\d\d?\4(19|20)\d\d)([ T][\d:]+)?")
NUMBER = re.compile(r"[^\W\d_]?[1-9]\d{0,6}[.):]?|\d\d? ?[xX] ?\d\d?|[^\W\d_]")
"""What numbers or sizes a board, as `2026`, `12)`, `Q7` and `9x9` do."""

_VARIANTS = (
    "anti ,antiking,argyle,arrow,asterisk,box size,box width,cage,center dot,centre dot,"
    "consecutive,constraint,diagonal,disjoint,entropic,even odd,fortress,futoshiki,girandola,"
    "greater,hyper,inequalit,irregular,jigsaw,killer,knight,kropki,latin,miracle,nonomino,nrc,"
    "odd even,palindrome,quadruple,region,renban,rule,samurai,sandwich,skyscraper,squiggl,"
    "sudoku x,sudokux,thermo,toroidal,variant,whisper,windo,x sudoku,xsudoku,xv"
)
_ADDRESS = re.compile(r"\w://([^\s/]+/?[\w-]{0,30})|([\w.-]+\.[a-z]{2,6}/[\w-]{0,30})\S*[?#]\S")
_LIKE_A_BOARD = re.compile(r"(?:[0-9.*_][ ,;|\"'\[\]]{0,8}){16}|[A-Za-z0-9.]{36}")
_CELL = re.compile(r"(?<![a-z\d])(r\d+ ?c\d|row \d+\W+col(umn)? \d|[a-p]\d\W+[a-p]\d\b)", re.I)
_AS_SPACES = str.maketrans("-_/", "   ")
_HEADER = re.compile(r"(?:[\s\",;|]*+[^\W\d][^,;|\t]*+){4,}[\s\",;|]*|\w++([,;\t]\w*+)+(?<!\d)")
"""The names of a table's columns."""
_NO_TITLE = re.compile(rf"{_HEADER.pattern}|[<\[{{\\%;].*|.*(=|://).*")
"""Those, markup, code and addresses."""


def titled(reading: Reading, tokens: Iterable[Entry | Text | Credit]) -> Iterator[Entry]:
    """Yield the boards, each with what the lines above it say about it."""
    title = suspect = None  # since the last board: the first line of text, and one like a rule
    credits: dict[str, str] = {}
    has_boards = False
    for token in tokens:
        if isinstance(token, Credit):
            credits[token.field] = token.text
        elif isinstance(token, Text):
            if _check_text(reading, token, is_first=not title):
                suspect = suspect or token._replace(fault="")
            title = title or token
        else:
            if title and has_boards and not token.is_drawn and NUMBER.fullmatch(title.text):
                raise _unread(title)  # in a list, it is more likely what is left of a board
            if title and token.is_drawn and not _NO_TITLE.fullmatch(title.text):
                token.heading = title.text
            if credits:
                token.board = replace(token.board, **credits)  # type: ignore[arg-type]
            title, suspect, credits, has_boards = None, None, {}, True
            yield token
    if not has_boards and title:
        cause = f"{brief(title.text)} is no board, and none follows"
        if site := site_of(title.text):
            cause = f"this link to {site} cannot be read offline; use an f-puzzles link instead"
        raise InputError(title.fault or cause, title.line)
    if not has_boards:
        cause = "no board comes before [rules]; rules come last"
        raise InputError(cause if reading.rules_line else "it holds no board", reading.rules_line)
    if suspect:
        raise _unread(suspect)
    if title and not site_of(title.text):
        reading.tell(title.line, f"this text {NOT_APPLIED}")


def _check_text(reading: Reading, line: Text, is_first: bool) -> bool:
    """Stop at a line that is mostly data. Return whether it can only pass above a board."""
    number, text, fault = line
    if site := site_of(text):
        reading.tell(number, f"this link to {site} cannot be read, and was skipped")
        return False
    if _HEADER.fullmatch(text):
        check_label(reading, number, _CELL.sub("", text))  # a table may have a column for each cell
        return bool(_CELL.search(text)) or names_a_variant(text)
    rest = DATE.sub("date", text)
    words = re.findall(r"(?<!\d)(?![xX]+\b)[^\W\d_]{2,}", rest)
    numbers = re.findall(r"\d+(?:[.:/]\d+)*", rest)
    is_number = bool(NUMBER.fullmatch(rest))
    is_cells = not words and (fault or re.fullmatch(r"[\w\s.,;|*-]*", rest, re.ASCII))
    if not is_number and (is_cells or len(numbers) > (1 if fault else len(words) + 1)):
        raise _unread(line)
    check_label(reading, number, text)
    if not is_first or (text.count(" ") > 1 and text.endswith(".")):  # a sentence is no title
        reading.tell(number, f"this text {NOT_APPLIED}")
    return is_number or (names_a_variant(text) and not reading.rules_line)


def _unread(line: Text) -> InputError:
    advice = "a rule, such as a cage, goes under a [rules] line after the boards; a comment has #"
    cause = f"{brief(line.text)} is no board, row or title; {advice}"
    return InputError(line.fault or cause, line.line)


def check_label(reading: Reading, number: int, text: str) -> None:
    """Pass over words that stand above or beside a board, and a comment after them."""
    if not text:
        return
    label, *_ = re.split("#|(?<!:)//", text, maxsplit=1)
    if _CELL.search(label) and not site_of(text):
        raise _unread(Text(number, label.strip(' \t,;"')))
    # In a file with rules, a comment is most likely about those rules.
    if names_a_variant(label if reading.rules_line else text):
        reading.tell(number, f"this text {NOT_APPLIED}")
    if (_LIKE_A_BOARD.search(text) and text.strip(" #/.*_")) or is_link(text):
        reading.tell(number, "text that may hold a board, a solution or a map was skipped")


def refuse_rule(number: int, line: str) -> None:
    """Stop at a rule that is not under `[rules]`. A title such as `Anti-Knight` is none."""
    text = re.split("#|^ *//", line, maxsplit=1)[0].strip(' \t,;"')
    if re.match(r"define\s+\S+\s*\(.*\).*:", line.lstrip(' \t,;"')[:600], re.I):
        raise _unread(Text(number, text))
    if "[rules]" in text.lower():
        raise InputError("[rules] must start a line of its own", number)
    words = words_of(re.sub(rf"(?i)^{KEEP}:? +(?=[a-z])", "", text))
    name, rest = split_name(words) if text[:1].isalpha() else ("", [])
    if name not in KINDS or (not rest and name != words[0]):
        return
    try:
        parse_rule(words, SIZES[-1])
        is_rule = name != "regions" or len("".join(rest)) ** 0.5 in SIZES  # any words are labels
    except InputError:
        is_rule = bool(re.match(r"[a-zA-Z-]+ ?[:=].*\d", text))  # in the words of another program
    if is_rule:
        raise _unread(Text(number, text))


def names_a_variant(text: str) -> bool:
    return any(map(text.lower().translate(_AS_SPACES).__contains__, _VARIANTS.split(",")))


def site_of(text: str) -> str | None:
    """Return the start of the address in this text, if it has one."""
    address = _ADDRESS.search(text[:300]) if "/" in text else None
    return address and (address[1] or address[2])
