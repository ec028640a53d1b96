"""The CP-SAT model that packs short cycles into a graph.

Take every cycle of fewer than K arcs. In any split, the arcs on no such cycle make at most one
cycle for each K of them. So a split with `x[c]` copies of each short cycle c has at most

    (arcs + sum of (K - len(c)) * x[c]) / K

cycles. Maximising the sum gives both an upper bound and a good start for a split, and the two
meet once K is large enough.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic
from typing import NamedTuple

# The layer under `cp_model`, which would also load pandas: half of the judge's two seconds.
from ortools.sat.python import cp_model_helper as sat

from twinsudoku.base.errors import OutOfTimeError
from twinsudoku.lights.cycles import Arc, Cycle, arcs_of

_POLL_SECONDS = 0.05


class Packing(NamedTuple):
    cycles: list[Cycle]
    """Short cycles that fit into the graph together."""
    most_cycles: int
    """No split of the graph has more."""
    finished: bool
    """Whether more time would change nothing."""


def pack_cycles(arcs: Counter[Arc], short: Sequence[Cycle], below: int, deadline: float) -> Packing:
    """Pack `short`, which is every cycle of fewer than `below` arcs, or raise `OutOfTimeError`."""
    response = _solve(_model(arcs, short, below, deadline), deadline)
    if response.status == sat.CpSolverStatus.UNKNOWN:
        raise OutOfTimeError
    finished = response.status == sat.CpSolverStatus.OPTIMAL
    if not finished and response.status != sat.CpSolverStatus.FEASIBLE:
        raise RuntimeError(f"CP-SAT could not pack cycles: {response.solution_info}")
    copies = zip(short, response.solution, strict=True)
    return Packing(
        cycles=[cycle for cycle, count in copies for _ in range(count)],
        most_cycles=(arcs.total() - response.inner_objective_lower_bound) // below,
        finished=finished,
    )


def _model(
    arcs: Counter[Arc], short: Sequence[Cycle], below: int, deadline: float
) -> sat.CpModelProto:
    model = sat.CpModelProto()
    users: dict[Arc, list[int]] = defaultdict(list)
    for variable, cycle in enumerate(short):
        if monotonic() >= deadline:
            raise OutOfTimeError
        used = list(arcs_of(cycle))
        model.variables.add().domain.extend([0, min(map(arcs.__getitem__, used))])
        for arc in used:
            users[arc].append(variable)
    for arc, variables in users.items():
        capacity = model.constraints.add().linear
        capacity.vars.extend(variables)
        capacity.coeffs.extend([1] * len(variables))
        capacity.domain.extend([0, arcs[arc]])
    model.objective.vars.extend(range(len(short)))
    model.objective.coeffs.extend([len(cycle) - below for cycle in short])  # CP-SAT minimises
    return model


def _solve(model: sat.CpModelProto, deadline: float) -> sat.CpSolverResponse:
    parameters = sat.SatParameters()
    parameters.max_time_in_seconds = max(deadline - monotonic(), 0.0)
    parameters.num_workers = 1
    parameters.catch_sigint_signal = False
    # The linear relaxation is nearly exact here, so go straight to it.
    parameters.linearization_level = 2
    parameters.cp_model_presolve = False  # which also keeps clear of its false proofs
    parameters.cp_model_probing_level = 0
    parameters.symmetry_level = 0
    parameters.add_lp_constraints_lazily = False
    parameters.root_lp_iterations = 100_000
    parameters.cut_level = 0
    parameters.search_branching = parameters.LP_SEARCH
    solver = sat.SolveWrapper()
    solver.set_parameters(parameters)
    # On its own thread, so that this one is free to receive Ctrl-C.
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(solver.solve, model)
        try:
            while not running.done():
                wait([running], _POLL_SECONDS)
        finally:
            solver.stop_search()
    response: sat.CpSolverResponse = running.result()
    return response
