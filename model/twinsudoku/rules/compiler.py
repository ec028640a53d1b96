"""Checks a board's rules, and merges what they compile to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import assert_never

from twinsudoku.base.errors import InputError
from twinsudoku.rules.across import Letters
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import MOST_PARTS_OF_A_RULE, Unrolled, too_large
from twinsudoku.rules.groups import Partition
from twinsudoku.rules.layout import Layout, boxes, default_box_height
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Constraints,
    Crossing,
    Domain,
    Group,
    Link,
    Sum,
    Table,
    reversed_table,
)

MOST_RULES = 5000
MOST_PARTS = 700_000
"""Of all rules together."""
MOST_MOVES = 3_000_000
"""Tried in building all automata, which takes a few seconds."""


class RuleError(InputError):
    """A rule that makes no sense. It carries the rule, so that a reader can name its line."""

    rule: Rule


@lru_cache(maxsize=32)
def layout_of(size: int, rules: tuple[Rule, ...]) -> Layout:
    """Raise `InputError` for a malformed rule. One that no grid can obey is well formed."""
    if len(rules) > MOST_RULES:
        raise InputError(f"{len(rules):,} rules are over the limit of {MOST_RULES:,}")
    rules = tuple(dict.fromkeys(rules))
    regions = boxes(size, default_box_height(size))
    if partition := next((rule for rule in rules if isinstance(rule, Partition)), None):
        with _blaming(partition):
            regions = partition.regions(size)
    layout = Layout(size, regions, rules)
    for rule in rules:
        with _blaming(rule):
            rule.check(layout)
    return layout


def compile_rules(size: int, rules: tuple[Rule, ...]) -> Constraints:
    """Return the constraints of a board with these rules, rows, columns and boxes included."""
    return compile_layout(layout_of(size, rules))


@lru_cache(maxsize=32)
def compile_layout(layout: Layout) -> Constraints:
    found: list[Constraint | Crossing] = list(map(Group, layout.houses))
    in_all = moves = 0
    built: set[int] = set()  # by identity: rules that are alike share their layers
    for rule in layout.rules_of(Rule):
        with _blaming(rule):
            parts = 0
            for constraint in rule.constraints(layout):
                found.append(constraint)
                if (parts := parts + _parts(constraint)) > MOST_PARTS_OF_A_RULE:
                    raise too_large()
                layers = constraint.layers if isinstance(constraint, Automaton) else None
                if isinstance(layers, Unrolled) and id(layers) not in built:
                    built.add(id(layers))
                    if (moves := moves + layers.moves_tried) > MOST_MOVES:
                        raise InputError(
                            f"the rules take over {MOST_MOVES:,} steps to compile, the limit"
                        )
            if (in_all := in_all + parts) > MOST_PARTS:
                raise InputError(f"the rules compile to over {MOST_PARTS:,} parts, the limit")
    merger = _Merger(layout.size)
    for constraint in found:
        merger.add(constraint)
    return merger.result()


def compile_alone(rule: Rule, layout: Layout) -> Constraints:
    """Return the constraints of one rule, without those of the rows, columns and boxes."""
    merger = _Merger(layout.size)
    for constraint in rule.constraints(layout):
        merger.add(constraint)
    return merger.result()


def with_constraint(constraints: Constraints, extra: Constraint) -> Constraints:
    merger = _Merger(constraints.size)
    for constraint in (*constraints.items, *constraints.crossings, extra):
        merger.add(constraint)
    return merger.result()


def doubt_about(rule: Rule, layout: Layout) -> str | None:
    """Say what is suspect in a well-formed rule, if that shows without any search."""
    constraints = list(rule.constraints(layout))
    if rule.cells and not constraints and not isinstance(rule, Letters):
        return f"this {rule.name} restricts nothing"
    for constraint in constraints:
        if isinstance(constraint, Group) and len(constraint.cells) > layout.size:
            return f"no grid obeys this {rule.name}: it has over {layout.size} cells"
    if any(_is_hopeless(each, layout.size) for each in constraints):
        return f"no grid obeys this {rule.name}"
    return None


def _is_hopeless(constraint: Constraint | Crossing, size: int) -> bool:
    match constraint:
        case Group(cells):
            return len(cells) > size
        case Domain(_, digits):
            return not digits
        case Link(_, _, table):
            return not any(table)
        case Sum(_, weights, total):
            least = sum(min(weight, weight * size) for weight in weights)
            most = sum(max(weight, weight * size) for weight in weights)
            return not least <= total <= most
        case Automaton(_, layers):
            return not all(layers)
        case Crossing():
            return False
        case _:
            assert_never(constraint)


@contextmanager
def _blaming(rule: Rule) -> Iterator[None]:
    try:
        yield
    except InputError as cause:
        error = RuleError(str(cause))
        error.rule = rule
        raise error from None


def _parts(constraint: Constraint | Crossing) -> int:
    match constraint:
        case Link() | Domain():
            return 1
        case Crossing():
            return 0  # there is room for one in each cell
        case Group(cells) | Sum(cells):
            return len(cells)
        case Automaton(_, layers):
            return sum(map(len, layers))
        case _:
            assert_never(constraint)


class _Merger:
    """Brings constraints into the form that `Constraints` promises."""

    def __init__(self, size: int) -> None:
        self._size, self._any_digit = size, (1 << size) - 1
        self._anything: Table = (self._any_digit,) * size
        self._domains: dict[int, int] = {}
        self._groups: set[frozenset[int]] = set()
        self._links: dict[tuple[int, int], Table] = {}
        self._sums: set[Sum] = set()
        self._automata: list[Automaton] = []
        self._crossings: dict[int, Table] = {}

    def add(self, constraint: Constraint | Crossing) -> None:
        if _is_hopeless(constraint, self._size):  # solvers need not handle such a constraint
            self._restrict(0, 0)
            return
        match constraint:
            case Group(cells):
                self._groups.update([frozenset(cells)] if len(cells) > 1 else ())
            case Link(a, b, table):
                self._link(a, b, table)
            case Domain(cell, digits):
                self._restrict(cell, digits)
            case Sum(cells):
                self._sums.update([constraint] if cells else ())
            case Automaton():
                self._automata.append(constraint)
            case Crossing(cell, table):
                self._crossings[cell] = _both(self._crossings.get(cell, table), table)
            case _:
                assert_never(constraint)

    def result(self) -> Constraints:
        domains, links = sorted(self._domains.items()), sorted(self._links.items())
        items: tuple[Constraint, ...] = (
            *(Domain(cell, digits) for cell, digits in domains if digits != self._any_digit),
            *map(Group, sorted(tuple(sorted(group)) for group in _outermost(self._groups))),
            *(Link(a, b, table) for (a, b), table in links if table != self._anything),
            *sorted(self._sums, key=lambda each: (each.cells, each.weights, each.total)),
            *sorted(self._automata, key=lambda each: (each.cells, each.layers)),
        )
        crossings = (Crossing(*each) for each in sorted(self._crossings.items()))
        return Constraints(
            self._size, items, tuple(each for each in crossings if each.table != self._anything)
        )

    def _restrict(self, cell: int, digits: int) -> None:
        self._domains[cell] = self._domains.get(cell, self._any_digit) & digits

    def _link(self, a: int, b: int, table: Table) -> None:
        if a == b:
            self._restrict(a, sum(digits & 1 << value for value, digits in enumerate(table)))
            return
        cells, table = ((a, b), table) if a < b else ((b, a), reversed_table(table))
        self._links[cells] = _both(self._links.get(cells, table), table)


def _both(ours: Table, theirs: Table) -> Table:
    return ours if ours == theirs else tuple(a & b for a, b in zip(ours, theirs, strict=True))


def _outermost(groups: Iterable[frozenset[int]]) -> list[frozenset[int]]:
    """Return the groups that lie within no other, which imply the rest."""
    kept: list[frozenset[int]] = []
    holding: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
    for group in sorted(groups, key=len, reverse=True):
        if not any(group <= other for other in holding[min(group)]):
            kept.append(group)
            for cell in group:
                holding[cell].append(group)
    return kept
