"""Numba's compiler, less the work that our kernels do not need, which is most of a first run."""

import operator
from copy import copy
from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, typed_passes, untyped_passes
from numba.core.compiler import CompilerBase
from numba.core.cpu import CPUContext
from numba.core.lowering import Lower
from numba.core.pythonapi import PythonAPI
from numba.core.targetconfig import ConfigStack

from twinsudoku.jit.linking import Part, Whole

_DATA = 4
"""An array's fields are: two owners, its items, their size, its data, its shape, its strides."""
_operators: dict[tuple[Any, Any], Any] = {}


class _Lower(Lower):  # type: ignore[misc]
    """Writes less LLVM code for the same meaning."""

    def incref(self, *_: Any) -> None:
        """Kernels own no memory."""

    decref = incref

    def alloca(self, name: str, kind: Any) -> Any:
        """Numba would also work out the size of each variable, for a debugger."""
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Numba would first try three forms with constant operands, which only `**` has."""
        if operation is operator.pow:
            return super().lower_binop(result, expression, operation)
        context, signature = self.context, self.fndesc.calltypes[expression]
        operands = tuple(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        value = _operator(context, operation, signature)(self.builder, operands)
        return context.cast(self.builder, value, signature.return_type, result)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        """All of an array within a record is a constant, except where it is."""
        if expression.op != "getattr" or not isinstance(result, types.NestedArray):
            return super().lower_expr(result, expression)
        name, kind = expression.value.name, self.context.get_value_type(result)
        offset, item = self.typeof(name).offset(expression.attr), kind.elements[_DATA].pointee
        data = cgutils.get_record_member(self.builder, self.loadvar(name), offset, item)
        sizes = result.nitems, result.strides[-1]
        array = ir.Constant(kind, [None, None, *sizes, None, result.shape, result.strides])
        return self.builder.insert_value(array, data, _DATA)


def _operator(context: Any, operation: Any, signature: Any) -> Any:
    if (key := (operation, signature.args)) not in _operators:
        kind = context.typing_context.resolve_value_type(operation)
        typed = kind.get_call_type(context.typing_context, signature.args, {})
        _operators[key] = context.get_function(kind, typed)
    return _operators[key]


class _Api(PythonAPI):  # type: ignore[misc]
    def extract_record_data(self, record: Any, buffer: Any) -> Any:
        """Numba would have NumPy describe every field, which takes longer than most kernels."""
        kind = ir.FunctionType(cgutils.int32_t, [record.type, buffer.type, cgutils.int32_t])
        get_buffer = self._get_function(kind, name="PyObject_GetBuffer")
        data = self.builder.bitcast(buffer, self.voidptr.as_pointer())  # its first field
        self.builder.store(self.voidptr(None), data)  # which stands for a failure
        self.builder.call(get_buffer, [record, buffer, cgutils.int32_t(0)])
        return self.builder.load(data)


class _Context(CPUContext):  # type: ignore[misc]
    def get_python_api(self, builder: Any) -> Any:
        return _Api(self, builder)


class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    lowering_class = _Lower


@cache
def _remembering(typing: Any) -> Any:
    """Return a typing context that does not try every form of `&` anew for each use of it."""
    known: dict[tuple[Any, ...], Any] = {}

    def resolve(function: Any, args: Any, keywords: Any) -> Any:
        if keywords or isinstance(function, str):  # the name stands for `a[0]`, by its index
            return typing.resolve_function_type(function, args, keywords)
        key = function, tuple(map(types.unliteral, args))
        if key not in known:
            known[key] = typing.resolve_function_type(*key, keywords)
        return known[key]

    ours = copy(typing)
    ours.resolve_function_type = resolve
    return ours


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    _Lowering,
    typed_passes.NoPythonBackend,
)
"""The others serve closures, `with`, `raise`, array expressions and counting references."""


class Pipeline(CompilerBase):  # type: ignore[misc]
    def _compile_core(self) -> Any:
        state = self.state
        kind = Part if state.flags.no_cpython_wrapper else Whole
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx, state.targetctx = _remembering(state.typingctx), copy(state.targetctx)
        state.targetctx.__class__ = _Context
        with ConfigStack().enter(state.flags.copy()):
            for each in _PASSES:
                each().run_pass(state)
        return state.cr
