"""Sums that the rule of 45 implies: some houses' total, less the cages that cover most of them.

They only speed the counter up.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, combinations
from operator import or_
from typing import NamedTuple

from twinsudoku.rules.primitives import Sum, members

_MOST_CELLS = 8
_MOST_SUMS = 500
"""A board with more is so tight that it needs no help."""


class _Equation(NamedTuple):
    """The cells of one mask, less those of another, add up to the total."""

    plus: int
    minus: int
    total: int

    @property
    def length(self) -> int:
        return (self.plus | self.minus).bit_count()


def implied_sums(size: int, houses: list[tuple[int, ...]], sums: list[Sum]) -> list[Sum]:
    known = [each for equation in sums[:_MOST_SUMS] for each in _both_ways(equation)]
    found: dict[_Equation, None] = {}
    covered = reduce(or_, (each.plus for each in known), 0)
    for area in _areas(size, houses) if known else ():
        if (area & ~covered).bit_count() > _MOST_CELLS or not area & covered:
            continue
        whole = _Equation(area, 0, area.bit_count() * (size + 1) // 2)
        near = [each for each in known if each.plus & area]
        near.sort(key=lambda each: each.length - 2 * (each.plus & area).bit_count())
        inside = [each for each in near if not (each.plus & ~area)]
        for rest in (_shortened(whole, inside), _shortened(whole, near)):
            if rest != whole and 0 < rest.length <= _MOST_CELLS:
                found[rest] = None
    return [_as_sum(each) for each in found]


def _both_ways(equation: Sum) -> Iterator[_Equation]:
    masks = {1: 0, -1: 0}
    if masks.keys() >= set(equation.weights):
        for cell, weight in zip(equation.cells, equation.weights, strict=True):
            masks[weight] |= 1 << cell
        yield _Equation(masks[1], masks[-1], equation.total)
        if masks[-1]:
            yield _Equation(masks[-1], masks[1], -equation.total)


def _areas(size: int, houses: list[tuple[int, ...]]) -> list[int]:
    """Return each house, and each run of neighbouring rows or columns."""
    areas = {sum(1 << cell for cell in house) for house in houses}
    first_row, first_column = (1 << size) - 1, sum(1 << row * size for row in range(size))
    for first, step in ((first_row, size), (first_column, 1)):
        up_to = accumulate((first << line * step for line in range(size)), initial=0)
        areas.update(end - start for start, end in combinations(up_to, 2))
    return sorted(areas)


def _shortened(equation: _Equation, others: list[_Equation]) -> _Equation:
    """Take away each other equation that leaves fewer cells, and no weight but 1 and -1."""
    plus, minus, total = equation
    for less, more, owed in others:
        if not (less & minus or more & plus):
            new_plus, new_minus = plus & ~less | more & ~minus, minus & ~more | less & ~plus
            if (new_plus | new_minus).bit_count() < (plus | minus).bit_count():
                plus, minus, total = new_plus, new_minus, total - owed
    return _Equation(plus, minus, total)


def _as_sum(equation: _Equation) -> Sum:
    cells = tuple(members(equation.plus | equation.minus))
    return Sum(
        cells, tuple(1 if equation.plus >> cell & 1 else -1 for cell in cells), equation.total
    )
