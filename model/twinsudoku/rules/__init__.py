"""The rules. Each is one class, in the module of its family; `base.Rule` lists its parts."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence

from twinsudoku.base.errors import InputError
from twinsudoku.rules import across, contents, groups, indexers, lines, outside, pairs, sums  # noqa: F401
from twinsudoku.rules.base import KINDS, Pieces, Rule
from twinsudoku.rules.compiler import RuleError, compile_rules, layout_of
from twinsudoku.rules.definition import DEFINE, Definition, definition_lines, parse_definition
from twinsudoku.rules.judge import Judge
from twinsudoku.rules.own import OwnRule, compiled
from twinsudoku.rules.syntax import DIVIDER, KEEP, parse_cell, ranges_spelt_out

__all__ = [
    "KINDS",
    "Judge",
    "Rule",
    "RuleError",
    "compile_rules",
    "define",
    "definitions_in",
    "layout_of",
    "parse_rule",
    "rule_lines",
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


def _hint(words: Sequence[str], defined: Iterable[str]) -> str:
    """Suggest the rule whose name is most like the first word, the second, or both together."""
    first, second, *_ = (*(word[:40] for word in words), "")
    starts = [first, second, first + second] if second.isalpha() else [first]
    likeness, near = max(
        (difflib.SequenceMatcher(None, start, name).ratio(), name)
        for start in starts
        for name in (*KINDS, *_OTHER_NAMES, *defined, DEFINE, KEEP)
    )
    if likeness < 0.6:
        return f"the rules are {', '.join(sorted([*KINDS, *defined]))}"
    return f"did you mean {_OTHER_NAMES.get(near, near)}?"


def definitions_in(rules: Iterable[object]) -> dict[str, Definition]:
    return {rule.name: rule.definition for rule in rules if isinstance(rule, OwnRule)}


def define(line: str, size: int, defined: dict[str, Definition]) -> Definition:
    """Read a `define` line, try its test on a board of this size, and add it to the others."""
    definition = parse_definition(line, defined)
    try:
        compiled(definition, size)
    except InputError as error:
        raise InputError(f"{definition.name}: {error}") from None
    return defined.setdefault(definition.name, definition)


def rule_lines(rules: Sequence[Rule], size: int, *, with_keep: bool = True) -> list[str]:
    """Return the lines that read back as these rules: the definitions that they use come first."""
    lines = (f"{KEEP} " * (with_keep and rule.is_kept) + rule.line(size) for rule in rules)
    return [*definition_lines(definitions_in(rules).values()), *lines]


def parse_rule(words: Sequence[str], size: int, defined: Mapping[str, Definition] = {}) -> Rule:
    """Read the words of a line, in lower case. `layout_of` checks it against its board."""
    if words[0].removesuffix(":") == KEEP:
        if not words[1:] or words[1].removesuffix(":") in (KEEP, DEFINE):
            raise InputError(f"{KEEP} must be followed by a rule, as in 'keep cage 7 r1c1 r1c2'")
        return parse_rule(words[1:], size, defined).as_kept()
    if definition := defined.get(words[0].removesuffix(":")):
        pieces, others = _cells_and_words(words[1:], size, is_line=definition.look == "line")
        if stray := others or [DIVIDER] * (len(pieces) - 1):
            raise InputError(f"{definition.name} takes cells like r1c2, not {stray[0][:40]!r}")
        return OwnRule(definition, pieces[0])
    name, rest = split_name(words)
    if name not in KINDS:
        raise InputError(f"{name[:40]!r} is no rule; {_hint([name, *rest], defined)}")
    kind = KINDS[name]
    if not kind.names_cells():
        return kind.parse([], rest)
    return kind.parse(*_cells_and_words(rest, size, is_line=issubclass(kind, _LINES)))


def _cells_and_words(words: Sequence[str], size: int, is_line: bool) -> tuple[Pieces, list[str]]:
    pieces: list[list[int]] = [[]]
    others = []
    text = ranges_spelt_out(" ".join(words), size, is_line)
    for word in text.replace(DIVIDER, f" {DIVIDER} ").split():
        if word == DIVIDER:
            pieces.append([])
        elif (cell := parse_cell(word, size)) is None:
            others.append(word)
        else:
            pieces[-1].append(cell)
    return list(map(tuple, pieces)), others
