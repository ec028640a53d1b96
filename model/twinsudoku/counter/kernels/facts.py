"""Switches facts on and off, and finds those that a grid obeys.

Item `solver.facts_at + k` of `solver.tables` says where the steps of fact k are listed: a count,
and for each step its kind and three items.

    domain    position, digits
    group     the row of its cells
    link      position, position, where its two arcs are
    wide      where the constraint is

An arc is three items: the far position, the row of its supports, and the cell's next arc.
"""

import numpy as np

from twinsudoku.counter.kernels.memory import MAX_SIZE, PLANES, POSITIONS
from twinsudoku.counter.kernels.wide import revise_one
from twinsudoku.jit.decorators import Record, inline, inner, kernel
from twinsudoku.jit.lanes import (
    Lanes,
    disjoint_items,
    first_of,
    load,
    lowest_bit,
    nonzero,
    splat,
    spread,
    store,
    word,
)

DOMAIN, GROUP, LINK, WIDE = range(4)
STEP_ITEMS, ARC_ITEMS = 4, 3


@inline
def _attach(solver: Record, position: int, arc: int) -> None:
    solver.tables[arc + 2], solver.first_arc[position] = solver.first_arc[position], arc
    store(solver.linked, 0, load(solver.linked, 0) | load(solver.single, position))


@inline
def _add_to_each(solver: Record, sets: np.ndarray, cells: Lanes, added: Lanes, is_own: int) -> None:
    """Add to the set of each of these cells; its own bit only if `is_own` is all ones."""
    while nonzero(cells):
        position = first_of(cells) & 0xFF
        own = load(solver.single, position)
        cells ^= own
        store(sets, position, load(sets, position) | added & (~own | is_own))


@inline
def _take_step(solver: Record, at: int) -> None:
    tables = solver.tables
    kind, a, b = tables[at], tables[at + 1], tables[at + 2]
    if kind == LINK:
        _attach(solver, a, tables[at + 3])
        _attach(solver, b, tables[at + 3] + ARC_ITEMS)
    elif kind == DOMAIN:
        for value in range(solver.size):
            rest = ~load(solver.single, a) | -(b >> value & 1)
            store(solver.allowed, value, load(solver.allowed, value) & rest)
    elif kind == GROUP:
        _add_to_each(solver, solver.peers, load(tables, a), load(tables, a), 0)
    else:
        bit = load(solver.single, solver.wide_count & 0xFF)
        _add_to_each(solver, solver.watchers, load(tables, tables[a + 1]), bit, -1)
        tables[solver.wide_count] = a
        solver.wide_count += 1
    solver.ticks += 8


@kernel
def switch(solver: Record) -> None:
    """Make the rules those that are always on, and those of `solver.facts`."""
    solver.wide_count = solver.fixed_wide_count
    store(solver.linked, 0, load(solver.fixed_linked, 0))
    for value in range(MAX_SIZE):
        store(solver.allowed, value, load(solver.fixed_allowed, value))
    for position in range(solver.size**2):
        store(solver.peers, position, load(solver.fixed_peers, position))
        store(solver.watchers, position, load(solver.fixed_watchers, position))
        solver.first_arc[position] = 0
    solver.ticks += 2 * solver.size**2
    for index in range(4 * solver.fact_vectors):
        left = word(load(solver.facts, index >> 2), index & 3)
        while left:
            at = solver.tables[solver.facts_at + 64 * index + lowest_bit(left)]
            left &= left - 1
            for step in range(solver.tables[at]):
                _take_step(solver, at + 1 + step * STEP_ITEMS)


@inline
def _unpack(solver: Record, grids: np.ndarray, index: int) -> None:
    """Put a grid in `solver.digits`."""
    for half in range(2 * solver.lanes):
        digits = splat(0)
        for value in range(solver.size):
            bits = -1
            for plane in range(PLANES):
                bits &= grids[index, plane, half >> 1] ^ ((value >> plane & 1) - 1)
            digits |= spread(bits >> 16 * (half & 1), 1 << value)
        store(solver.digits, half, digits)


@inner
def _differ(solver: Record, cells: Lanes) -> bool:
    seen = 0
    while nonzero(cells):
        position = first_of(cells) & 0xFF
        cells ^= load(solver.single, position)
        if seen & solver.digits[position]:
            return False
        seen |= solver.digits[position]
    return True


@inline
def _step_holds(solver: Record, at: int) -> bool:
    tables = solver.tables
    kind, a, b = tables[at], tables[at + 1], tables[at + 2]
    if kind == LINK:
        unsupported = disjoint_items(load(tables, tables[tables[at + 3] + 1]), solver.digits[a])
        return not unsupported & solver.digits[b]
    if kind == DOMAIN:
        return bool(solver.digits[a] & b)
    return _differ(solver, load(tables, a)) if kind == GROUP else revise_one(solver, a)


@kernel
def note_facts(solver: Record, grids: np.ndarray, start: int, stop: int, facts: np.ndarray) -> None:
    """Write the facts that hold in each of these grids, as its `fact_vectors` rows of `facts`.

    No search may be under way.
    """
    words = solver.fact_vectors * POSITIONS >> 5
    for index in range(start, stop):
        _unpack(solver, grids, index)
        for place in range(words):
            holding, left = 0, solver.all_facts[place >> 3, place & 7] + 0
            while left:
                bit = lowest_bit(left)
                left &= left - 1
                at = solver.tables[solver.facts_at + 32 * place + bit]
                holds = True
                for step in range(solver.tables[at]):
                    holds &= _step_holds(solver, at + 1 + step * STEP_ITEMS)
                holding |= holds << bit
                solver.ticks += 5
            facts[(index * words + place) >> 3, place & 7] = holding
