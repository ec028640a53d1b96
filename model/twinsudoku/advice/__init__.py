"""Advice on a draft: what its solutions have in common, what to add, and what can go."""

from twinsudoku.advice.advising import Analysis, ExtraGiven, analyse, analyse_within

__all__ = ["Analysis", "ExtraGiven", "analyse", "analyse_within"]
