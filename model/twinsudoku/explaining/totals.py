"""The rule of 45: what the total of some houses leaves, once their cages and arrows are taken."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from twinsudoku.base.budget import Budget
from twinsudoku.explaining.parts import MOST_CELLS, Part
from twinsudoku.explaining.sheet import Area, Sheet
from twinsudoku.rules import Rule
from twinsudoku.rules.primitives import Link, Sum, mask_of, members

MOST_USES = 14
"""The houses and rules that one step may rest on."""
_MOST_SUMS = 200
"""A board with more is so tight that it needs no help."""


class _Equation(NamedTuple):
    weights: dict[int, int]
    total: int
    sources: tuple[Rule | str, ...]
    cells: int
    """As a bit mask."""


def implied_totals(sheet: Sheet, parts: list[Part], budget: Budget) -> list[Part]:
    """Return each equation as a part, the simplest first."""
    known = [equation for part in parts for equation in _equations(part)][:_MOST_SUMS]
    found: dict[Sum, Part] = {}
    for houses in _blocks(sheet) if known else ():
        budget.check()
        ones = {cell: 1 for house in houses for cell in house.cells}
        cells, total = mask_of(ones), len(ones) * (sheet.size + 1) // 2
        whole = _Equation(ones, total, tuple(house.source for house in houses), cells)
        near = [each for each in known if each.cells & cells]
        near.sort(key=lambda each: len(each.weights) - 2 * (each.cells & cells).bit_count())
        inside = [each for each in near if not each.cells & ~cells]
        for others, slack in ((inside, 0), (near, 0), (near, 1)):
            weights, total, sources, _ = _shortened(whole, others, slack)
            if (
                0 < len(weights) <= MOST_CELLS
                and len(houses) < len(sources := tuple(dict.fromkeys(sources))) <= MOST_USES
            ):
                left = tuple(sorted(weights))
                if (new := Sum(left, tuple(weights[cell] for cell in left), total)) not in found:
                    found[new] = Part(sheet, sources, [new], sheet.peers, houses)
    return sorted(found.values(), key=lambda part: (len(part.cells), len(part.sources)))


def _equations(part: Part) -> Iterator[_Equation]:
    for each in part.constraints:
        if isinstance(each, Sum):
            weights = dict(zip(each.cells, each.weights, strict=True))
            yield _Equation(weights, each.total, part.sources, mask_of(weights))
        elif isinstance(each, Link):  # such as an X or a V
            totals = {a + b + 2 for a, digits in enumerate(each.table) for b in members(digits)}
            if len(totals) == 1:
                yield _Equation(
                    {each.a: 1, each.b: 1}, totals.pop(), part.sources, 1 << each.a | 1 << each.b
                )


def _blocks(sheet: Sheet) -> Iterator[tuple[Area, ...]]:
    """Yield each house, each run of rows or of columns, and up to four boxes that touch."""
    yield from ((house,) for house in sheet.houses)
    size = sheet.size
    for lines in (sheet.lines[:size], sheet.lines[size:]):
        yield from (tuple(lines[a : b + 1]) for a, b in combinations(range(size), 2))
    reach = {
        box: {c + step for c in box.cells for step in (size, 1) if step > 1 or (c + 1) % size}
        for box in sheet.boxes
    }
    touching = {
        frozenset((a, b)) for a in reach for b in reach if a != b and reach[a].intersection(b.cells)
    }
    for count in (2, 3, 4):
        for boxes in combinations(sheet.boxes, count):
            joins = sum(frozenset(pair) in touching for pair in combinations(boxes, 2))
            if joins >= count - (count < 4):  # four only as a square
                yield boxes


def _shortened(equation: _Equation, others: list[_Equation], slack: int) -> _Equation:
    """Take away each other equation that leaves fewer cells; with slack, or just as many."""
    weights, total, sources, cells = equation.weights.copy(), *equation[1:]
    for other in others:
        added = (other.cells & ~cells).bit_count()
        for times in (1, -1) if len(other.weights) + slack > 2 * added else ():
            left = {c: weights.get(c, 0) - times * weight for c, weight in other.weights.items()}
            if len(gone := [c for c in left if not left[c]]) + slack > added:
                weights |= left
                total, sources, cells = (
                    total - times * other.total,
                    sources + other.sources,
                    cells | other.cells,
                )
                for cell in gone:
                    del weights[cell]
                    cells ^= 1 << cell
                break
    return _Equation(weights, total, sources, cells)
