"""Looks at a twin pair as a player would: can it be solved by logic, and is it anything new?"""

from twinsudoku.logic.rating import BoardRater, Rater
from twinsudoku.logic.reviewer import Reviewer

__all__ = ["BoardRater", "Rater", "Reviewer"]
