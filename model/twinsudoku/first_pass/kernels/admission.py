"""Tests on pairs of grids, which the search and the scan share.

A pair's clues are some cells of its first grid and some facts; see `facts`. A *third* is any
other grid that has them all. Each grid of a list has `solver.fact_vectors` rows of `facts`.
"""

import numpy as np

from twinsudoku.counter.kernels.counting import begin_with_clues
from twinsudoku.counter.kernels.facts import switch
from twinsudoku.counter.kernels.far_calls import call_explore
from twinsudoku.counter.kernels.memory import (
    MAX_FACT_VECTORS,
    MAX_SIZE,
    PLANES,
    POSITIONS,
    copy_grid,
    difference,
    value_at,
)
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANES, Lanes, first_of, load, nonzero, size_of, splat, store
from twinsudoku.logic.kernels.objections import CASE, call_object_to

NO_THIRD, UNDECIDED = -1, -2
BEST, HOPE = 0, 1
SHORTFALL_PER_CELL = 40
"""So many candidates that the compiled player cannot strike weigh as much as a cell of distance."""

_EDGES = 2 * POSITIONS

GOAL = np.dtype(
    [
        ("given_grid", np.uint32, (1, PLANES, LANES)),
        ("given_cells", np.uint32, (1, LANES)),  # where the first grid must match `given_grid`
        ("given_facts", np.uint32, (MAX_FACT_VECTORS, LANES)),  # which the first grid must have
        ("shared_cells", np.uint32, (1, LANES)),  # givens that both grids must hold
        ("eligible", np.uint32, (1, LANES)),
        ("required", np.uint32, (1, LANES)),
        ("orbit", np.uint32, (POSITIONS, LANES)),
        ("must_differ", np.uint32, (1, LANES)),
        ("restricted", np.uint32, (1, LANES)),  # cells that may not differ in just any way
        ("picky", np.uint32, (1, LANES)),  # cells that may not agree on just any digit
        ("clue_facts", np.uint32, (MAX_FACT_VECTORS, LANES)),  # of the pair in hand
        ("counted", np.uint32, (3, PLANES, LANES)),
        ("kept_pairs", np.uint32, (4, PLANES, LANES)),  # two grids in each of the two slots
        ("kept_clues", np.uint32, (2, 1 + MAX_FACT_VECTORS, LANES)),  # cells, then facts
        ("marked", np.uint32, (_EDGES // POSITIONS, LANES)),  # the edges of the pair in hand
        ("next_image", np.uint16, (_EDGES,)),  # of each edge
        ("across", np.uint16, (POSITIONS, MAX_SIZE)),  # for the first's value, the second's
        ("case", CASE),
        ("checks", np.int64),  # the objections that count against a twin pair
        ("reviewer_at", np.int64),
        ("object_to_at", np.int64),
        ("explore_at", np.int64),
        ("note_facts_at", np.int64),
        ("has_orbits", np.int64),
        ("joins_edges", np.int64),
        ("rank_vectors", np.int64),
        ("ranks", np.int64),
        ("weak_vectors", np.int64),  # a bit for each vector of clues; that of the cells is 0
        ("count_ticks", np.int64),  # what one count may take
        ("ceiling", np.int64),  # the most distance that a pair is given while it is inadmissible
        ("is_ordered", np.int64),  # whether it matters which grid is the first
        ("best", np.int64),  # the distance to beat; a kernel that beats it fills the slot `BEST`
        # Of the pairs that only grading can accept, the likeliest waits in the slot `HOPE`.
        ("to_beat", np.int64),
        ("most_met", np.int64),
        ("hope", np.int64),  # its distance, or 0
        ("hope_shortfall", np.int64),
        ("waived", np.int64),  # the objections that grading may overrule
        ("has_floor", np.int64),  # whether every pair needs grading
        # Once the goal is fewer clues, `best` and the like are scores; see `search.kernels.paring`.
        ("enough", np.int64),  # the distance beyond which no pair gains, or else 0
        ("par", np.int64),
        ("pare_at", np.int64),
    ]
)
"""What makes a twin pair admissible, and the best one that a worker has found."""


@inline
def has_facts(solver: Record, facts: np.ndarray, index: int, wanted: np.ndarray) -> bool:
    missing = splat(0)
    for vector in range(solver.fact_vectors):
        missing |= load(wanted, vector) & ~load(facts, index * solver.fact_vectors + vector)
    return not nonzero(missing)


@inline
def may_be_first(
    solver: Record, goal: Record, grids: np.ndarray, facts: np.ndarray, index: int
) -> bool:
    strays = difference(grids, index, goal.given_grid, 0) & load(goal.given_cells, 0)
    return not nonzero(strays) and has_facts(solver, facts, index, goal.given_facts)


@inline
def clue_cells(goal: Record, differing: Lanes) -> Lanes:
    clues = left = load(goal.eligible, 0) & ~differing
    while goal.has_orbits and nonzero(left):
        orbit = load(goal.orbit, first_of(left) & 0xFF)
        left &= ~orbit
        clues &= ~(orbit & -nonzero(orbit & differing))
    return clues


@inner
def drop_marks(solver: Record, goal: Record, facts: np.ndarray, start: int, edge: int) -> int:
    """Take the marks of an edge and of its images out of the facts from this row on.

    Return the number of these edges.
    """
    image, edges = edge, 0
    while image != edge or not edges:
        for rank in range(goal.ranks):
            row = start + rank * goal.rank_vectors + (image >> 8)
            store(facts, row, load(facts, row) & ~load(solver.single, image & 0xFF))
        image, edges = goal.next_image[image] + 0, edges + 1
    return edges


@inner
def find_clue_facts(
    solver: Record, goal: Record, facts: np.ndarray, first: int, second: int, ranks: int
) -> None:
    """Put the facts of both grids in `goal.clue_facts`: of so many ranks, only each edge's best."""
    width = solver.fact_vectors
    for vector in range(width):
        both = load(facts, first * width + vector) & load(facts, second * width + vector)
        store(goal.clue_facts, vector, both)
    for part in range(goal.rank_vectors):
        marked = splat(0)
        for vector in range(part, ranks * goal.rank_vectors, goal.rank_vectors):
            both = load(goal.clue_facts, vector)
            store(goal.clue_facts, vector, both & ~marked)
            marked |= both
        store(goal.marked, part, marked)
    for part in range(goal.rank_vectors * goal.joins_edges):
        left = load(goal.marked, part)
        while nonzero(left):
            bit = first_of(left) & 0xFF
            left ^= load(solver.single, bit)
            image = goal.next_image[part * POSITIONS + bit] + 0
            if not nonzero(load(goal.marked, image >> 8) & load(solver.single, image & 0xFF)):
                drop_marks(solver, goal, goal.clue_facts, 0, image)
            solver.ticks += 6


@inner
def nearest_with(
    solver: Record,
    goal: Record,
    grids: np.ndarray,
    facts: np.ndarray,
    total: int,
    first: int,
    cells: Lanes,
    other: int,
) -> int:
    """Return a grid, not `first` or `other`, that has these cells of `first` and the clue facts.

    Return `total` if there is none. Grids that were listed close together are alike, so looking
    outwards from `first` usually ends at once.
    """
    for step in range(1, max(first + 1, total - first)):
        for index in (first - step, first + step):
            if (
                0 <= index < total
                and not nonzero(difference(grids, first, grids, index) & cells)
                and index != other
                and has_facts(solver, facts, index, goal.clue_facts)
            ):
                solver.ticks += 4 * step
                return index
    solver.ticks += 4 * total
    return total


@inner
def count_for_third(
    solver: Record, goal: Record, grids: np.ndarray, first: int, second: int, cells: Lanes
) -> int:
    """Return where in `goal.counted` a third is, for a list that may lack it."""
    if solver.fact_vectors:
        for vector in range(solver.fact_vectors):
            store(solver.facts, vector, load(goal.clue_facts, vector))
        switch(solver)
    begin_with_clues(solver, grids, first, cells)
    for index in range(call_explore(goal.explore_at, (solver, goal.counted, 3, goal.count_ticks))):
        if nonzero(difference(goal.counted, index, grids, first)) and nonzero(
            difference(goal.counted, index, grids, second)
        ):
            return index
    return UNDECIDED if solver.pending else NO_THIRD


@inline
def violations(
    solver: Record, goal: Record, grids: np.ndarray, first: int, second: int, differing: Lanes
) -> int:
    """Return how many cells break a rule between the grids."""
    broken = size_of(load(goal.must_differ, 0) & ~differing)
    left = load(goal.restricted, 0) & (differing | load(goal.picky, 0))
    while nonzero(left):
        position = first_of(left) & 0xFF
        left ^= load(solver.single, position)
        allowed = goal.across[position, value_at(grids, first, position)]
        broken += 1 - (allowed >> value_at(grids, second, position) & 1)
    return broken


@inner
def objections(
    solver: Record,
    goal: Record,
    grids: np.ndarray,
    first: int,
    second: int,
    cells: Lanes,
    checks: int,
) -> int:
    """Return which of these objections apply to twins, whose facts are in `goal.clue_facts`."""
    if not checks:
        return 0
    case = goal.case
    for cell in range(solver.size**2):
        position = solver.position[cell]
        case.values[0, cell] = value_at(grids, first, position)
        case.values[1, cell] = value_at(grids, second, position)
        case.is_clue[cell] = nonzero(cells & load(solver.single, position))
    for vector in range(solver.fact_vectors):
        store(case.facts, vector, load(goal.clue_facts, vector))
    case.checks = checks
    found = call_object_to(goal.object_to_at, (goal.reviewer_at, case))
    solver.ticks += case.ticks + 6 * solver.size**2
    return found


@inner
def _keep(
    goal: Record, grids: np.ndarray, first: int, second: int, cells: Lanes, slot: int
) -> None:
    copy_grid(grids, first, goal.kept_pairs, 2 * slot)
    copy_grid(grids, second, goal.kept_pairs, 2 * slot + 1)
    store(goal.kept_clues, slot * (1 + MAX_FACT_VECTORS), cells)
    for vector in range(MAX_FACT_VECTORS):
        row = slot * (1 + MAX_FACT_VECTORS) + 1 + vector
        store(goal.kept_clues, row, load(goal.clue_facts, vector))


@inline
def keep_if_best(
    goal: Record,
    grids: np.ndarray,
    first: int,
    second: int,
    cells: Lanes,
    distance: int,
    objected: int,
) -> None:
    if distance > goal.best and not objected | goal.has_floor:
        goal.best = distance
        _keep(goal, grids, first, second, cells, BEST)
    elif distance > goal.to_beat and not objected & ~goal.waived:
        goal.most_met = max(goal.most_met, distance)
        shortfall = goal.case.shortfall if objected else SHORTFALL_PER_CELL
        gain = (distance - goal.hope) * SHORTFALL_PER_CELL
        if goal.hope <= goal.to_beat or gain > shortfall - goal.hope_shortfall:
            goal.hope, goal.hope_shortfall = distance, shortfall
            _keep(goal, grids, first, second, cells, HOPE)
