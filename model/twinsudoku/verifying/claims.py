"""The faults in what a result says of its fork and of its grids being related."""

from collections.abc import Iterator
from typing import get_args

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name, differing_cells
from twinsudoku.core.board import Board
from twinsudoku.core.result import Result
from twinsudoku.core.settings import Level
from twinsudoku.rules import compile_rules, layout_of
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.primitives import Automaton, Link, Sum
from twinsudoku.verifying.player import Player
from twinsudoku.verifying.relatedness import related

_LEVELS: tuple[Level, ...] = get_args(Level)


def rating_contradictions(result: Result) -> Iterator[str]:
    """Of a result that has a pair."""
    if (result.logic is None) != (result.fork is None):
        yield "a fork and its level must come together"
    if result.required_logic and result.logic not in ("singles", result.required_logic):
        yield f"it was to have a fair fork at the level {result.required_logic}, and names none"
    if result.unrelated and result.related is not False:
        yield "its grids were to be unrelated, and it does not say that they are"


def rating_faults(puzzle: Board, result: Result, budget: Budget) -> Iterator[str]:
    """The puzzle must have the result's two grids as its only solutions."""
    pair = result.first or "", result.second or ""
    if result.related is not None and result.related != related(*pair):
        yield f"the grids are {'not ' * result.related}related, though it says otherwise"
    cells = {cell_name(cell, puzzle.size): cell for cell in differing_cells(*pair)}
    if result.logic:
        named = [cells[result.fork]] if result.fork in cells else []
        if not list(Player(puzzle, result.logic, budget).forks(named)):
            yield f"{(result.fork or '')[:80]} is no fair fork at the level {result.logic}"
    if has_sums(puzzle) or not (result.logic or result.related is not None):  # or stored unrated
        return
    for level in _LEVELS[: _LEVELS.index(result.logic) if result.logic else None]:
        for fork in Player(puzzle, level, budget).forks(cells.values()):
            yield f"it is rated too hard: {cell_name(fork, puzzle.size)} is a fair fork at {level}"
            return


def surely_stays_fair(puzzle: Board, result: Result, budget: Budget) -> bool:
    """Say whether the solver must have seen that this thinner puzzle has the logic asked for."""
    if result.required_logic is None:
        return True
    cells = differing_cells(result.first or "", result.second or "")
    forks = Player(puzzle, result.required_logic, budget).forks(cells)
    return not has_sums(puzzle) and next(forks, None) is not None


def has_sums(puzzle: Board) -> bool:
    """The solver may then strike less than `Player`, so a fork that it missed is no fault."""
    return any(isinstance(item, Sum) for item in compile_rules(puzzle.size, puzzle.rules).items)


def has_wide_rules(puzzle: Board) -> bool:
    """Whether a person may strike more under some rule than the solver does, or than `Player`."""
    layout = layout_of(puzzle.size, puzzle.rules)
    return any(
        isinstance(item, Sum | Automaton) or (isinstance(item, Link) and len(rule.cells) > 2)
        for rule in puzzle.rules
        for item in compile_alone(rule, layout).items
    )
