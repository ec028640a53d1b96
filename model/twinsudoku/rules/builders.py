"""Short ways to say what a rule compiles to."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from typing import TypeVar

from twinsudoku.base.errors import InputError
from twinsudoku.rules.layout import Layout
from twinsudoku.rules.primitives import Arc, Automaton, Domain, Layers, Link, Sum, Table

MOST_PARTS_OF_A_RULE = 100_000
"""A part is a domain, a link, a cell of a group or a sum, or an arc of an automaton."""

State = TypeVar("State", bound=Hashable)


class Unrolled(Layers):
    """Layers that know their cost: merging can leave little of an automaton that took long."""

    moves_tried: int


def digit_set(digits: Iterable[int]) -> int:
    return sum(1 << (digit - 1) for digit in set(digits))


def table_of(layout: Layout, test: Callable[..., bool], *more: Hashable) -> Table:
    """The test takes two digits, and then `more`. Unless it is a lambda, its table is kept."""
    return _table(layout.size, test, more)


@lru_cache(maxsize=256)
def _table(size: int, test: Callable[..., bool], more: tuple[Hashable, ...]) -> Table:
    digits = range(1, size + 1)
    return tuple(sum([1 << (b - 1) for b in digits if test(a, b, *more)]) for a in digits)


def domains(cells: Iterable[int], digits: Iterable[int]) -> Iterator[Domain]:
    allowed = digit_set(digits)
    return (Domain(cell, allowed) for cell in cells)


def links(
    layout: Layout, pairs: Iterable[Sequence[int]], test: Callable[..., bool], *more: Hashable
) -> Iterator[Link]:
    table = table_of(layout, test, *more)
    return (Link(a, b, table) for a, b in pairs)


def weighted(terms: Iterable[tuple[int, int]], total: int = 0) -> Sum:
    """Take cells with their weights. A cell that comes again adds to its weight."""
    weights: dict[int, int] = {}
    for cell, weight in terms:
        weights[cell] = weights.get(cell, 0) + weight
    cells = tuple(sorted(filter(weights.get, weights)))
    return Sum(cells, tuple(map(weights.__getitem__, cells)), total)


def adding_up(cells: Iterable[int], total: int) -> Sum:
    return weighted(zip(cells, repeat(1)), total)


def balance(left: Iterable[int], right: Iterable[int]) -> Sum:
    return weighted([*zip(left, repeat(1)), *zip(right, repeat(-1))])


def too_large() -> InputError:
    return InputError(f"this rule compiles to over {MOST_PARTS_OF_A_RULE:,} parts, the limit")


def unroll(
    size: int,
    length: int,
    start: State,
    step: Callable[[State, int, int], State | None],
    accepts: Callable[[State], bool],
) -> Layers:
    """Return the smallest automaton for `length` digits that lead from the start to acceptance.

    `step` takes a state, how many digits have been read, and the next. `None` is a dead end.
    """
    moves: list[dict[State, dict[State, int]]] = []
    states, arcs = [start], 0
    for place in range(length):
        layer: dict[State, dict[State, int]] = {}
        for state in states:
            targets: dict[State, int] = defaultdict(int)
            layer[state] = targets
            for digit in range(1, size + 1):
                if (target := step(state, place, digit)) is not None:
                    targets[target] |= 1 << (digit - 1)
            arcs += len(targets)
            if arcs > MOST_PARTS_OF_A_RULE:
                raise too_large()
        moves.append(layer)
        states = list({target: None for targets in layer.values() for target in targets})
    layers = Unrolled(_merged(moves, {state: 0 for state in states if accepts(state)}))
    layers.moves_tried = size * sum(map(len, moves))
    return layers


def _merged(moves: list[dict[State, dict[State, int]]], numbers: dict[State, int]) -> Layers:
    """Work backwards, dropping dead ends and giving one number to states with the same future."""
    layers = []
    for layer in reversed(moves):
        futures: dict[tuple[tuple[int, int], ...], int] = {}
        earlier = {}
        for state, targets in layer.items():
            future: defaultdict[int, int] = defaultdict(int)
            for target, digits in targets.items():
                if target in numbers:
                    future[numbers[target]] |= digits
            if future:
                earlier[state] = futures.setdefault(tuple(sorted(future.items())), len(futures))
        layers.append(tuple(Arc(source, *arc) for arcs, source in futures.items() for arc in arcs))
        numbers = earlier
    return tuple(reversed(layers))


def counting(layout: Layout, cells: Sequence[int], digit: int, *times: int) -> Automaton:
    """The digit occurs in the cells one of these numbers of times."""
    return Automaton(tuple(cells), _counting(layout.size, len(cells), digit, times))


@lru_cache(maxsize=256)
def _counting(size: int, length: int, counted: int, times: tuple[int, ...]) -> Layers:
    def step(seen: int, _: int, digit: int) -> int | None:
        seen += digit == counted
        return seen if seen <= max(times) else None

    return unroll(size, length, 0, step, lambda seen: seen in times)


def containing(layout: Layout, cells: Sequence[int], digits: Iterable[int]) -> Automaton:
    """The cells hold each digit at least as often as it is listed."""
    return Automaton(tuple(cells), _containing(layout.size, len(cells), tuple(sorted(digits))))


@lru_cache(maxsize=256)
def _containing(size: int, length: int, digits: tuple[int, ...]) -> Layers:
    def step(missing: tuple[int, ...], place: int, digit: int) -> tuple[int, ...] | None:
        if digit in missing:
            at = missing.index(digit)
            missing = missing[:at] + missing[at + 1 :]
        return missing if len(missing) < length - place else None

    return unroll(size, length, digits, step, lambda missing: not missing)


def meeting(
    layout: Layout, cells: Sequence[int], sets: Sequence[Iterable[int]], least: int
) -> Automaton:
    """The cells hold a digit of at least so many of the sets."""
    masks = tuple(sorted(map(digit_set, sets)))
    return Automaton(tuple(cells), _meeting(layout.size, len(cells), masks, len(sets) - least))


@lru_cache(maxsize=256)
def _meeting(size: int, length: int, sets: tuple[int, ...], spare: int) -> Layers:
    def step(unmet: tuple[int, ...], _: int, digit: int) -> tuple[int, ...]:
        return tuple(each for each in unmet if not each >> (digit - 1) & 1)

    return unroll(size, length, sets, step, lambda unmet: len(unmet) <= spare)
