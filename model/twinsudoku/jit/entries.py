"""Kernels with fixed types, which can be compiled ahead of use and called by address."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numba import from_dtype, types
from numba.extending import intrinsic

from twinsudoku.jit.cache import CACHE


class ArrayOf(NamedTuple):
    item: type[np.generic]
    rank: int


class Entry:
    """A kernel, and for each argument `int`, an array, or the dtype of a record."""

    def __init__(self, kernel: Callable[..., object], *kinds: type | ArrayOf | np.dtype) -> None:
        self._kernel: Any = kernel
        self._types = tuple(map(_numba_type, kinds))

    def compile(self) -> None:
        self._kernel.compile(self._types)

    @property
    def is_compiled(self) -> bool:
        """In this process or in the cache."""
        kernel = self._kernel
        return bool(
            kernel.signatures or (CACHE and kernel._cache.stored(self._types, kernel.targetctx))
        )

    @cached_property
    def address(self) -> int:
        self.compile()
        compiled = self._kernel.overloads[self._types]
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def far_call(self, *, returns_number: bool) -> Callable[[int, tuple[Any, ...]], int]:
        """Return a function by which another kernel calls this one: `call(address, arguments)`.

        A plain call would copy the callee into the caller, and compile that copy anew.
        """
        result, parameters = types.int64 if returns_number else types.none, self._types

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = [
                _cast(context, builder, builder.extract_value(args[1], place), *kinds)
                for place, kinds in enumerate(zip(signature.args[1], parameters, strict=True))
            ]
            kind = context.call_conv.get_function_type(result, parameters)
            callee = builder.inttoptr(args[0], kind.as_pointer())
            return context.call_conv.call_function(builder, callee, result, parameters, values)[1]

        def call(context: Any, address: Any, arguments: Any) -> Any:
            return result(types.int64, arguments), lower

        typed: Callable[[int, tuple[Any, ...]], int] = intrinsic(call)
        return typed


def compile_beside(module: str, ours: Sequence[Entry]) -> None:
    """On a first run, compile these while a second process runs a module that compiles others.

    The two share nothing but the cache. What the other fails to leave there is compiled on use.
    """
    if not CACHE or ours[0].is_compiled:
        return
    with subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
    ) as other:
        try:
            for entry in ours:
                entry.compile()
            other.wait()
        finally:
            other.kill()


def _numba_type(kind: type | ArrayOf | np.dtype) -> Any:
    if isinstance(kind, ArrayOf):
        return types.Array(from_dtype(np.dtype(kind.item)), kind.rank, "C")
    return types.int64 if kind is int else from_dtype(kind)


def _cast(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """A record may be given by its address."""
    if isinstance(given, types.Integer) and isinstance(wanted, types.Record):
        return builder.inttoptr(value, context.get_value_type(wanted))
    return context.cast(builder, value, given, wanted)
