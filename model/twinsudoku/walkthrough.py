"""`explain`: count a board's solutions, find the way through it, and put that into words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from twinsudoku.base.arguments import check_type, check_whole
from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.base.grid import cell_name, differing_cells
from twinsudoku.core.board import Board, Rule
from twinsudoku.core.question import puzzle_rules
from twinsudoku.core.result import Result
from twinsudoku.core.settings import DEFAULT_COUNT_LIMIT, LEVELS, Level, Settings
from twinsudoku.counter.answers import Count, count_within, counter_for
from twinsudoku.counter.triage import first_solutions
from twinsudoku.explaining.position import Move, Phrase
from twinsudoku.explaining.route import Pair, Route, branch_levels
from twinsudoku.explaining.wording import Wording
from twinsudoku.formats.documents import saved_puzzle
from twinsudoku.rules.primitives import members, value_of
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


def explain(
    board: Board | Result,
    *,
    steps: int | None = None,
    time_limit: float | None = None,
    work_limit: float | None = None,
) -> Walkthrough:
    """Solve a board with one or two solutions as a player would, and keep the first `steps`.

    A result stands for its finished puzzle. With neither limit set, it stops after 10 seconds.
    """
    check_type("board", board, Board | Result)
    steps = check_whole("steps", steps, least=1)
    saved = board if isinstance(board, Result) else None
    if isinstance(board, Result):
        board = replace(saved_puzzle(board), name=board.name)
    limits = Settings(time_limit=time_limit, work_limit=work_limit)
    counter_for(board)  # loading the kernels does not count
    return explain_within(board, Budget(limits.seconds, limits.work_limit), steps, saved)


def explain_within(
    board: Board, budget: Budget, steps: int | None = None, saved: Result | None = None
) -> Walkthrough:
    """A saved result of this puzzle only says which fork was printed, and which grid is first."""
    report = Walkthrough(name=board.name)
    try:
        count, grids = _counted(board, budget)
    except OutOfTimeError:
        return report
    report = replace(report, solutions=count.solutions, exact=count.exact)
    if len(grids) not in (1, 2):
        return replace(report, stopped=False)
    grids.sort(key=lambda grid: (not saved or grid != saved.first, grid))
    pair = (grids[0], grids[1]) if len(grids) == 2 else None
    route = Route(board, pair, budget, parse_cell(saved.fork or "", board.size) if saved else None)
    with suppress(OutOfTimeError):
        if rating := route.find(LEVELS[-1]):
            report = replace(report, level=rating.level, score=rating.score)
            if pair:
                report = replace(report, branches=(*branch_levels(board, pair, rating, budget),))
        else:
            route.go_as_far_as_possible()
        report = replace(report, stopped=False)
    return replace(
        report,
        differing=len(differing_cells(*pair)) if pair else None,
        fork=None if route.fork is None else cell_name(route.fork, board.size),
        steps=tuple(islice(_steps(board, route, pair), steps)),
    )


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


def _steps(board: Board, route: Route, pair: Pair | None) -> Iterator[Step]:
    sheet = route.sheet
    wording = Wording(sheet, board.alphabet)

    def digits(candidates: int) -> tuple[str, ...]:
        places = (divmod(each, sheet.width) for each in members(candidates))
        return tuple(f"{cell_name(cell, board.size)}={value + 1}" for cell, value in places)

    def step(branch: int, name: str, level: Level, move: Move) -> Step:
        uses = dict.fromkeys(move.uses)
        in_rules = {cell for use in uses if isinstance(use, Rule) for cell in use.cells}
        others = [cell for cell in sheet.cells_of(move.seen) if cell not in in_rules]
        return Step(
            branch=branch,
            technique=wording.say(move.name) if move.name else name,
            level=level,
            text=wording.say(move.why),
            places=digits(move.places),
            strikes=digits(move.strikes),
            uses=tuple(use if isinstance(use, str) else use.line(board.size) for use in uses),
            cells=tuple(cell_name(cell, board.size) for cell in others),
        )

    for branch, stretch in enumerate([route.opening, *route.branches]):
        if branch and pair and route.fork is not None:
            both = [1 << route.fork * sheet.width + value_of(grid[route.fork]) for grid in pair]
            said = "{0:cell} is {0:any_digit}, and each gives a solution. Take {1:digit}."
            move = Move(Phrase(said, sum(both), both[branch - 1]), places=both[branch - 1])
            yield step(branch, "fork", LEVELS[0], move)
        yield from (step(branch, each.name, each.level, move) for each, move in stretch)
