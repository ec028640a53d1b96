"""Count a board's solutions, find the way through it, and put that into words."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import cell_name, differing_cells
from twinsudoku.core.board import Board
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import DEFAULT_COUNT_LIMIT, Level
from twinsudoku.counter.answers import Count, count_within, counter_for
from twinsudoku.counter.triage import first_solutions
from twinsudoku.explaining.sheet import Sheet
from twinsudoku.explaining.telling import Moment, moments
from twinsudoku.explaining.wording import Wording
from twinsudoku.logic import BoardRater
from twinsudoku.rules.primitives import members
from twinsudoku.rules.syntax import parse_cell

_WORK_FOR_A_LONG_COUNT = 0.5
_WORK_FOR_THE_COUNTER_ALONE = 4.0
"""A hard killer takes it seconds, and several times as long if it takes turns with CP-SAT."""


@dataclass(frozen=True, kw_only=True)
class Step:
    branch: int
    """0 before the fork, then 1 or 2."""
    technique: str
    level: Level
    text: str
    places: tuple[str, ...]
    """Such as `r1c2=3`."""
    strikes: tuple[str, ...]
    uses: tuple[str, ...]
    """The houses and the rules that it rests on."""
    cells: tuple[str, ...]
    """The further cells that it rests on."""


@dataclass(frozen=True, kw_only=True)
class Walkthrough:
    """The fields of `explain --json`."""

    name: str
    solutions: int = 0
    exact: bool = False
    """False if a limit stopped the count, so that there may be more."""
    differing: int | None = None
    level: Level | None = None
    """The lowest that finishes the puzzle."""
    score: float | None = None
    fork: str | None = None
    branches: tuple[Level, ...] | None = None
    stopped: bool = True
    """Whether a limit ended the work, so that a missing level says nothing of the puzzle."""
    steps: tuple[Step, ...] = ()


class Account(NamedTuple):
    """A walkthrough with what its pictures need."""

    board: Board
    report: Walkthrough
    is_hint: bool
    """A hint has no `grids`, and tells nothing of what comes after its steps."""
    grids: tuple[str, ...] = ()
    sheet: Sheet | None = None
    moments: tuple[Moment, ...] = ()
    """One for each step."""

    @property
    def is_a_puzzle(self) -> bool:
        return self.report.exact and self.report.solutions in (1, 2)


def account_of(
    board: Board, budget: Budget, steps: int | None = None, saved: Result | None = None
) -> Account:
    """A saved result of this puzzle only says which fork was printed, and which grid is first."""
    report, is_hint = Walkthrough(name=board.name), bool(steps)
    try:
        count, grids = _counted(board, budget)
    except OutOfTimeError:
        return Account(board, report, is_hint)
    report = replace(report, solutions=count.solutions, exact=count.exact)
    if len(grids) not in (1, 2):
        return Account(board, replace(report, stopped=False), is_hint)
    grids.sort(key=lambda grid: (not saved or grid != saved.first, grid))
    pair = (grids[0], grids[1]) if len(grids) == 2 else None
    rater = BoardRater(board, pair, parse_cell(saved.fork or "", board.size) if saved else None)
    with suppress(OutOfTimeError):
        if not rater.follow(budget).logic:
            rater.route.go_as_far_as_possible()
        report = replace(report, stopped=False)
    route, rating = rater.route, rater.rating
    report = replace(report, level=rating.logic, score=rating.score, branches=rating.branches)
    told = tuple(islice(moments(route, board.givens, pair, is_finished=bool(report.level)), steps))
    fork = route.fork if told and told[-1].branch else None
    report = replace(
        report,
        differing=len(differing_cells(*pair)) if pair else None,
        fork=None if fork is None else cell_name(fork, board.size),
        steps=tuple(_step(route.sheet, board.alphabet, each) for each in told),
    )
    shown = () if is_hint else tuple(grids)
    return Account(board, report, is_hint, shown, route.sheet if told else None, told)


def _counted(board: Board, budget: Budget) -> tuple[Count, list[str]]:
    counter = counter_for(replace(board, rules=puzzle_rules(board)))
    try:
        grids = counter.solutions(board.givens, 3, budget.part(work=_WORK_FOR_THE_COUNTER_ALONE))
    except OutOfTimeError:
        grids = first_solutions(counter, board.givens, 3, budget)
    if len(grids) < 3:
        return Count(len(grids), exact=True), grids
    spare = budget.part(work=_WORK_FOR_A_LONG_COUNT)
    count = count_within(counter, board.givens, DEFAULT_COUNT_LIMIT, spare)
    return replace(count, solutions=max(count.solutions, len(grids))), grids


def _step(sheet: Sheet, alphabet: str, moment: Moment) -> Step:
    def digits(candidates: int) -> tuple[str, ...]:
        places = (divmod(each, sheet.width) for each in members(candidates))
        return tuple(f"{cell_name(cell, sheet.size)}={value + 1}" for cell, value in places)

    wording, move = Wording(sheet, alphabet), moment.move
    uses = dict.fromkeys(move.uses)
    return Step(
        branch=moment.branch,
        technique=wording.say(move.name) if move.name else moment.name,
        level=moment.level,
        text=" ".join([wording.say(move.why), *wording.quotations(uses)]),
        places=digits(move.places),
        strikes=digits(move.strikes),
        uses=tuple(use if isinstance(use, str) else use.line(sheet.size) for use in uses),
        cells=tuple(cell_name(cell, sheet.size) for cell in move.other_cells(sheet)),
    )
