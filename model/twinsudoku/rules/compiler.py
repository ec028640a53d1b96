"""Checks a board's rules, and merges what they compile to."""

from collections.abc import Iterable
from functools import lru_cache
from operator import and_, attrgetter
from typing import assert_never

from twinsudoku.base.errors import InputError
from twinsudoku.rules.across import Letters
from twinsudoku.rules.base import Rule
from twinsudoku.rules.builders import MOST_PARTS_OF_A_RULE, Unrolled, too_large
from twinsudoku.rules.groups import Partition
from twinsudoku.rules.layout import Layout, Regions, boxes, default_box_height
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

    rule: Rule | None


@lru_cache(maxsize=32)
def layout_of(size: int, rules: tuple[Rule, ...]) -> Layout:
    """Raise `InputError` for a malformed rule. One that no grid can obey is well formed."""
    if len(rules) > MOST_RULES:
        raise InputError(f"{len(rules):,} rules are over the limit of {MOST_RULES:,}")
    rules = tuple(dict.fromkeys(rules))
    regions = boxes(size, default_box_height(size))
    rule: Rule | None = None
    try:
        if rule := next((each for each in rules if isinstance(each, Partition)), None):
            regions = rule.regions(size)
        layout = Layout(size, regions, rules)
        for rule in rules:
            rule.check(layout)
    except InputError as cause:
        raise _blaming(rule, cause) from None
    return layout


def compile_rules(size: int, rules: tuple[Rule, ...]) -> Constraints:
    """Return the constraints of a board with these rules, rows, columns and boxes included."""
    return compile_layout(layout_of(size, rules))


@lru_cache(maxsize=32)
def compile_layout(layout: Layout) -> Constraints:
    merger = _Merger(layout.size, layout.houses)
    in_all = moves = 0
    built: set[int] = set()  # by identity: rules that are alike share their layers
    for rule in layout.rules_of(Rule):
        try:
            parts = 0
            for constraint in rule.constraints(layout):
                if (parts := parts + merger.add(constraint)) > MOST_PARTS_OF_A_RULE:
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
        except InputError as cause:
            raise _blaming(rule, cause) from None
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
        case Link():
            return not any(constraint.table)
        case Group():
            return len(constraint.cells) > size
        case Sum():
            net, gross = sum(constraint.weights), sum(map(abs, constraint.weights))
            # Twice the middle of its range, and twice the way from there to either end.
            return abs(2 * constraint.total - net * (size + 1)) > gross * (size - 1)
        case Domain():
            return not constraint.digits
        case Automaton():
            return not all(constraint.layers)
        case Crossing():
            return False
        case _:
            assert_never(constraint)


def _blaming(rule: Rule | None, cause: InputError) -> RuleError:
    error = RuleError(str(cause))
    error.rule = rule
    return error


class _Merger:
    """Brings constraints into the form that `Constraints` promises."""

    def __init__(self, size: int, houses: Regions = ()) -> None:
        self._size, self._any_digit, self._houses = size, (1 << size) - 1, houses
        self._anything: Table = (self._any_digit,) * size
        self._domains: dict[int, int] = {}
        self._groups: set[tuple[int, ...]] = set()
        self._links: dict[tuple[int, int], Link] = {}
        self._sums: dict[tuple[tuple[int, ...], tuple[int, ...], int], Sum] = {}
        self._automata: list[Automaton] = []
        self._crossings: dict[int, Table] = {}

    def add(self, item: Constraint | Crossing) -> int:
        """Return how many parts it has."""
        if _is_hopeless(item, self._size):  # solvers need not handle such a constraint
            item = Domain(0, 0)
        match item:
            case Link():
                self._link(item)
                return 1
            case Group():
                self._groups.add(tuple(sorted(set(item.cells))))
                return len(item.cells)
            case Sum():
                if item.cells:
                    self._sums[item.cells, item.weights, item.total] = item
                return len(item.cells)
            case Domain():
                self._restrict(item.cell, item.digits)
                return 1
            case Automaton():
                self._automata.append(item)
                return sum(map(len, item.layers))
            case Crossing(cell, table):
                self._crossings[cell] = _both(self._crossings.get(cell, table), table)
                return 0  # there is room for one in each cell
            case _:
                assert_never(item)

    def result(self) -> Constraints:
        domains, links = sorted(self._domains.items()), sorted(self._links.items())
        items: tuple[Constraint, ...] = (
            *[Domain(cell, digits) for cell, digits in domains if digits != self._any_digit],
            *_outermost(self._houses, self._groups),
            *[link for _, link in links if link.table != self._anything],
            *[equation for _, equation in sorted(self._sums.items())],
            *sorted(self._automata, key=attrgetter("cells", "layers")),
        )
        crossings = (Crossing(*each) for each in sorted(self._crossings.items()))
        return Constraints(
            self._size, items, tuple(each for each in crossings if each.table != self._anything)
        )

    def _restrict(self, cell: int, digits: int) -> None:
        self._domains[cell] = self._domains.get(cell, self._any_digit) & digits

    def _link(self, link: Link) -> None:
        a, b, table = link.a, link.b, link.table
        if a == b:
            self._restrict(a, sum(digits & 1 << value for value, digits in enumerate(table)))
            return
        if a > b:
            a, b, table = b, a, reversed_table(table)
        if earlier := self._links.get((a, b)):
            table = _both(earlier.table, table)
        self._links[a, b] = link if a == link.a and table is link.table else Link(a, b, table)


def _both(ours: Table, theirs: Table) -> Table:
    return ours if ours == theirs else tuple(map(and_, ours, theirs))


def _outermost(houses: Regions, others: Iterable[tuple[int, ...]]) -> list[Group]:
    """Return the groups that lie within no other, which imply the rest."""
    kept, holding = _index_of(houses)
    kept, holding = dict(kept), dict(holding)
    for cells in sorted(others, key=len, reverse=True):
        if len(cells) > 1:
            _keep_if_new(cells, kept, holding)
    return [kept[cells] for cells in sorted(kept)]


@lru_cache(maxsize=32)
def _index_of(houses: Regions) -> tuple[dict[tuple[int, ...], Group], dict[int, int]]:
    index: tuple[dict[tuple[int, ...], Group], dict[int, int]] = {}, {}
    for cells in houses:
        _keep_if_new(tuple(sorted(cells)), *index)
    return index


def _keep_if_new(
    cells: tuple[int, ...], kept: dict[tuple[int, ...], Group], holding: dict[int, int]
) -> None:
    """`holding` has for each cell, as a bit mask, the kept groups that it lies in."""
    around = -1
    for cell in cells:
        around &= holding.get(cell, 0)
    if not around:
        for cell in cells if len(cells) > 2 else ():  # no other group lies within two cells
            holding[cell] = holding.get(cell, 0) | 1 << len(kept)
        kept[cells] = Group(cells)
