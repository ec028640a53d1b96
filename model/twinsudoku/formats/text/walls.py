"""The walls that are drawn in a grid give its boxes, or its regions."""

import re
from collections.abc import Sequence
from itertools import pairwise, product

from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import cell_name
from twinsudoku.formats.text.tokens import Row
from twinsudoku.rules import Rule
from twinsudoku.rules.groups import partition
from twinsudoku.rules.layout import Layout, box_numbers, default_box_height

Edge = tuple[int, int]


def walls_of(rows: Sequence[Row], columns: Sequence[int]) -> set[Edge]:
    """Return the neighbours that a wall parts. If all are parted, walls are the heavier lines."""
    if not any(row.ruler or re.search(r"[|!\s]", row.drawing.strip()) for row in rows):
        return set()
    size, has_bars = len(rows), any(re.search("[|!]", row.drawing) for row in rows)
    upright, level = {}, {}
    places = [[each[column] for column in columns] for each in map(_places, rows)]
    marks = "|!!" if has_bars else " \t"  # a heavy bar is read as !, and weighs two
    weights = [
        [sum(map(row.drawing[a:b].count, marks)) for a, b in pairwise(each)]
        for row, each in zip(rows, places, strict=True)
    ]
    is_even = all(each == weights[0] for each in weights)
    for r, c in product(range(size), range(size - 1)):
        if has_bars or is_even:  # uneven spaces are only untidy
            upright[r * size + c, r * size + c + 1] = weights[r][c]
        if any(row.ruler for row in rows[1:-1]):  # a Markdown table underlines only its first row
            ruler = rows[c].ruler[places[c][r] :][:1] if has_bars and not is_even else rows[c].ruler
            level[c * size + r, c * size + r + size] = bool(ruler.strip()) + ("=" in ruler)
    lightest = [(edges, min(edges.values(), default=0)) for edges in (upright, level)]
    return {edge for edges, least in lightest for edge in edges if edges[edge] > least}


def _places(row: Row) -> list[int]:
    """Return where each cell stands on its line."""
    width, drawing = len(row.cells), row.drawing.rstrip()
    run_together = [r"[^\s|!]"] * isinstance(row.cells, str)
    after_a_bar = r"(?<=[|!])(?=.)" if re.match(r"\s*[|!].*[|!]$", drawing) else r"^|(?<=[|!])"
    for cell in (r"[^\s|!]+", after_a_bar, *run_together):
        if len(places := [found.start() for found in re.finditer(cell, drawing)]) == width:
            return places
    left, span = len(drawing) - len(drawing.lstrip()), len(drawing.strip()) - 1
    return [left + (span * (2 * c + 1) + width) // (2 * width) for c in range(width)]  # evenly


def drawn_rules(walls: set[Edge], size: int) -> tuple[Rule, ...]:
    """Return the rule that lays a board out as these walls do; none for the usual boxes."""
    edges, usual = set(Layout(size).edges()), default_box_height(size)
    upright = {(a, b) for a, b in edges if b == a + 1}
    for height in (usual, *(h for h in range(2, size) if not size % h)):
        numbers = box_numbers(size, height)
        full = {(a, b) for a, b in edges if numbers[a] != numbers[b]}
        # The usual boxes may lack any wall. Others need all, in one direction at least.
        if walls <= full if height == usual else walls in (full, full & upright, full - upright):
            return tuple(partition(size, [*numbers]))
    numbers = list(range(size * size))
    for a, b in edges - walls:
        numbers = [numbers[a] if number == numbers[b] else number for number in numbers]
    for cell, number in enumerate(numbers):
        if (count := numbers.count(number)) != size:
            cause = f"the walls around {cell_name(cell, size)} hold {count} cells"
            raise InputError(f"{cause}, but a box or a region of this grid has {size}")
    if inner := [a for a, b in walls if numbers[a] == numbers[b]]:
        raise InputError(f"a wall beside {cell_name(min(inner), size)} stands inside a region")
    return tuple(partition(size, [*numbers]))
