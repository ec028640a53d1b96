"""A puzzle that is ready to be shown. A saved result may have been edited, so it is checked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, Self

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.base.grid import BLANK, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.formats import board_text, parse_board
from twinsudoku.formats.documents import result_in, saved_puzzle, told_in
from twinsudoku.formats.handout import Handout, HandoutOptions, without_secrets
from twinsudoku.present import difficulty
from twinsudoku.rules import Judge

Notify = Callable[[str], None]
Given = Result | Board | Handout
"""A handout stands for a board that was read from one of our links."""

_WORK_FOR_A_COUNT = 10.0
_COUNTS = ("it has no solution", "it has one solution", "", "it has more than two solutions")
_UNCOUNTED = "its solutions could not be counted in time"


class Solved(NamedTuple):
    board: Board
    result: Result
    """For a board that came as it is, only its pair and its rating are filled in."""
    handout: Handout

    @classmethod
    def fresh(cls, board: Board, result: Result) -> Self:
        """For a result that `solve` has just counted."""
        return cls(board, result, Handout.of(board, result))

    @classmethod
    def checked(cls, result: Result) -> Self:
        """Raise `InputError` for a false one. Only `verify` tests its proof and its minimality."""
        from twinsudoku.verifying.claims import rating_faults
        from twinsudoku.verifying.evident import evident_faults

        _refuse(evident_faults(result))
        board = replace(parse_board(result.board), title=result.title, author=result.author)
        solved = cls.fresh(replace(board, name=result.name), result)
        if result.puzzle:  # both grids are known to solve it by now
            puzzle, pair = solved.handout.puzzle, (result.first, result.second)
            others = (g for g in _three_solutions(puzzle, Budget()) if g not in pair)
            _refuse([f"the puzzle has a third solution, {grid}" for grid in others])
            _refuse([*rating_faults(puzzle, result, Budget())])
        return solved

    @classmethod
    def counted(cls, board: Board) -> Self:
        """Unless the board has exactly two solutions, the result has no puzzle, and says why."""
        result = Result(name=board.name, board=board_text(board), status="unknown")
        puzzle = without_secrets(board)
        try:
            grids = sorted(_three_solutions(puzzle, Budget(work=_WORK_FOR_A_COUNT)))
            reason = _COUNTS[len(grids)]
        except OutOfTimeError:
            reason = _UNCOUNTED
        if reason:
            return cls(board, replace(result, reason=reason), Handout(board))
        judge = Judge(board.size, board.rules)  # a code says which solution is the first
        if not (judge.admits(*grids) or judge.admits(*(grids := grids[::-1]))):
            names = {rule.name for rule in board.rules if rule not in puzzle.rules}
            raise InputError(f"its two solutions break the rule {' or '.join(sorted(names))}")
        result = replace(
            result, status="feasible", puzzle=board.givens, first=grids[0], second=grids[1]
        )
        return cls(board, result, Handout.hinted(puzzle, result))

    def rated(self, printed_fork: int | None = None) -> Self:
        if not self.result.puzzle:
            return self
        result = difficulty.rated(self.handout.puzzle, self.result, printed_fork)
        return self._replace(result=result, handout=Handout.hinted(self.handout.puzzle, result))

    def shown(self, options: HandoutOptions, given_cell: int | None = None) -> Self:
        """Return it with the handout that was asked for. `given_cell` is a branch's, if known."""
        puzzle, result, hint = self.handout.puzzle, self.result, options.hint or "digits"
        if not result.puzzle:
            return self._replace(handout=self.handout.worded(options))
        if not options.branch:
            return self._replace(handout=Handout.hinted(puzzle, result, hint).worded(options))
        cell = difficulty.cell_to_give(puzzle, result) if given_cell is None else given_cell
        ours, other = (
            difficulty.branch(puzzle, result, cell, number).worded(options)
            for number in (options.branch, 3 - options.branch)
        )
        if hint == "none":  # to its player it is an ordinary puzzle
            return self._replace(
                handout=Handout(ours.puzzle, text=ours.text, solution=ours.solution)
            )
        return self._replace(handout=replace(ours, onward=other))


def given_in(board: Board, document: object) -> Given:
    """Return what a board was read from, unless rules have been added to a result since."""
    if (result := result_in(document)) and saved_puzzle(result) == board:
        return replace(result, name=board.name, title=board.title)
    return replace(told, puzzle=board) if (told := told_in(document)) else board


def prepared(given: Given, options: HandoutOptions, notify: Notify) -> Solved:
    """Check or count a puzzle, rate it if need be, and make its handout."""
    if isinstance(given, Result):
        return Solved.checked(given).rated().shown(options)
    if isinstance(given, Board):
        solved = Solved.counted(given).rated().shown(options)
    else:
        solved = _told_again(given, options, notify)
    reason = solved.result.reason
    if reason and options.branch:
        raise InputError(f"only a puzzle with two solutions has branches, and {reason}")
    if reason and options.hint != "none" and (options.hint or reason == _UNCOUNTED):
        notify(f"the player is told only the rules, since {reason}")
    return solved


def _told_again(told: Handout, asked: HandoutOptions, notify: Notify) -> Solved:
    """Our link keeps its hint, its text and its branch. All that it claims is worked out anew."""
    text = told.text if asked.text is None else asked.text
    options = replace(asked, hint=asked.hint or told.hint, text=text)
    board, cell = told.puzzle, told.fork and told.fork.cell
    if cell is not None and (whole := _unbranched(told, cell)):
        solved = whole.shown(replace(options, branch=asked.branch or told.branch), cell)
    else:
        solved = Solved.counted(board).rated(cell).shown(options)
    if solved.result.reason == _COUNTS[1] and Judge(board.size, board.rules).obeys(told.solution):
        solved = solved._replace(handout=replace(solved.handout, solution=told.solution))
    if not (asked.hint or asked.branch) and solved.handout.instructions() != told.instructions():
        done = "written anew" if solved.result.puzzle else "left out"
        notify(f"its instructions are out of date or no longer true, and were {done}")
    return solved


def _unbranched(told: Handout, cell: int) -> Solved | None:
    """Return the puzzle that this is a branch of, with its solutions in the branches' order."""
    if not told.branch:
        return None
    givens = told.puzzle.givens
    whole = Solved.counted(replace(told.puzzle, givens=with_cell(givens, cell, BLANK)))
    pair = whole.result.first or "", whole.result.second or ""
    for first, second in (pair, pair[::-1]) if whole.result.puzzle else ():
        ours, other = (first, second) if told.branch == 1 else (second, first)
        if ours[cell] == givens[cell] != other[cell]:
            return whole._replace(result=replace(whole.result, first=first, second=second))
    return None


def _three_solutions(puzzle: Board, budget: Budget) -> list[str]:
    from twinsudoku.counter.answers import counter_for
    from twinsudoku.counter.triage import first_solutions

    return first_solutions(counter_for(puzzle), puzzle.givens, 3, budget)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _refuse(faults: list[str]) -> None:
    if faults:
        raise InputError(f"this result is false: {faults[0]}")
