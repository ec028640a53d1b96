"""Goes through the lines of a file and finds its boards."""

import difflib
import re
from collections.abc import Callable, Iterator
from itertools import chain

from twinsudoku.errors import InputError
from twinsudoku.formats.documents import board_from_document
from twinsudoku.formats.links import is_link, link_json
from twinsudoku.formats.rule_text import RuleSection, looks_like_rule, rule_names
from twinsudoku.formats.source import (
    MAX_JSON_LENGTH,
    MAX_TITLE_LENGTH,
    Lines,
    Source,
    brief,
    depth_after,
    load_json,
    on_line,
)
from twinsudoku.formats.text.cells import Decoder, Entry
from twinsudoku.formats.text.grids import Grids
from twinsudoku.formats.text.lists import leading_puzzles, without_figures
from twinsudoku.formats.text.tokens import RULER_BLANKS, Cells, Ruler, Text, Token, Tokeniser
from twinsudoku.grid import SIZES

Notify = Callable[[str], None]

_RULES_HEADER = re.compile(r'[\s"\ufeff,;]*\[\s*rules\s*\]', re.I)
_SECTION = re.compile(r'[\s"]*\[([a-z ]+)\][\s",;]*', re.I)
_SAVED_GAME_SECTIONS = ("state", "pencilmarks", "colours", "colors")
_MOVE = re.compile(r"\s*(I\d{3}|E\d{5})\s*")
_JSON_START = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*\{)')
_VARIANT_WORDS = (
    *("knight", "antiking", "anti-king", "kropki", "thermo", "killer", "jigsaw", "diagonal"),
    *("consecutive", "disjoint", "renban", "whisper"),
)
_PLAYER_NOTICE = "a player's entries and notes are not givens, and were left out"


class Survey:
    """What must be known of a whole file before its first board can be read."""

    def __init__(self, source: Source, alphabet: str | None, notify: Notify) -> None:
        self.rules = RuleSection((), notify)
        self.rules_line: int | None = None
        self.blank_rows: set[tuple[str, int]] | None = None
        """See `Tokeniser`. `None` if the file has nothing else, as an empty board of dashes."""
        self._tokenise = Tokeniser(alphabet)
        lines = source.lines()
        for number, line in lines:
            if header := _RULES_HEADER.match(line):
                self.rules_line = number
                self.rules = RuleSection(chain([(number, line[header.end() :])], lines), notify)
            elif self.blank_rows is None or any(blank in line for blank in RULER_BLANKS):
                self._note_blanks(number, line)
            if self.blank_rows is not None and len(line) >= 81:
                lines.skip(self._dull_lines(lines.ahead()))

    def _note_blanks(self, number: int, line: str) -> None:
        try:
            token = self._tokenise(number, line)
        except InputError:
            return  # the scan reports it, unless the line turns out to be JSON or a link
        if isinstance(token, Cells) and not (used := set(token.cells)) <= set(RULER_BLANKS):
            found = {(blank, len(token.cells)) for blank in used & set(RULER_BLANKS)}
            self.blank_rows = found.union(self.blank_rows or ())

    @staticmethod
    def _dull_lines(lines: list[str]) -> int:
        """Return how many lines from the start are sure to tell the survey nothing."""
        text = "".join(lines)
        if not any(mark in text for mark in "[" + RULER_BLANKS):
            return len(lines)
        return leading_puzzles(lines)[0]


