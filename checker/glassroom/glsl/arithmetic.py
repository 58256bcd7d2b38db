"""GLSL's scalar operators, for `#if` and for constant expressions."""

import operator
from collections.abc import Callable
from typing import Any

Scalar = int | float


def _divide(a: Scalar, b: Scalar) -> Scalar:
    return a / b if isinstance(a, float) else int(a / b)


BINARY_OPERATORS: dict[str, Callable[[Any, Any], Scalar]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda a, b: a - b * _divide(a, b),
    "<<": lambda a, b: a << (b & 31),
    ">>": lambda a, b: a >> (b & 31),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
    "^^": lambda a, b: bool(a) != bool(b),
}
UNARY_OPERATORS: dict[str, Callable[[Any], Scalar]] = {
    "+": operator.pos,
    "-": operator.neg,
    "~": operator.invert,
    "!": operator.not_,
}


def convert_scalar(value: Scalar, base: str) -> Scalar:
    """Convert `value` to the scalar type `base`, wrapping integers to 32 bits."""
    if base == "int":
        return (int(value) + 2**31) % 2**32 - 2**31
    if base == "uint":
        return int(value) % 2**32
    return bool(value) if base == "bool" else float(value)
