"""Results and progress on a terminal."""

import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import accumulate, zip_longest
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.text import Text

from twinsudoku.base.grid import differing_cells
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Progress, Result
from twinsudoku.formats.handout import Handout, byline
from twinsudoku.present.escaping import plain
from twinsudoku.present.text_grid import ASCII, STAR, UNICODE, Frame, Symbols, symbol_of
from twinsudoku.present.wording import GRID_NAMES, changes_made, findings, heading, spelt
from twinsudoku.rules import Rule, definitions_in, layout_of
from twinsudoku.rules.across import LETTERS
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.looks import DiagonalLines, EdgeMark, Unseen

_GAP = 2
_FORK_MARK = "?"
_WHOLE = Unseen | DiagonalLines

_Block = list[Text]


def show_result(board: Board, result: Result) -> None:
    """Print the puzzle, both solutions and a summary to standard output."""
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    title = plain(heading(board.title, result.name or board.name))
    lines = [Text(title, "bold")] if title else []
    if result.puzzle and result.first and result.second:
        symbols = UNICODE if _can_write(console, "".join(UNICODE)) else ASCII
        handout = Handout.of(board, result)
        puzzle = replace(handout.puzzle, rules=puzzle_rules(handout.puzzle))
        lines += [Text(plain(byline(puzzle.author)))] if puzzle.author else []
        cells = _lettered(handout)
        layout = layout_of(puzzle.size, puzzle.rules)
        marks = _drawable_marks(layout)
        marked, bare = Frame(layout, symbols, marks.values()), Frame(layout, symbols)
        differing = set(differing_cells(result.first, result.second))
        blocks = [
            [Text(GRID_NAMES[0]), *marked.around(cells)],
            [Text(GRID_NAMES[1]), *bare.around(spelt(board, result.first), differing)],
            [Text(GRID_NAMES[2]), *bare.around(spelt(board, result.second), differing)],
        ]
        lines += [*_arrange(blocks, console.width), Text(f"{STAR} marks the cells that differ.")]
        lines += map(Text, _rules_in_words(board, puzzle, marks, symbols))
        lines.append(Text())
        marked_cell = f"cell marked {cells[handout.fork.cell]}" if handout.fork else ""
        lines += map(Text, handout.instructions(board.alphabet, marked_cell))
    lines += map(Text, _summary(board, result))
    # Written by us, since rich would turn a closed pipe into an exit status of its own.
    with console.capture() as captured:
        console.print(*lines, sep="\n")
    sys.stdout.write(_writable(console, captured.get()))
    sys.stdout.flush()


@contextmanager
def progress_line(name: str) -> Iterator[Callable[[Progress | float], None]]:
    """Yield a callback for any thread. Its line shows only on a terminal, and then vanishes.

    It takes an improvement, or the share of the scan that is done.
    """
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
        self._scanned = ""

    def update(self, progress: Progress | float) -> None:
        if not isinstance(progress, Progress):
            self._scanned = f", {int(100 * progress)}% of rows scanned"
            return
        # Follow the run's own clock, which leaves out start-up and compilation.
        self._began, self._latest = monotonic() - progress.seconds, progress

    def __rich__(self) -> Text:
        state = "starting"
        if latest := self._latest:
            best = f"best {latest.differing}" if latest.differing else "no pair yet"
            state = f"{best}, bound {latest.bound}"
        line = f"{monotonic() - self._began:5.1f} s  {state}{self._scanned}  {self._name}"
        return Text(line, no_wrap=True, overflow="crop")


def _drawable_marks(layout: Layout) -> dict[Rule, EdgeMark]:
    """An edge has room for one mark, and a mark has none for a number."""
    by_edge: dict[frozenset[int], tuple[Rule, EdgeMark]] = {}
    for rule in layout.rules_of(Rule):
        look = rule.look(layout)
        if isinstance(look, EdgeMark) and not look.label:
            a, b = look.cells
            if b in layout.neighbours(a):
                by_edge.setdefault(frozenset(look.cells), (rule, look))
    return dict(by_edge.values())


def _rules_in_words(
    board: Board, puzzle: Board, marks: dict[Rule, EdgeMark], symbols: Symbols
) -> Iterator[str]:
    size, layout = puzzle.size, layout_of(puzzle.size, puzzle.rules)
    keys = {rule.sentence(layout, look): look for rule, look in marks.items()}
    for sentence, look in keys.items():
        yield f"{'<' if look.style == 'sign' else symbol_of(look, symbols)} {sentence}"
    undrawn = [rule for rule in dict.fromkeys(puzzle.rules) if rule not in marks]
    # A rule of the whole board is clearer as a sentence; one of many cages, as its line.
    general = [rule for rule in undrawn if not rule.cells and isinstance(rule.look(layout), _WHOLE)]
    sentences = [rule.sentence(layout, None) for rule in general]
    sentences += [
        plain(f"{name}: {each.sentence}") for name, each in definitions_in(undrawn).items()
    ]
    if lines := [rule.line(size) for rule in undrawn if rule not in general]:
        sentences.append(plain(f"Not drawn, but part of the puzzle: {'; '.join(lines)}."))
    for sentence in (*sentences, *changes_made(board, puzzle)):
        yield from textwrap.wrap(sentence, 100, subsequent_indent="  ")


def _lettered(handout: Handout) -> str:
    """A cell has room for one symbol, so a code's letter stands in for the fork's mark."""
    letters = {handout.fork.cell: _FORK_MARK} if handout.fork else {}
    letters |= zip(handout.lettered, LETTERS, strict=False)
    givens = spelt(handout.puzzle, handout.puzzle.givens)
    return "".join(letters.get(cell, symbol) for cell, symbol in enumerate(givens))


def _arrange(blocks: list[_Block], width: int) -> _Block:
    """Put the three side by side; failing that, the two solutions; failing that, none."""
    puzzle, first, second = blocks

    def fits(shelves: list[list[_Block]]) -> bool:
        return all(sum(map(_step, shelf)) - _GAP <= width for shelf in shelves)

    choices = [[blocks], [[puzzle], [first, second]]]
    lines = []
    for shelf in next(filter(fits, choices), [[block] for block in blocks]):
        starts = list(accumulate(map(_step, shelf), initial=0))
        for parts in zip_longest(*shelf):
            line = Text()
            for start, part in zip(starts, parts, strict=False):
                if part is not None:
                    line.pad_right(start - len(line))
                    line.append(part)
            lines.append(line)
    return lines


def _step(block: _Block) -> int:
    return max(map(len, block)) + _GAP


def _summary(board: Board, result: Result) -> list[str]:
    lines = findings(board, result)
    seed = "" if result.seed is None else f", seed {result.seed}"
    lines.append(f"{result.seconds:.2f} s{seed}.")
    if result.puzzle:
        lines.append(spelt(board, result.puzzle))
    return lines


def _can_write(console: Console, text: str) -> bool:
    return _writable(console, text) == text


def _writable(console: Console, text: str) -> str:
    return text.encode(console.encoding, "backslashreplace").decode(console.encoding)
