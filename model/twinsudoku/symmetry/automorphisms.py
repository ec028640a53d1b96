"""The symmetries that a proof may rest on: those that map admissible twin pairs to such pairs.

Everything that a question asks is put as *features*, each a label and some constraints. A map of
cells and digits is an automorphism if it maps the set of features to itself. Missing one only
makes a proof longer, so likely maps are tried, and not all.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, combinations, pairwise
from typing import assert_never

from twinsudoku.base.grid import BLANK, SYMBOLS, filled_cells
from twinsudoku.core.question import Question
from twinsudoku.rules import Rule, compile_rules
from twinsudoku.rules.compiler import compile_alone
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Crossing,
    Domain,
    Group,
    Link,
    Sum,
    Table,
    members,
    reversed_table,
    value_of,
)

Permutation = tuple[int, ...]
Feature = tuple[str, frozenset[Constraint | Crossing | None]]


@dataclass(frozen=True)
class Automorphism:
    """The value v in cell c becomes `values[v]` in `cells[c]`."""

    cells: Permutation
    values: Permutation


def free_values(question: Question, *, of_seconds_alone: bool = False) -> list[int]:
    """Return the largest set of values that nothing tells apart, in order.

    Seconds alone may have more, since what binds only the first grid or the pair does not count.
    """
    return max(_alike_values(question, of_seconds_alone), key=len, default=[])


def automorphisms(question: Question) -> Iterator[Automorphism]:
    """Yield some that generate many. None is the identity."""
    size = question.constraints.size
    features = dict.fromkeys(chain(_given_features(question), _features(question)))
    for alike in _alike_values(question, of_seconds_alone=False):
        yield from (_value_swap(size, *pair) for pair in pairwise(alike))
    for cells in _cell_maps(size):
        for values in dict.fromkeys(_value_maps(question.first_givens, cells, size)):
            candidate = Automorphism(cells, values)
            if candidate != _identity(size) and all(
                _image(feature, candidate) in features for feature in features
            ):
                yield candidate
                break


def _alike_values(question: Question, of_seconds_alone: bool) -> Iterator[list[int]]:
    """Yield the sets of two or more values whose swaps leave each feature as it is."""
    size = question.constraints.size
    givens = question.shared_givens if of_seconds_alone else question.first_givens
    absent = [value for value in range(size) if SYMBOLS[value + 1] not in givens]
    if len(absent) < 2:
        return
    features = list(_rule_features(question) if of_seconds_alone else _features(question))
    features = [each for each in features if not all(isinstance(i, Group) for i in each[1])]
    while absent:
        alike = absent[:1]
        for other in absent[1:]:
            swap = _value_swap(size, alike[0], other)
            alike += [other] * all(_image(feature, swap) == feature for feature in features)
        absent = [value for value in absent if value not in alike]
        if len(alike) > 1:
            yield alike


def _given_features(question: Question) -> Iterator[Feature]:
    for label, givens in (("first", question.first_givens), ("both", question.shared_givens)):
        digits = [Domain(cell, 1 << value_of(givens[cell])) for cell in filled_cells(givens)]
        yield from (_feature(label, [digit], question.size) for digit in digits)


def _features(question: Question) -> Iterator[Feature]:
    """Yield all but those of the givens."""
    constraints, size = question.constraints, question.size
    for label, cells in (("eligible", question.eligible), ("required", question.required)):
        yield _feature(label, [Group(tuple(cells))], size)
    for orbit in dict.fromkeys(question.orbits):
        if len(orbit) > 1:
            yield _feature("orbit", [Group(orbit)], size)
    yield from (_feature("across", [crossing], size) for crossing in constraints.crossings)
    yield from _rule_features(question)
    if question.needs_review:  # pairs are alike, and grids related, by the plain board's symmetries
        plain = compile_rules(size, ()).items
        yield from (_feature("plain", [group], size) for group in plain)
    for rule in question.layout.rules_of(Rule) if question.wishes.logic else ():
        # A player takes one rule at a time, so it matters how the constraints are shared out.
        yield _feature(f"rule {rule.name}", compile_alone(rule, question.layout).items, size)


def _rule_features(question: Question) -> Iterator[Feature]:
    size, facts = question.constraints.size, question.facts
    yield from (_feature("always", [item], size) for item in reversed(question.constraints.items))
    # Every edge prefers the kinds of mark in the same order, and no two of a kind hold at once.
    for rule, fact in facts.bits.items():
        label = "may go" if rule in question.first_rules else f"mark {rule.name}"
        yield _feature(label, facts.constraints[fact].items, size)


def _feature(label: str, items: Iterable[Constraint | Crossing], size: int) -> Feature:
    """Bring the items into the form that their images have."""
    return _image((label, frozenset(items)), _identity(size))


@cache
def _identity(size: int) -> Automorphism:
    return Automorphism(tuple(range(size**2)), tuple(range(size)))


def _image(feature: Feature, by: Automorphism) -> Feature:
    label, items = feature
    return label, frozenset(item and moved(item, by.cells, by.values) for item in items)


def moved(
    item: Constraint | Crossing, cells: Permutation, values: Permutation
) -> Constraint | Crossing | None:
    """Return what the images of an item's grids obey, or `None` if it has no such form."""
    match item:
        case Domain(cell, digits):
            return Domain(cells[cell], _relabelled(digits, values))
        case Group():
            return Group(tuple(sorted(cells[cell] for cell in item.cells)))
        case Link(a, b, table):
            a, b, table = cells[a], cells[b], _relabelled_table(table, values)
            return Link(a, b, table) if a < b else Link(b, a, reversed_table(table))
        case Crossing(cell, table):
            return Crossing(cells[cell], _relabelled_table(table, values))
        case Sum(_, weights, total):
            if list(values) == sorted(values, reverse=True):
                total = (len(values) + 1) * sum(weights) - total
            elif list(values) != sorted(values):
                return None
            terms = sorted(zip((cells[cell] for cell in item.cells), weights, strict=True))
            return Sum(tuple(cell for cell, _ in terms), tuple(each for _, each in terms), total)
        case Automaton(_, layers):
            if list(values) != sorted(values):
                return None
            return Automaton(tuple(cells[cell] for cell in item.cells), layers)
        case _:
            assert_never(item)


