"""What every result says about its finished puzzle."""

from typing import NamedTuple, get_args

from twinsudoku.budget import Budget
from twinsudoku.clues import Clues, Design
from twinsudoku.counter.switches import NO_SWITCHES
from twinsudoku.grid import cell_name
from twinsudoku.review.reviewer import Pair, Reviewer
from twinsudoku.settings import Level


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
