"""The scan's first grids, as a tree in which neighbours share their tests.

A *page* is a run of first grids, and a *node* is a run within it. A node's *fixed* cells are those
in which all its grids agree. It has two kinds of test for the seconds of a tile:

- the cells that it is the first to fix, on which agreements are counted;
- *clauses*, each a list of columns of which a second needs one, to be a twin of any of its grids.

Nodes lie in preorder, so a node of n grids and all that is below it are 2n - 1 in a row. Columns
are listed in `words`, four to a *quad*. A clause is a header, which has the number of its quads and
the place of the node's next clause, and then its quads. Where digits are clues only by whole
orbits, a quad of a clause is one orbit, and a second needs all four.
"""

import numpy as np

from twinsudoku.counter.kernels.memory import POSITIONS, difference, value_at
from twinsudoku.first_pass.scan.kernels.tiles import NEVER, column_of
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import LANES, Lanes, first_of, load, nonzero, size_of, splat, store

PAGE_GRIDS = 2**14
MAX_DEPTH = 200
"""No split leaves less than a sixteenth on either side, and (15/16)**160 * PAGE_GRIDS < 1."""
ROOM = 2**22
"""The words after which no more clauses are kept."""
_SPARE_WORDS = PAGE_GRIDS * (POSITIONS // 4 + 2)
"""Enough for all the cells of a page, or for any one clause."""
_FIELD_BITS, _FIELD = 16, 0xFFFF
_IN_ALL_FOUR = 0x0001_0001_0001_0001

_NODE = np.dtype(
    [
        (name, np.int32)
        for name in ("start", "stop", "parent", "depth", "cells_at", "cells_end", "clauses")
    ]
)
PAGE = np.dtype(
    [
        ("fixed", np.uint32, (2 * PAGE_GRIDS, LANES)),
        ("nodes", _NODE, (2 * PAGE_GRIDS,)),
        ("split_cost", np.int64, (PAGE_GRIDS,)),
        ("words", np.int64, (ROOM + 2 * _SPARE_WORDS,)),
        ("used", np.int64),
        ("room", np.int64),  # at most `ROOM`
        ("free_fields", np.int64),  # of the last quad
    ]
)


@inline
def quad(page: Record, tile: Record, at: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    fields, columns = page.words[at], tile.columns
    return (
        load(columns, fields & _FIELD),
        load(columns, fields >> _FIELD_BITS & _FIELD),
        load(columns, fields >> 2 * _FIELD_BITS & _FIELD),
        load(columns, fields >> 3 * _FIELD_BITS),
    )


@inline
def meeting(solver: Record, goal: Record, page: Record, tile: Record, clause: int) -> Lanes:
    """Return the seconds that meet a clause."""
    met, quads = splat(0), page.words[clause] & _FIELD
    for at in range(clause + 1, clause + 1 + quads):
        a, b, c, d = quad(page, tile, at)
        met |= a & b & c & d if goal.has_orbits else a | b | c | d
    solver.ticks += 6 + 2 * quads
    return met


@inline
def next_clause(page: Record, clause: int) -> int:
    following: int = page.words[clause] >> _FIELD_BITS
    return following


@inline
def _append(page: Record, column: int, padding: int) -> None:
    if not page.free_fields:
        page.words[page.used], page.free_fields = padding * _IN_ALL_FOUR, 4
        page.used += 1
    page.words[page.used - 1] = page.words[page.used - 1] << _FIELD_BITS | column
    page.free_fields -= 1


@inline
def begin_clause(page: Record) -> int:
    clause: int = page.used
    page.used, page.free_fields = clause + 1, 0
    return clause


@inner
def add_column(goal: Record, page: Record, column: int, starts_an_orbit: int) -> None:
    if goal.has_orbits and starts_an_orbit:
        page.free_fields = 0
    _append(page, column, column if goal.has_orbits else NEVER)


@inner
def end_clause(page: Record, clause: int, node: int) -> None:
    """Put it among the node's, shortest first. Without room, it lasts until the next is begun."""
    quads = page.used - clause - 1
    page.words[clause] = quads
    if page.used > page.room:
        page.used = clause
        return
    before, after = 0, page.nodes[node].clauses + 0
    while after and page.words[after] & _FIELD <= quads:
        before, after = after, next_clause(page, after)
    page.words[clause] |= after << _FIELD_BITS
    if before:
        page.words[before] = clause << _FIELD_BITS | page.words[before] & _FIELD
    else:
        page.nodes[node].clauses = clause


@inline
def _list_cells(
    solver: Record, goal: Record, page: Record, grids: np.ndarray, index: int, cells: Lanes
) -> None:
    """List the cells that a node fixes, and make clauses of what the goal demands of them."""
    node, left = page.nodes[index], cells
    node.cells_at, node.clauses, page.free_fields = page.used, 0, 0
    while nonzero(left):
        position = first_of(left) & 0xFF
        left ^= load(solver.single, position)
        _append(page, column_of(solver, position, value_at(grids, node.start, position)), NEVER)
    node.cells_end = page.used
    required = load(goal.required, 0)
    left = cells & (required | load(goal.restricted, 0))
    while nonzero(left):
        position = first_of(left) & 0xFF
        own, value = load(solver.single, position), value_at(grids, node.start, position)
        left ^= own
        allowed = 1 << value if nonzero(own & required) else goal.across[position, value] + 0
        clause = begin_clause(page)
        for other in range(solver.size):
            if allowed >> other & 1:
                add_column(goal, page, column_of(solver, position, other), 1)
        end_clause(page, clause, index)
        solver.ticks += 40


@inner
def plant(
    solver: Record, goal: Record, page: Record, grids: np.ndarray, start: int, stop: int
) -> None:
    """Split each run where that leaves its grids the fewest cells that vary."""
    page.used = 1  # 0 ends a list of clauses
    root = page.nodes[0]
    root.start, root.stop, root.depth = start, stop, 1
    for index in range(2 * (stop - start) - 1):
        node, varying = page.nodes[index], splat(0)
        low, high = node.start, node.stop
        for row in range(low + 1, high):
            page.split_cost[row - low] = (row - low) * size_of(varying)
            varying |= difference(grids, low, grids, row)
        fixed = load(solver.cells, 0) & ~varying
        store(page.fixed, index, fixed)
        news = fixed & ~load(page.fixed, node.parent) if index else fixed
        _list_cells(solver, goal, page, grids, index, news)
        varying, margin, least, middle = splat(0), (high - low) >> 4, 1 << 62, 0
        for row in range(high - 1, low + margin, -1):
            varying |= difference(grids, high - 1, grids, row)
            cost = page.split_cost[row - low] + (high - row) * size_of(varying)
            if cost < least and row < high - margin:
                least, middle = cost, row
        if middle:
            left, right = page.nodes[index + 1], page.nodes[index + 2 * (middle - low)]
            left.start, left.stop, right.start, right.stop = low, middle, middle, high
            left.parent = right.parent = index
            left.depth = right.depth = node.depth + 1
        solver.ticks += 60 + 6 * (high - low)
