"""Reads boards from wherever a user has them."""

import os
import re
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from functools import cache
from itertools import chain, count, islice, repeat

from twinsudoku.board import Board, Rule
from twinsudoku.formats.links import is_link
from twinsudoku.formats.source import Source, from_text, on_line, open_file
from twinsudoku.formats.text.cells import Entry, expand_alphabet
from twinsudoku.formats.text.finder import Finder, Notify, Survey
from twinsudoku.grid import BLANK

_FEW_ENTRIES = 8
"""So many are kept from the checking pass, which spares a short file its second reading."""
_TYPED_BOARD = re.compile(r"\s*[{\[]|\w+://|[\s\"']*[\d._*xX-]{12}")
_FILE_EXTENSION = re.compile(r"\.(?![xX]+$)[a-zA-Z]\w{1,4}$")


def read_boards(
    source: str | os.PathLike[str],
    *,
    notify: Notify | None = None,
    alphabet: str | None = None,
) -> Iterator[Board]:
    """Yield the boards of a path, of `-` (standard input), of a link, or of the text itself.

    The whole input is checked first, so `InputError` comes before any board does. A long list is
    then read again, and never held in memory. Each kind of notice goes to `notify` once, or else
    becomes a warning. `alphabet` names the symbols for 1 to n, such as `0-9A-F`.
    """
    symbols = None if alphabet is None else expand_alphabet(alphabet)
    with _open(source) as file, file.blamed():
        tell = _once_each(file, notify or warnings.warn)
        found = Survey(file, symbols, tell)
        shared_rules = cache(found.rules.for_size)

        def rules_of(entry: Entry) -> tuple[Rule, ...]:
            if not entry.rules:
                return shared_rules(entry.size)
            if entry.has_pencil_marks and found.rules_line is None:
                return entry.rules  # they cannot be malformed, and checking is slow
            with on_line(entry.line):
                return found.rules.for_size(entry.size, entry.rules)

        def entries() -> Iterator[Entry]:
            return _puzzles(Finder(file, found, symbols, tell).entries(), tell)

        checked = entries()
        first = list(islice(checked, _FEW_ENTRIES))
        for entry in chain(first, checked):
            rules_of(entry)
        names = map(f"{file.name}:".__add__, map(str, count(1)))
        for entry in first if len(first) < _FEW_ENTRIES else entries():
            rules = rules_of(entry)
            if entry.preceded_by:
                yield from _alike(Board(entry.size, entry.givens, rules), entry.preceded_by, names)
            name = next(names) if len(first) > 1 else file.name
            title = entry.title if entry.is_fpuzzles or len(first) == 1 else ""
            yield Board(entry.size, entry.givens, rules, name, title, entry.alphabet)


def _alike(model: Board, givens: Sequence[str], names: Iterator[str]) -> list[Board]:
    """Return copies of a board with other givens, which the scanner has checked, and names.

    Filling the slots a field at a time is several times faster than the constructor, which
    would otherwise take as long as all the rest of reading a list.
    """
    boards = list(map(object.__new__, repeat(Board, len(givens))))
    own = {"givens": givens, "name": names}
    for field in fields(Board):
        values = own.get(field.name, repeat(getattr(model, field.name)))
        deque(map(getattr(Board, field.name).__set__, boards, values), maxlen=0)
    return boards


def _open(source: str | os.PathLike[str]) -> AbstractContextManager[Source]:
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


def _once_each(source: Source, notify: Notify) -> Notify:
    told: set[str] = set()

    def tell(notice: str) -> None:
        kind = notice.partition(": ")[2]  # what follows the line's number
        if kind not in told:
            told.add(kind)
            notify(source.place(notice))

    return tell


def _puzzles(entries: Iterator[Entry], notify: Notify) -> Iterator[Entry]:
    """Leave out the grids that only restate the puzzle before them."""
    ahead = deque(islice(entries, 2))
    while ahead:
        puzzle = ahead.popleft()
        if (entry := next(entries, None)) is not None:
            ahead.append(entry)
        if ahead and (BLANK not in ahead[0].givens or puzzle.is_drawn):
            repeats, what = _restatements(puzzle, ahead)
            if repeats:
                notify(f"line {ahead[0].line}: {what}, not as another board")
            for _ in range(repeats):
                ahead.popleft()
                ahead.extend(islice(entries, 1))
        yield puzzle


def _restatements(puzzle: Entry, ahead: deque[Entry]) -> tuple[int, str]:
    """Return how many of the next two grids are the same puzzle again, and what they are."""
    if puzzle.is_fpuzzles or BLANK not in puzzle.givens or not _extends(puzzle, ahead[0]):
        return 0, ""
    if _is_full(ahead[0]):
        return 1, "a full grid that completes the puzzle before it was taken as its solution"
    if puzzle.is_drawn and not puzzle.has_pencil_marks and puzzle.givens.strip(BLANK):
        # Simple Sudoku copies the givens, then perhaps the player's grid, then the pencil marks.
        for place, entry in enumerate(ahead, 1):
            if entry.is_drawn and entry.has_pencil_marks and _extends(ahead[0], entry):
                return place, "a grid with pencil marks was taken as a game of the puzzle before it"
    return 0, ""


def _extends(puzzle: Entry, other: Entry) -> bool:
    if other.is_fpuzzles or other.preceded_by or other.size != puzzle.size:
        return False
    return all(a in (BLANK, b) for a, b in zip(puzzle.givens, other.givens, strict=True))


def _is_full(entry: Entry) -> bool:
    size, grid = entry.size, entry.givens
    lines = ((grid[at * size : (at + 1) * size], grid[at::size]) for at in range(size))
    return BLANK not in grid and all(len(set(line)) == size for line in chain.from_iterable(lines))
