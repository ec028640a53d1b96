"""The large kernels that the scan and the search call by address."""

import numpy as np

from twinsudoku.counter.kernels.counting import explore
from twinsudoku.counter.kernels.facts import note_facts
from twinsudoku.counter.kernels.memory import SOLVER
from twinsudoku.jit.entries import ArrayOf, Entry
from twinsudoku.logic.kernels.objections import CASE, REVIEWER, object_to

GRIDS, FACTS = ArrayOf(np.uint32, 3), ArrayOf(np.uint32, 2)

EXPLORE = Entry(explore, SOLVER, GRIDS, int, int)
NOTE_FACTS = Entry(note_facts, SOLVER, GRIDS, int, int, FACTS)
OBJECT_TO = Entry(object_to, REVIEWER, CASE)

call_explore = EXPLORE.far_call(returns_number=True)
call_note_facts = NOTE_FACTS.far_call(returns_number=False)
call_object_to = OBJECT_TO.far_call(returns_number=True)
