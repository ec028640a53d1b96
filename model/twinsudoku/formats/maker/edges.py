"""Sudoku Maker's dots, Xs and Vs, and its negative rules, which spare other edges than ours."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product

from twinsudoku.formats.maker.parts import MakerPart, Puzzle
from twinsudoku.rules import Rule, layout_of
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.pairs import (
    Black,
    Dot,
    Forbid,
    Negative,
    Nonconsecutive,
    Numeral,
    V,
    White,
    X,
)
from twinsudoku.rules.primitives import Link, members

NONCONSECUTIVE, DIFFERENCES, RATIOS, SUMS = 15, 200, 201, 202

Edge = tuple[int, int]
Bans = defaultdict[Edge, set[tuple[int, ...]]]
"""The pairs of digits that each edge must not have."""

_MEASURES: dict[int, Callable[[int, int], float]] = {
    NONCONSECUTIVE: lambda a, b: abs(a - b),
    DIFFERENCES: lambda a, b: abs(a - b),
    RATIOS: lambda a, b: max(a, b) / min(a, b),
    SUMS: lambda a, b: a + b if a + b in (5, 10) else -1,
}
_OUR_NEGATIVES = (
    Negative("kropki"),
    Nonconsecutive(),
    *map(Negative, ("black", "xv", "x", "v")),
)


def marks(part: MakerPart) -> Iterator[Rule]:
    for clue in part.each("clues"):
        if part.kind == DIFFERENCES:
            yield White(clue.edge(), clue.digit("value", White.usual))
        elif part.kind == RATIOS:
            yield Black(clue.edge(), clue.digit("value", Black.usual))
        elif kind := {10: X, 5: V}.get(clue.number("value", 0)):
            yield kind(clue.edge())


def negative_rules(puzzle: Puzzle, others: tuple[Rule, ...]) -> Iterator[Rule]:
    """Yield those of our negative rules that ban no more than Maker's, and list the rest."""
    wanted = _makers_bans(puzzle)
    if not wanted:
        return
    layout = layout_of(puzzle.size, others)
    by_marks = _bans_of([*layout.rules_of(Dot), *layout.rules_of(Numeral)], layout)
    left = {edge: pairs - by_marks[edge] for edge, pairs in wanted.items()}
    for rule in _OUR_NEGATIVES:
        bans = _bans_of([rule], layout)
        fits = all(pairs <= wanted[edge] | by_marks[edge] for edge, pairs in bans.items())
        if fits and any(pairs & bans[edge] for edge, pairs in left.items()):
            left = {edge: pairs - bans[edge] for edge, pairs in left.items()}
            yield rule
    yield from (Forbid(edge, tuple(sorted(pairs))) for edge, pairs in left.items() if pairs)


def _makers_bans(puzzle: Puzzle) -> Bans:
    bans: Bans = defaultdict(set)
    layout = puzzle.layout
    for part in puzzle.parts_of(*_MEASURES):
        with part.blamed():
            banned = (1,) if part.kind == NONCONSECUTIVE else part.numbers("negative")
            pairs = {
                p for p in product(layout.digits, repeat=2) if _MEASURES[part.kind](*p) in banned
            }
            spared = _spared(part, banned) if pairs else set(layout.edges())
        for edge in layout.edges():
            if edge not in spared:
                bans[edge] |= pairs
    return bans


def _spared(part: MakerPart, banned: tuple[int, ...]) -> set[Edge]:
    """Return the edges that its own clues, or the dots of other constraints, lift it from."""
    spared, size = {clue.edge() for clue in part.each("clues")}, part.puzzle.size
    bans_differences = part.kind in (NONCONSECUTIVE, DIFFERENCES)
    for other in part.puzzle.parts_of(DIFFERENCES, RATIOS):
        for dot in marks(other):
            assert isinstance(dot, Dot)
            if isinstance(dot, White) and bans_differences:
                lifts = dot.value == 1 and 1 in banned
            elif isinstance(dot, White):
                lifts = part.kind == RATIOS and other.fields.get("overrideNegativeRatios", True)
            else:
                gaps = {low * (dot.value - 1) for low in range(1, size // dot.value + 1)}
                overrides = other.fields.get("overrideNegativeDifferences", True)
                lifts = bans_differences and overrides and not gaps.isdisjoint(banned)
            if lifts:
                spared.add((dot.cells[0], dot.cells[1]))
    return spared


def _bans_of(rules: Iterable[Rule], layout: Layout) -> Bans:
    bans: Bans = defaultdict(set)
    every_digit = (1 << layout.size) - 1
    for rule in rules:
        for link in rule.constraints(layout):
            assert isinstance(link, Link)
            for digit, allowed in enumerate(link.table, 1):
                bans[link.a, link.b] |= {(digit, b + 1) for b in members(every_digit & ~allowed)}
    return bans
