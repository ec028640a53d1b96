"""A 256-bit vector type for kernels, and the bit instructions that Numba lacks.

`Lanes` is eight 32-bit lanes. It lowers to LLVM's portable vectors, so it is one AVX2 register,
two NEON or SSE registers, or plain integers, whichever the machine has. Operators work lane by
lane, and an integer operand stands in every lane.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
LANE_BITS = 32

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_I32, LANES)
_WORDS = ir.VectorType(_I64, 4)
_ZERO = ir.Constant(_VECTOR, None)

if TYPE_CHECKING:

    class Lanes:
        def __and__(self, other: "Lanes | int") -> "Lanes": ...
        def __or__(self, other: "Lanes | int") -> "Lanes": ...
        def __xor__(self, other: "Lanes | int") -> "Lanes": ...
        def __add__(self, other: "Lanes | int") -> "Lanes": ...
        def __sub__(self, other: "Lanes | int") -> "Lanes": ...
        def __mul__(self, other: "Lanes | int") -> "Lanes": ...
        def __lshift__(self, other: int) -> "Lanes": ...
        def __rshift__(self, other: int) -> "Lanes": ...
        def __invert__(self) -> "Lanes": ...

else:

    class Lanes(types.Type):
        pass


_LANES: Any = Lanes(**{"name": "Lanes"})


@register_model(Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _broadcast(builder: Any, value: Any, vector: Any = _VECTOR) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    if value.type.width > vector.element.width:
        value = builder.trunc(value, vector.element)
    elif value.type.width < vector.element.width:
        value = builder.zext(value, vector.element)
    first = builder.insert_element(ir.Constant(vector, None), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_I32, vector.count), 0))


def _define_operator(operation: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return _LANES if left == _LANES else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(args[0], _broadcast(builder, args[1]))

    type_callable(operation)(lambda context: typer)
    for right in (Lanes, types.Integer):
        lower_builtin(operation, Lanes, right)(lower)


for _operations, _instruction in (
    ((operator.and_, operator.iand), "and_"),
    ((operator.or_, operator.ior), "or_"),
    ((operator.xor, operator.ixor), "xor"),
    ((operator.add,), "add"),
    ((operator.sub,), "sub"),
    ((operator.mul,), "mul"),
    ((operator.lshift,), "shl"),
    ((operator.rshift,), "lshr"),
):
    for _operation in _operations:
        _define_operator(_operation, _instruction)

type_callable(operator.invert)(lambda context: lambda value: _LANES if value == _LANES else None)
lower_builtin(operator.invert, Lanes)(
    lambda context, builder, signature, args: builder.xor(args[0], ir.Constant(_VECTOR, -1))
)


def _instruction_of(result: Any, emit: Callable[..., Any]) -> Any:
    """Return an intrinsic of one or two arguments, whose code is `emit(builder, *arguments)`."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *args)

    def unary(context: Any, value: Any) -> Any:
        return result(value), lower

    def binary(context: Any, left: Any, right: Any) -> Any:
        return result(left, right), lower

    return intrinsic(unary if emit.__code__.co_argcount == 2 else binary)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Return a pointer to the vector that is row `args[1]` of array `args[0]`."""
    data = context.data_model_manager[signature.args[0]].get(builder, args[0], "data")
    row = context.cast(builder, args[1], signature.args[1], types.int64)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _load(context: Any, array: Any, row: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=1)

    return _LANES(array, row), lower


def _store(context: Any, array: Any, row: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, signature, args), align=1)
        return context.get_dummy_value()

    return types.none(array, row, value), lower


def _zero_mask(builder: Any, vector: Any) -> Any:
    zero = builder.icmp_unsigned("==", vector, ir.Constant(vector.type, None))
    return builder.zext(builder.bitcast(zero, ir.IntType(vector.type.count)), _I64)


def _disjoint_items(builder: Any, items: Any, mask: Any) -> Any:
    shorts = ir.VectorType(_I16, 16)
    return _zero_mask(
        builder, builder.and_(builder.bitcast(items, shorts), _broadcast(builder, mask, shorts))
    )


def _spread(builder: Any, bits: Any, item: Any) -> Any:
    shorts = ir.VectorType(_I16, 16)
    own_bit = ir.Constant(shorts, [1 << place for place in range(15)] + [-(1 << 15)])
    kept = builder.and_(_broadcast(builder, bits, shorts), own_bit)
    chosen = builder.sext(builder.icmp_unsigned("==", kept, own_bit), shorts)
    return builder.bitcast(builder.and_(chosen, _broadcast(builder, item, shorts)), _VECTOR)


def _top_bits(builder: Any, vector: Any) -> Any:
    items = ir.VectorType(ir.IntType(8), LANE_BITS)
    negative = builder.icmp_signed("<", builder.bitcast(vector, items), ir.Constant(items, None))
    return builder.zext(builder.bitcast(negative, _I32), _I64)


def _word(builder: Any, vector: Any, index: Any) -> Any:
    return builder.extract_element(builder.bitcast(vector, _WORDS), index)


def _size(builder: Any, vector: Any) -> Any:
    a, b, c, d = (builder.ctpop(_word(builder, vector, _I32(index))) for index in range(4))
    return builder.add(builder.add(a, b), builder.add(c, d))


def _first(builder: Any, vector: Any) -> Any:
    whole = builder.bitcast(vector, ir.IntType(LANES * LANE_BITS))
    return builder.trunc(builder.cttz(whole, cgutils.false_bit), _I64)


def _nonzero(builder: Any, vector: Any) -> Any:
    whole = builder.bitcast(vector, ir.IntType(LANES * LANE_BITS))
    return builder.icmp_unsigned("!=", whole, whole.type(0))


def _permuted(builder: Any, vector: Any, order: Any) -> Any:
    """LLVM has no such shuffle, but makes one instruction of this where the machine has one."""
    result = _ZERO
    for lane in map(_I32, range(LANES)):
        item = builder.extract_element(vector, builder.extract_element(order, lane))
        result = builder.insert_element(result, item, lane)
    return result


def shuffler(*order: int) -> Callable[[Lanes], Lanes]:
    """Return an intrinsic that puts lane `order[k]` in lane k. Lane 8 stands for zero."""
    pattern = ir.Constant(_VECTOR, list(order))
    shuffle: Callable[[Lanes], Lanes] = _instruction_of(
        _LANES, lambda builder, vector: builder.shuffle_vector(vector, _ZERO, pattern)
    )
    return shuffle


load: Callable[[Any, int], Lanes] = intrinsic(_load)
"""`load(array, k)` reads the k-th 32 bytes of a contiguous array of any shape."""
store: Callable[[Any, int, Lanes], None] = intrinsic(_store)
splat: Callable[[int], Lanes] = _instruction_of(_LANES, lambda builder, n: _broadcast(builder, n))
permuted: Callable[[Lanes, Lanes], Lanes] = _instruction_of(_LANES, _permuted)
"""`permuted(vector, order)` has lane `order[k]` of the vector in lane k."""
lesser: Callable[[Lanes, Lanes], Lanes] = _instruction_of(
    _LANES, lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b)
)
nonzero: Callable[[Lanes], bool] = _instruction_of(types.boolean, _nonzero)
size_of: Callable[[Lanes], int] = _instruction_of(types.int64, _size)
"""How many bits are set."""
first_of: Callable[[Lanes], int] = _instruction_of(types.int64, _first)
"""The position of the lowest set bit."""
word: Callable[[Lanes, int], int] = _instruction_of(types.int64, _word)
"""One of the four 64-bit words."""
zero_lanes: Callable[[Lanes], int] = _instruction_of(types.int64, _zero_mask)
"""A mask with bit k set if lane k is zero."""
top_bits: Callable[[Lanes], int] = _instruction_of(types.int64, _top_bits)
"""Reads 32 bytes: a mask with the highest bit of each."""
disjoint_items: Callable[[Lanes, int], int] = _instruction_of(types.int64, _disjoint_items)
"""Reads sixteen 16-bit items: a mask with bit k set if item k shares no bit with an integer."""
spread: Callable[[int, int], Lanes] = _instruction_of(_LANES, _spread)
"""`spread(bits, item)` has sixteen 16-bit items: number k is `item` if bit k is set, else 0."""
popcount: Callable[[int], int] = _instruction_of(types.int64, lambda builder, n: builder.ctpop(n))
lowest_bit: Callable[[int], int] = _instruction_of(
    types.int64, lambda builder, n: builder.cttz(n, cgutils.false_bit)
)
"""The position of the lowest set bit of a 64-bit integer."""
leading_zeros: Callable[[int], int] = _instruction_of(
    types.int64, lambda builder, n: builder.ctlz(n, cgutils.false_bit)
)
"""Of a 64-bit integer."""
