"""What a player is given: the puzzle, its credit, and what to do. It holds no solution."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, NamedTuple, Self

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS, cell_name
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Level
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.rules.across import LETTERS, Letters, coded_cells
from twinsudoku.rules.syntax import parse_cell

_AFTER = "after "
_NO_FORK = "Expect trial and error: no way was found with basic logic and one either-or choice."
_STEPS: dict[Any, str] = {
    "singles": "singles",
    "basic": "basic logic: singles, locked candidates, pairs and triples",
    "tough": "tough logic: steps as hard as an X-wing or an XY-wing, but no chains",
    "expert": "expert logic: chains of up to 12 forced steps",
}


class Fork(NamedTuple):
    cell: int
    digits: tuple[int, ...]
    """Its two candidates, the lower first. Empty where they would give part of a code away."""
    level: Level


@dataclass(frozen=True)
class Handout:
    """With the defaults, the player is told only the rules."""

    puzzle: Board
    """Its title and author are the ones to print."""
    has_two_solutions: bool = False
    fork: Fork | None = None
    needs_guessing: bool = False

    @classmethod
    def of(cls, board: Board, result: Result) -> Self:
        """Take the result's word for everything. Without a pair, hand out the board itself."""
        if result.puzzle is None:
            return cls(board)
        puzzle, fork = players_puzzle(board, result), None
        if result.logic and (cell := parse_cell(result.fork or "", board.size)) is not None:
            fork = fork_at(cell, result.logic, puzzle, (result.first or "", result.second or ""))
        return cls(puzzle, True, fork, needs_guessing=not fork and "basic" in result.rated_levels)

    @property
    def lettered(self) -> tuple[int, ...]:
        return coded_cells(self.puzzle.rules)

    def headed(self, title: str | None, author: str | None) -> Self:
        """Give it another title or setter. The original setter is still named."""
        old = self.puzzle
        title = old.title if title is None else title
        return replace(self, puzzle=replace(old, title=title, author=_credit(author, old.author)))

    def instructions(self, alphabet: str | None = None, marked: str = "starred cell") -> list[str]:
        """Without an alphabet, digits are written as numbers."""
        sentences = ["This puzzle has exactly two solutions. Find both."] * self.has_two_solutions
        if fork := self.fork:
            row, column = divmod(fork.cell, size := self.puzzle.size)
            where = f"{cell_name(fork.cell, size)} (row {row + 1}, column {column + 1})"
            digits = " or ".join(alphabet[d] if alphabet else str(d) for d in fork.digits)
            sentences += [
                f"The {marked}, {where}, holds {digits or 'one of just two digits'}.",
                f"Either choice leads to a solution with no guessing, by {_STEPS[fork.level]}.",
            ]
        sentences += [_NO_FORK] * self.needs_guessing
        if letters := ", ".join(LETTERS[: len(self.lettered)]):
            sentences.append(
                f"Each solution spells a code in the lettered cells, read in the order {letters}."
            )
        return sentences


def players_puzzle(board: Board, result: Result) -> Board:
    """Return a result's puzzle, with letters for its codes. The board's setter did not set it."""
    if result.puzzle is None:
        raise InputError(f"this result has no puzzle: its status is {result.status}")
    puzzle, original = finished_puzzle(board, result), board.author or result.author
    return replace(
        puzzle,
        rules=puzzle.rules + ((Letters(cells),) if (cells := coded_cells(board.rules)) else ()),
        title=board.title or result.title,
        author=original and _AFTER + original.removeprefix(_AFTER),
    )


def fork_at(cell: int, level: Level, puzzle: Board, grids: Iterable[str]) -> Fork:
    digits = sorted(SYMBOLS.index(grid[cell]) for grid in grids)
    return Fork(cell, () if cell in coded_cells(puzzle.rules) else tuple(digits), level)


def every_handout(puzzle: Board, starred: tuple[int, ...]) -> Iterator[Handout]:
    """Yield all that a player could be told of a puzzle with a star in one of these cells."""
    yield Handout(puzzle)
    yield from (Handout(puzzle, True, needs_guessing=needs) for needs in (False, True))
    choices = [(), *combinations(range(1, puzzle.size + 1), 2)]
    for cell, digits, level in product(starred[:1], choices, _STEPS):
        yield Handout(puzzle, True, Fork(cell, digits, level))


def byline(credit: str) -> str:
    return credit if not credit or credit.startswith(_AFTER) else f"by {credit}"


def _credit(setter: str | None, old: str) -> str:
    original = old.removeprefix(_AFTER)
    if not setter:
        return old
    if original == setter or original.startswith(f"{setter}, {_AFTER}"):
        return original
    source = f", {_AFTER}{original}"
    return setter.removesuffix(source) + source if original else setter
