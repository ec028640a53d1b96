"""What every result says about its finished puzzle."""

from typing import NamedTuple, get_args

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import cell_name
from twinsudoku.core.clues import Clues
from twinsudoku.core.question import Pair, Question
from twinsudoku.core.settings import Level
from twinsudoku.logic.reviewer import Reviewer
from twinsudoku.rules.facts import NO_FACTS


class Rating(NamedTuple):
    """As the fields of a result."""

    related: bool
    logic: Level | None = None
    fork: str | None = None
    rated_levels: tuple[Level, ...] = get_args(Level)


def rate(question: Question, pair: Pair, clues: Clues, budget: Budget) -> Rating:
    """The budget is charged, but cannot stop it."""
    reviewer = Reviewer(question, question.fixed + clues.rules, NO_FACTS)
    related = reviewer.are_related(pair)
    for level in get_args(Level):
        if (fork := reviewer.fork(pair, clues, level, budget)) is not None:
            return Rating(related, level, cell_name(fork, question.board.size))
    return Rating(related)