class Finder:
    """One reading of a file, up to its `[rules]`."""

    def __init__(self, source: Source, found: Survey, alphabet: str | None, notify: Notify) -> None:
        self._source = source
        self._last_line = found.rules_line
        self._alphabet = alphabet
        self._notify = notify
        self._tokenise = Tokeniser(alphabet, found.blank_rows)
        self._decoder = Decoder(alphabet, notify)
        self._grids = Grids(self._decoder, alphabet, notify)
        self._has_boards = False
        self._in_saved_game = False
        self._first_text: Text | None = None
        self._doubt: Text | None = None
        """A line that was skipped as a title, but may be a spoilt row of what follows."""

    def entries(self) -> Iterator[Entry]:
        lines = self._source.lines()
        for number, line in lines:
            if number == self._last_line:
                break
            for entry in self._checked(self._read_line(number, line, lines)):
                yield entry
                # After a one-line 9x9 no grid is in hand, so the lines that follow need no care.
                if entry.line == number and entry.size == 9 and not entry.is_fpuzzles:
                    yield from () if self._alphabet else self._rest_of_list(lines)
        yield from self._checked(self._close_grid(at_end=True))
        self._refuse_doubt()
        if not self._has_boards:
            raise InputError(self._why_no_board())

    def _rest_of_list(self, lines: Lines) -> Iterator[Entry]:
        """Take the one-line 9x9 puzzles that follow all at once: lists run to millions."""
        ahead = lines.ahead()
        taken, puzzles = leading_puzzles(ahead)
        remarks = without_figures(ahead[:taken]).lower()
        if any(word in remarks for word in ("[rules]", *_VARIANT_WORDS)):
            for number, line in enumerate(ahead[:taken], lines.number + 1):
                _refuse_rule(number, line)
                self._note_variants(number, "" if line.startswith("#") else line)
        lines.skip(taken)
        if puzzles:
            yield Entry(lines.number, 9, puzzles[-1], preceded_by=puzzles[:-1])

    def _checked(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if self._doubt and self._doubt.line < entry.line:
                if self._has_boards and not entry.is_drawn:
                    self._refuse_doubt()
                self._notify(f"line {self._doubt.line}: this is no row, and was taken for a title")
                self._doubt = None
            if entry.is_drawn and self._first_text and not self._has_boards:
                entry.title = self._first_text.text[:MAX_TITLE_LENGTH]
            self._has_boards = True
            yield entry

    def _read_line(self, number: int, line: str, following: Lines) -> Iterator[Entry]:
        if section := _SECTION.fullmatch(line):
            yield from self._close_grid()
            self._in_saved_game = section[1].lower().replace(" ", "") in _SAVED_GAME_SECTIONS
        elif self._in_saved_game or _MOVE.fullmatch(line):
            _refuse_rule(number, line)
            self._notify(f"line {number}: {_PLAYER_NOTICE}")
        elif _JSON_START.match(line):
            yield from self._close_grid()
            yield from self._fpuzzles(number, _whole_json(number, line, following))
        elif is_link(line.strip()) and not _is_remark(line):
            yield from self._close_grid()
            with on_line(number):
                text = link_json(line.strip())
            yield from self._fpuzzles(number, text)
        else:
            _refuse_rule(number, line)
            yield from self._take(self._tokenise(number, line))

    def _take(self, token: Token) -> Iterator[Entry]:
        if token is None:
            yield from self._grids.gap()
        elif isinstance(token, Text):
            cause = token.fault or f"{brief(token.text)} is no row, and the grid is unfinished"
            yield from self._close_grid(f"line {token.line}: {cause}")
            self._skip(token)
        elif isinstance(token, Ruler):
            pass
        elif _is_whole_board(token):
            # First, since it may be a row with a cell too many, and so the fault of its grid.
            entry = self._decoder.whole_line(token.line, token.cells)
            yield from self._close_grid()
            self._note_variants(token.line, token.rest)
            yield entry
        else:
            self._drop_numeric_title(len(token.cells))
            yield from self._grids.add(token)

    def _close_grid(self, interruption: str | None = None, at_end: bool = False) -> Iterator[Entry]:
        if self._has_boards or not at_end:
            self._grids.drop_unwritten()
        self._drop_numeric_title(0)
        before = self._doubt
        try:
            yield from self._grids.close(interruption)
        except InputError:
            if before and before is self._doubt:  # the missing row is the likelier fault
                raise InputError(f"line {before.line}: {before.fault}") from None
            raise

    def _drop_numeric_title(self, next_width: int) -> None:
        """A year or a count of boards at the top of a file has the look of a row."""
        rows = self._grids.rows
        if len(rows) == 1 and not self._has_boards and len(rows[0].cells) != next_width:
            text = rows[0].cells
            if isinstance(text, str) and re.fullmatch(r"[1-9]\d{3,6}", text):
                fault = f"a row of {len(text)} cells, with no others of that length"
                self._skip(Text(rows[0].line, text, fault))
                self._grids.drop()

    def _skip(self, text: Text) -> None:
        if text.fault:
            self._refuse_doubt()
            self._doubt = text
        self._first_text = self._first_text or text
        if re.fullmatch(r"https?://\S+", text.text):
            self._notify(f"line {text.line}: this link holds no board itself, and was skipped")
        self._note_variants(text.line, text.text)

    def _refuse_doubt(self) -> None:
        if self._doubt:
            raise InputError(f"line {self._doubt.line}: {self._doubt.fault}")

    def _note_variants(self, number: int, text: str) -> None:
        text = text.lower()
        first = "".join(text.split(maxsplit=1)[:1])
        misspelt = 2 < len(first) < 20 and first.isalpha() and _near_rule_name(first)
        if misspelt or any(word in text for word in _VARIANT_WORDS):
            self._notify(f"line {number}: this text is not applied; rules go under a [rules] line")

    def _fpuzzles(self, number: int, text: str) -> Iterator[Entry]:
        with on_line(number):
            loaded = load_json(text, number)
            for document in loaded if isinstance(loaded, list) else [loaded]:
                board = board_from_document(
                    document, lambda notice: self._notify(f"line {number}: {notice}")
                )
                entry = Entry(number, board.size, board.givens, board.rules, is_fpuzzles=True)
                entry.title = board.title
                yield entry

    def _why_no_board(self) -> str:
        if self._last_line:
            return f"line {self._last_line}: no board comes before [rules]; rules come last"
        if not self._first_text:
            return "it holds no board"
        line, text = self._first_text.line, self._first_text.text
        if "://" in text:
            return f"line {line}: this link cannot be read offline; use the full f-puzzles link"
        return f"line {line}: {brief(text)} is no board, and none follows"


def _is_whole_board(token: Cells) -> bool:
    # A sheet's row may be a little wider than its grid. The next board up has 25 cells.
    is_wide_sheet = token.is_fenced and len(token.cells) < (SIZES[0] + 1) ** 2
    too_long = len(token.cells) > SIZES[-1] and not (is_wide_sheet or token.is_unwritten)
    return token.is_field or too_long


def _is_remark(link_line: str) -> bool:
    """Return whether a link only stands in a comment, or after a one-line board."""
    return link_line.lstrip().startswith(("#", "//")) or leading_puzzles([link_line])[0] > 0


def _near_rule_name(word: str) -> bool:
    return bool(difflib.get_close_matches(word, rule_names(), n=1, cutoff=0.85))


def _refuse_rule(number: int, line: str) -> None:
    text = line.partition("#")[0].strip(' \t,;"')
    if text.startswith("//"):
        return
    if "[rules]" in text.lower():
        raise InputError(f"line {number}: [rules] must start a line of its own")
    if looks_like_rule(text):
        raise InputError(
            f"line {number}: {brief(text)} is a rule, so it belongs under a [rules] line "
            "after the last board"
        )


def _whole_json(number: int, first: str, following: Lines) -> str:
    """Return the JSON value that starts on this line, taking more lines while it is open."""
    with on_line(number):
        parts, length, depth = [first], len(first), depth_after(first, 0)
        while depth > 0 and length <= MAX_JSON_LENGTH and (more := next(following, None)):
            parts.append(more[1])
            length += len(more[1]) + 1
            depth = depth_after(more[1], depth)
    return "\n".join(parts).rstrip().removesuffix(",")
