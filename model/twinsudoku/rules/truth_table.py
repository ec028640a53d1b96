"""Works the test of a setter's own rule out for every choice of digits at once."""

import ast
from functools import lru_cache, reduce

import numpy as np

from twinsudoku.base.errors import InputError
from twinsudoku.rules.formula import listed, parse_test

MOST_CASES = 1_100_000
MOST_STEPS = 100_000_000
"""The cases, times the numbers and variables that are written in the test."""
LARGEST = 10**18
"""The sum of two such numbers still fits in 64 bits."""

_UFUNCS: dict[type[ast.AST] | str, np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.FloorDiv: np.floor_divide,
    ast.Mod: np.remainder,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    "min": np.minimum,
    "max": np.maximum,
}


@lru_cache(maxsize=64)
def truth_table(test: str, variables: tuple[str, ...], size: int) -> np.ndarray:
    """Return whether the test holds, with an axis for each variable."""
    tree, shape = parse_test(test, variables), (size,) * len(variables)
    cases = size ** len(variables)
    steps = cases * sum(isinstance(node, ast.Constant | ast.Name) for node in ast.walk(tree))
    for count, limit, noun in ((cases, MOST_CASES, "cases"), (steps, MOST_STEPS, "steps")):
        if count > limit:
            raise InputError(
                f"on a {size}x{size} the test has {count:,} {noun}, over the limit of {limit:,}"
            )
    axes = zip(variables, np.indices(shape, np.int64, sparse=True), strict=True)
    values = _values(tree, {name: axis + 1 for name, axis in axes}, np.ones([1] * len(shape), bool))
    return np.broadcast_to(values != 0, shape)


def _values(node: ast.expr, digits: dict[str, np.ndarray], reached: np.ndarray) -> np.ndarray:
    """`reached` has the cases that no `and`, `or` or chain of comparisons has settled yet."""

    def of(part: ast.expr, where: np.ndarray = reached) -> np.ndarray:
        return _values(part, digits, where).astype(np.int64, copy=False)

    match node:
        case ast.Constant(int(number)):
            _check_magnitude(number)
            return np.array(number)
        case ast.Name(name):
            return digits[name]
        case ast.UnaryOp(op, operand):
            return np.asarray(_UFUNCS[type(op)](of(operand)))
        case ast.BinOp(left, op, right):
            a, b = of(left), of(right)
            if isinstance(op, ast.FloorDiv | ast.Mod):
                _refuse_zero(reached & (b == 0), digits)
                b = np.where(b == 0, 1, b)
            elif isinstance(op, ast.Mult):
                _check_magnitude(int(abs(a).max()) * int(abs(b).max()))
            value = np.asarray(_UFUNCS[type(op)](a, b))
            _check_magnitude(int(abs(value).max()))
            return value
        case ast.BoolOp(op, [first, *others]):
            value = of(first)
            for other in others:
                goes_on = (value != 0) == isinstance(op, ast.And)
                value = np.where(goes_on, of(other, reached & goes_on), value)
            return value
        case ast.Compare(left, ops, others):
            value, holds = of(left), np.array(True)
            for relation, other in zip(ops, others, strict=True):
                if isinstance(relation, ast.In | ast.NotIn):
                    matches = (value == of(each, reached & holds) for each in listed(other))
                    is_met = reduce(np.logical_or, matches, False) == isinstance(relation, ast.In)
                else:
                    is_met = _UFUNCS[type(relation)](value, value := of(other, reached & holds))
                holds = holds & is_met
            return holds
        case ast.Call(ast.Name("abs"), [operand]):
            return abs(of(operand))
        case ast.Call(ast.Name(name), operands):
            return reduce(_UFUNCS[name], map(of, operands))
    raise AssertionError(node)


def _check_magnitude(number: int) -> None:
    if number > LARGEST:
        raise InputError("a number in the test may grow past the limit of 10^18")


def _refuse_zero(cases: np.ndarray, digits: dict[str, np.ndarray]) -> None:
    if cases.any():
        first = zip(digits, np.unravel_index(cases.argmax(), cases.shape), strict=True)
        case = ", ".join(f"{name} = {value + 1}" for name, value in first)
        raise InputError(
            f"the test divides by zero when {case}; "
            "rule that out first, as in a != b and 6 % (a - b) == 0"
        )
