"""`analyse`: every question about a draft, asked within one budget."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from twinsudoku.advice.census import Census
from twinsudoku.advice.spares import Spares
from twinsudoku.base.arguments import check_type
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import BLANK, SYMBOLS, cell_name, differing_cells
from twinsudoku.base.turns import finish, in_turns
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import DEFAULT_COUNT_LIMIT, Settings
from twinsudoku.counter.answers import counter_for
from twinsudoku.counter.clash import explain_clash
from twinsudoku.formats.documents import saved_puzzle
from twinsudoku.rules import compile_rules

_SHARE_FOR_THE_CLASH = 0.5


@dataclass(frozen=True, slots=True)
class ExtraGiven:
    """A digit that, as one more given, leaves one or two solutions."""

    cell: str
    digit: int
    solutions: int
    differing: int | None
    """The cells in which they differ, if there are two."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The fields of `analyse --json`. What a limit left open is in those named `undecided_`."""

    name: str
    solutions: int
    exact: bool
    """False if a limit stopped the count, so that there may be more."""
    reason: str | None
    """Why there is no solution, if there is none."""
    candidates: tuple[str, ...]
    """For each cell, the digits that it holds in some solution that was found."""
    additions: tuple[ExtraGiven, ...]
    """The most distant first."""
    spare_givens: tuple[str, ...]
    spare_rules: tuple[str, ...]
    finished: bool
    """Whether the next four hold nothing."""
    undecided_candidates: tuple[str, ...]
    """For each cell, the further digits that it may hold."""
    undecided_additions: tuple[str, ...]
    """For each cell, the digits that may be additions."""
    undecided_givens: tuple[str, ...]
    undecided_rules: tuple[str, ...]


def analyse(
    board: Board | Result, *, time_limit: float | None = None, work_limit: float | None = None
) -> Analysis:
    """Find a board's true candidates, the digits that leave one or two solutions, and spare clues.

    A result stands for its finished puzzle. With neither limit set, it stops after 10 seconds.
    """
    check_type("board", board, Board | Result)
    if isinstance(board, Result):
        board = replace(saved_puzzle(board), name=board.name)
    limits = Settings(time_limit=time_limit, work_limit=work_limit)
    counter_for(board)  # loading the kernels does not count
    return analyse_within(board, Budget(limits.seconds, limits.work_limit))


def analyse_within(board: Board, budget: Budget) -> Analysis:
    board = replace(board, rules=puzzle_rules(board))
    census = Census(compile_rules(board.size, board.rules), board.givens, budget)
    spares, reason = Spares(board, census), None
    with suppress(OutOfTimeError):
        if census.has_a_solution():
            rest = in_turns([*census.digit_tasks(), *spares.tasks()], budget)
            finish(in_turns([census.listing(DEFAULT_COUNT_LIMIT), rest], budget), budget)
        else:
            reason = explain_clash(board, census.counter, budget.share(_SHARE_FOR_THE_CLASH))
            finish(in_turns(spares.tasks(), budget), budget)
    return _analysis(board, census, spares, reason)


def _analysis(board: Board, census: Census, spares: Spares, reason: str | None) -> Analysis:
    def givens(verdict: bool | None) -> tuple[str, ...]:
        return tuple(cell_name(c, board.size) for c, v in spares.givens.items() if v is verdict)

    def rules(verdict: bool | None) -> tuple[str, ...]:
        return tuple(rule.line(board.size) for rule, v in spares.rules.items() if v is verdict)

    cells = list(zip(census.witnesses, census.open, board.givens, strict=True))
    unproved = tuple(
        "".join(sorted(each for each in digits if not grids[each])) for grids, digits, _ in cells
    )
    unsure = tuple("".join(sorted(digits)) if given == BLANK else "" for _, digits, given in cells)
    return Analysis(
        name=board.name,
        solutions=census.solutions,
        exact=census.exact,
        reason=reason,
        candidates=tuple("".join(filter(grids.get, grids)) for grids in census.witnesses),
        additions=tuple(sorted(_additions(board, census), key=lambda each: -(each.differing or 0))),
        spare_givens=givens(True),
        spare_rules=rules(True),
        finished=not any((*unproved, *unsure, *givens(None), *rules(None))),
        undecided_candidates=unproved,
        undecided_additions=unsure,
        undecided_givens=givens(None),
        undecided_rules=rules(None),
    )


def _additions(board: Board, census: Census) -> Iterator[ExtraGiven]:
    for cell, digits in enumerate(census.witnesses):
        for symbol, grids in digits.items():
            is_decided = symbol not in census.open[cell]
            if board.givens[cell] == BLANK and is_decided and len(grids) in (1, 2):
                differing = len(differing_cells(*grids)) if len(grids) == 2 else None
                name = cell_name(cell, board.size)
                yield ExtraGiven(name, SYMBOLS.index(symbol), len(grids), differing)
