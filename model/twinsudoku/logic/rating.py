"""What every result says about its finished puzzle."""

from typing import NamedTuple, get_args

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name
from twinsudoku.core.question import Clues, Design
from twinsudoku.core.settings import Level
from twinsudoku.counter.switches import NO_SWITCHES
from twinsudoku.logic.reviewer import Pair, Reviewer


class Rating(NamedTuple):
    """As the fields of a result."""

    related: bool
    logic: Level | None = None
    fork: str | None = None


def rate(design: Design, pair: Pair, clues: Clues, budget: Budget) -> Rating:
    """The budget is charged, but cannot stop it."""
    reviewer = Reviewer(design, design.fixed + clues.rules, NO_SWITCHES)
    related = reviewer.are_related(pair)
    for level in get_args(Level):
        if (fork := reviewer.fork(pair, clues, level, budget)) is not None:
            return Rating(related, level, cell_name(fork, design.board.size))
    return Rating(related)
