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
    reversed_table,
)

_FEWEST_TO_HALVE = 300


def list_fillings(
    size: int, constraints: Sequence[Constraint], peers: Sequence[int], digits: Digits, most: int
) -> np.ndarray | None:
    """Return a row for each cell of `digits`, or `None` if the cells so far have too many ways."""
    columns = np.empty((0, 1), np.int8)
    rows: dict[int, int] = {}
    totals = {c: np.zeros(1, np.intp) for c in constraints if isinstance(c, Sum)}
    for cell, own in digits.items():
        values, apart = np.array(members(own), np.int8), peers[cell]
        fits, after = np.ones((columns.shape[1], len(values)), bool), {}
        for constraint in constraints:
            match constraint:
                case Domain(its_cell, allowed):
                    fits &= (allowed if its_cell == cell else -1) >> values.astype(int) & 1 == 1
                case Link(a, b, table):
                    if cell in (a, b) and (other := a + b - cell) in rows:
                        partners = np.array(table if other == a else reversed_table(table))
                        fits &= (partners[:, None] >> values & 1 == 1)[columns[rows[other]]]
                case Group(cells):
                    apart |= sum(1 << each for each in cells) if cell in cells else 0
                case Sum(cells, weights, total):
                    if cell in cells:
                        later = [
                            (c, w)
                            for c, w in zip(cells, weights, strict=True)
                            if c != cell and c not in rows
                        ]
                        ends = [
                            (w * (digits[c] & -digits[c]).bit_length(), w * digits[c].bit_length())
                            for c, w in later
                        ]
                        terms = weights[cells.index(cell)] * (values.astype(int) + 1)
                        after[constraint] = sums = totals[constraint][:, None] + terms
                        fits &= (sums <= total - sum(map(min, ends))) & (
                            sums >= total - sum(map(max, ends))
                        )
                case Automaton():
                    if cell in constraint.cells:
                        fits &= _may_spell(constraint, size, cell, values, columns, rows)
                case _:
                    assert_never(constraint)
        for other, row in rows.items():
            if apart >> other & 1:
                fits &= columns[row][:, None] != values
        if len(kept := np.flatnonzero(fits)) > most:
            return None
        ways, picks = np.divmod(kept, len(values))
        columns, rows[cell] = (
            np.concatenate([columns.take(ways, 1), values[None, picks]]),
            len(rows),
        )
        totals = {c: after[c].take(kept) if c in after else old[ways] for c, old in totals.items()}
    return columns


def _may_spell(
    automaton: Automaton,
    size: int,
    newest: int,
    values: np.ndarray,
    columns: np.ndarray,
    rows: dict[int, int],
) -> np.ndarray:
    states = np.zeros((1, 1), int)
    for cell, layer in zip(automaton.cells, automaton.layers, strict=True):
        if cell != newest and cell not in rows:
            break
        states = _moves(size, layer)[
            states, values if cell == newest else columns[rows[cell], :, None]
        ]
    return states >= 0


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
    lacked, halves = np.nonzero(~sets[own] >> np.arange(size)[:, None] & 1)
    uses.append([lacked + size * len(cells), numbers[halves]])
    return Halves(side_by_side(columns), classes, partners, np.concatenate(uses, 1))


def side_by_side(blocks: Sequence[np.ndarray]) -> np.ndarray:
    """A block with too few rows repeats some."""
    rows = np.arange(max(map(len, blocks)))
    return np.concatenate([block.take(rows, 0, mode="wrap") for block in blocks], 1)
