"""The rules. Each is one class, in the module of its family; `base.Rule` lists its parts."""

import difflib
import re
from collections.abc import Sequence

from twinsudoku.base.errors import InputError
from twinsudoku.rules import across, contents, groups, indexers, lines, outside, pairs, sums  # noqa: F401
from twinsudoku.rules.base import KINDS, Rule
from twinsudoku.rules.compiler import RuleError, compile_rules, layout_of
from twinsudoku.rules.judge import Judge
from twinsudoku.rules.syntax import DIVIDER, parse_cell, ranges_spelt_out

__all__ = [
    "KINDS",
    "Judge",
    "Rule",
    "RuleError",
    "compile_rules",
    "layout_of",
    "parse_rule",
    "split_name",
]

_OTHER_NAMES = {
    "killer": "cage",
    "killercage": "cage",
    "littlekiller": "sum",
    "quad": "quadruple",
    "kropki": "white or black",
}
"""What setters call some rules. They are only suggested, so that each rule has one spelling."""

_JOINT = re.compile(r"[-_: \u2010-\u2015]+(?:and[- ])?")
_NOUN = re.compile(r"(?<=.)(line|dot)$")
_LONGEST_NAME = 3
"""In words, as in `diagonal x sum`."""
_LINES = (lines.LineRule, sums.Arrow, outside.DiagonalXSum)


def split_name(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """Return a rule's name and the words after it. `region-sum line` is `regionsum`."""
    for count in range(min(len(words), _LONGEST_NAME), 0, -1):
        joined = _JOINT.sub("", " ".join(words[:count]))
        for name in (joined, _NOUN.sub("", joined)):
            if (name in KINDS or name in _OTHER_NAMES) and re.search("[a-z]", words[count - 1]):
                return name, words[count:]
    return words[0], words[1:]


def _hint(words: Sequence[str]) -> str:
    """Suggest the rule whose name is most like the first word, the second, or both together."""
    first, second, *_ = (*(word[:40] for word in words), "")
    starts = [first, second, first + second] if second.isalpha() else [first]
    likeness, near = max(
        (difflib.SequenceMatcher(None, start, name).ratio(), name)
        for start in starts
        for name in (*KINDS, *_OTHER_NAMES)
    )
    if likeness < 0.6:
        return f"the rules are {', '.join(sorted(KINDS))}"
    return f"did you mean {_OTHER_NAMES.get(near, near)}?"


def parse_rule(words: Sequence[str], size: int) -> Rule:
    """Read the words of a line, in lower case. `layout_of` checks it against its board."""
    name, rest = split_name(words)
    if name not in KINDS:
        raise InputError(f"{name[:40]!r} is no rule; {_hint([name, *rest])}")
    kind = KINDS[name]
    if not kind.names_cells():
        return kind.parse([], rest)
    pieces: list[list[int]] = [[]]
    others = []
    text = ranges_spelt_out(" ".join(rest), size, is_line=issubclass(kind, _LINES))
    for word in text.replace(DIVIDER, f" {DIVIDER} ").split():
        if word == DIVIDER:
            pieces.append([])
        elif (cell := parse_cell(word, size)) is None:
            others.append(word)
        else:
            pieces[-1].append(cell)
    return kind.parse(list(map(tuple, pieces)), others)
