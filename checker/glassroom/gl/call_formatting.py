"""Format a call for display."""

from ..recording import Array, Call, Handle
from .enums import get_enum_name
from .objects import Resource
from .state import State


def format_call(gl: State, call: Call) -> str:
    return f"{call.raw_name}({', '.join([_format_argument(gl, value) for value in call.args])})"


def _format_argument(gl: State, value: object) -> str:
    if isinstance(value, Array):
        return f"{value.kind}({value.length})"
    if isinstance(value, Handle):
        if resource := gl.find_resource(value, Resource):
            return resource.label
        return location.uniform.name if (location := gl.find_uniform_location(value)) else "…"
    if type(value) is int:
        return get_enum_name(value) if _is_constant(value) else str(value)
    if type(value) is bool:
        return str(value).lower()
    return "null" if value is None else repr(value)[:40]


def _is_constant(value: int) -> bool:
    """Small constants and powers of two are indistinguishable from sizes and counts."""
    return value > 0xB00 and value.bit_count() > 1 and not get_enum_name(value).startswith("0x")