def _relabelled(digits: int, values: Permutation) -> int:
    return sum(1 << values[value] for value in members(digits))


@lru_cache(maxsize=1024)
def _relabelled_table(table: Table, values: Permutation) -> Table:
    return tuple(_relabelled(table[values.index(value)], values) for value in range(len(values)))


@cache
def _cell_maps(size: int) -> tuple[Permutation, ...]:
    """Move nothing, rows, columns or both alike; reflect in a diagonal; turn by a quarter."""
    same, backwards = tuple(range(size)), tuple(reversed(range(size)))
    moves = [(same, same)]
    for lines in _line_maps(size):
        moves += [(lines, same), (same, lines), (lines, lines)]
    maps = [tuple(r * size + c for r in rows for c in columns) for rows, columns in moves]
    for rows, columns in ((same, same), (backwards, backwards), (backwards, same)):
        maps.append(tuple(c * size + r for r in rows for c in columns))
    return tuple(dict.fromkeys(maps))


def _line_maps(size: int) -> Iterator[Permutation]:
    """Swap two lines, with or without their mirror images; swap two bands; reverse all."""
    last = size - 1
    for a, b in combinations(range(size), 2):
        yield _swapping(size, [(a, b)])
        if b < last - b:
            yield _swapping(size, [(a, b), (last - a, last - b)])
    for width in (each for each in range(2, size) if size % each == 0):
        for a, b in combinations(range(0, size, width), 2):
            yield _swapping(size, [(a + line, b + line) for line in range(width)])
    yield tuple(reversed(range(size)))


def _value_maps(givens: str, cells: Permutation, size: int) -> Iterator[Permutation]:
    """Yield those worth trying with a map of the cells."""
    forced: dict[int, int] = {}
    for cell in filled_cells(givens):
        if givens[cells[cell]] == BLANK:
            return
        forced[value_of(givens[cell])] = value_of(givens[cells[cell]])
    if sorted(forced) == sorted(forced.values()):
        yield tuple(forced.get(value, value) for value in range(size))
        yield tuple(reversed(range(size)))


def _value_swap(size: int, a: int, b: int) -> Automorphism:
    return Automorphism(_identity(size).cells, _swapping(size, [(a, b)]))


def _swapping(size: int, pairs: list[tuple[int, int]]) -> Permutation:
    images = dict(chain(pairs, (pair[::-1] for pair in pairs)))
    return tuple(images.get(each, each) for each in range(size))
