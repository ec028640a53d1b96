"""How kernels are compiled.

Kernels never allocate, recurse or run without a work budget: Numba's reference counting is slow,
its cache mishandles recursion, and Ctrl-C waits for a kernel to return. Nor do they have
closures, `with` or `raise`, for which `pipeline` has no passes.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.extending import lower_cast

from twinsudoku.base.errors import InputError
from twinsudoku.jit.cache import CACHE, KernelCache
from twinsudoku.jit.pipeline import Pipeline

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but the solver runs only compiled; unset it")

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any
"""One item of a structured array. A kernel reaches all its fields through a single pointer."""

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    dispatcher: Any = _compiled(function, nogil=True)
    if CACHE:
        dispatcher._cache = KernelCache(function, CACHE)
    return cast(Function, dispatcher)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _compiled(function, no_cpython_wrapper=True)


def inline(function: Function) -> Function:
    """Compile a small function into each kernel that calls it."""
    return _compiled(function, no_cpython_wrapper=True, forceinline=True)


def _compiled(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(pipeline_class=Pipeline, **_OPTIONS, **options)(function)
    template_for = dispatcher.get_call_template
    # Left alone, Numba compiles a function anew for each constant, width or shape passed to it.
    dispatcher.get_call_template = lambda args, keywords: template_for(
        tuple(map(_widened, args)), keywords
    )
    return cast(Function, dispatcher)


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.NestedArray):
        return types.Array(kind.dtype, kind.ndim, "C")
    return types.int64 if isinstance(kind, types.Integer) else kind


# An array within a record is laid out as any other.
lower_cast(types.NestedArray, types.Array)(lambda context, builder, source, target, value: value)
