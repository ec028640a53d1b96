"""Results and progress on a terminal."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.text import Text

from twinsudoku.board import Board
from twinsudoku.grid import BLANK, differing_cells
from twinsudoku.render.escaping import plain
from twinsudoku.render.wording import GRID_NAMES, findings, heading, spelt
from twinsudoku.result import Progress, Result
from twinsudoku.rules import layout_of

_MARK = "*"
_DIFFERING_STYLE = "bold cyan"
_GAP = 2
# Indexed by the walls that meet at a point: 1 up, 2 down, 4 left, 8 right.
_UNICODE_WALLS = " │││─┘┐┤─└┌├─┴┬┼"
_ASCII_WALLS = " |||-+++-+++-+++"
_UPRIGHT, _LEVEL = 1 | 2, 4 | 8

_Block = list[Text]


def show_result(board: Board, result: Result) -> None:
    """Print the puzzle, both solutions and a summary to standard output."""
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    lines = [Text(title, "bold")] if (title := heading(board, result)) else []
    if result.puzzle and result.first and result.second:
        walls = _UNICODE_WALLS if _can_write(console, _UNICODE_WALLS) else _ASCII_WALLS
        frame = _Frame(board, walls)
        differing = set(differing_cells(result.first, result.second))
        blocks = [
            [Text(GRID_NAMES[0]), *frame.around(result.puzzle, ())],
            [Text(GRID_NAMES[1]), *frame.around(result.first, differing)],
            [Text(GRID_NAMES[2]), *frame.around(result.second, differing)],
        ]
        lines += [*_arrange(blocks, console.width), Text(f"{_MARK} marks the cells that differ.")]
        lines.append(Text())
    lines += map(Text, _summary(board, result))
    # Written by us, since rich would turn a closed pipe into an exit status of its own.
    with console.capture() as captured:
        console.print(*lines, sep="\n")
    sys.stdout.write(_writable(console, captured.get()))
    sys.stdout.flush()


@contextmanager
def progress_line(name: str) -> Iterator[Callable[[Progress], None]]:
    """Yield a callback for any thread. Its line shows only on a terminal, and then vanishes."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    if not (console.file.isatty() and console.is_interactive):
        yield lambda _: None
        return
    status = _Status(_writable(console, plain(name)))
    with Live(status, console=console, transient=True, redirect_stdout=False):
        yield status.update


class _Status:
    """The live line, which rich redraws on a thread of its own."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._began = monotonic()
        self._latest: Progress | None = None

    def update(self, progress: Progress) -> None:
        # Follow the run's own clock, which leaves out start-up and compilation.
        self._began, self._latest = monotonic() - progress.seconds, progress

    def __rich__(self) -> Text:
        state = "starting"
        if latest := self._latest:
            best = f"best {latest.differing}" if latest.differing else "no pair yet"
            state = f"{best}, bound {latest.bound}"
        line = f"{monotonic() - self._began:5.1f} s  {state}  {self._name}"
        return Text(line, no_wrap=True, overflow="crop")


class _Frame:
    """The walls of a board's boxes or regions.

    Space is left between two rows or columns only if some wall runs there, so boxes stay compact
    and a jigsaw spreads out.
    """

    def __init__(self, board: Board, walls: str) -> None:
        self._board, self._walls = board, walls
        size = board.size
        labels = {divmod(cell, size): -1 for cell in range(size * size)}
        for label, region in enumerate(layout_of(size, board.rules).regions):
            labels.update((divmod(cell, size), label) for cell in region)
        points = [(row, column) for row in range(size + 1) for column in range(size + 1)]
        self._above = {(r, c) for r, c in points if labels.get((r, c)) != labels.get((r - 1, c))}
        self._left = {(r, c) for r, c in points if labels.get((r, c)) != labels.get((r, c - 1))}
        self._walled_rows = {row for row, _ in self._above}
        self._walled_columns = {column for _, column in self._left}

    def around(self, grid: str, marked: Collection[int]) -> _Block:
        lines = []
        for row in range(self._board.size + 1):
            if row in self._walled_rows:
                lines.append(self._wall_above(row))
            if row < self._board.size:
                lines.append(self._row(grid, row, marked))
        return lines

    def _wall_above(self, row: int) -> Text:
        line = ""
        for column in range(self._board.size + 1):
            level = self._walls[_LEVEL] if (row, column) in self._above else " "
            if column in self._walled_columns:
                meeting = (
                    ((row - 1, column) in self._left)
                    + 2 * ((row, column) in self._left)
                    + 4 * ((row, column - 1) in self._above)
                    + 8 * ((row, column) in self._above)
                )
                line += self._walls[meeting] + level
            line += 2 * level
        return Text(line.rstrip(), "dim")

    def _row(self, grid: str, row: int, marked: Collection[int]) -> Text:
        size, line = self._board.size, Text()
        for column in range(size):
            if column in self._walled_columns:
                wall = self._walls[_UPRIGHT] if (row, column) in self._left else " "
                line.append(f"{wall} ", "dim")
            cell = row * size + column
            symbol = spelt(self._board, grid[cell])
            if cell in marked:
                line.append(symbol + _MARK, _DIFFERING_STYLE)
            else:
                line.append(f"{symbol} ", "dim" if grid[cell] == BLANK else None)
        return line.append(self._walls[_UPRIGHT], "dim")


def _arrange(blocks: list[_Block], width: int) -> _Block:
    """Put the three side by side; failing that, the two solutions; failing that, none."""
    puzzle, first, second = blocks
    step = max(len(line) for block in blocks for line in block) + _GAP
    if 3 * step - _GAP <= width:
        shelves = [blocks]
    elif 2 * step - _GAP <= width:
        shelves = [[puzzle], [first, second]]
    else:
        shelves = [[puzzle], [first], [second]]
    lines = []
    for shelf in shelves:
        for parts in zip(*shelf, strict=True):
            line = Text()
            for place, part in enumerate(parts):
                line.pad_right(place * step - len(line))
                line.append(part)
            lines.append(line)
    return lines


def _summary(board: Board, result: Result) -> list[str]:
    lines = findings(board, result)
    seed = "" if result.seed is None else f", seed {result.seed}"
    lines.append(f"{result.seconds:.2f} s{seed}.")
    if result.puzzle:
        # `across` rules chose the pair, but are no part of the puzzle.
        uses = Counter(rule.name for rule in board.rules if rule.name != "across")
        if uses:
            names = (name if count == 1 else f"{name} ({count})" for name, count in uses.items())
            lines.append(f"The puzzle needs the board's rules: {', '.join(names)}.")
        lines.append(spelt(board, result.puzzle))
    return lines


def _can_write(console: Console, text: str) -> bool:
    return _writable(console, text) == text


def _writable(console: Console, text: str) -> str:
    return text.encode(console.encoding, "backslashreplace").decode(console.encoding)
