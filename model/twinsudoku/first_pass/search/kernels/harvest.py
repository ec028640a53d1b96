"""Finds the distant twin pairs in a complete list of a puzzle's solutions."""

import numpy as np

from twinsudoku.counter.kernels.memory import POSITIONS, difference, value_at
from twinsudoku.first_pass.kernels.admission import (
    NO_THIRD,
    SHORTFALL_PER_CELL,
    clue_cells,
    count_for_third,
    find_clue_facts,
    keep_if_best,
    may_be_first,
    nearest_with,
    objections,
    violations,
)
from twinsudoku.first_pass.search.kernels.clue_sets import rests_on_more
from twinsudoku.first_pass.search.kernels.frontier import (
    BUCKETS,
    CURRENT,
    fingerprint_of,
    is_new,
    push,
    weight_index,
)
from twinsudoku.first_pass.search.kernels.paring import call_pare
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import Lanes, first_of, load, nonzero, size_of, splat, store
from twinsudoku.logic.kernels.objections import RELATED, TAKEN, UNFAIR

UNWEIGHED = 0
_PENALTY = 3
"""For each cell that breaks a rule between the grids."""
_RELATED_PENALTY, _TOO_NEAR = 2, 1
_UNFAIR_LEAD = 2
"""An unfair pair gains nothing by being further ahead of the best, so it has to grow fairer."""


@inline
def _floor(search: Record) -> int:
    """Return the lowest score that is worth keeping."""
    floor: int = max(search.score - search.slack, search.top - BUCKETS + 2)
    return floor


@inline
def _least_distance(search: Record) -> int:
    least: int = max(_floor(search) - search.most_bonus, 1)
    return least


@inline
def _weak_penalty(goal: Record, search: Record, clues: np.ndarray) -> int:
    """In a lean search a weak mark counts twice, since the leanest puzzles have few of them."""
    weak = 0
    for vector in range(search.width if goal.enough else 0):
        weak += size_of(load(clues, vector)) * (goal.weak_vectors >> vector & 1)
    return weak


@inline
def _keep_fresh(solver: Record, search: Record, grids: np.ndarray, first: int, score: int) -> None:
    """The clues that it shares with the current entry keep their weights."""
    slot = push(search, grids, first, score)
    changed = difference(grids, first, search.grids, CURRENT)
    for vector in range(search.width):
        inherited = load(search.clues, CURRENT * search.width + vector) & ~changed
        unweighed, changed = load(search.fresh, vector) & ~inherited, splat(0)
        while nonzero(unweighed):
            bit = first_of(unweighed) & 0xFF
            unweighed ^= load(solver.single, bit)
            search.weights[weight_index(search, slot, vector * POSITIONS + bit)] = UNWEIGHED


@inner
def _consider(
    solver: Record,
    goal: Record,
    search: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    total: int,
    first: int,
    second: int,
) -> None:
    differing = difference(grids, first, grids, second)
    broken = violations(solver, goal, grids, first, second, differing)
    is_enough = size_of(differing) >= goal.enough
    score = min(size_of(differing), goal.enough or POSITIONS) - (0 if is_enough else _TOO_NEAR)
    if broken:
        score = min(score, goal.ceiling) - _PENALTY * broken
    solver.ticks += 50
    is_late = goal.enough and solver.ticks > search.paring_ends
    if score + search.most_bonus < _floor(search) or is_late:
        return
    cells = clue_cells(goal, differing)
    if solver.fact_vectors:
        find_clue_facts(solver, goal, facts, first, second, goal.ranks)
    if nearest_with(solver, goal, grids, facts, total, first, cells, second) < total:
        return
    solver.ticks += 200
    store(search.fresh, 0, cells)
    for vector in range(solver.fact_vectors):
        store(search.fresh, 1 + vector, load(goal.clue_facts, vector))
    if goal.enough:
        most = score + goal.par - _floor(search) - _weak_penalty(goal, search, search.trial)
        clues = call_pare(
            goal.pare_at, (solver, goal, search, grids, facts, total, first, second, most)
        )
        if clues > most:
            return
        score, cells = score + goal.par - clues, load(search.fresh, 0)
    if not is_new(search, grids, first, search.fresh, search.salt + broken):
        return
    # If the list rests on something that is no clue of this pair, a third may lie outside it.
    if (
        rests_on_more(search)
        and count_for_third(solver, goal, grids, first, second, cells) != NO_THIRD
    ):
        return
    # A pair that was taken before is as good a place to search from as any.
    checks = goal.checks if score > goal.best else goal.checks & ~TAKEN
    found = objections(solver, goal, grids, first, second, cells, checks)
    if is_enough and not broken:
        keep_if_best(goal, grids, first, second, cells, score, found)
    score -= _weak_penalty(goal, search, search.fresh)
    if found & UNFAIR:
        score = min(score, goal.best + _UNFAIR_LEAD) - 1 - goal.case.shortfall // SHORTFALL_PER_CELL
    elif found & RELATED:
        score -= _RELATED_PENALTY
    if score > search.top:
        search.top, search.top_ticks = score, solver.ticks
    if score >= _floor(search):
        _keep_fresh(solver, search, grids, first, score)


