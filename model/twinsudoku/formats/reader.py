"""Reads boards from wherever a user has them."""

import os
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, replace
from functools import cache
from itertools import chain, islice, repeat

from twinsudoku.base.errors import InputError, located
from twinsudoku.core.board import Board, BoardRun, Rule
from twinsudoku.formats.links import is_link
from twinsudoku.formats.rule_text import find_rules
from twinsudoku.formats.source import MAX_TITLE_LENGTH, Source, Tell, from_text, on_line, open_file
from twinsudoku.formats.text.cells import expand_alphabet
from twinsudoku.formats.text.lists import WIDTH
from twinsudoku.formats.text.readers import Readers
from twinsudoku.formats.text.tokens import Entry, Reading

Notify = Callable[[str], None]

_FEW_ENTRIES = 8
"""So many are kept from the checking pass, which spares a short file its second reading."""
_TYPED_BOARD = re.compile(r"\s*[{\[]|\w+://|[\s\"']*[\d._*xX-]{12}")
_FILE_EXTENSION = re.compile(r"\.(?![xX]+$)[a-zA-Z]\w{1,4}$")


def read_boards(
    source: str | os.PathLike[str],
    *,
    notify: Notify | None = None,
    alphabet: str | None = None,
    as_read: bool = False,
) -> Iterator[Board]:
    """Yield the boards of a path, of `-` (standard input), of a link, or of the text itself.

    The whole input is checked first, so `InputError` comes before any board does. A long list is
    then read again, and never held in memory. Each kind of notice goes to `notify` once, or else
    becomes a warning. `alphabet` names the symbols for 1 to n, such as `0-9A-F`. `as_read` takes
    a link's rules as they were read, even if its stored solution shows that one was missed.
    """
    for run in read_runs(source, notify=notify, alphabet=alphabet, as_read=as_read):
        yield from _boards_of(run)


def read_with_documents(
    source: str | Source, *, notify: Notify, alphabet: str | None, as_read: bool
) -> Iterator[tuple[Board, object]]:
    """Yield each board with the JSON document that held it, such as a saved result, or `None`."""
    for run in read_runs(source, notify=notify, alphabet=alphabet, as_read=as_read):
        yield from zip(_boards_of(run), repeat(run.document))


def read_runs(
    source: str | os.PathLike[str] | Source,
    *,
    notify: Notify | None = None,
    alphabet: str | None = None,
    as_read: bool = False,
) -> Iterator[BoardRun]:
    """As `read_boards`, for a caller that cannot afford an object for each board of a long list."""
    is_path = isinstance(source, str | os.PathLike) and isinstance(os.fspath(source), str)
    if not (is_path or isinstance(source, Source)):
        raise InputError(f"boards are read from a path or a string, not {type(source).__name__}")
    if not isinstance(alphabet, str | None):
        raise InputError(f"the alphabet must be a string, not {type(alphabet).__name__}")
    if notify is not None and not callable(notify):
        raise InputError(f"notify must be a function, not {type(notify).__name__}")
    if not isinstance(as_read, bool):
        raise InputError(f"as_read must be True or False, not {type(as_read).__name__}")
    symbols = None if alphabet is None else expand_alphabet(alphabet)
    with open_source(source) as file, file.blamed():
        tell = _once_each(file, notify or warnings.warn)
        section = find_rules(file, tell)
        readers = Readers(Reading(file, section.start, symbols, as_read, tell))
        shared_rules = cache(section.for_size)

        def rules_of(entry: Entry) -> tuple[Rule, ...]:
            if not entry.board.rules:
                return shared_rules(entry.board.size)
            if entry.has_pencil_marks and section.start is None:
                return entry.board.rules  # they cannot be malformed, and checking is slow
            with on_line(entry.line):
                return section.for_size(entry.board.size, entry.board.rules)

        checked = readers.entries()
        first = list(islice(checked, _FEW_ENTRIES))
        for entry in chain(first, checked):
            rules_of(entry)
        prefix, place = f"{file.name}:", 1
        for entry in first if len(first) < _FEW_ENTRIES else readers.entries():
            board, rules = entry.board, rules_of(entry)
            if entry.preceded_by:
                places = range(place, place + len(entry.preceded_by) // WIDTH + 1)
                givens = f"{entry.preceded_by}{board.givens}\n"
                names = map(prefix.__add__, map(str, places))
                yield BoardRun(replace(board, rules=rules), givens, names)
                place = places.stop
            else:
                name = f"{prefix}{place}" if len(first) > 1 else file.name
                title = board.title or (entry.heading[:MAX_TITLE_LENGTH] if len(first) == 1 else "")
                board = replace(board, rules=rules, name=name, title=title)
                yield BoardRun.of(board, entry.document)
                place += 1


def _boards_of(run: BoardRun) -> list[Board]:
    """Copy the model for each of the givens, which the scanner has checked.

    Filling the slots a field at a time is several times faster than the constructor, which
    would otherwise take as long as all the rest of reading a list.
    """
    model, givens, names = run.model, run.givens.split(), run.names
    if len(givens) == 1:
        return [model]
    boards = list(map(object.__new__, repeat(Board, len(givens))))
    own = {"givens": givens, "name": names}
    for field in fields(Board):
        values = own.get(field.name, repeat(getattr(model, field.name)))
        deque(map(getattr(Board, field.name).__set__, boards, values), maxlen=0)
    return boards


def open_source(source: str | os.PathLike[str] | Source) -> AbstractContextManager[Source]:
    if isinstance(source, Source):
        return nullcontext(source)
    # Unlike Path.exists, os.path.exists takes a board that is too long to be a file's name.
    if isinstance(source, str) and source != "-" and not os.path.exists(source):  # noqa: PTH110
        if "\n" in source or "\r" in source:
            return nullcontext(from_text(source, "text"))
        if is_link(source.strip()):
            return nullcontext(from_text(source, "link"))
        if _is_typed_board(source):
            return nullcontext(from_text(source, "board"))
    return open_file(source)


def _is_typed_board(text: str) -> bool:
    """Tell a board, even a spoilt one, from the name of a file that is missing."""
    has_folder = "/" in text or "\\" in text
    if len(text) >= 80 and not has_folder:
        return True
    if _FILE_EXTENSION.search(text):
        return False
    cells = sum(map(text.count, "0123456789._*"))
    return bool(_TYPED_BOARD.match(text)) or (cells >= 12 and not has_folder)


def _once_each(source: Source, notify: Notify) -> Tell:
    told: set[str] = set()

    def tell(line: int, notice: str) -> None:
        if notice not in told:
            told.add(notice)
            notify(located(notice, line, source.label))

    return tell
