"""Compiles named rules to constraints. A new rule is one definition in `catalogue`."""

import difflib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from twinsudoku.board import Rule
from twinsudoku.constraints import Constraints
from twinsudoku.errors import InputError
from twinsudoku.grid import cell_name
from twinsudoku.rules.catalogue import DEFINITIONS
from twinsudoku.rules.draft import Draft
from twinsudoku.rules.layout import regions

__all__ = ["RuleError", "compile_rules", "regions"]

MAX_RULES = 5000
_RESTING_ON_OTHERS = ("disjoint", "negative")
"""These read other rules' words. They come last, so that a fault is blamed on its own line."""


class RuleError(InputError):
    """A rule that makes no sense. It carries the rule, so that a reader can name its line."""

    rule: Rule


@lru_cache(maxsize=32)
def compile_rules(size: int, rules: tuple[Rule, ...]) -> Constraints:
    """Return the constraints of a board with these rules, rows, columns and boxes included.

    A malformed rule raises `InputError`. Rules that no grid can obey are well formed: their
    constraints have no solution.
    """
    if len(rules) > MAX_RULES:
        raise InputError(f"{len(rules):,} rules are over the limit of {MAX_RULES:,}")
    draft = Draft(size, tuple(dict.fromkeys(rules)))
    for rule in draft.rules:  # all forms first, since one rule's meaning may rest on another
        with _blaming(rule):
            _check_form(rule, size)
    for rule in sorted(draft.rules, key=lambda rule: rule.name in _RESTING_ON_OTHERS):
        with _blaming(rule):
            DEFINITIONS[rule.name].meaning(draft, rule)
    for line in range(size):
        draft.group(range(line * size, (line + 1) * size))
        draft.group(range(line, size * size, size))
    for region in regions(size, rules):
        draft.group(region)
    return draft.finish()


@contextmanager
def _blaming(rule: Rule) -> Iterator[None]:
    try:
        yield
    except InputError as cause:
        error = RuleError(str(cause))
        error.rule = rule
        raise error from None


def _check_form(rule: Rule, size: int) -> None:
    definition = DEFINITIONS.get(rule.name)
    if definition is None:
        name = rule.name[:40]
        near = difflib.get_close_matches(name, DEFINITIONS, n=1)
        hint = f"did you mean {near[0]}?" if near else f"the rules are {', '.join(DEFINITIONS)}"
        raise InputError(f"{name!r} is no rule; {hint}")
    if not definition.fits(rule):
        cells = "; a cell is written like r1c2" if definition.most_cells else ""
        if definition.least_cells == 2 < definition.most_cells:
            cells = ", with two or more cells such as r1c2"
        raise InputError(f"{rule.name} must be written as '{definition.usage}'{cells}")
    for cell, times in Counter(rule.cells).items():
        if not 0 <= cell < size * size:
            raise InputError(f"{rule.name} names cell {cell}, which a board of size {size} lacks")
        if times > 1 and definition.all_differ:
            raise InputError(f"{rule.name} names {cell_name(cell, size)} twice")