@inline
def _far_image(
    solver: Record,
    goal: Record,
    search: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    total: int,
    first: int,
) -> int:
    """Return the grid's mirror image if that is distant enough and may be its twin, or `total`."""
    differing = left = load(solver.cells, 0) & ~load(search.trial, 0)
    spare = size_of(left) - _least_distance(search)
    while nonzero(left) and spare >= 0:
        position = first_of(left) & 0xFF
        image = search.mirror[position]
        both = load(solver.single, position) | load(solver.single, image)
        left &= ~both
        solver.ticks += 14
        if search.relabel[value_at(grids, first, position)] == value_at(grids, first, image):
            differing &= ~both
            spare -= 1 + (position != image)
    if spare < 0:
        return total
    nearest = nearest_with(solver, goal, grids, facts, total, first, ~differing, first)
    if nearest < total and nonzero(difference(grids, first, grids, nearest) ^ differing):
        return total
    return nearest


@inner
def _chain_alike(search: Record, grids: np.ndarray, total: int, required: Lanes) -> None:
    for index in range(total):
        search.first_alike[index] = total
    for index in range(total - 1, -1, -1):
        chain = (fingerprint_of(grids, index, required, 0) & 0x7FFFFFFF) * total >> 31
        search.chain_of[index], search.next_alike[index] = chain, search.first_alike[chain]
        search.first_alike[chain] = index


@inner
def harvest(
    solver: Record, goal: Record, search: Record, grids: np.ndarray, facts: np.ndarray, total: int
) -> None:
    """Each grid tries all others; under a symmetry only its image; in a shape only its likes."""
    required = load(goal.required, 0)
    search.most_bonus = 0
    if goal.enough:
        search.most_bonus = goal.par + size_of(load(goal.shared_cells, 0)) - (total > 2)
        search.most_bonus -= _weak_penalty(goal, search, search.trial)
        search.paring_ends = solver.ticks + search.listing_ticks
        for vector in range(search.width):
            search.most_bonus -= size_of(load(search.trial, vector))
    is_chained = nonzero(required) and not search.symmetric
    if is_chained:
        _chain_alike(search, grids, total, required)
        solver.ticks += 30 * total
    for first in range(total):
        if not may_be_first(solver, goal, grids, facts, first):
            continue
        second, stop = 0 if goal.is_ordered else first + 1, total
        if search.symmetric:
            image = _far_image(solver, goal, search, grids, facts, total, first)
            second, stop = max(second, image), min(image + 1, total)
        elif is_chained:
            head = search.first_alike[search.chain_of[first]]
            second = head if goal.is_ordered else search.next_alike[first]
        floor, tried = _least_distance(search), 1
        while second < stop:
            differing = difference(grids, first, grids, second)
            if size_of(differing) >= floor and not nonzero(differing & required):
                _consider(solver, goal, search, grids, facts, total, first, second)
                floor = _least_distance(search)
            second, tried = search.next_alike[second] if is_chained else second + 1, tried + 1
        solver.ticks += 3 * tried
