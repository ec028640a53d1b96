"""Loads the kernels before the clock starts.

On a first run, a second process compiles the player and the search, while this one compiles the
counter and the scan.
"""

import gc
import random
from functools import cache

from twinsudoku.base.budget import Budget
from twinsudoku.base.grid import BLANK
from twinsudoku.core.board import Board
from twinsudoku.core.question import Question
from twinsudoku.core.settings import Wishes
from twinsudoku.core.standing import Standing
from twinsudoku.counter import Counter
from twinsudoku.counter.kernels.counting import begin_with_digits
from twinsudoku.counter.kernels.far_calls import BYTES, EXPLORE, FACTS, GRIDS, NOTE_FACTS
from twinsudoku.counter.kernels.memory import SOLVER
from twinsudoku.counter.kernels.sparing import DROP_SPARE_DIGITS
from twinsudoku.first_pass.goal import Goal
from twinsudoku.first_pass.kernels.admission import GOAL
from twinsudoku.first_pass.scan.kernels.pages import PAGE
from twinsudoku.first_pass.scan.kernels.tiles import TILE
from twinsudoku.first_pass.scan.kernels.witnesses import SCAN, scan_tiles
from twinsudoku.first_pass.scan.scan import Scan, ScanWorker
from twinsudoku.first_pass.search.kernels.frontier import SEARCH
from twinsudoku.first_pass.search.kernels.moves import search_on
from twinsudoku.first_pass.search.search import FreeSearcher, Search
from twinsudoku.jit.entries import Entry, compile_beside
from twinsudoku.logic.kernels.objections import OBJECT_TO

_LISTS = GRIDS, FACTS, GRIDS, FACTS, BYTES
OURS = [
    EXPLORE,
    NOTE_FACTS,
    Entry(scan_tiles, SOLVER, GOAL, SCAN, PAGE, TILE, *_LISTS, int, int, int),
]
THEIRS = [
    OBJECT_TO,
    Entry(search_on, SOLVER, GOAL, SEARCH, GRIDS, FACTS, int),
    Entry(begin_with_digits, SOLVER, BYTES, int, int),
    DROP_SPARE_DIGITS,
]
"""The two shares take about equally long."""


def are_compiled() -> bool:
    return all(entry.is_compiled for entry in OURS + THEIRS)


def compile_on_two_cores() -> None:
    """Return at once unless this is a first run."""
    compile_beside(__name__, OURS)


@cache
def load_kernels() -> None:
    """Call every kernel once, on a small board, so that no later call waits for Numba."""
    question = Question(Board(4, "1234" + BLANK * 12), Wishes(clues="digits,xv", logic="singles"))
    budget, counter = Budget(), Counter.of(question)
    counter.switch(())
    grid = counter.solutions(question.givens, 1, budget)[0]
    counter.thinned(grid, [0], budget)
    standing = Standing(question, budget)
    goal = Goal(standing)
    FreeSearcher(Search(question, grid), goal, random.Random(0)).step(budget.part(work=0))
    scanner = ScanWorker(Scan(standing), counter, goal)
    while scanner.share:
        scanner.step(budget)


if __name__ == "__main__":
    gc.disable()
    for entry in THEIRS:
        entry.compile()
