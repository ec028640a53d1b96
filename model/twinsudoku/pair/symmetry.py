"""Symmetries of a board that may swap the two grids of a twin pair.

If a symmetry maps a puzzle to itself, it maps each solution to a solution, so they come in mirror
pairs. Such a puzzle has half as many free clues, and its two solutions half as many chances to
agree, which makes distant twins far less rare than they are among puzzles at large.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import assert_never

from twinsudoku.constraints import (
    Automaton,
    Constraint,
    Domain,
    Group,
    Link,
    Sum,
    members,
    reversed_table,
)
from twinsudoku.grid import filled_cells
from twinsudoku.pair.problem import Problem
from twinsudoku.rules.layout import default_box_height

Permutation = tuple[int, ...]


@dataclass(frozen=True)
class Symmetry:
    """Two permutations, each its own inverse."""

    cells: Permutation
    values: Permutation


def symmetries(problem: Problem) -> list[Symmetry]:
    """Return one symmetry of each promising kind that the board has."""
    constraints = problem.constraints
    design = problem.design
    # Marks and the cells of a shape or a code would have to be their own images, and seldom are.
    if filled_cells(problem.first_givens) or problem.switches.facts or design.has_pattern:
        return []
    orbits = set(design.orbits)
    if design.unrelated or not design.eligible:
        return []
    items = set(constraints.items)
    groups = [item for item in constraints.items if isinstance(item, Group)]
    others = [item for item in constraints.items if not isinstance(item, Group)]
    found: dict[tuple[Permutation, int], Symmetry] = {}
    for cells in _cell_maps(constraints.size):
        if any(_image(group, Symmetry(cells, ())) not in items for group in groups):
            continue
        if {tuple(sorted(cells[cell] for cell in orbit)) for orbit in orbits} != orbits:
            continue
        for values in _value_maps(constraints.size):
            moved = sum(value != image for value, image in enumerate(values))
            if (
                (cells, moved) not in found
                and moved >= _fewest_moved_values(cells, constraints.size)
                and all(_image(item, Symmetry(cells, values)) in items for item in others)
            ):
                found[cells, moved] = Symmetry(cells, values)
    return list(found.values())


def _fewest_moved_values(cells: Permutation, size: int) -> int:
    """Where a cell's image shares its row or column, only a digit that moves can be its clue.

    With few such digits, too few clues fit for the puzzle to come down to two solutions.
    """
    lines_kept = (
        (cell // size == image // size) != (cell % size == image % size)
        for cell, image in enumerate(cells)
    )
    return size - size // 3 if any(lines_kept) else 0


def _cell_maps(size: int) -> Iterator[Permutation]:
    lines = range(size)
    yield tuple(column * size + row for row in lines for column in lines)
    height = default_box_height(size)
    same, backwards = tuple(lines), tuple(reversed(lines))
    swaps = product(_line_swaps(size, height), _line_swaps(size, size // height))
    for rows, columns in (*swaps, (backwards, backwards), (same, backwards), (backwards, same)):
        if height * height != size or rows >= columns:  # else it is a transposed twin of another
            yield tuple(row * size + column for row in rows for column in columns)


def _line_swaps(size: int, width: int) -> Iterator[Permutation]:
    """Swap neighbouring lines within all bands of this width, then within one band fewer, ..."""
    paired = width - width % 2
    for end in range(size, 0, -width) if paired else ():
        yield tuple(
            line - line % width + (line % width ^ 1)
            if line < end and line % width < paired
            else line
            for line in range(size)
        )


def _value_maps(size: int) -> Iterator[Permutation]:
    for swapped in range(0, size + 1, 2):
        yield tuple(value ^ 1 if value < swapped else value for value in range(size))
    yield tuple(reversed(range(size)))


def _image(item: Constraint, symmetry: Symmetry) -> Constraint | None:
    """Return the constraint that the images of an item's grids obey, if it has such a form."""
    cells, values = symmetry.cells, symmetry.values
    match item:
        case Domain(cell, digits):
            return Domain(cells[cell], _relabelled(digits, values))
        case Group():
            return Group(tuple(sorted(cells[cell] for cell in item.cells)))
        case Link(a, b, table):
            table = tuple(_relabelled(table[value], values) for value in values)
            a, b = cells[a], cells[b]
            return Link(a, b, table) if a < b else Link(b, a, reversed_table(table))
        case Sum(_, weights, total):
            if values == tuple(reversed(range(len(values)))):
                total = (len(values) + 1) * sum(weights) - total
            elif values != tuple(range(len(values))):
                return None
            moved, weights = zip(
                *sorted(zip((cells[cell] for cell in item.cells), weights, strict=True)),
                strict=True,
            )
            return Sum(moved, weights, total)
        case Automaton(_, layers):
            if values != tuple(range(len(values))):
                return None
            return Automaton(tuple(cells[cell] for cell in item.cells), layers)
        case _:
            assert_never(item)


@lru_cache(maxsize=4096)
def _relabelled(digits: int, values: Permutation) -> int:
    return sum(1 << values[value] for value in members(digits))
