"""Solving as a player does: one small step at a time, and never a guess.

The steps lie in `player.solver.tables`, in tiers, the easiest first. A step is two rows: the cells
whose change wakes it, and then its kind, two facts that must hold for it, and where its body is.
A *list* is a count and then cells.

    domain     cell, digits
    singles    the list of a group
    link       cell, cell, and for each the row of its supports
    wide       where the constraint is (see `wide`), and the list of its cells
    fillings   see `fillings`
    locked     three lists: what a house and a group share, the house's rest, the group's rest
    subsets    the list of a group
"""

import numpy as np

from twinsudoku.counter.kernels.memory import POSITIONS
from twinsudoku.counter.kernels.wide import revise_one
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANES, disjoint_items, load, nonzero, popcount, splat, store
from twinsudoku.logic.kernels.fillings import try_fillings
from twinsudoku.logic.kernels.player import TIERS, holds, keep

DOMAIN_STEP, SINGLES_STEP, LINK_STEP, WIDE_STEP, FILLINGS_STEP, LOCKED_STEP, SUBSETS_STEP = range(7)
NO_FORK = -1

_CANDIDATE_VECTORS = POSITIONS // 16
_LARGEST_SUBSET = 3


@inline
def _place_singles(player: Record, at: int) -> None:
    tables, candidates = player.solver.tables, player.candidates
    once = twice = placed = 0
    for index in range(at + 1, at + 1 + tables[at]):
        digits = candidates[tables[index]] + 0
        twice |= once & digits
        once |= digits
        placed |= digits if popcount(digits) == 1 else 0
    hidden = once & ~twice & ~placed if tables[at] == player.solver.size else 0
    if not hidden | twice & placed:
        return
    for index in range(at + 1, at + 1 + tables[at]):
        digits = candidates[tables[index]] + 0
        if popcount(digits) > 1:
            keep(player, tables[index], hidden if digits & hidden else ~placed)


@inline
def _run_wide(player: Record, at: int) -> None:
    solver, tables = player.solver, player.solver.tables
    for index in range(at + 2, at + 2 + tables[at + 1]):
        solver.digits[tables[index]] = player.candidates[tables[index]]
    revise_one(solver, tables[at])
    for index in range(at + 2, at + 2 + tables[at + 1]):
        keep(player, tables[index], solver.digits[tables[index]])


@inline
def _lock(player: Record, at: int) -> None:
    tables = player.solver.tables
    rest = at + 1 + tables[at]
    beyond = rest + 1 + tables[rest]
    locked = 0
    for index in range(at + 1, rest):
        locked |= player.candidates[tables[index]]
    for index in range(rest + 1, beyond):
        locked &= ~(player.candidates[tables[index]] + 0)
    for index in range(beyond + 1, beyond + 1 + tables[beyond]):
        keep(player, tables[index], ~locked)


@inline
def _claim_subsets(player: Record, side: int, count: int) -> None:
    """Where two or three rows of the matrix have only as many bits, the others lose those."""
    rows = player.matrix
    for a in range(count):
        for b in range(a if 1 < popcount(rows[side, a]) <= _LARGEST_SUBSET else 0):
            claimed, inside = rows[side, a] | rows[side, b], 0
            if popcount(claimed) <= _LARGEST_SUBSET:
                for row in range(count):
                    inside |= (rows[side, row] & ~claimed == 0) << row
            for row in range(count if popcount(inside) == popcount(claimed) else 0):
                rows[side, row] &= ~claimed | -(inside >> row & 1)


@inline
def _find_subsets(player: Record, at: int) -> None:
    """A hidden subset is a naked one of the transposed matrix, which has each digit's places."""
    tables, rows = player.solver.tables, player.matrix
    count = tables[at] + 0
    for row in range(count):
        rows[0, row] = player.candidates[tables[at + 1 + row]]
    is_house = count == player.solver.size
    for side in range(1 + is_house):
        _claim_subsets(player, side, count)
        for column in range(count if is_house else 0):
            bits = 0
            for row in range(count):
                bits |= (rows[side, row] >> column & 1) << row
            rows[1 - side, column] = bits
    for row in range(count):
        keep(player, tables[at + 1 + row], rows[0, row])
    player.solver.ticks += 3 * count * count


