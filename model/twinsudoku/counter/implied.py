"""Sums that the rule of 45 implies: some houses' total, less the cages that cover most of them.

They only speed the counter up.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import accumulate, combinations
from operator import or_

from twinsudoku.rules.layout import Regions
from twinsudoku.rules.primitives import Sum, members

_MOST_CELLS = 8
_MOST_SUMS = 500
"""A board with more is so tight that it needs no help."""


_Equation = tuple[int, int, int]
"""The cells of one mask, less those of another, add up to a total."""


def implied_sums(size: int, houses: list[tuple[int, ...]], sums: list[Sum]) -> list[Sum]:
    known = [each for equation in sums[:_MOST_SUMS] for each in _both_ways(equation)]
    if not known:
        return []
    lengths = [(plus | minus).bit_count() for plus, minus, _ in known]
    covered = reduce(or_, [plus for plus, _, _ in known])
    found: dict[_Equation, None] = {}
    for area in _areas(size, tuple(houses)):
        if (area & ~covered).bit_count() > _MOST_CELLS or not area & covered:
            continue
        whole = area, 0, area.bit_count() * (size + 1) // 2
        growths = [
            (length - 2 * (each[0] & area).bit_count(), place, each)
            for place, (each, length) in enumerate(zip(known, lengths, strict=True))
            if each[0] & area
        ]
        near = [each for _, _, each in sorted(growths)]
        inside = [each for each in near if each[0] | area == area]
        for others in (inside, near) if len(inside) < len(near) else (near,):
            plus, minus, _ = rest = _shortened(whole, others)
            if rest != whole and 0 < (plus | minus).bit_count() <= _MOST_CELLS:
                found[rest] = None
    return [_as_sum(*each) for each in found]


def _both_ways(equation: Sum) -> Iterator[_Equation]:
    masks = {1: 0, -1: 0}
    if masks.keys() >= set(equation.weights):
        for cell, weight in zip(equation.cells, equation.weights, strict=True):
            masks[weight] |= 1 << cell
        yield masks[1], masks[-1], equation.total
        if masks[-1]:
            yield masks[-1], masks[1], -equation.total


@lru_cache(maxsize=32)
def _areas(size: int, houses: Regions) -> list[int]:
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
    length = (plus | minus).bit_count()
    for less, more, owed in others:
        if not (less & minus or more & plus):
            left = (plus | minus) ^ (less | more)
            if left.bit_count() < length:
                plus, minus = (plus | more) & left, (minus | less) & left
                total, length = total - owed, left.bit_count()
    return plus, minus, total


def _as_sum(plus: int, minus: int, total: int) -> Sum:
    cells = tuple(members(plus | minus))
    return Sum(cells, tuple([1 if plus >> cell & 1 else -1 for cell in cells]), total)
