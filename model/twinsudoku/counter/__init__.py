"""The solution counter. Importing it loads Numba."""

from twinsudoku.counter.counter import Counter

__all__ = ["Counter"]
