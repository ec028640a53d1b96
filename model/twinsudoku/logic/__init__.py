"""Looks at a twin pair as a player would: can a person solve it, and is it anything new?"""

from twinsudoku.logic.rating import rate
from twinsudoku.logic.reviewer import Reviewer

__all__ = ["Reviewer", "rate"]
