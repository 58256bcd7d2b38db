"""The constants of WebGL and its extensions, GLSL types, and conversion of arguments to integers."""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

ENUM_VALUES: dict[str, int] = json.loads(Path(__file__).with_name("enums.json").read_text())
_NAMES = {value: name for name, value in sorted(ENUM_VALUES.items(), key=lambda item: -len(item[0]))}


class _Constants:
    def __init__(self) -> None:
        self.__dict__.update(ENUM_VALUES)

    def __getattr__(self, name: str) -> int:
        raise AttributeError(name)


GL = _Constants()


def get_enum_name(value: Any) -> str:
    """Return the name of the constant `value`, or else `value` as text."""
    return _NAMES.get(value, f"0x{value:X}") if type(value) is int and value > 255 else str(value)


def to_integer(value: Any) -> int:
    """Convert `value` as WebGL converts an integer argument."""
    if type(value) is int:
        return value
    if type(value) is str:
        return int(value) if re.fullmatch(r"-?[0-9]{1,15}", value) else 0
    return int(value) if type(value) in (float, bool) and math.isfinite(value) else 0


class GlslType(NamedTuple):
    """The type of a uniform or attribute. `base` is f, i, ui or b, as in the setters' names."""

    name: str
    base: str
    rows: int
    columns: int
    target: int = 0  # The texture target that a sampler reads.


def _parse_glsl_type(name: str) -> GlslType | None:
    if match := re.fullmatch(r"(INT_|UNSIGNED_INT_)?SAMPLER_(2D|3D|CUBE|2D_ARRAY)(_SHADOW)?", name):
        suffix = (match[2] + (match[3] or "")).title().replace("_", "")
        target = ENUM_VALUES["TEXTURE_" + match[2].replace("CUBE", "CUBE_MAP")]
        return GlslType(f"{(match[1] or '')[:1].lower()}sampler{suffix}", "i", 1, 1, target)
    if match := re.fullmatch(r"FLOAT_MAT(\d)(?:x(\d))?", name):
        return GlslType(name[6:].lower(), "f", int(match[2] or match[1]), int(match[1]))
    if match := re.fullmatch(r"(FLOAT|INT|UNSIGNED_INT|BOOL)(?:_VEC(\d))?", name):
        scalar = match[1].replace("UNSIGNED_", "U").lower()
        type_name = f"{scalar[0].replace('f', '')}vec{match[2]}" if match[2] else scalar
        return GlslType(type_name, "ui" if scalar == "uint" else scalar[0], int(match[2] or 1), 1)
    return None


GLSL_TYPES = {
    value: glsl_type for name, value in ENUM_VALUES.items() if (glsl_type := _parse_glsl_type(name))
}
BYTES_BY_TYPE = {
    **dict.fromkeys((GL.BYTE, GL.UNSIGNED_BYTE), 1),
    **dict.fromkeys((GL.SHORT, GL.UNSIGNED_SHORT, GL.HALF_FLOAT), 2),
    **dict.fromkeys((GL.INT, GL.UNSIGNED_INT, GL.FLOAT), 4),
}
