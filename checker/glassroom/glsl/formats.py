"""Number formats smaller than 32 bits, and GLSL that rounds to them on any GPU."""

import math
from functools import cache
from typing import NamedTuple

from .rewrite import Rewrite
from .types import Type


class NumberFormat(NamedTuple):
    """A result of getShaderPrecisionFormat: log2 of the range, and the fraction bits (0 for integers)."""

    range_min: int
    range_max: int
    precision: int

    @property
    def is_fixed_point(self) -> bool:
        return self.range_max <= 1

    @property
    def max_value(self) -> float:
        """The largest finite value. A range of 15 is IEEE half; any other guarantees only its power of 2."""
        if not self.precision:
            return 2.0**self.range_min - 1
        return 2.0 ** min(self.range_max, 127) * (2 - 2.0**-self.precision if self.range_max == 15 else 1)

    def can_represent(self, other: NumberFormat | None) -> bool:
        return other is not None and other.range_max <= self.range_max and other.precision <= self.precision

    def get_step_size(self, value: float) -> float:
        """Return the spacing of representable numbers near `value`."""
        if not self.precision or self.is_fixed_point:
            return 2.0**-self.precision
        exponent = max(math.frexp(value)[1] - 1, -14) if value else -14
        return 2.0 ** (exponent - self.precision)

    def round_value(self, value: float) -> float:
        """Return `value` as stored in this format: integers wrap, fixed point clamps, and floats overflow."""
        if not self.precision:
            return (int(value) + (half_range := 1 << self.range_min)) % (2 * half_range) - half_range
        if self.is_fixed_point:
            value = min(max(value, -2), 2)
        rounded = (
            round(value / self.get_step_size(value)) * self.get_step_size(value)
            if math.isfinite(value)
            else value
        )
        return rounded if abs(rounded) <= self.max_value else math.copysign(math.inf, value)

    def describe_range(self, unsigned: bool = False) -> str:
        if unsigned:
            return f"holds only 0 to {2 * self.max_value + 1:.0f}"
        if not self.precision:
            return f"holds only {-self.max_value - 1:.0f} to {self.max_value:.0f}"
        if self.is_fixed_point:
            return f"holds only -2 to 2, in steps of 1/{2**self.precision}"
        return (
            f"keeps about {(self.precision + 1) * math.log10(2):.0f} digits and ends at {self.max_value:.0f}"
        )


def format_highp_type(type_: Type) -> str:
    return str(type_) if type_.base == "bool" else f"highp {type_}"


def _create_rounding_body(type_: Type, number_format: NumberFormat, version: int) -> str:
    if type_.base == "uint":
        return f"return x & {2 ** (number_format.range_min + 1) - 1}u;"
    if type_.base == "int" and version == 300:
        return f"return (x << {31 - number_format.range_min}) >> {31 - number_format.range_min};"
    if type_.base == "int":
        float_type, half_range = Type("float", type_.rows), float(2**number_format.range_min)
        return f"return {type_}(mod({float_type}(x) + {half_range}, {2 * half_range}) - {half_range});"
    if number_format.is_fixed_point:
        scale = 2.0**number_format.precision
        return f"return floor(clamp(x, -2.0, 2.0) * {scale} + 0.5) / {scale};"
    # Quantize subnormal values, then drop the low bits by Veltkamp's splitting. Neither `min` changes its
    # operand: each prevents a compiler from simplifying the arithmetic away. Overflow gives 1e28, which
    # behaves like infinity without producing NaNs, on which GPUs disagree.
    subnormal_scale = 2.0 ** (14 + number_format.precision)
    split_factor = 2.0 ** (23 - number_format.precision) + 1
    return (
        f"x = clamp(x, -1e28, 1e28); x += (floor(x * {subnormal_scale} + 0.5) / {subnormal_scale} - x) "
        f"* step(abs(x), {type_}({2**-14})); "
        f"{format_highp_type(type_)} c = min(x * {split_factor}, 1e36); x = c - min(c - x, 1e36); "
        f"return x + sign(x) * step({number_format.max_value * (1 + 2**-12)}, abs(x)) * 1e28;"
    )


@cache
def _create_rounding_function(type_: Type, number_format: NumberFormat, version: int) -> tuple[str, str]:
    """Return the name and the declaration of the GLSL function that rounds `type_` to `number_format`."""
    name = "glassroom_round_{}_{}_{}".format(*number_format)
    if type_.is_matrix:
        body = f"return {type_}({', '.join(f'{name}(x[{i}])' for i in range(type_.columns))});"
    else:
        body = _create_rounding_body(type_, number_format, version)
    return name, f"{format_highp_type(type_)} {name}({format_highp_type(type_)} x) {{ {body} }}"


def declare_rounding_function(rewrite: Rewrite, type_: Type, number_format: NumberFormat) -> str:
    """Declare the function that rounds a scalar, vector or matrix, and return its name."""
    if type_.is_matrix:
        declare_rounding_function(rewrite, type_.get_indexed_type(), number_format)
    name, declaration = _create_rounding_function(type_, number_format, rewrite.shader.preprocessed.version)
    rewrite.declare(declaration)
    return name
