"""On a first run, a second process compiles the search while this one compiles the counter."""

import gc

import numpy as np

from twinsudoku.counter.kernels.counting import count_each
from twinsudoku.counter.kernels.facts import switch
from twinsudoku.counter.kernels.memory import SOLVER
from twinsudoku.first_pass.kernels.admission import GOAL
from twinsudoku.first_pass.kernels.far_calls import EXPLORE, FACTS, GRIDS, NOTE_FACTS, OBJECT_TO
from twinsudoku.first_pass.search.kernels.frontier import SEARCH
from twinsudoku.first_pass.search.kernels.moves import search_on
from twinsudoku.jit.entries import ArrayOf, Entry, compile_beside

OURS = [
    EXPLORE,
    Entry(count_each, SOLVER, ArrayOf(np.uint8, 2), GRIDS, int, int, ArrayOf(np.int64, 1)),
    NOTE_FACTS,
    Entry(switch, SOLVER),
]
THEIRS = [OBJECT_TO, Entry(search_on, SOLVER, GOAL, SEARCH, GRIDS, FACTS, int)]


def compile_on_two_cores() -> None:
    """Return at once unless this is a first run."""
    compile_beside(__name__, OURS)


if __name__ == "__main__":
    gc.disable()
    for entry in THEIRS:
        entry.compile()
