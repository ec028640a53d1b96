"""The counter's large kernels, which other kernels call by address."""

import numpy as np

from twinsudoku.counter.kernels.counting import explore
from twinsudoku.counter.kernels.facts import note_facts
from twinsudoku.counter.kernels.memory import SOLVER
from twinsudoku.jit.entries import ArrayOf, Entry

GRIDS, FACTS, BYTES = ArrayOf(np.uint32, 3), ArrayOf(np.uint32, 2), ArrayOf(np.uint8, 2)

EXPLORE = Entry(explore, SOLVER, GRIDS, int, int)
NOTE_FACTS = Entry(note_facts, SOLVER, GRIDS, int, int, FACTS)

call_explore = EXPLORE.far_call(returns_number=True)
call_note_facts = NOTE_FACTS.far_call(returns_number=False)
