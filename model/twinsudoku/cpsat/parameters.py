"""CP-SAT's parameters: ours, and those that a user may put in their place."""

import difflib
import sys
from collections.abc import Mapping

from ortools.sat.python import cp_model

from twinsudoku.base.errors import InputError
from twinsudoku.core.settings import MAX_WORKERS

Parameters = Mapping[str, bool | int | float | str]

_DEFAULTS: Parameters = {
    "num_workers": 1,
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "max_presolve_iterations": 1,
    # This step sums coefficients in 32 bits, and proves false optima when they overflow:
    # https://github.com/google/or-tools/issues/5293
    "presolve_inclusion_work_limit": 0,
}
_FIXED: Parameters = {"catch_sigint_signal": False, "log_to_stdout": False}
_OLD_NAMES = {"num_search_workers": "num_workers"}
"""CP-SAT refuses the two together, and we always set the new one."""

_SAFE_UP_TO: dict[str, bool | float] = {
    "check_drat_proof": False,
    "check_lrat_proof": False,
    "output_drat_proof": False,
    "output_lrat_proof": False,
    "use_probing_search": False,
    "feasibility_jump_batch_dtime": 1,
    "num_full_subsolvers": MAX_WORKERS,
}
"""Beyond these, OR-Tools 9.15 crashes on our models or runs on past its limits."""


def solver_with(parameters: Parameters) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    solver.log_callback = lambda line: print(line, file=sys.stderr)
    for name, value in {**_DEFAULTS, **parameters, **_FIXED}.items():
        _set(solver, _OLD_NAMES.get(name, name), value)
    for name, most in _SAFE_UP_TO.items():
        if getattr(solver.parameters, name) > most:
            beyond = "switched on" if most is False else f"above {most}"
            raise InputError(f"cpsat: {name} cannot be {beyond}, for CP-SAT would crash or hang")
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
