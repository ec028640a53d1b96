"""Runs CP-SAT so that it obeys a budget, and reports only what it proved."""

import math
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from ortools.sat.python import cp_model

from twinsudoku.base.budget import Budget
from twinsudoku.base.errors import InputError, OutOfTimeError
from twinsudoku.cpsat.parameters import Parameters, solver_with
from twinsudoku.rules.primitives import Automaton, Constraint

__all__ = ["Parameters", "SolverReport", "check_parameters", "new_model", "run", "work_of"]

_POLL_SECONDS, _WORK_OF_A_MOMENT = 0.005, 0.02
_WORK_PER_DETERMINISTIC_SECOND = 1.5
_WORK_PER_VARIABLE, _WORK_PER_CONSTRAINT = 1e-5, 3e-6
"""Loading a model takes time that the solver's own count leaves out."""
_WORK_PER_CALL, _WORK_PER_ARC = 2e-5, 5e-6
_SECOND_OPINION_WORK = 1.0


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


class _Model(cp_model.CpModel):
    """OR-Tools gives each model the old names of its methods, such as `AddBoolOr`.

    That takes longer than building an easy board's model, so here it waits until one is used.
    """

    def _add_pre_pep8_methods(self) -> None:
        pass

    def __getattr__(self, name: str) -> object:
        super()._add_pre_pep8_methods()
        return object.__getattribute__(self, name)


def new_model(original: cp_model.CpModel | None = None) -> cp_model.CpModel:
    model = _Model()
    if original:
        model.proto.copy_from(original.proto)
        model.rebuild_constant_map()
    return model


def run(model: cp_model.CpModel, budget: Budget, parameters: Parameters) -> SolverReport:
    solver = solver_with(parameters)
    report = _solve(solver, model, budget)
    if not report.infeasible or solver.num_conflicts or not solver.parameters.cp_model_presolve:
        return report
    # No search took part in this proof, and presolve has refuted models that had solutions:
    # https://github.com/google/or-tools/issues/5274
    # It stays on, since the search is weaker without it. If the search cannot tell, it is believed.
    plain = solver_with({"cp_model_presolve": False})
    second = _solve(plain, model, budget.part(work=_SECOND_OPINION_WORK))
    return second if second.solutions or second.infeasible or budget.exhausted else report


def work_of(constraint: Constraint) -> float:
    """Return roughly the work of handing it to a model."""
    arcs = sum(map(len, constraint.layers)) if isinstance(constraint, Automaton) else 0
    return _WORK_PER_CALL + arcs * _WORK_PER_ARC


def check_parameters(parameters: Parameters) -> None:
    """Have CP-SAT validate them, which it does before it looks at the clock."""
    if parameters:
        run(cp_model.CpModel(), Budget(seconds=0), parameters)


def _solve(solver: cp_model.CpSolver, model: cp_model.CpModel, budget: Budget) -> SolverReport:
    effort = max(budget.work_left, 0) / _WORK_PER_DETERMINISTIC_SECOND
    limits = solver.parameters
    limits.max_deterministic_time = min(limits.max_deterministic_time, effort)
    limits.max_time_in_seconds = min(limits.max_time_in_seconds, max(budget.seconds_left, 0))
    collector = _Collector()
    is_brief = budget.work_left <= _WORK_OF_A_MOMENT  # so it will end before anyone could stop it
    status = (
        solver.solve(model, collector) if is_brief else _watched(solver, model, collector, budget)
    )
    if status == cp_model.MODEL_INVALID:
        raise InputError(f"CP-SAT refuses its parameters: {solver.solution_info()}")
    budget.spend(solver.deterministic_time * _WORK_PER_DETERMINISTIC_SECOND + _loading_work(model))
    # Without a solution, the solver's bound is not meaningful.
    solved = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    bound = math.floor(solver.best_objective_bound + 0.5) if solved else None
    return SolverReport(collector.solutions, status == cp_model.INFEASIBLE, bound)


def _watched(
    solver: cp_model.CpSolver, model: cp_model.CpModel, collector: _Collector, budget: Budget
) -> cp_model.CpSolverStatus:
    """Solve on another thread, so that this one sees a stop or a signal."""
    with ThreadPoolExecutor(1) as thread:
        solving = thread.submit(solver.solve, model, collector)
        try:
            while wait([solving], _POLL_SECONDS).not_done and not budget.exhausted:
                pass
        finally:
            while not solving.done():  # a request that comes before the solve has begun is lost
                solver.stop_search()
                wait([solving], _POLL_SECONDS)
    return solving.result()


def _loading_work(model: cp_model.CpModel) -> float:
    variables, constraints = len(model.proto.variables), len(model.proto.constraints)
    return variables * _WORK_PER_VARIABLE + constraints * _WORK_PER_CONSTRAINT
