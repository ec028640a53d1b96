"""Judges grids by each rule's plain meaning, with no part of what the rules compile to."""

from twinsudoku.base.grid import SYMBOLS
from twinsudoku.rules.across import PairRule
from twinsudoku.rules.base import Rule
from twinsudoku.rules.compiler import layout_of
from twinsudoku.rules.layout import Filled


class Judge:
    def __init__(self, size: int, rules: tuple[Rule, ...]) -> None:
        self._layout, self._rules = layout_of(size, rules), rules

    def fault(self, grid: str) -> str | None:
        """Return the first thing that keeps a grid from being a solution."""
        filled, size = self._filled(grid), self._layout.size
        if len(grid) != size**2 or not set(filled.digits) <= set(self._layout.digits):
            return "is incomplete"
        if not all(map(filled.differ, self._layout.houses)):
            return "repeats a digit in a row, column or box"
        broken = next((rule for rule in self._rules if not rule.holds(filled)), None)
        return f"breaks the rule {broken.line(size)[:80]}" if broken else None

    def obeys(self, grid: str) -> bool:
        return self.fault(grid) is None

    def admits(self, first: str, second: str) -> bool:
        """Return whether two grids, in this order, meet the rules between them."""
        pair = self._filled(first), self._filled(second)
        return all(rule.admits(*pair) for rule in self._rules if isinstance(rule, PairRule))

    def _filled(self, grid: str) -> Filled:
        return Filled(self._layout, list(map(SYMBOLS.find, grid)))
