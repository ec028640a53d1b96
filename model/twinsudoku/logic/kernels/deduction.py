"""Solving as a person does: one small step at a time, and never a guess.

The steps lie in `person.solver.tables`, in tiers, the easiest first. A step is two rows: the cells
whose change wakes it, and then its kind, two facts that must hold for it, and where its body is.
A *list* is a count and then cells.

    domain     cell, digits
    singles    the list of a group
    link       cell, cell, and for each the row of its supports
    wide       where the constraint is (see `wide`), and the list of its cells
    locked     three lists: what a unit and a group share, the unit's rest, the group's rest
    subsets    the list of a group
"""

import numpy as np

from twinsudoku.counter.kernels.memory import MAX_SIZE, POSITIONS, SOLVER
from twinsudoku.counter.kernels.wide import revise_one
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANES, disjoint_items, load, nonzero, popcount, splat, store

DOMAIN_STEP, SINGLES_STEP, LINK_STEP, WIDE_STEP, LOCKED_STEP, SUBSETS_STEP = range(6)
TIERS = 4
ALWAYS, NO_FORK = -1, -1

_MARK_VECTORS = POSITIONS // 16
_LARGEST_SUBSET = 3

PERSON = np.dtype(
    [
        ("marks", np.uint16, (POSITIONS,)),  # each cell's candidates
        ("before_fork", np.uint16, (POSITIONS,)),
        ("unseen", np.uint32, (TIERS, LANES)),  # the cells that changed since a tier last ran
        ("news", np.uint32, (1, LANES)),
        ("matrix", np.int64, (2, MAX_SIZE)),
        ("preferred", np.int64, (POSITIONS,)),  # the cells, in the order in which forks are tried
        ("may_fork", np.int64, (POSITIONS,)),
        ("tier_start", np.int64, (TIERS + 1,)),  # rows of the tables
        ("open_cells", np.int64),
        ("padding", np.int64, (2,)),
        ("solver", SOLVER),  # only for its tables, and to run wide constraints
    ]
)


@inner
def _keep(person: Record, cell: int, digits: int) -> None:
    left = person.marks[cell] & digits
    if left != person.marks[cell]:
        person.marks[cell] = left
        person.open_cells -= popcount(left) == 1
        store(person.news, 0, load(person.news, 0) | load(person.solver.single, cell))


@inline
def _place_singles(person: Record, at: int) -> None:
    tables, marks = person.solver.tables, person.marks
    once = twice = placed = 0
    for index in range(at + 1, at + 1 + tables[at]):
        digits = marks[tables[index]] + 0
        twice |= once & digits
        once |= digits
        placed |= digits if popcount(digits) == 1 else 0
    hidden = once & ~twice & ~placed if tables[at] == person.solver.size else 0
    if not hidden | twice & placed:
        return
    for index in range(at + 1, at + 1 + tables[at]):
        digits = marks[tables[index]] + 0
        if popcount(digits) > 1:
            _keep(person, tables[index], hidden if digits & hidden else ~placed)


@inline
def _run_wide(person: Record, at: int) -> None:
    solver, tables = person.solver, person.solver.tables
    for index in range(at + 2, at + 2 + tables[at + 1]):
        solver.digits[tables[index]] = person.marks[tables[index]]
    revise_one(solver, tables[at])
    for index in range(at + 2, at + 2 + tables[at + 1]):
        _keep(person, tables[index], solver.digits[tables[index]])


@inline
def _lock(person: Record, at: int) -> None:
    tables = person.solver.tables
    rest = at + 1 + tables[at]
    beyond = rest + 1 + tables[rest]
    locked = 0
    for index in range(at + 1, rest):
        locked |= person.marks[tables[index]]
    for index in range(rest + 1, beyond):
        locked &= ~(person.marks[tables[index]] + 0)
    for index in range(beyond + 1, beyond + 1 + tables[beyond]):
        _keep(person, tables[index], ~locked)


@inline
def _claim_subsets(person: Record, side: int, count: int) -> None:
    """Where two or three rows of the matrix have only as many bits, the others lose those."""
    rows = person.matrix
    for a in range(count):
        for b in range(a if 1 < popcount(rows[side, a]) <= _LARGEST_SUBSET else 0):
            claimed, inside = rows[side, a] | rows[side, b], 0
            if popcount(claimed) <= _LARGEST_SUBSET:
                for row in range(count):
                    inside |= (rows[side, row] & ~claimed == 0) << row
            for row in range(count if popcount(inside) == popcount(claimed) else 0):
                rows[side, row] &= ~claimed | -(inside >> row & 1)


