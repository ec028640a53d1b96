"""Every named rule: how its line is written, and what it asks of the digits."""

import math
import re
from collections.abc import Callable, Iterable
from itertools import combinations, pairwise
from typing import NamedTuple

from twinsudoku.board import Rule
from twinsudoku.errors import InputError
from twinsudoku.rules.draft import Draft, PairTest
from twinsudoku.rules.layout import cells_apart, edges, regions

Meaning = Callable[[Draft, Rule], None]

_NUMBER = r"[0-9]{1,4}"
_PAIRS = rf"{_NUMBER}-{_NUMBER}( {_NUMBER}-{_NUMBER})*"


class Definition(NamedTuple):
    usage: str
    least_cells: int
    most_cells: float
    words: re.Pattern[str]
    """What the words that are not cells must match, joined by spaces."""
    all_differ: bool
    """Whether the rule gives each of its cells another digit."""
    meaning: Meaning

    def fits(self, rule: Rule) -> bool:
        enough = self.least_cells <= len(rule.cells) <= self.most_cells
        return enough and self.words.fullmatch(" ".join(rule.words)) is not None


DEFINITIONS: dict[str, Definition] = {}


def _rule(
    usage: str, *, cells: int = 0, or_more: bool = False, words: str = "", all_differ: bool = False
) -> Callable[[Meaning], Meaning]:
    def define(meaning: Meaning) -> Meaning:
        most = math.inf if or_more else cells
        definition = Definition(usage, cells, most, re.compile(words), all_differ, meaning)
        DEFINITIONS[usage.split()[0]] = definition
        return meaning

    return define


# Groups


@_rule("boxes ROWSxCOLUMNS | boxes none", words=rf"none|{_NUMBER} ?x ?{_NUMBER}")
@_rule("regions LABELS", words=".+")
def _layout(draft: Draft, rule: Rule) -> None:
    """Only check the rule: every board gets its regions, with such a rule or without."""
    first = draft.named("boxes", "regions")[0]
    if rule != first:
        raise InputError(f"an earlier {first.name} rule has already laid the board out")
    regions(draft.size, (rule,))


@_rule("diagonals")
@_rule("diagonal up | diagonal down", words="up|down")
def _diagonals(draft: Draft, rule: Rule) -> None:
    size = draft.size
    if "up" not in rule.words:
        draft.group([row * size + row for row in range(size)])
    if "down" not in rule.words:
        draft.group([row * size + size - 1 - row for row in range(size)])


@_rule("disjoint")
def _disjoint(draft: Draft, _: Rule) -> None:
    boxes = regions(draft.size, draft.rules)
    if not boxes:
        raise InputError("disjoint needs boxes or regions, and this board has none")
    for same_place in zip(*boxes, strict=True):
        draft.group(same_place)


@_rule("distinct CELLS", cells=2, or_more=True, all_differ=True)
def _distinct(draft: Draft, rule: Rule) -> None:
    draft.group(rule.cells)


@_rule("antiknight")
def _antiknight(draft: Draft, _: Rule) -> None:
    for pair in cells_apart(draft.size, (1, -2), (1, 2), (2, -1), (2, 1)):
        draft.group(pair)


@_rule("antiking")
def _antiking(draft: Draft, _: Rule) -> None:
    for pair in cells_apart(draft.size, (1, -1), (1, 1)):  # rows and columns cover the rest
        draft.group(pair)


# Marks between two cells


@_rule("white A B [DIFFERENCE]", cells=2, words=f"({_NUMBER})?")
def _white(draft: Draft, rule: Rule) -> None:
    difference = _value(draft, rule, default=1)
    draft.link([rule.cells], lambda a, b: abs(a - b) == difference)


@_rule("black A B [RATIO]", cells=2, words=f"({_NUMBER})?")
def _black(draft: Draft, rule: Rule) -> None:
    ratio = _value(draft, rule, default=2)
    draft.link([rule.cells], lambda a, b: max(a, b) == ratio * min(a, b))


@_rule("x A B", cells=2)
def _x(draft: Draft, rule: Rule) -> None:
    draft.link([rule.cells], lambda a, b: a + b == 10)


@_rule("v A B", cells=2)
def _v(draft: Draft, rule: Rule) -> None:
    draft.link([rule.cells], lambda a, b: a + b == 5)


@_rule("allow A B 1-2 3-4 ...", cells=2, words=_PAIRS)
@_rule("forbid A B 1-2 3-4 ...", cells=2, words=_PAIRS)
def _listed_pairs(draft: Draft, rule: Rule) -> None:
    draft.link([rule.cells], _pair_test(draft, rule.name, rule.words))


# Edges that carry no mark


@_rule("nonconsecutive")
def _nonconsecutive(draft: Draft, _: Rule) -> None:
    draft.link(_edges_without(draft, "white", "black"), lambda a, b: abs(a - b) != 1)


