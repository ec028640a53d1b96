"""The ways to break a constraint, each as a constraint that the counter can search under."""

from collections.abc import Iterator
from itertools import combinations
from typing import assert_never

from twinsudoku.rules.builders import unroll
from twinsudoku.rules.primitives import (
    Automaton,
    Constraint,
    Constraints,
    Domain,
    Group,
    Layers,
    Link,
    Sum,
    members,
)

_ASTRAY = -1


def breaches(wanted: Constraints, obeyed: Constraints) -> Iterator[Constraint]:
    """A grid that obeys `obeyed` breaks `wanted` if and only if it obeys one of these."""
    shared = set(obeyed.items)
    for constraint in wanted.items:
        if constraint not in shared:
            yield from _breaches_of(constraint, obeyed)


def _breaches_of(constraint: Constraint, obeyed: Constraints) -> Iterator[Constraint]:
    size, any_digit = obeyed.size, (1 << obeyed.size) - 1
    match constraint:
        case Domain(cell, digits):
            yield Domain(cell, any_digit ^ digits)
        case Link(a, b, table):
            yield Link(a, b, tuple(any_digit ^ digits for digits in table))
        case Group(cells):
            equal = tuple(1 << value for value in range(size))
            for a, b in combinations(cells, 2):
                if not obeyed.peers[a] >> b & 1:
                    yield Link(a, b, equal)
        case Sum(cells, weights, total):
            least = sum(min(weight, weight * size) for weight in weights)
            most = sum(max(weight, weight * size) for weight in weights)
            # The nearest totals are the likeliest to have a solution.
            for other in sorted(range(least, most + 1), key=lambda other: abs(other - total)):
                if other != total:
                    yield Sum(cells, weights, other)
        case Automaton(cells, layers):
            yield Automaton(cells, _complement(layers, size))
        case _:
            assert_never(constraint)


def _complement(layers: Layers, size: int) -> Layers:
    """Every path through the layers is accepted, so the complement is whatever leaves them."""
    moves = [
        {(arc.source, value + 1): arc.target for arc in arcs for value in members(arc.digits)}
        for arcs in layers
    ]

    def step(state: int, place: int, digit: int) -> int:
        return moves[place].get((state, digit), _ASTRAY)

    return unroll(size, len(layers), 0, step, lambda state: state == _ASTRAY)
