"""The test of a setter's own rule, such as `a + b in (3, 5, 7)`. It is parsed, and never run."""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from twinsudoku.base.errors import InputError
from twinsudoku.base.json_values import brief

DEEPEST = 50
FUNCTIONS = ("abs", "min", "max")

_ALLOWED = "a test has whole numbers, + - * // %, == != < <= > >=, and, or, not, in, abs, min, max"
_MEANINGS: dict[type[ast.AST], Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@lru_cache(maxsize=256)
def parse_test(test: str, variables: tuple[str, ...]) -> ast.expr:
    """Return a tree that holds nothing but what a test may have."""
    try:
        with warnings.catch_warnings(action="ignore"):  # they are about Python, such as `1or 2`
            tree = ast.parse(test, mode="eval").body
    except SyntaxError as error:
        rest = test[(error.offset or 0) - 1 :] if error.offset else test
        raise InputError(f"the test cannot be read at {brief(rest)}; {_ALLOWED}") from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    level = [tree]
    for _ in range(DEEPEST):
        level = [part for node in level for part in _parts(node, test, variables)]
    if level:
        raise _too_deep()
    return tree


def _too_deep() -> InputError:
    return InputError(f"the test is over the limit of {DEEPEST} operations, one within another")


def _parts(node: ast.expr, test: str, variables: tuple[str, ...]) -> Sequence[ast.expr]:
    """Return the operands of a node that is allowed, and refuse any other."""
    text = ast.get_source_segment(test, node)
    match node:
        case ast.Constant(value) if type(value) is int:
            return []
        case ast.Name(name) if name in variables:
            return []
        case ast.Name(name):
            raise InputError(f"{brief(name)} is none of the variables {', '.join(variables)}")
        case ast.UnaryOp(op, operand) if type(op) in _MEANINGS:
            return [operand]
        case ast.BinOp(left, op, right) if type(op) in _MEANINGS:
            return [left, right]
        case ast.BinOp(_, op, _):
            text = ast.unparse(ast.BinOp(ast.Name(""), op, ast.Name(""))).strip()
        case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
            raise InputError(f"{brief(text)} is always true; write a choice as in a in (1, 2)")
        case ast.BoolOp(_, operands):
            return operands
        case ast.Compare(left, [*ops, ast.In() | ast.NotIn()], [*others, last]) if _known(ops):
            return [left, *others, *listed(last)]
        case ast.Compare(left, ops, others) if _known(ops):
            return [left, *others]
        case ast.Call(ast.Name("abs"), [operand], []):
            return [operand]
        case ast.Call(ast.Name("min" | "max"), [_, _, *_] as operands, []):
            return operands
        case ast.Call(ast.Name(name)) if name in FUNCTIONS:
            raise InputError(f"{brief(text)}: abs takes one number, and min and max two or more")
    raise InputError(f"{brief(text)} is not allowed; {_ALLOWED}")


def _known(ops: Sequence[ast.cmpop]) -> bool:
    return all(type(op) in _MEANINGS for op in ops)


def listed(node: ast.expr) -> list[ast.expr]:
    """Return the items that follow `in`. `(3)` is a list of one."""
    return node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else [node]


def evaluate(node: ast.expr, digits: Mapping[str, int]) -> int:
    """Work a test out for one choice of digits. `truth_table` does all at once, in its own way."""
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name):
            return digits[name]
        case ast.UnaryOp(op, operand):
            return _MEANINGS[type(op)](evaluate(operand, digits))
        case ast.BinOp(left, op, right):
            return _MEANINGS[type(op)](evaluate(left, digits), evaluate(right, digits))
        case ast.BoolOp(op, operands):
            for operand in operands:
                if bool(value := evaluate(operand, digits)) == isinstance(op, ast.Or):
                    break
            return value
        case ast.Compare(left, ops, others):
            value = evaluate(left, digits)
            for relation, other in zip(ops, others, strict=True):
                values = [evaluate(each, digits) for each in listed(other)]
                if isinstance(relation, ast.In | ast.NotIn):
                    return (value in values) == isinstance(relation, ast.In)
                if not _MEANINGS[type(relation)](value, value := values[0]):
                    return False
            return True
        case ast.Call(ast.Name(name), operands):
            values = [evaluate(each, digits) for each in operands]
            return abs(values[0]) if name == "abs" else {"min": min, "max": max}[name](values)
    raise AssertionError(node)
