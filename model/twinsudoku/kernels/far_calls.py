"""Calls from one kernel to another by address.

Numba copies a callee into each of its callers, and into theirs, and optimises every copy anew. For
the whole solver that doubles the time of a first run.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.extending import intrinsic

from twinsudoku.kernels.counting import explore
from twinsudoku.kernels.facts import note_facts
from twinsudoku.kernels.memory import SOLVER
from twinsudoku.kernels.objections import CASE, REVIEWER, object_to

_SOLVER, _NUMBER = from_dtype(SOLVER), types.int64
_GRIDS, _FACTS = (types.Array(from_dtype(np.dtype(np.uint32)), rank, "C") for rank in (3, 2))

Call = Callable[[int, tuple[Any, ...]], int]
"""In a kernel, it takes the address and the arguments."""


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """A record may be given by its address."""
    if isinstance(given, types.Integer) and isinstance(wanted, types.Record):
        return builder.inttoptr(value, context.get_value_type(wanted))
    return context.cast(builder, value, given, wanted)


def _far(function: Any, result: Any, *parameters: Any) -> tuple[Call, Callable[[], int]]:
    """Return the call, and a function for Python that loads the kernel and gives its address."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            _cast(context, builder, builder.extract_value(args[1], place), given, wanted)
            for place, (given, wanted) in enumerate(zip(signature.args[1], parameters, strict=True))
        ]
        kind = context.call_conv.get_function_type(result, parameters)
        callee = builder.inttoptr(args[0], kind.as_pointer())
        return context.call_conv.call_function(builder, callee, result, parameters, values)[1]

    def call(context: Any, address: Any, arguments: Any) -> Any:
        return result(_NUMBER, arguments), lower

    def address() -> int:
        function.compile(parameters)
        compiled = function.overloads[parameters]
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    return intrinsic(call), address


call_explore, explore_address = _far(explore, _NUMBER, _SOLVER, _GRIDS, _NUMBER, _NUMBER)
call_note_facts, note_facts_address = _far(
    note_facts, types.none, _SOLVER, _GRIDS, _NUMBER, _NUMBER, _FACTS
)
call_object_to, object_to_address = _far(object_to, _NUMBER, from_dtype(REVIEWER), from_dtype(CASE))
