"""Goes through the lines of a file, and hands each to the parser that it is meant for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.formats.links import is_link, link_json
from twinsudoku.formats.rule_text import RuleSection
from twinsudoku.formats.source import Lines, Source, load_json, on_line
from twinsudoku.formats.text import games
from twinsudoku.formats.text.cells import Entry, Notify
from twinsudoku.formats.text.grids import Grids
from twinsudoku.formats.text.lists import WIDTH, Lists, leading_puzzles
from twinsudoku.formats.text.literals import XML_START, Literal, take_literal, xml_values
from twinsudoku.formats.text.prose import Prose
from twinsudoku.formats.text.rows import RULER_BLANKS
from twinsudoku.formats.text.tokeniser import Tokeniser
from twinsudoku.formats.text.tokens import Row, Text, Token
from twinsudoku.formats.text.values import Values, is_empty_result

_RULES_HEADER = re.compile(r'[\s"\ufeff,;]*\[\s*rules\s*\]', re.I)
_SECTION = re.compile(r'[\s"]*\[([a-z ]+)\][\s",;]*', re.I)
_REMARK = re.compile(r"\s*(#|//|(\w{1,12}[ ,;\t])?[0-9._*xX]{81})")
"""A link in a comment, or after a one-line board, only says where that board comes from."""


class Survey:
    """What must be known of a whole file before its first board can be read."""

    def __init__(self, source: Source, alphabet: str | None, notify: Notify) -> None:
        self.rules = RuleSection((), notify)
        self.rules_line: int | None = None
        self.blank_rows: set[tuple[str, int]] | None = None
        """See `Cutter`. `None` if the file has nothing else, as an empty board of dashes."""
        tokenise = Tokeniser(alphabet, Prose(lambda _: None, has_rules=True), None)
        lines = source.lines()
        for number, line in lines:
            if header := _RULES_HEADER.match(line):
                self.rules_line = number
                self.rules = RuleSection(chain([(number, line[header.end() :])], lines), notify)
            elif line.startswith('{"'):
                continue  # a document is no row, and is slow to cut into cells
            elif self.blank_rows is None or any(blank in line for blank in RULER_BLANKS):
                with suppress(InputError):  # the finder reports it, unless it is in JSON or a link
                    for token in tokenise(number, line):
                        self._note_blanks(token)
            if self.blank_rows is not None and len(line) >= 81:
                ahead = lines.ahead()
                lines.skip(len(ahead if _is_dull("".join(ahead)) else leading_puzzles(ahead)))
                while lines.take_block(_is_dull):
                    pass

    def _note_blanks(self, token: Token) -> None:
        if isinstance(token, Row) and not (used := set(token.cells)) <= set(RULER_BLANKS):
            found = {(blank, len(token.cells)) for blank in used & set(RULER_BLANKS)}
            self.blank_rows = found.union(self.blank_rows or ())


def _is_dull(text: str) -> bool:
    """Whether a survey has nothing to learn from it."""
    return not any(mark in text for mark in "[" + RULER_BLANKS)


class Finder:
    """Reads a file up to its `[rules]`, any number of times, one reading at a time."""

    def __init__(
        self, source: Source, found: Survey, alphabet: str | None, notify: Notify, as_read: bool
    ) -> None:
        self._source = source
        self._rules_line = found.rules_line
        self._alphabet = alphabet
        self._prose = Prose(notify, has_rules=found.rules_line is not None)
        self._tokenise = Tokeniser(alphabet, self._prose, found.blank_rows)
        self._lists = Lists(self._prose)
        self._values = Values(self._prose, self._line, as_read)

    def entries(self) -> Iterator[Entry]:
        grids = Grids(self._alphabet, self._prose)
        yield from grids.entries(self._tokens(self._source.lines(before=self._rules_line)))
        if not grids.has_boards and self._rules_line:
            raise InputError(
                f"line {self._rules_line}: no board comes before [rules]; rules come last"
            )
        if not grids.has_boards:
            raise InputError(grids.why_no_board())

    def _tokens(self, lines: Lines) -> Iterator[Token]:
        in_saved_game = False
        for number, line in lines:
            if section := _SECTION.fullmatch(line):
                in_saved_game = section[1].lower().replace(" ", "") in games.PLAYER_SECTIONS
                self._prose.remark(number, line)
                yield Text(number)
            elif in_saved_game:
                self._prose.refuse_rule(number, line)
                self._prose.tell(number, games.PLAYER_NOTICE)
            elif XML_START.match(line):
                for at, values in xml_values(number, line, lines):
                    yield from self._values.tokens(at, values)
            elif (found := self._literal(number, line, lines)) is not None:
                yield from found
            else:
                found = self._line(number, line)
                yield from found
                if isinstance(last := found[-1], Row) and len(last.cells) == 81:
                    yield from self._rest_of_list(lines)

    def _line(self, number: int, line: str) -> list[Token]:
        if is_link(line.strip()) and not _REMARK.match(line):
            with on_line(number):
                return [self._values.document(number, load_json(link_json(line.strip())))]
        self._prose.refuse_rule(number, line)
        if (givens := games.line_without_play(line)) != line:
            self._prose.tell(number, games.PLAYER_NOTICE)
        return self._tokenise(number, givens)

    def _rest_of_list(self, lines: Lines) -> Iterator[Entry]:
        while not self._alphabet and (puzzles := self._lists.take(lines)):
            last = Board(9, puzzles[-WIDTH:-1])
            yield Entry(lines.number, last, preceded_by=puzzles[:-WIDTH])

    def _literal(self, number: int, line: str, lines: Lines) -> list[Token] | None:
        """Return what a value in brackets holds, if one with boards starts on this line."""
        with on_line(number):
            literal = take_literal(number, line, lines)
        if not literal:
            return None
        found = self._values.tokens(number, literal.value)
        holds_a_board = any(isinstance(token, Row | Entry) for token in found)
        if not (holds_a_board or literal.value == [] or is_empty_result(literal.value)):
            if not isinstance(literal.value, dict) or literal.before.strip():
                literal.give_back(lines)
                return None
            self._prose.tell(number, "this object holds no board, and was skipped")
            found = [Text(number, "".join(map(str.strip, literal.lines)))]
        self._prose.remark(number, literal.before)
        if re.search(r"[\[{(]|[\d.]{4}", literal.after.partition("#")[0]):
            lines.put_back([literal.after])
        else:
            self._prose.remark(lines.number, literal.after)
        _place_rows(found, number, literal)
        return found


def _place_rows(found: list[Token], number: int, literal: Literal) -> None:
    """The parsers forget where a value stood, but an array often has a line for each row."""
    rows = [token for token in found if isinstance(token, Row)]
    lines = [at for at, line in enumerate(literal.lines, number) if line.strip("[]{}()|;, \t")]
    if len(rows) == len(lines):
        for row, line in zip(rows, lines, strict=True):
            row.line = line
