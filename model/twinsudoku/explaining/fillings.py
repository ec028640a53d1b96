"""Every way to fill one rule's cells, where cells that see each other differ."""

from collections.abc import Sequence
from typing import assert_never

import numpy as np

from twinsudoku.explaining.narrowing import Digits
from twinsudoku.rules.primitives import Automaton, Constraint, Domain, Group, Link, Sum, members

MOST_FILLINGS = 20_000
"""Of the cells so far, at any point in the listing."""

Columns = dict[int, np.ndarray]
"""For each cell, its value in each filling."""


def list_fillings(
    size: int, constraints: Sequence[Constraint], peers: Sequence[int], digits: Digits
) -> np.ndarray | None:
    """Return a row for each cell of `digits`, or `None` if there are too many ways."""
    columns: Columns = {}
    count = 1
    for cell, own in digits.items():
        values = np.array(members(own), np.int8)
        columns = {other: column.repeat(len(values)) for other, column in columns.items()}
        columns[cell] = new = np.tile(values, count)
        fits = np.ones(len(new), bool)
        for other, column in columns.items():
            if peers[cell] >> other & 1:
                fits &= column != new
        for constraint in constraints:
            fits &= _may_hold(constraint, size, cell, columns, digits)
        if (count := int(fits.sum())) > MOST_FILLINGS:
            return None
        columns = {other: column[fits] for other, column in columns.items()}
    return np.stack([*columns.values()])


def _may_hold(
    constraint: Constraint, size: int, newest: int, columns: Columns, digits: Digits
) -> np.ndarray | bool:
    fits: np.ndarray | bool = True
    match constraint:
        case Domain(cell, allowed):
            if cell == newest:
                fits = np.array(allowed) >> columns[cell] & 1 == 1
        case Link(a, b, table):
            if newest in (a, b) and a in columns and b in columns:
                fits = np.array(table)[columns[a]] >> columns[b] & 1 == 1
        case Group(cells):
            for other in (columns.keys() & cells) - {newest} if newest in cells else ():
                fits &= columns[other] != columns[newest]
        case Sum(cells, weights, total):
            if newest in cells:
                owed, least, most = np.full(len(columns[newest]), total - sum(weights)), 0, 0
                for cell, weight in zip(cells, weights, strict=True):
                    if cell in columns:
                        owed -= weight * columns[cell].astype(int)
                    else:
                        terms = [weight * value for value in members(digits[cell])]
                        least, most = least + min(terms), most + max(terms)
                fits = (least <= owed) & (owed <= most)
        case Automaton(cells):
            if newest in cells:
                fits = _may_spell(constraint, size, columns)
        case _:
            assert_never(constraint)
    return fits


def _may_spell(automaton: Automaton, size: int, columns: Columns) -> np.ndarray | bool:
    """The state -1 is a dead end: as an index it picks a last row, which no arc has filled."""
    states = np.zeros(1, int)
    for cell, layer in zip(automaton.cells, automaton.layers, strict=True):
        if cell not in columns:
            break
        sources, targets, digits = np.array(layer).T
        arcs, values = np.nonzero(digits[:, None] >> np.arange(size) & 1)
        moves = np.full((sources[-1] + 2, size), -1)
        moves[sources[arcs], values] = targets[arcs]
        states = moves[states, columns[cell]]
    return states >= 0
