"""Strikes the digits that fit no filling of one rule's cells in which a group's cells differ.

The step's body is a count and the cells; a count and where each of the rule's constraints is; and a
count and, for each group that meets the cells, its fact and the set of their places in the list.
"""

import numpy as np

from twinsudoku.counter.kernels.wide import revise_one
from twinsudoku.jit.decorators import Record, inline, inner
from twinsudoku.jit.lanes import lowest_bit, popcount
from twinsudoku.logic.kernels.player import holds, keep

_MOST_TRIES = 2000
"""For one digit. It stays a candidate if so many choices neither find nor rule out a filling."""


@inline
def _keep_apart(player: Record, cells: int, group: int) -> bool:
    digits, tables = player.solver.digits, player.solver.tables
    placed, left = 0, group
    while left:
        held = digits[tables[cells + lowest_bit(left)]] + 0
        left &= left - 1
        if popcount(held) == 1:
            if placed & held:
                return False
            placed |= held
    while group:
        cell = tables[cells + lowest_bit(group)]
        group &= group - 1
        if popcount(digits[cell] + 0) > 1:
            digits[cell] &= ~placed
            if not digits[cell]:
                return False
    return True


@inner
def _settle(player: Record, facts: np.ndarray, at: int, depth: int) -> bool:
    """Narrow a trial until nothing changes, and return whether it can still be filled."""
    solver, tables, trials = player.solver, player.solver.tables, player.trials
    constraints = at + 1 + tables[at]
    groups = constraints + 1 + tables[constraints]
    for place in range(tables[at]):
        solver.digits[tables[at + 1 + place]] = trials[depth, place]
    changed = True
    while changed:
        solver.ticks += 10 * tables[at]
        for index in range(groups + 1, groups + 1 + 2 * tables[groups], 2):
            if holds(facts, tables[index]) and not _keep_apart(player, at + 1, tables[index + 1]):
                return False
        for index in range(constraints + 1, groups):
            if not revise_one(solver, tables[index]):
                return False
        changed = False
        for place in range(tables[at]):
            digits = solver.digits[tables[at + 1 + place]] + 0
            if not digits:
                return False
            changed |= digits != trials[depth, place]
            trials[depth, place] = digits
    return True


@inner
def _may_be_filled(player: Record, facts: np.ndarray, at: int) -> bool:
    """Search from the first trial. A filling that is found is noted in `player.fitting`."""
    count, trials, depth = player.solver.tables[at] + 0, player.trials, 0
    for _ in range(_MOST_TRIES):
        if not _settle(player, facts, at, depth):
            depth -= 1
            if depth < 0:
                return False
            continue
        chosen, fewest = -1, 99
        for place in range(count):
            trials[depth + 1, place] = trials[depth, place]
            if 1 < popcount(trials[depth, place]) < fewest:
                chosen, fewest = place, popcount(trials[depth, place])
        if chosen < 0:
            for place in range(count):
                player.fitting[place] |= trials[depth, place]
            return True
        unseen = trials[depth, chosen] & ~player.fitting[chosen]  # they spare later searches
        digit = 1 << lowest_bit(unseen if unseen else trials[depth, chosen])
        trials[depth, chosen] ^= digit
        depth += 1
        trials[depth, chosen] = digit
    return True


@inner
def try_fillings(player: Record, facts: np.ndarray, at: int) -> None:
    tables = player.solver.tables
    for place in range(tables[at]):
        player.fitting[place] = 0
    for place in range(tables[at]):
        cell = tables[at + 1 + place]
        for value in range(player.solver.size):
            if (player.candidates[cell] & ~player.fitting[place]) >> value & 1:
                for other in range(tables[at]):
                    player.trials[0, other] = player.candidates[tables[at + 1 + other]]
                player.trials[0, place] = 1 << value
                if not _may_be_filled(player, facts, at):
                    keep(player, cell, ~(1 << value))
