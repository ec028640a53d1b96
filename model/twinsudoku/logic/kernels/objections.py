"""What can be held against a twin pair: no fair fork, related grids, or that it was met before."""

import numpy as np

from twinsudoku.core.settings import MAX_PUZZLES
from twinsudoku.counter.kernels.memory import MAX_FACT_VECTORS, POSITIONS
from twinsudoku.jit.decorators import Record, kernel
from twinsudoku.jit.entries import Entry
from twinsudoku.jit.lanes import LANES
from twinsudoku.logic.kernels.deduction import NO_FORK, find_fork
from twinsudoku.logic.kernels.likeness import LIKENESS, are_related, fingerprint
from twinsudoku.logic.kernels.player import PLAYER

UNFAIR, RELATED, TAKEN = 1, 2, 4

CASE = np.dtype(
    [
        ("facts", np.uint32, (MAX_FACT_VECTORS, LANES)),  # those that are clues
        ("values", np.int64, (2, POSITIONS)),  # of each grid, cell by cell
        ("is_clue", np.int64, (POSITIONS,)),
        ("checks", np.int64),  # the objections to look for
        ("tiers", np.int64),
        # What the checks found, and what they cost.
        ("fork", np.int64),
        ("shortfall", np.int64),
        ("fingerprint", np.int64),
        ("ticks", np.int64),
        ("padding", np.int64, (2,)),
    ]
)

REVIEWER = np.dtype(
    [
        ("taken", np.int64, (MAX_PUZZLES,)),  # fingerprints
        ("taken_count", np.int64),
        ("padding", np.int64, (3,)),
        ("likeness", LIKENESS),
        ("player", PLAYER),
    ]
)


@kernel
def object_to(reviewer: Record, case: Record) -> int:
    likeness, solver, found = reviewer.likeness, reviewer.player.solver, 0
    likeness.ticks = solver.ticks = 0
    if case.checks & UNFAIR:
        case.fork = find_fork(reviewer.player, case)
        found |= UNFAIR if case.fork == NO_FORK else 0
    if case.checks & RELATED and are_related(likeness, case):
        found |= RELATED
    if case.checks & TAKEN:
        case.fingerprint = fingerprint(likeness, case)
        for index in range(reviewer.taken_count):
            found |= TAKEN if reviewer.taken[index] == case.fingerprint else 0
    case.ticks = likeness.ticks + solver.ticks
    return found


OBJECT_TO = Entry(object_to, REVIEWER, CASE)
call_object_to = OBJECT_TO.far_call(returns_number=True)
