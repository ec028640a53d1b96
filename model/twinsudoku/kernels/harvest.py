"""Finds the distant twin pairs in a complete list of a puzzle's solutions."""

import numpy as np

from twinsudoku.kernels.admission import keep_if_best, may_be_first, violations
from twinsudoku.kernels.frontier import BUCKETS, CURRENT, is_new, push
from twinsudoku.kernels.jit import Record, inline, inner
from twinsudoku.kernels.lanes import Lanes, first_of, load, nonzero, size_of
from twinsudoku.kernels.memory import difference, value_at

UNWEIGHED = 0
_PENALTY = 3


@inner
def _nearest_within(grids: np.ndarray, total: int, first: int, cells: Lanes, other: int) -> int:
    """Return a grid, not `first` or `other`, that differs from `first` only in these cells.

    Return `total` if there is none. Grids that were listed close together are alike, so looking
    outwards from `first` usually ends at once.
    """
    outside = ~cells
    for step in range(1, max(first + 1, total - first)):
        for index in (first - step, first + step):
            if (
                0 <= index < total
                and not nonzero(difference(grids, first, grids, index) & outside)
                and index != other
            ):
                return index
    return total


@inline
def _floor(search: Record) -> int:
    """Return the lowest score that is worth keeping."""
    floor: int = max(search.score - search.slack, search.top - BUCKETS + 2)
    return floor


@inner
def _consider(
    solver: Record,
    goal: Record,
    search: Record,
    grids: np.ndarray,
    total: int,
    first: int,
    second: int,
) -> None:
    differing = difference(grids, first, grids, second)
    broken = violations(solver, goal, grids, first, second, differing)
    score = size_of(differing) - _PENALTY * broken
    solver.ticks += 60
    if score < _floor(search) or _nearest_within(grids, total, first, differing, second) < total:
        return
    solver.ticks += 200 + 4 * total
    if not broken:
        keep_if_best(goal, grids, first, second, score)
    if score > search.top:
        search.top, search.top_ticks = score, solver.ticks
    clues = load(solver.cells, 0) & ~differing
    if is_new(search, grids, first, clues, search.salt):
        slot = push(search, grids, first, clues, score)
        changed = difference(grids, first, search.grids, CURRENT)
        unweighed = clues & (changed | ~load(search.clues, CURRENT))
        while nonzero(unweighed):
            position = first_of(unweighed) & 0xFF
            unweighed ^= load(solver.single, position)
            search.weights[slot, position] = UNWEIGHED


@inline
def _far_image(
    solver: Record, search: Record, grids: np.ndarray, total: int, first: int, blanks: Lanes
) -> int:
    """Return the grid's mirror image if that is distant enough and may be its twin, or `total`."""
    differing = left = blanks
    spare = size_of(blanks) - max(_floor(search), 1)
    while nonzero(left) and spare >= 0:
        position = first_of(left) & 0xFF
        image, orbit = search.mirror[position], load(search.orbit, position)
        left &= ~orbit
        solver.ticks += 14
        if search.relabel[value_at(grids, first, position)] == value_at(grids, first, image):
            differing &= ~orbit
            spare -= 1 + (position != image)
    if spare < 0:
        return total
    nearest = _nearest_within(grids, total, first, differing, first)
    if nearest < total and nonzero(difference(grids, first, grids, nearest) ^ differing):
        return total
    return nearest


@inner
def harvest(
    solver: Record, goal: Record, search: Record, grids: np.ndarray, total: int, clues: Lanes
) -> None:
    """Under a symmetry each grid has one partner to try, its image. Otherwise it has all."""
    blanks = load(solver.cells, 0) & ~clues
    for first in range(total):
        if not may_be_first(goal, grids, first):
            continue
        start, stop = 0 if goal.is_ordered else first + 1, total
        if search.symmetric:
            image = _far_image(solver, search, grids, total, first, blanks)
            start, stop = max(start, image), min(image + 1, total)
        floor = max(_floor(search), 1)
        solver.ticks += 4 * max(stop - start, 1)
        for second in range(start, stop):
            if size_of(difference(grids, first, grids, second)) >= floor:
                _consider(solver, goal, search, grids, total, first, second)
                floor = max(_floor(search), 1)
