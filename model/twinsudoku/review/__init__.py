"""Looks at a twin pair as a player would: can a person solve it, and is it anything new?"""

from twinsudoku.review.rating import rate
from twinsudoku.review.reviewer import Reviewer

__all__ = ["Reviewer", "rate"]