@_rule("negative kropki | negative black | negative xv", words="kropki|black|xv")
def _negative(draft: Draft, rule: Rule) -> None:
    if "xv" in rule.words:
        draft.link(_edges_without(draft, "x", "v"), lambda a, b: a + b not in (5, 10))
        return
    ratios = {_value(draft, dot, default=2) for dot in draft.named("black")} or {2}
    undotted = _edges_without(draft, "white", "black")
    draft.link(undotted, lambda a, b: all(max(a, b) != ratio * min(a, b) for ratio in ratios))
    if "kropki" in rule.words:
        _nonconsecutive(draft, rule)


# Lines and shapes


@_rule("thermo CELLS", cells=2, or_more=True, all_differ=True)
def _thermo(draft: Draft, rule: Rule) -> None:
    draft.link(pairwise(rule.cells), lambda a, b: a < b)


@_rule("slowthermo CELLS", cells=2, or_more=True)
def _slow_thermo(draft: Draft, rule: Rule) -> None:
    draft.link(pairwise(rule.cells), lambda a, b: a <= b)


@_rule("whisper CELLS [GAP]", cells=2, or_more=True, words=f"({_NUMBER})?")
def _whisper(draft: Draft, rule: Rule) -> None:
    gap = _value(draft, rule, default=(draft.size + 1) // 2)
    draft.link(pairwise(rule.cells), lambda a, b: abs(a - b) >= gap)


@_rule("renban CELLS", cells=2, or_more=True, all_differ=True)
def _renban(draft: Draft, rule: Rule) -> None:
    draft.group(rule.cells)
    draft.link(combinations(rule.cells, 2), lambda a, b: 0 < abs(a - b) < len(rule.cells))


@_rule("palindrome CELLS", cells=2, or_more=True)
def _palindrome(draft: Draft, rule: Rule) -> None:
    _equate(draft, zip(rule.cells, reversed(rule.cells), strict=True))


@_rule("clone CELLS COPIES", cells=2, or_more=True)
def _clone(draft: Draft, rule: Rule) -> None:
    half, spare = divmod(len(rule.cells), 2)
    if spare:
        raise InputError(f"clone needs a copy for each cell, but names {len(rule.cells)} in all")
    _equate(draft, zip(rule.cells[:half], rule.cells[half:], strict=True))


@_rule("maximum CELLS", cells=1, or_more=True)
@_rule("minimum CELLS", cells=1, or_more=True)
def _fortress(draft: Draft, rule: Rule) -> None:
    walls = {cell for other in draft.named(rule.name) for cell in other.cells}
    outward = [
        (inner, outer)
        for edge in edges(draft.size)
        for inner, outer in (edge, edge[::-1])
        if inner in rule.cells and outer not in walls
    ]
    draft.link(outward, lambda a, b: a > b if rule.name == "maximum" else a < b)


# Single cells


@_rule("odd CELLS", cells=1, or_more=True)
def _odd(draft: Draft, rule: Rule) -> None:
    draft.restrict(rule.cells, lambda digit: digit % 2 == 1)


@_rule("even CELLS", cells=1, or_more=True)
def _even(draft: Draft, rule: Rule) -> None:
    draft.restrict(rule.cells, lambda digit: digit % 2 == 0)


@_rule("only CELL 1 3 5 ...", cells=1, words=rf"{_NUMBER}( {_NUMBER})*")
def _only(draft: Draft, rule: Rule) -> None:
    digits = {_digit(draft, word) for word in rule.words}
    draft.restrict(rule.cells, lambda digit: digit in digits)


# Between the two grids


@_rule(
    "across CELLS|all differ|same|allow 1-2 ...|forbid 1-2 ...",
    or_more=True,
    words=f"(all )?(differ|same|(allow|forbid) {_PAIRS})",
)
def _across(draft: Draft, rule: Rule) -> None:
    everywhere = rule.words[0] == "all"
    if everywhere == bool(rule.cells):
        raise InputError("across needs either cells or the word all")
    cells = range(draft.size**2) if everywhere else rule.cells
    kind, *pairs = rule.words[1:] if everywhere else rule.words
    if kind in ("same", "differ"):
        draft.across(cells, lambda a, b: (a == b) == (kind == "same"))
    else:
        permitted = _pair_test(draft, kind, pairs)
        draft.across(cells, lambda a, b: a == b or permitted(a, b))


def _digit(draft: Draft, word: str) -> int:
    if not 1 <= int(word) <= draft.size:
        raise InputError(f"{word} is not a number from 1 to {draft.size}")
    return int(word)


def _value(draft: Draft, rule: Rule, default: int) -> int:
    return _digit(draft, rule.words[0]) if rule.words else default


def _pair_test(draft: Draft, kind: str, words: Iterable[str]) -> PairTest:
    listed = {tuple(_digit(draft, digit) for digit in word.split("-")) for word in words}
    return lambda a, b: ((a, b) in listed) == (kind == "allow")


def _edges_without(draft: Draft, *marks: str) -> list[tuple[int, int]]:
    marked = {frozenset(rule.cells) for rule in draft.named(*marks)}
    return [edge for edge in edges(draft.size) if frozenset(edge) not in marked]


def _equate(draft: Draft, pairs: Iterable[tuple[int, int]]) -> None:
    # A cell that meets itself, as the middle of a palindrome does, is equal already.
    draft.link([(a, b) for a, b in pairs if a != b], lambda a, b: a == b)
