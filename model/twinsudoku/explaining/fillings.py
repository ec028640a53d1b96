"""Every way to fill one rule's cells, where cells that see each other differ."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, assert_never

import numpy as np

from twinsudoku.explaining.narrowing import Digits
from twinsudoku.rules.primitives import (
    Arc,
    Automaton,
    Constraint,
    Domain,
    Group,
    Link,
    Sum,
    members,
)

_FEWEST_TO_HALVE = 300


def list_fillings(
    size: int, constraints: Sequence[Constraint], peers: Sequence[int], digits: Digits, most: int
) -> np.ndarray | None:
    """Return a row for each cell of `digits`, or `None` if the cells so far have too many ways."""
    done, columns = list[int](), np.empty((0, 1), np.int8)
    for cell, own in digits.items():
        # A column of ways so far, against a row of values for this cell.
        values = np.array(members(own), np.int8)
        known = dict(zip(done, columns[..., None], strict=True)) | {cell: values}
        fits = np.ones((columns.shape[1], len(values)), bool)
        for other in done:
            if peers[cell] >> other & 1:
                fits &= known[other] != values
        for constraint in constraints:
            fits &= _may_hold(constraint, size, cell, known, digits)
        if len(kept := np.flatnonzero(fits)) > most:
            return None
        ways, picks = np.divmod(kept, len(values))
        columns = np.concatenate([columns.take(ways, 1), values[None, picks]])
        done.append(cell)
    return columns


def _may_hold(
    constraint: Constraint, size: int, newest: int, known: dict[int, np.ndarray], digits: Digits
) -> np.ndarray | bool:
    fits: np.ndarray | bool = True
    match constraint:
        case Domain(cell, allowed):
            if cell == newest:
                fits = np.array(allowed) >> known[cell] & 1 == 1
        case Link(a, b, table):
            if newest in (a, b) and a in known and b in known:
                fits = np.array(table)[known[a]] >> known[b] & 1 == 1
        case Group(cells):
            for other in (known.keys() & cells) - {newest} if newest in cells else ():
                fits &= known[other] != known[newest]
        case Sum(cells, weights, total):
            if newest in cells:
                owed, least, most = np.array(total - sum(weights)), 0, 0
                for cell, weight in sorted(
                    zip(cells, weights, strict=True), key=lambda t: t[0] == newest
                ):
                    if cell in known:
                        owed = owed - weight * known[cell].astype(int)
                    else:
                        terms = [weight * value for value in members(digits[cell])]
                        least, most = least + min(terms), most + max(terms)
                fits = (least <= owed) & (owed <= most)
        case Automaton(cells, layers):
            states = np.zeros(1, int)
            for cell, layer in zip(cells, layers, strict=True) if newest in cells else ():
                if cell not in known:
                    break
                states = _moves(size, layer)[states, known[cell]]
            fits = states >= 0
        case _:
            assert_never(constraint)
    return fits


@lru_cache(1024)
def _moves(size: int, layer: tuple[Arc, ...]) -> np.ndarray:
    """The state -1 is a dead end: as an index it picks a last row, which no arc has filled."""
    sources, targets, digits = np.array(layer).T
    arcs, values = np.nonzero(digits[:, None] >> np.arange(size) & 1)
    moves = np.full((sources[-1] + 2, size), -1)
    moves[sources[arcs], values] = targets[arcs]
    return moves


class Halves(NamedTuple):
    """Fillings, cut in two. Any left half of a class goes with any right half of it."""

    candidates: np.ndarray
    """A column for each half, as `cell * size + value`."""
    classes: np.ndarray
    """For each half, twice its class, plus 1 if it is a right one."""
    partners: np.ndarray
    """The same for the halves that go with it."""
    uses: np.ndarray
    """Columns of `slot * size + value` and a half. A last slot has the values that it lacks."""


def halved(size: int, cells: Sequence[int], fillings: np.ndarray) -> Halves:
    """The 5,040 orders of seven digits become 840 left halves and 210 right ones."""
    count, values = fillings.shape[1], fillings.astype(np.intp)
    sets = np.bitwise_or.reduce(1 << values)
    slots = values + size * np.arange(len(cells))[:, None]
    rows = values + size * np.array(cells)[:, None]
    is_new, cut = np.arange(count) == 0, 0
    while count >= _FEWEST_TO_HALVE and is_new.sum() ** 2 < 16 * count:
        is_new[1:] |= fillings[cut, 1:] != fillings[cut, :-1]
        cut += 1
    if 0 < cut < len(cells):
        starts, mixed = np.flatnonzero(is_new), sets.astype(np.uint64)
        for row in fillings[cut:]:  # a hash; were two ever alike, a chain would merely be missed
            mixed = (mixed ^ mixed >> 29) * 0x9E3779B97F4A7C15 + row.astype(np.uint64)
        hashes = np.add.reduceat((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 >> 7, starts)
        _, firsts, of_left = np.unique(hashes, return_index=True, return_inverse=True)
        lefts = np.cumsum(is_new) - 1
        rights = np.flatnonzero(firsts[of_left[lefts]] == lefts)
        classes = np.concatenate([2 * of_left, 2 * of_left[lefts[rights]] + 1])
        partners, pieces = classes ^ 1, [(slice(cut), starts), (slice(cut, None), rights)]
    else:
        classes = partners = np.zeros(count, np.intp)
        pieces = [(slice(None), np.arange(count))]
    columns, uses, first = [], [], 0
    for places, own in pieces:
        numbers, used = np.arange(first, first := first + len(own)), slots[places][:, own]
        uses.append([used.ravel(), np.tile(numbers, len(used))])
        columns.append(rows[places][:, own])
    # The last piece's halves tell which digits the whole filling has.
    lacked, halves = np.nonzero(~sets[own] >> np.arange(size)[:, None] & 1)
    uses.append([lacked + size * len(cells), numbers[halves]])
    return Halves(side_by_side(columns), classes, partners, np.concatenate(uses, 1))


def side_by_side(blocks: Sequence[np.ndarray]) -> np.ndarray:
    """A block with too few rows repeats some."""
    rows = np.arange(max(map(len, blocks)))
    return np.concatenate([block.take(rows, 0, mode="wrap") for block in blocks], 1)
