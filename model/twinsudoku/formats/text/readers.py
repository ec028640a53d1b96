"""The registry of readers. Each line goes to the first that knows its form."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, starmap

from twinsudoku.core.board import Board
from twinsudoku.formats.links import is_link, link_json
from twinsudoku.formats.source import MAX_TITLE_LENGTH, Lines, load_json, on_line
from twinsudoku.formats.text import games, prose
from twinsudoku.formats.text.grids import with_grids
from twinsudoku.formats.text.lists import WIDTH, Lists
from twinsudoku.formats.text.literals import XML_START, find_literal, xml_values
from twinsudoku.formats.text.repeats import without_restatements
from twinsudoku.formats.text.rows import Cutter, marked_pencil_row
from twinsudoku.formats.text.tokens import Credit, Entry, Reading, Row, Text, Token
from twinsudoku.formats.text.values import Values, refuse_rule_key

Found = Iterable[Token] | None
"""`None` leaves the line to the next reader."""

_BARE_ROW = re.compile(rf"(?!{prose.DATE.pattern}$)[0-9.]{{9}}")
_CREDIT = re.compile(r'\s*("?)#\s*(title|author)\s*:(.*?)\1(?:[,;\t]{3,})?', re.I)
_SECTION = re.compile(r'[\s"]*\[([a-z ]+)\][\s",;]*', re.I)
_REMARK = re.compile(r"\s*(#|//|(\w{1,12}[ ,;\t])?[0-9._*xX]{81})")
"""A link in a comment, or after a one-line board, only says where that board comes from."""
_COMMENT = re.compile(r"(?<![,;])#(?!N/A|[A-Z/0]+[!?])|#(?!\w)|(?<!:)//")
"""A `#` may also start a field, such as a spreadsheet's `#N/A` or `#REF!`."""
_HASH_AS_BLANK = re.compile(r"(?=[#1-9]{4,256}$)(?=.*\d#+\d).*#.*#.*")
_NUMBERED = re.compile(r"\s*\"?#\w[^,;\t]{0,30}[,;\t](?<![\d.]{16}.)")
"""A table's first field, such as `#12`."""
_MARKUP = re.compile(r"\[/?code\]|</?(pre|code)>|^```\w*|^\"?sep=.\"?$", re.I)
_BRACKETS = re.compile(r"^\s*[\[{(]+|[\]})]+[,;]?\s*$")
"""Around a row that no parser has taken."""
_DRAWING = str.maketrans(
    {chr(code): "+" for code in range(0x2500, 0x2580)}
    | dict.fromkeys("│┆┊╎¦", "|")
    | dict.fromkeys("┃║┇┋╏", "!")
    | dict.fromkeys("─┄┈╌\u2013\u2014\u2212", "-")
    | dict.fromkeys("━═┅┉╍", "=")
    | dict.fromkeys("·•□", ".")
    | dict.fromkeys("\ufeff\u200b", "")
)


class Readers:
    """Reads a file up to its `[rules]`, any number of times, one reading at a time."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._lists = reading, Lists(reading)
        self._cutter, self._values = Cutter(reading), Values(reading, self._line)
        self._registry = (self._credit, self._section, self._xml, self._literal, self._plain)

    def entries(self) -> Iterator[Entry]:
        reading = self._reading
        tokens = self._tokens(reading.source.lines(before=reading.rules_line))
        boards = prose.titled(reading, with_grids(reading, tokens))
        return without_restatements(boards, reading.tell)

    def _tokens(self, lines: Lines) -> Iterator[Token]:
        for number, line in lines:
            if _BARE_ROW.fullmatch(line) and not self._reading.alphabet:  # only for speed
                yield Row(number, [line])
                continue
            with on_line(number):
                attempts = (read(number, line, lines) for read in self._registry)
                yield from next(found for found in attempts if found is not None)

    def _credit(self, number: int, line: str, lines: Lines) -> Found:
        if not (credit := _CREDIT.fullmatch(line.lstrip("\ufeff")[:2000])):
            return None
        return [Credit(credit[2].lower(), credit[3].strip()[:MAX_TITLE_LENGTH])]

    def _section(self, number: int, line: str, lines: Lines) -> Found:
        """SadMan's `[Puzzle]`, and the sections after it that hold a player's work."""
        if not (section := _SECTION.fullmatch(line)):
            return None
        prose.check_label(self._reading, number, line)
        if section[1].lower().replace(" ", "") in games.PLAYER_SECTIONS:
            self._reading.tell(number, games.PLAYER_NOTICE)
            for _, row in lines:
                if not re.fullmatch(r'[\d\s.,;|*_+xX"-]*', row):
                    lines.put_back([row])
                    break
        return [None]

    def _xml(self, number: int, line: str, lines: Lines) -> Found:
        if not XML_START.match(line):
            return None
        return chain.from_iterable(starmap(self._values.tokens, xml_values(number, line, lines)))

    def _literal(self, number: int, line: str, lines: Lines) -> Found:
        """A value in brackets, if it is an object or holds cells."""
        if not (literal := find_literal(number, line, lines)):
            return None
        rows = [at for at, text in enumerate(literal.lines, number) if text.strip("[]{}()|;, \t")]
        found = list(self._values.tokens(number, literal.value, rows))
        is_words = all(isinstance(token, Text) for token in found if token)
        if is_words and literal.value != [] and "{" not in "".join(literal.lines)[:99]:
            return None
        lines.skip(len(literal.lines) - 1)
        if literal.before.rstrip().endswith("="):
            refuse_rule_key(number, literal.before.strip(" \t="), is_nested=True)
        prose.check_label(self._reading, number, literal.before)
        if re.search(r"[\[{(]|[\d.]{4}", literal.after.partition("#")[0]):
            lines.put_back([literal.after])
        else:
            prose.check_label(self._reading, lines.number, literal.after)
        return found

    def _plain(self, number: int, line: str, lines: Lines) -> Iterator[Token]:
        yield from (found := self._line(number, line))
        is_listed = isinstance(last := found[-1], Entry) and last.board.size == 9
        while is_listed and not self._reading.alphabet and (puzzles := self._lists.take(lines)):
            yield Entry(lines.number, Board(9, puzzles[-WIDTH:-1]), preceded_by=puzzles[:-WIDTH])

    def _line(self, number: int, line: str) -> list[Token]:
        """A link, a row, a ruler, some boards or some words, perhaps with a comment."""
        if is_link(line.strip()) and not _REMARK.match(line):
            return [self._values.document(number, load_json(link_json(line.strip())))]
        prose.refuse_rule(number, line)
        if (givens := games.line_without_play(line)) != line:
            self._reading.tell(number, games.PLAYER_NOTICE)
        line = _MARKUP.sub("", givens)
        if not line.isascii():
            line = unicodedata.normalize("NFKC", line).translate(_DRAWING)
        if marked := marked_pencil_row(line):
            return [Row(number, [marked], line)]
        code = line if _HASH_AS_BLANK.fullmatch(line) else _COMMENT.split(line, 1)[0]
        comment, cut = line[len(code) :], self._cutter
        is_comment = bool(comment) and not code.strip(" \t\"'")
        found = [] if is_comment else cut.row(number, _BRACKETS.sub("", code))
        found = found or cut.boards(number, code)
        may_be_name = comment and not found and (not is_comment or _NUMBERED.match(line))
        if may_be_name and (boards := cut.boards(number, line)):
            return boards
        if comment:
            prose.check_label(self._reading, number, comment)
        return found or [None if is_comment else cut.text(number, code)]
