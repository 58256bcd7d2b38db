"""Constant folding, which array sizes and loop bounds require."""

import math
from collections.abc import Callable
from itertools import chain

from .arithmetic import BINARY_OPERATORS, UNARY_OPERATORS, Scalar, convert_scalar
from .syntax import Expression, Value
from .types import SCALAR_PREFIXES

SWIZZLE_INDICES = {
    letter: index for letters in ("xyzw", "rgba", "stpq") for index, letter in enumerate(letters)
}
_FUNCTIONS: dict[str, Callable[..., Scalar]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "clamp": lambda x, lower_bound, upper_bound: min(max(x, lower_bound), upper_bound),
    "sign": lambda x: (x > 0) - (x < 0),
    "mod": lambda x, y: x % y,
    "fract": lambda x: x % 1,
    "round": lambda x: round(x),  # A surplus argument must not become `ndigits`.
    "exp2": math.exp2,
    **{
        name: getattr(math, name)
        for name in ("floor", "ceil", "trunc", "sqrt", "pow", "exp", "log", "log2", "sin", "cos", "radians")
    },
}


def fold_constant(node: Expression) -> Value | None:
    """Return the value of `node`, whose operands are already folded, or None if it is unknown."""
    if not node.operands or node.operands[0].value is None:
        return None
    values = [operand.value for operand in node.operands if operand.value is not None]
    if len(values) < len(node.operands) or node.type.base not in SCALAR_PREFIXES or node.type.is_matrix:
        return None
    try:
        result = _evaluate(node, values)
        if result is None or len(result) != node.type.component_count * (node.type.length or 1):
            return None
        return tuple(convert_scalar(component, node.type.base) for component in result)
    except ArithmeticError, ValueError, TypeError, IndexError:
        return None  # The result is undefined, or the operands have invalid types.


def _evaluate(node: Expression, values: list[Value]) -> Value | None:
    component_count = node.type.component_count

    def apply_componentwise(function: Callable[..., Scalar]) -> Value:
        return tuple(
            map(
                function,
                *(value * component_count if len(value) == 1 else value for value in values),
                strict=False,
            )
        )

    match node.kind:
        case "group":
            return values[0]
        case "unary" if node.text in UNARY_OPERATORS:
            return apply_componentwise(UNARY_OPERATORS[node.text])
        case "binary" if node.text in ("==", "!="):
            return (BINARY_OPERATORS[node.text](*values),)
        case "binary":
            return apply_componentwise(BINARY_OPERATORS[node.text])
        case "select":
            return values[1 if values[0][0] else 2]
        case "swizzle":
            return tuple(values[0][SWIZZLE_INDICES[letter]] for letter in node.text)
        case "index":
            start = int(values[1][0]) * component_count
            return values[0][start : start + component_count]
        case "construct":
            components = tuple(chain(*values))
            return components if node.type.length else (components * component_count)[:component_count]
        case "builtin" if node.text in _FUNCTIONS:
            return apply_componentwise(_FUNCTIONS[node.text])
    return None
