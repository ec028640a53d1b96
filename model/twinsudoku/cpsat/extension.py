"""A user's own constraints on the pair."""

from typing import NamedTuple

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError
from twinsudoku.base.grid import SYMBOLS
from twinsudoku.core.question import Extension, Pair
from twinsudoku.cpsat.model import Grid, PairModel
from twinsudoku.cpsat.solver import run


class PairVariables(NamedTuple):
    """What `extend` is called with: the model, and n rows of n variables three times over."""

    model: cp_model.CpModel
    first: list[Grid]
    second: list[Grid]
    differs: list[Grid]


class Extended:
    """Adds the user's constraints to a model that has no others yet, and tests pairs on them."""

    def __init__(self, pair: PairModel, extend: Extension) -> None:
        size = pair.question.size
        rows = (
            [variables[start : start + size] for start in range(0, size**2, size)]
            for variables in (pair.first, pair.second, pair.differs)
        )
        extend(PairVariables(pair.model, *rows))
        if pair.model.has_objective():
            raise InputError("extend may not set an objective: the model maximises the distance")
        if fault := pair.model.validate():
            raise InputError(f"extend left a model that CP-SAT refuses: {fault.splitlines()[0]}")
        self._pair = pair.copy()

    def admits(self, pair: Pair, budget: Budget) -> bool:
        fixed = self._pair.copy()
        for cell, (ours, theirs) in enumerate(zip(*pair, strict=True)):
            fixed.limit(fixed.first[cell], [SYMBOLS.index(ours)])
            fixed.limit(fixed.second[cell], [SYMBOLS.index(theirs)])
            fixed.limit(fixed.differs[cell], [int(ours != theirs)])
        report = run(fixed.model, budget, {"cp_model_presolve": False})
        report.require_answer()
        return not report.infeasible
