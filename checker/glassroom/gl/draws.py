"""Identify draw calls and their vertex or index ranges."""

import re
from functools import cache

import msgspec

from ..recording import Call
from .enums import to_integer

DRAW_PATTERN = r"(multiD|d)raw(Range)?(Arrays|Elements)"


class DrawRange(msgspec.Struct, frozen=True, gc=False):
    """For an indexed draw call, `first` is a byte offset."""

    first: int
    count: int
    instances: int
    index_type: int | None


def get_draw_range(call: Call) -> DrawRange | None:
    """Return None for a multi-draw call, whose ranges are not recorded."""
    args = list(map(to_integer, call.args))
    match call.name:
        case "drawArrays" | "drawArraysInstanced":
            return DrawRange(args[1], args[2], args[3] if "Instanced" in call.name else 1, None)
        case "drawElements" | "drawElementsInstanced":
            return DrawRange(args[3], args[1], args[4] if "Instanced" in call.name else 1, args[2])
        case "drawRangeElements":
            return DrawRange(args[5], args[3], 1, args[4])
    return None


@cache
def is_draw(name: str) -> bool:
    return bool(re.match(DRAW_PATTERN, name))
