"""A route as it is told: in one row, with the marks before each step, and without dead ends."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinsudoku.base.budget import Budget
from twinsudoku.core.question import Pair
from twinsudoku.core.settings import LEVELS, Level
from twinsudoku.explaining.position import Move, Phrase
from twinsudoku.explaining.route import Route, marks_of
from twinsudoku.explaining.sheet import Sheet
from twinsudoku.explaining.techniques import Taken
from twinsudoku.rules.primitives import value_of

_ALWAYS_TOLD = LEVELS[:2]
"""Or the reader would wonder why a hard step comes while there is an easy one."""


class Moment(NamedTuple):
    branch: int
    name: str
    level: Level
    move: Move
    marks: int
    """Before the move."""


def moments(route: Route, givens: str, pair: Pair | None, *, is_finished: bool) -> Iterator[Moment]:
    if not (route.opening or route.branches):
        return
    sheet, opening, branches = route.sheet, route.opening, route.branches
    start = marks_of(sheet, givens, Budget())
    forks = list(_forks(sheet, route.fork, pair)) if pair and route.fork is not None else []
    if is_finished:
        placed, wanted, branches = _placing(sheet, start, opening)[-1], 0, []
        for fork, steps in zip(forks, route.branches, strict=True):
            kept, theirs = _needed(sheet, sheet.made(placed, fork.places), steps, 0)
            branches.append(kept)
            wanted |= theirs | fork.basis
        opening, _ = _needed(sheet, start, opening, wanted)
    stretches = [[(each.name, each.level, move) for each, move in s] for s in (opening, *branches)]
    for fork, stretch in zip(forks, stretches[1:], strict=True):
        stretch.insert(0, ("fork", LEVELS[0], fork))
    for branch, stretch in enumerate(stretches):
        marks = start
        for name, level, move in stretch:
            yield Moment(branch, name, level, move, marks)
            marks = sheet.made(marks, move.places, move.strikes)
        start = start if branch else marks


def _forks(sheet: Sheet, cell: int, pair: Pair) -> Iterator[Move]:
    both = [1 << cell * sheet.width + value_of(grid[cell]) for grid in pair]
    said = "{0:cell} is {0:any_digit}, and each gives a solution. Take {1:digit}."
    for own in both:
        yield Move(Phrase(said, sum(both), own), sheet.choices[cell].scope, places=own)


def _placing(sheet: Sheet, marks: int, steps: Sequence[Taken]) -> list[int]:
    """Return what the placed digits alone leave before each step, and after the last."""
    left = [marks]
    for _, move in steps:
        left.append(sheet.made(left[-1], move.places))
    return left


def _needed(sheet: Sheet, start: int, steps: list[Taken], wanted: int) -> tuple[list[Taken], int]:
    """Keep a step if it strikes a `wanted` candidate, or one that a later kept step looks at.

    Also return what is then wanted of the steps that come before these.
    """
    *before, end = _placing(sheet, start, steps)
    kept, wanted = [], wanted & end
    for step, marks in zip(steps[::-1], before[::-1], strict=True):
        technique, move = step
        if move.places or move.strikes & wanted or technique.level in _ALWAYS_TOLD:
            kept.append(step)
            wanted |= move.basis & marks
    return kept[::-1], wanted
