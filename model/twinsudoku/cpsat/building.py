"""Builds the model for a question, in short turns, and solves copies of it."""

import random
import threading
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from twinsudoku.base.budget import Budget
from twinsudoku.core.question import Pair, Question
from twinsudoku.cpsat.extension import Extended
from twinsudoku.cpsat.model import PairModel
from twinsudoku.cpsat.parameters import Parameters
from twinsudoku.cpsat.solver import run, work_of
from twinsudoku.rules.primitives import Constraint, Constraints

_PARAMETERS: Parameters = {
    # Presolve joins the cuts' literals to those of the AllDifferent constraints. The model is
    # solved again and again, so whatever else is spent on simplifying it is soon lost.
    "keep_all_feasible_solutions_in_presolve": True,
    "cp_model_use_sat_presolve": False,
    "presolve_substitution_level": 0,
    "presolve_use_bva": False,
    "merge_at_most_one_work_limit": 0,
    "find_big_linear_overlap": False,
    "find_clauses_that_are_exactly_one": False,
    "use_sat_inprocessing": False,
    # Most rounds prove that no pair exists, and phase saving slows those down.
    "initial_polarity": "POLARITY_TRUE",
    "use_phase_saving": False,
    "use_optimization_hints": False,
    "restart_period": 200,
}
BUILDING_TURN = 0.02
_SEEDS = 2**31


class Round(NamedTuple):
    pairs: list[Pair]
    """The pairs that the solver passed through, the most distant last. They need not be twins."""
    bound: int
    """No twin pair of the model is more distant than this, proved."""


def solve_round(
    pair: PairModel, distances: range, budget: Budget, parameters: Parameters, rng: random.Random
) -> Round:
    """Look for the most distant pair in this range. It changes the model, so pass a copy."""
    pair.limit(pair.distance, distances)
    report = run(
        pair.model, budget, {**_PARAMETERS, "random_seed": rng.randrange(_SEEDS), **parameters}
    )
    pairs = list(map(pair.read, report.solutions))
    if report.infeasible:
        return Round(pairs, distances.start - 1)
    return Round(pairs, distances.stop - 1 if report.bound is None else report.bound)


class Blueprint:
    """The model without cuts. The proof and each neighbourhood work on a copy."""

    def __init__(self, question: Question) -> None:
        """Boards with the same rules share the building. Each is charged for it, as if alone."""
        rules = question.first_constraints, question.constraints
        shelf = [] if question.extend else _shelf_for(*rules)
        if shelf:
            self.pair = shelf[0].copy_for(question)
            self._steps: Iterator[Constraint] = chain(rules[0].items, rules[1].items)
        else:
            self.pair = PairModel(question)
            self._steps = _building(self.pair, shelf)
        self.extended = Extended(self.pair, question.extend) if question.extend else None
        self._lock = threading.Lock()

    def build(self, budget: Budget) -> bool:
        """Go on until the budget is spent, and return whether the model is whole."""
        with self._lock:
            for constraint in self._steps:
                budget.spend(work_of(constraint))
                if budget.exhausted:
                    return False
            return True


def _building(pair: PairModel, shelf: list[PairModel]) -> Iterator[Constraint]:
    yield from pair.add_constraints()
    shelf.append(pair)


@lru_cache(maxsize=1)
def _shelf_for(first: Constraints, second: Constraints) -> list[PairModel]:
    """Return where a whole model with these rules for its two grids is kept."""
    return []


def candidates_in(grids: np.ndarray) -> list[int]:
    """Return, for each cell, the digits that some of these grids hold there."""
    digits: list[int] = np.bitwise_or.reduce(1 << grids.astype(int) - 1).tolist()
    return digits
