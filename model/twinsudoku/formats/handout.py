"""What a player is given: the puzzle, its credit, and what to do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Literal, NamedTuple, Self, get_args

from twinsudoku.base.arguments import check_choice, check_type, check_whole
from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS, cell_name
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import LEVELS, Level
from twinsudoku.formats.results import finished_puzzle
from twinsudoku.rules.across import LETTERS, Letters, coded_cells
from twinsudoku.rules.syntax import parse_cell

Hint = Literal["digits", "cell", "none"]
HINTS: tuple[Hint, ...] = get_args(Hint)
MAX_TEXT_LENGTH = 5000

TWO_SOLUTIONS = "This puzzle has exactly two solutions. Find both."
_AFTER = "after "
_GUESSING = "Expect trial and error: no way through was found by logic, even with chains."
_STEPS: dict[Level, str] = {
    "singles": "singles",
    "basic": "basic logic: singles, locked candidates, pairs and triples",
    "tough": "tough logic: steps as hard as an X-wing or an XY-wing, but no chains",
    "expert": "expert logic: chains of up to 12 forced steps",
}


@dataclass(frozen=True)
class HandoutOptions:
    """What the setter asks for. `None` keeps what the puzzle came with."""

    title: str | None = None
    author: str | None = None
    hint: Hint | None = None
    text: str | None = None
    branch: int | None = None

    def __post_init__(self) -> None:
        for name in ("title", "author", "text"):
            check_type(name, getattr(self, name), str | None)
        if self.hint is not None:
            check_choice("hint", self.hint, HINTS)
        if len(self.text or "") > MAX_TEXT_LENGTH:
            raise InputError(f"the text is over the limit of {MAX_TEXT_LENGTH:,} characters")
        object.__setattr__(self, "branch", check_whole("branch", self.branch, 1, 2))


class Fork(NamedTuple):
    cell: int
    digits: tuple[int, ...] = ()
    """Its two candidates, the lower first, if they are told."""


@dataclass(frozen=True)
class Handout:
    """With the defaults, the player is told only the rules."""

    puzzle: Board
    """Its title and author are the ones to print."""
    has_two_solutions: bool = False
    fork: Fork | None = None
    level: Level | None = None
    """What it takes to finish, with just the help that is given here."""
    needs_guessing: bool = False
    branch: int | None = None
    """The number to tell, if the fork's digit is among the givens."""
    text: str = ""
    """The setter's own words."""
    solution: str = ""
    """A branch's, for a link to check the player by. No other handout holds one."""
    onward: "Handout | None" = None
    """The branch that the player is sent to after this one."""

    @classmethod
    def of(cls, board: Board, result: Result) -> Self:
        """Take the result's word for everything. Without a pair, hand out the board itself."""
        return cls.hinted(players_puzzle(board, result), result) if result.puzzle else cls(board)

    @classmethod
    def hinted(cls, puzzle: Board, result: Result, hint: Hint = "digits") -> Self:
        if hint == "none":
            return cls(puzzle)
        if (cell := parse_cell(result.fork or "", puzzle.size)) is None:
            return cls(puzzle, True, needs_guessing=LEVELS[-1] in result.rated_levels)
        if hint == "cell" or cell in coded_cells(puzzle.rules):  # or part of a code would be told
            return cls(puzzle, True, Fork(cell), result.logic)
        grids = result.first or "", result.second or ""
        fork = Fork(cell, tuple(sorted(SYMBOLS.index(grid[cell]) for grid in grids)))
        return cls(puzzle, True, fork, max(result.branches or (), key=LEVELS.index, default=None))

    @property
    def lettered(self) -> tuple[int, ...]:
        return coded_cells(self.puzzle.rules)

    @property
    def hint(self) -> Hint:
        """The one that tells no more than this handout does."""
        if self.fork:
            return "digits" if self.fork.digits else "cell"
        return "digits" if self.has_two_solutions else "none"

    def worded(self, options: HandoutOptions) -> Self:
        """Give it the setter's title, name and text. The original setter is still named."""
        old = self.puzzle
        title = old.title if options.title is None else options.title
        puzzle = replace(old, title=title, author=_credit(options.author, old.author))
        return replace(self, puzzle=puzzle, text=(options.text or "").strip())

    def instructions(self, alphabet: str | None = None, marked: str = "starred cell") -> list[str]:
        """Without an alphabet, digits are written as numbers."""
        sentences = [TWO_SOLUTIONS] * self.has_two_solutions
        by = f", by {_STEPS[self.level]}" if self.level else ""
        if fork := self.fork:
            row, column = divmod(fork.cell, size := self.puzzle.size)
            where = f"{marked}, {cell_name(fork.cell, size)} (row {row + 1}, column {column + 1})"
            digits = " or ".join(alphabet[d] if alphabet else str(d) for d in fork.digits)
            if self.branch:
                sentences += [
                    f"This is branch {self.branch} of a puzzle with exactly two solutions.",
                    f"The digit given in the {where}, leaves just one of them.",
                    *[f"It can be found with no guessing{by}."] * bool(by),
                ]
            else:
                sentences += [
                    f"The {where}, holds {digits or 'one of just two digits'}.",
                    f"Either choice leads to a solution with no guessing{by}.",
                ]
        sentences += [_GUESSING] * self.needs_guessing
        if letters := ", ".join(LETTERS[: len(self.lettered)]):
            which = "Each" if self.has_two_solutions else "The"
            sentences.append(
                f"{which} solution spells a code in the lettered cells, "
                f"read in the order {letters}."
            )
        return sentences


def players_puzzle(board: Board, result: Result) -> Board:
    """Return a result's puzzle, with letters for its codes. The board's setter did not set it."""
    if result.puzzle is None:
        raise InputError(f"this result has no puzzle: its status is {result.status}")
    puzzle, original = finished_puzzle(board, result), board.author or result.author
    return replace(
        puzzle,
        rules=puzzle.rules + _letters(board),
        title=board.title or result.title,
        author=original and _AFTER + original.removeprefix(_AFTER),
    )


def without_secrets(board: Board) -> Board:
    """Return a board with no rule between its solutions, and with letters for its codes."""
    return replace(board, rules=puzzle_rules(board) + _letters(board))


def _letters(board: Board) -> tuple[Letters, ...]:
    return (Letters(cells),) if (cells := coded_cells(board.rules)) else ()


def every_handout(puzzle: Board, starred: tuple[int, ...]) -> Iterator[Handout]:
    """Yield all that a player could be told of a puzzle with a star in one of these cells."""
    yield Handout(puzzle)
    yield from (Handout(puzzle, True, needs_guessing=needs) for needs in (False, True))
    choices = [(), *combinations(range(1, puzzle.size + 1), 2)]
    for cell, level in product(starred[:1], (*LEVELS, None)):
        yield from (Handout(puzzle, True, Fork(cell, digits), level) for digits in choices)
        for needs, branch in product((False, True), (1, 2)):
            yield Handout(puzzle, False, Fork(cell), level, needs, branch)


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