@inline
def _take_step(player: Record, facts: np.ndarray, kind: int, at: int) -> None:
    tables = player.solver.tables
    if kind == SINGLES_STEP:
        _place_singles(player, at)
    elif kind == LINK_STEP:
        for end in range(2):
            supports, near = (
                load(tables, tables[at + 2 + end]),
                player.candidates[tables[at + 1 - end]],
            )
            keep(player, tables[at + end], ~disjoint_items(supports, near))
    elif kind == DOMAIN_STEP:
        keep(player, tables[at], tables[at + 1])
    elif kind == WIDE_STEP:
        _run_wide(player, at)
    elif kind == FILLINGS_STEP:
        try_fillings(player, facts, at)
    elif kind == LOCKED_STEP:
        _lock(player, at)
    else:
        _find_subsets(player, at)


@inner
def _deduce(player: Record, facts: np.ndarray, tiers: int) -> None:
    """Take steps from `player.news` on, until none changes anything or the grid is full."""
    solver, tables = player.solver, player.solver.tables
    tier = 0
    for each in range(TIERS):
        store(player.unseen, each, load(player.news, 0))
    while tier < tiers and player.open_cells:
        unseen = load(player.unseen, tier)
        store(player.unseen, tier, splat(0))
        store(player.news, 0, splat(0))
        for row in range(player.tier_start[tier], player.tier_start[tier + 1], 2):
            at = (row + 1) * LANES
            solver.ticks += 2
            if (
                nonzero(load(tables, row) & (unseen | load(player.news, 0)))
                and holds(facts, tables[at + 1])
                and holds(facts, tables[at + 2])
            ):
                _take_step(player, facts, tables[at], tables[at + 3])
                solver.ticks += 25
        for each in range(TIERS):
            store(player.unseen, each, load(player.unseen, each) | load(player.news, 0))
        tier = 0 if nonzero(load(player.news, 0)) else tier + 1


@inline
def _copy_candidates(source: np.ndarray, target: np.ndarray) -> None:
    for vector in range(_CANDIDATE_VECTORS):
        store(target, vector, load(source, vector))


@inner
def _spare_candidates(player: Record) -> int:
    spare = 0
    for cell in range(player.solver.size**2):
        spare += popcount(player.candidates[cell] + 0) - 1
    return spare


@inner
def find_fork(player: Record, case: Record) -> int:
    """Return a cell with two candidates, from each of which the steps finish the grid.

    Both grids of the case must have all its clues. Without a fork, `case.shortfall` is the fewest
    spare candidates at which the steps got stuck.
    """
    cells, candidates = player.solver.size**2, player.candidates
    player.open_cells = 0
    for cell in range(cells):
        candidates[cell] = (
            1 << case.values[0, cell] if case.is_clue[cell] else (1 << player.solver.size) - 1
        )
        player.open_cells += not case.is_clue[cell]
    store(player.news, 0, splat(-1))
    _deduce(player, case.facts, case.tiers)
    _copy_candidates(candidates, player.before_fork)
    undecided, case.shortfall = player.open_cells, _spare_candidates(player)
    for cell in range(cells):
        differs = case.values[0, cell] != case.values[1, cell]
        player.may_fork[cell] = differs and popcount(candidates[cell] + 0) == 2
    for place in range(cells):
        fork: int = player.preferred[place]
        for grid in range(2):
            if not player.may_fork[fork]:
                break
            _copy_candidates(player.before_fork, candidates)
            player.open_cells = undecided
            store(player.news, 0, splat(0))
            keep(player, fork, 1 << case.values[grid, fork])
            _deduce(player, case.facts, case.tiers)
            if player.open_cells:
                case.shortfall = min(case.shortfall, _spare_candidates(player))
                # A fork in any cell that this branch has filled would get no further than it did.
                for cell in range(cells):
                    player.may_fork[cell] &= popcount(candidates[cell] + 0) > 1
        if player.may_fork[fork]:
            return fork
    return NO_FORK
