"""On a first run, a second process compiles the search while this one compiles the counter.

They share nothing but the cache. Whatever the other fails to leave there is compiled on first use.
"""

import gc
import os
import subprocess
import sys
from typing import Any

import numpy as np
from numba import from_dtype, types

from twinsudoku.kernels.admission import GOAL
from twinsudoku.kernels.cache import CACHE
from twinsudoku.kernels.counting import count_each, explore
from twinsudoku.kernels.facts import note_facts, switch
from twinsudoku.kernels.frontier import SEARCH
from twinsudoku.kernels.memory import SOLVER
from twinsudoku.kernels.moves import search_on
from twinsudoku.kernels.objections import CASE, REVIEWER, object_to

_SOLVER, _NUMBER = from_dtype(SOLVER), types.int64
_GRIDS, _FACTS = (types.Array(from_dtype(np.dtype(np.uint32)), rank, "C") for rank in (3, 2))
_PUZZLES, _COUNTS = types.Array(types.uint8, 2, "C"), types.Array(_NUMBER, 1, "C")

Share = dict[Any, tuple[Any, ...]]
"""Kernels with the types of their arguments."""

OURS: Share = {
    explore: (_SOLVER, _GRIDS, _NUMBER, _NUMBER),
    count_each: (_SOLVER, _PUZZLES, _GRIDS, _NUMBER, _NUMBER, _COUNTS),
    note_facts: (_SOLVER, _GRIDS, _NUMBER, _NUMBER, _FACTS),
    switch: (_SOLVER,),
}
THEIRS: Share = {
    object_to: (from_dtype(REVIEWER), from_dtype(CASE)),
    search_on: (_SOLVER, from_dtype(GOAL), from_dtype(SEARCH), _GRIDS, _FACTS, _NUMBER),
}


def compile_on_two_cores() -> None:
    """Return at once unless this is a first run."""
    if not _is_first_run():
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    ) as other:
        try:
            _compile(OURS)
            other.wait()
        finally:
            other.kill()


def _is_first_run() -> bool:
    kernel: Any = explore
    if not CACHE or kernel.signatures:
        return False
    return not kernel._cache.stored(OURS[explore], kernel.targetctx)


def _compile(share: Share) -> None:
    for kernel, parameters in share.items():
        kernel.compile(parameters)


if __name__ == "__main__":
    gc.disable()
    _compile(THEIRS)
