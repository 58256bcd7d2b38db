"""Calls that only store their arguments: fixed-function state and uniforms."""

from collections.abc import Hashable

from ..recording import Call
from .enums import GL, get_enum_name

# DRAW_SETTING_PATTERN matches only the settings that affect the result of a draw call.
DRAW_SETTING_PATTERN = (
    r"(blend|depth|stencil)[A-Z]\w*|colorMask|cullFace|frontFace|scissor|polygonOffset"
    r"|sampleCoverage|provokingVertex"
)
SETTING_PATTERN = rf"{DRAW_SETTING_PATTERN}|clear(Color|Depth|Stencil)|pixelStorei|hint"
UNIFORM_PATTERN = r"uniform(Matrix)?\d"


def get_stored_values(call: Call) -> dict[str, tuple[Hashable, ...]]:
    """Return the values that `call` stores, by slot. A method fills the same slots as its `Separate` variant."""
    slot, args = call.name.removesuffix("Separate"), tuple(call.args)
    if slot in ("pixelStorei", "hint"):
        return {get_enum_name(args[0]): args[1:2]}
    if slot in ("blendFunc", "blendEquation"):
        return {slot: args * 2 if slot == call.name else args}
    if slot.startswith("stencil"):
        face, args = (GL.FRONT_AND_BACK, args) if slot == call.name else (args[0], args[1:])
        return {
            f"{slot} {get_enum_name(single_face)}": args
            for single_face in (GL.FRONT, GL.BACK)
            if face in (single_face, GL.FRONT_AND_BACK)
        }
    return {slot: args}
