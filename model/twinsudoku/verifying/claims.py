"""The faults in what a result says of its difficulty, and of its grids being related.

The exact levels are judged by a second player. The others are defined by the walkthrough, so
that is made again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name, differing_cells, with_cell
from twinsudoku.core.board import Board
from twinsudoku.core.question import Pair
from twinsudoku.core.result import Result
from twinsudoku.core.settings import EXACT_LEVELS, LEVELS, Level, levels_below
from twinsudoku.explaining.route import Route, rate
from twinsudoku.rules import compile_rules
from twinsudoku.rules.primitives import Automaton, Sum
from twinsudoku.verifying.player import Player
from twinsudoku.verifying.relatedness import related


def rating_faults(puzzle: Board, result: Result, budget: Budget) -> Iterator[str]:
    """The puzzle must have the result's two grids as its only solutions."""
    pair = result.first or "", result.second or ""
    if result.related is not None and result.related != related(*pair):
        yield f"the grids are {'not ' * result.related}related, though it says otherwise"
    cells = {cell_name(cell, puzzle.size): cell for cell in differing_cells(*pair)}
    fork, level = cells.get(result.fork or ""), result.logic
    if level and (fork is None or not is_fair_fork(puzzle, fork, level, budget, pair)):
        yield f"{(result.fork or '')[:80]} is no fair fork at the level {level}"
        return
    too_low = [each for each in result.rated_levels if not level or each in levels_below(level)]
    if too_low and not _saw_less(puzzle, result):
        easier = max(too_low, key=LEVELS.index)
        if (cell := _sure_fork(puzzle, pair, easier, budget)) is not None:
            yield f"it is rated too hard: {cell_name(cell, puzzle.size)} is a fair fork at {easier}"
    if fork is not None and level and (claims := result.branches):
        branches = [replace(puzzle, givens=with_cell(puzzle.givens, fork, g[fork])) for g in pair]
        faults = [*_branch_faults(branches, claims, level, budget)]
        # A user may swap the two grids, and that makes nothing false.
        if faults and any(_branch_faults(branches[::-1], claims, level, budget)):
            yield from faults


def _branch_faults(
    branches: list[Board], claims: Sequence[Level], level: Level, budget: Budget
) -> Iterator[str]:
    for number, (branch, claimed) in enumerate(zip(branches, claims, strict=True), 1):
        if claimed != level and not _finishes(branch, claimed, budget, surely=False):
            yield f"branch {number} is harder than {claimed}"
        if any(_finishes(branch, each, budget) for each in levels_below(claimed)[-1:]):
            yield f"branch {number} is easier than {claimed}"


def surely_stays_fair(puzzle: Board, result: Result, budget: Budget) -> bool:
    """Say whether the solver must have seen that this thinner puzzle has the logic asked for."""
    if result.required_logic is None:
        return True
    fork = _sure_fork(
        puzzle, (result.first or "", result.second or ""), result.required_logic, budget
    )
    return fork is not None and not _saw_less(puzzle, result)


def is_fair_fork(puzzle: Board, cell: int, level: Level, budget: Budget, pair: Pair) -> bool:
    if level not in EXACT_LEVELS:
        rating = Route(puzzle, pair, budget, cell).find(level)
        return bool(rating and rating.fork == cell)
    players = (Player(puzzle, level, budget, tries_fillings=slow) for slow in (False, True))
    return any(cell in player.forks([cell]) for player in players)


def _sure_fork(puzzle: Board, pair: Pair, level: Level, budget: Budget) -> int | None:
    """Return a fair fork that the solver cannot have missed."""
    exact = min(level, EXACT_LEVELS[-1], key=LEVELS.index)
    fork = next(Player(puzzle, exact, budget).forks(differing_cells(*pair)), None)
    if fork is None and level != exact and (rating := rate(puzzle, pair, budget, level)):
        return rating.fork
    return fork


def _finishes(branch: Board, level: Level, budget: Budget, *, surely: bool = True) -> bool:
    if level not in EXACT_LEVELS:
        return rate(branch, None, budget, level) is not None
    slowness = [False] if surely else [False, True]
    return any(Player(branch, level, budget, tries_fillings=slow).finishes() for slow in slowness)


def _saw_less(puzzle: Board, result: Result) -> bool:
    """Under sums the first edition struck less than `Player`: a fork that it missed is no fault."""
    items = compile_rules(puzzle.size, puzzle.rules).items
    return result.logic_edition == 1 and any(isinstance(item, Sum) for item in items)


def has_wide_rules(puzzle: Board) -> bool:
    """Whether the solver may strike more than a `Player` that tries no fillings."""
    items = compile_rules(puzzle.size, puzzle.rules).items
    return any(isinstance(item, Sum | Automaton) for item in items)
