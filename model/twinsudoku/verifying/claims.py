"""The faults in what a result says of its fork and of its grids being related."""

from collections.abc import Iterator

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name, differing_cells
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Level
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
    if result.logic:
        fork = cells.get(result.fork or "")
        if fork is None or not is_fair_fork(puzzle, fork, result.logic, budget):
            yield f"{(result.fork or '')[:80]} is no fair fork at the level {result.logic}"
    for level in () if _saw_less(puzzle, result) else result.rated_levels:
        if level == result.logic:
            return
        for fork in Player(puzzle, level, budget).forks(cells.values()):
            yield f"it is rated too hard: {cell_name(fork, puzzle.size)} is a fair fork at {level}"
            return


def is_fair_fork(puzzle: Board, cell: int, level: Level, budget: Budget) -> bool:
    players = (Player(puzzle, level, budget, tries_fillings=slow) for slow in (False, True))
    return any(cell in player.forks([cell]) for player in players)


def surely_stays_fair(puzzle: Board, result: Result, budget: Budget) -> bool:
    """Say whether the solver must have seen that this thinner puzzle has the logic asked for."""
    if result.required_logic is None:
        return True
    cells = differing_cells(result.first or "", result.second or "")
    forks = Player(puzzle, result.required_logic, budget).forks(cells)
    return not _saw_less(puzzle, result) and next(forks, None) is not None


def _saw_less(puzzle: Board, result: Result) -> bool:
    """Under sums the first edition struck less than `Player`: a fork that it missed is no fault."""
    items = compile_rules(puzzle.size, puzzle.rules).items
    return result.logic_edition == 1 and any(isinstance(item, Sum) for item in items)


def has_wide_rules(puzzle: Board) -> bool:
    """Whether the solver may strike more than a `Player` that tries no fillings."""
    items = compile_rules(puzzle.size, puzzle.rules).items
    return any(isinstance(item, Sum | Automaton) for item in items)