@inline
def _find_subsets(person: Record, at: int) -> None:
    """A hidden subset is a naked one of the transposed matrix, which has each digit's places."""
    tables, rows = person.solver.tables, person.matrix
    count = tables[at] + 0
    for row in range(count):
        rows[0, row] = person.marks[tables[at + 1 + row]]
    is_unit = count == person.solver.size
    for side in range(1 + is_unit):
        _claim_subsets(person, side, count)
        for column in range(count if is_unit else 0):
            bits = 0
            for row in range(count):
                bits |= (rows[side, row] >> column & 1) << row
            rows[1 - side, column] = bits
    for row in range(count):
        _keep(person, tables[at + 1 + row], rows[0, row])
    person.solver.ticks += 3 * count * count


@inline
def _take_step(person: Record, kind: int, at: int) -> None:
    tables = person.solver.tables
    if kind == SINGLES_STEP:
        _place_singles(person, at)
    elif kind == LINK_STEP:
        for end in range(2):
            supports, near = load(tables, tables[at + 2 + end]), person.marks[tables[at + 1 - end]]
            _keep(person, tables[at + end], ~disjoint_items(supports, near))
    elif kind == DOMAIN_STEP:
        _keep(person, tables[at], tables[at + 1])
    elif kind == WIDE_STEP:
        _run_wide(person, at)
    elif kind == LOCKED_STEP:
        _lock(person, at)
    else:
        _find_subsets(person, at)


@inline
def _holds(facts: np.ndarray, fact: int) -> bool:
    return fact == ALWAYS or bool(facts[fact >> 8, fact >> 5 & 7] >> (fact & 31) & 1)


@inner
def _deduce(person: Record, facts: np.ndarray, tiers: int) -> None:
    """Take steps from `person.news` on, until none changes anything or the grid is full."""
    solver, tables = person.solver, person.solver.tables
    tier = 0
    for each in range(TIERS):
        store(person.unseen, each, load(person.news, 0))
    while tier < tiers and person.open_cells:
        unseen = load(person.unseen, tier)
        store(person.unseen, tier, splat(0))
        store(person.news, 0, splat(0))
        for row in range(person.tier_start[tier], person.tier_start[tier + 1], 2):
            at = (row + 1) * LANES
            solver.ticks += 2
            if (
                nonzero(load(tables, row) & (unseen | load(person.news, 0)))
                and _holds(facts, tables[at + 1])
                and _holds(facts, tables[at + 2])
            ):
                _take_step(person, tables[at], tables[at + 3])
                solver.ticks += 25
        for each in range(TIERS):
            store(person.unseen, each, load(person.unseen, each) | load(person.news, 0))
        tier = 0 if nonzero(load(person.news, 0)) else tier + 1


@inline
def _copy_marks(source: np.ndarray, target: np.ndarray) -> None:
    for vector in range(_MARK_VECTORS):
        store(target, vector, load(source, vector))


@inner
def _spare_candidates(person: Record) -> int:
    spare = 0
    for cell in range(person.solver.size**2):
        spare += popcount(person.marks[cell] + 0) - 1
    return spare


@inner
def find_fork(person: Record, case: Record) -> int:
    """Return a cell with two candidates, from each of which the steps finish the grid.

    Both grids of the case must have all its clues. Without a fork, `case.shortfall` is the fewest
    spare candidates at which the steps got stuck.
    """
    cells, marks = person.solver.size**2, person.marks
    person.open_cells = 0
    for cell in range(cells):
        marks[cell] = (
            1 << case.values[0, cell] if case.is_clue[cell] else (1 << person.solver.size) - 1
        )
        person.open_cells += not case.is_clue[cell]
    store(person.news, 0, splat(-1))
    _deduce(person, case.facts, case.tiers)
    _copy_marks(marks, person.before_fork)
    undecided, case.shortfall = person.open_cells, _spare_candidates(person)
    for cell in range(cells):
        differs = case.values[0, cell] != case.values[1, cell]
        person.may_fork[cell] = differs and popcount(marks[cell] + 0) == 2
    for place in range(cells):
        fork: int = person.preferred[place]
        for grid in range(2):
            if not person.may_fork[fork]:
                break
            _copy_marks(person.before_fork, marks)
            person.open_cells = undecided
            store(person.news, 0, splat(0))
            _keep(person, fork, 1 << case.values[grid, fork])
            _deduce(person, case.facts, case.tiers)
            if person.open_cells:
                case.shortfall = min(case.shortfall, _spare_candidates(person))
                # A fork in any cell that this branch has filled would get no further than it did.
                for cell in range(cells):
                    person.may_fork[cell] &= popcount(marks[cell] + 0) > 1
        if person.may_fork[fork]:
            return fork
    return NO_FORK
