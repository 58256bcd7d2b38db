"""Image formats and estimates of their video memory, which browsers do not report."""

import math
import re
from functools import cache

from .enums import GL, get_enum_name

_PACKED_FORMAT_BYTES = {
    "RGB565": 2,
    "RGBA4": 2,
    "RGB5_A1": 2,
    "RGB10_A2": 4,
    "RGB10_A2UI": 4,
    "R11F_G11F_B10F": 4,
    "RGB9_E5": 4,
}
_UNSIZED_CHANNEL_COUNTS = {"ALPHA": 1, "LUMINANCE": 1, "LUMINANCE_ALPHA": 2}
_CHANNEL_BYTES = {GL.FLOAT: 4, GL.HALF_FLOAT: 2, GL.HALF_FLOAT_OES: 2}


def get_block_size(format_name: str) -> tuple[int, int, int]:
    """Return the width, height and byte count of a compressed format's block."""
    if dimensions := re.search(r"(\d+)x(\d+)", format_name):
        return int(dimensions[1]), int(dimensions[2]), 16
    return (
        8 if "2BPP" in format_name else 4,
        4,
        16 if re.search("DXT[35]|ETC2_EAC|RG11|RGTC2|BPTC", format_name) else 8,
    )


@cache
def _get_storage_block(format_: int, type_: int) -> tuple[int, int, int]:
    """`get_block_size` for any format. RGB is padded to four channels, and depth and stencil to 4 bytes."""
    format_name = get_enum_name(format_).removesuffix("_EXT")
    if format_name.startswith("COMPRESSED"):
        return get_block_size(format_name)
    if format_name.startswith(("DEPTH", "STENCIL")):
        return 1, 1, 8 if format_name == "DEPTH32F_STENCIL8" else 4
    if format_name in _PACKED_FORMAT_BYTES:
        return 1, 1, _PACKED_FORMAT_BYTES[format_name]
    if sized := re.match(r"S?(R|RG|RGB|RGBA)(8|16|32)", format_name):
        return 1, 1, (4 if len(sized[1]) > 2 else len(sized[1])) * int(sized[2]) // 8
    if get_enum_name(type_).startswith("UNSIGNED_SHORT_"):
        return 1, 1, 2
    return 1, 1, _UNSIZED_CHANNEL_COUNTS.get(format_name, 4) * _CHANNEL_BYTES.get(type_, 1)


@cache
def get_float_bits(format_: int, type_: int) -> int:
    """Return 32 or 16 for a floating-point color format, otherwise 0."""
    format_name = get_enum_name(format_)
    if sized := re.search(r"^R\w*?(\d\d)F", format_name):
        return max(int(sized[1]), 16)
    unsized = format_name in ("RGBA", "RGB", *_UNSIZED_CHANNEL_COUNTS)
    return {GL.FLOAT: 32, GL.HALF_FLOAT_OES: 16}.get(type_, 0) if unsized else 0


def compute_image_bytes(width: int, height: int, format_: int, type_: int = 0) -> int:
    block_width, block_height, block_bytes = _get_storage_block(format_, type_)
    return math.ceil(max(0, width) / block_width) * math.ceil(max(0, height) / block_height) * block_bytes


def format_bytes(byte_count: float) -> str:
    for unit, unit_bytes in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if byte_count >= unit_bytes:
            return f"{byte_count / unit_bytes:.{0 if byte_count >= 100 * unit_bytes else 1}f} {unit}"
    return f"{byte_count:.0f} bytes"
