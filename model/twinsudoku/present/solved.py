"""A result that is ready to be shown. A saved one may have been edited, so it is checked first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Self

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.formats import parse_board
from twinsudoku.formats.documents import result_in
from twinsudoku.formats.fpuzzles_in import handout_in, read_fpuzzles
from twinsudoku.formats.handout import Handout, fork_at
from twinsudoku.formats.results import finished_puzzle

Notify = Callable[[str], None]


class Solved(NamedTuple):
    board: Board
    result: Result
    handout: Handout

    @classmethod
    def fresh(cls, board: Board, result: Result) -> Self:
        """For a result that `solve` has just counted."""
        return cls(board, result, Handout.of(board, result))

    @classmethod
    def checked(cls, result: Result, notify: Notify | None = None) -> Self:
        """Raise `InputError` for a false one. Only `verify` tests its proof and its minimality."""
        from twinsudoku.verifying.claims import rating_faults
        from twinsudoku.verifying.evident import evident_faults

        _refuse(evident_faults(result))
        board = replace(parse_board(result.board), title=result.title, author=result.author)
        solved = cls.fresh(board, result)
        if result.puzzle:  # both grids are known to solve it by now
            puzzle, pair = solved.handout.puzzle, (result.first, result.second)
            others = (grid for grid in _three_solutions(puzzle, notify) if grid not in pair)
            _refuse([f"the puzzle has a third solution, {grid}" for grid in others])
            _refuse([*rating_faults(finished_puzzle(board, result), result, Budget())])
        return solved


def handout_for(board: Board, document: object, notify: Notify) -> Handout:
    """Return what to tell the player of a board that was read from this document, or from none.

    A result and a link of ours say that there are two solutions. That is said again only if it is
    true, and if no rule has been added since.
    """
    told = None
    if result := result_in(document):
        with blaming(board.name):
            told = Solved.checked(result, notify).handout
    elif isinstance(document, dict) and "grid" in document:
        told = handout_in(document, read_fpuzzles(document, lambda _: None).board)
        if told and told.has_two_solutions and not _is_true(told, notify):
            notify(f"notice: {board.name}: its instructions are no longer true, and were left out")
            told = None
    return replace(told, puzzle=board) if told and told.puzzle == board else Handout(board)


def _is_true(handout: Handout, notify: Notify) -> bool:
    from twinsudoku.verifying.claims import is_fair_fork

    puzzle, fork = handout.puzzle, handout.fork
    grids = _three_solutions(puzzle, notify)
    if len(grids) != 2 or not fork:
        return len(grids) == 2
    played = replace(puzzle, rules=puzzle_rules(puzzle))
    is_fair = is_fair_fork(played, fork.cell, fork.level, Budget(), (grids[0], grids[1]))
    return is_fair and fork == fork_at(fork.cell, fork.level, puzzle, grids)


def _three_solutions(puzzle: Board, notify: Notify | None) -> list[str]:
    from twinsudoku.counter.answers import counter_for
    from twinsudoku.counter.triage import first_solutions
    from twinsudoku.jit.announcing import announcing_compilation

    with announcing_compilation(notify):
        return first_solutions(counter_for(puzzle), puzzle.givens, 3, Budget())


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _refuse(faults: list[str]) -> None:
    if faults:
        raise InputError(f"this result is false: {faults[0]}")
