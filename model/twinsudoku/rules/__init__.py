"""The rules. Each is one class, in the module of its family; `base.Rule` lists its parts."""

import difflib
from collections.abc import Sequence

from twinsudoku.base.errors import InputError
from twinsudoku.rules import across, contents, groups, indexers, lines, outside, pairs, sums  # noqa: F401
from twinsudoku.rules.base import KINDS, Rule
from twinsudoku.rules.compiler import RuleError, compile_rules, layout_of
from twinsudoku.rules.judge import Judge
from twinsudoku.rules.syntax import DIVIDER, parse_cell

__all__ = ["KINDS", "Judge", "Rule", "RuleError", "compile_rules", "layout_of", "parse_rule"]

_OTHER_NAMES = {
    "killer": "cage",
    "killercage": "cage",
    "littlekiller": "sum",
    "quad": "quadruple",
    "kropki": "white or black",
}
"""What setters call some rules. They are only suggested, so that each rule has one spelling."""


def parse_rule(words: Sequence[str], size: int) -> Rule:
    """Read the words of a line, in lower case. `layout_of` checks it against its board."""
    name, *rest = words
    if name not in KINDS:
        near = difflib.get_close_matches(name[:40], [*KINDS, *_OTHER_NAMES], n=1)
        hint = f"the rules are {', '.join(sorted(KINDS))}"
        if near:
            hint = f"did you mean {_OTHER_NAMES.get(near[0], near[0])}?"
        raise InputError(f"{name[:40]!r} is no rule; {hint}")
    kind = KINDS[name]
    if not kind.names_cells():
        return kind.parse([], rest)
    pieces: list[list[int]] = [[]]
    others = []
    for word in " ".join(rest).replace(DIVIDER, f" {DIVIDER} ").split():
        if word == DIVIDER:
            pieces.append([])
        elif (cell := parse_cell(word, size)) is None:
            others.append(word)
        else:
            pieces[-1].append(cell)
    return kind.parse(list(map(tuple, pieces)), others)
