"""Runs CP-SAT so that it obeys a budget, and reports only what it proved."""

import difflib
import math
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from ortools.sat.python import cp_model

from twinsudoku.budget import Budget
from twinsudoku.errors import InputError, OutOfTimeError

Parameters = Mapping[str, bool | int | float | str]

_DEFAULTS: Parameters = {
    "num_workers": 1,
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "max_presolve_iterations": 1,
}
_FIXED: Parameters = {"catch_sigint_signal": False, "log_to_stdout": False}

_POLL_SECONDS = 0.005
_WORK_PER_DETERMINISTIC_SECOND = 1.5
_WORK_PER_VALUE, _WORK_PER_CONSTRAINT = 3e-5, 8e-6
"""Loading a model takes time that the solver's own count leaves out."""


@dataclass(frozen=True)
class SolverReport:
    solutions: list[list[int]]
    """Every solution that the solver passed through, as values by variable index."""
    infeasible: bool
    bound: int | None
    """A proved limit on the objective."""

    def require_answer(self) -> None:
        if not (self.solutions or self.infeasible):
            raise OutOfTimeError("the limit was reached before CP-SAT had an answer")


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self) -> None:
        super().__init__()
        self.solutions: list[list[int]] = []

    def on_solution_callback(self) -> None:
        self.solutions.append(list(self.response_proto.solution))


def run(model: cp_model.CpModel, budget: Budget, parameters: Parameters) -> SolverReport:
    solver = _solver(parameters)
    effort = max(budget.work_left, 0) / _WORK_PER_DETERMINISTIC_SECOND
    limits = solver.parameters
    limits.max_deterministic_time = min(limits.max_deterministic_time, effort)
    limits.max_time_in_seconds = min(limits.max_time_in_seconds, max(budget.seconds_left, 0))
    collector = _Collector()
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(solver.solve, model, collector)
        try:
            while wait([solving], _POLL_SECONDS).not_done and not budget.exhausted:
                pass
        finally:
            while not solving.done():  # a request that comes before the solve has begun is lost
                solver.stop_search()
                wait([solving], _POLL_SECONDS)
    status = solving.result()
    if status == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses its parameters: {solver.solution_info()}")
    budget.spend(solver.deterministic_time * _WORK_PER_DETERMINISTIC_SECOND + _loading_work(model))
    # Without a solution, the solver's bound is not meaningful.
    solved = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    bound = math.floor(solver.best_objective_bound + 0.5) if solved else None
    return SolverReport(collector.solutions, status == cp_model.INFEASIBLE, bound)


def check_parameters(parameters: Parameters) -> None:
    if parameters:
        run(cp_model.CpModel(), Budget(), parameters)


def _loading_work(model: cp_model.CpModel) -> float:
    domains = (variable.domain for variable in model.proto.variables)
    values = sum(domain[len(domain) - 1] - domain[0] for domain in domains)
    return values * _WORK_PER_VALUE + len(model.proto.constraints) * _WORK_PER_CONSTRAINT


def _solver(parameters: Parameters) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.log_callback = lambda line: print(line, file=sys.stderr)
    for name, value in {**_DEFAULTS, **parameters, **_FIXED}.items():
        _set(solver, name, value)
    return solver


def _set(solver: cp_model.CpSolver, name: str, value: object) -> None:
    kind = type(solver.parameters)
    if not isinstance(getattr(kind, name, None), property):
        names = [each for each in dir(kind) if isinstance(getattr(kind, each), property)]
        near = difflib.get_close_matches(name, names, n=1)
        hint = f"; did you mean {near[0]}?" if near else ""
        raise InputError(f"cpsat: {name!r} is no CP-SAT parameter{hint}")
    current = getattr(solver.parameters, name)
    try:
        if hasattr(current, "append"):
            for item in value if isinstance(value, list) else [value]:
                current.append(item)
        elif isinstance(value, str) and hasattr(current, "__members__"):
            setattr(solver.parameters, name, current.__members__[value.upper()])
        else:
            setattr(solver.parameters, name, value)
    except (TypeError, KeyError, AttributeError):
        raise InputError(f"cpsat: {name} cannot be {value!r}") from None
