"""Parse the arguments of upload and allocation calls."""

import math
from typing import Any

from ..recording import Array, Call
from .enums import GL, to_integer
from .objects import Image
from .state import State

UPLOAD_PATTERN = r"buffer(Sub)?Data|(tex|compressedTex)(Sub)?Image[23]D"


def get_byte_range(data: Array, range_args: list[Any]) -> tuple[int, int]:
    """Return the byte offset and length that WebGL 2's optional `srcOffset` and `length` select in `data`."""
    start, length = map(to_integer, [*range_args, 0, 0][:2]) if range_args else (0, 0)
    size = data.element_size
    return start * size, (length or data.length - start) * size


def find_array_argument(call: Call) -> Array | None:
    for value in call.args:
        if type(value) is Array:
            return value
    return None


def parse_image_arguments(gl: State, call: Call) -> Image:
    """Return the image that a texImage, compressedTexImage, copyTexImage or texStorage call allocates."""
    integers = [to_integer(value) for value in call.args] + [0] * 10
    if gl.image_source and not gl.image_source.has_explicit_size:
        return Image(gl.image_source.width, gl.image_source.height, 1, integers[2], integers[4], call.index)
    width, height, depth = integers[5:8] if call.name.startswith("copy") else integers[3:6]
    is_3d = call.name.endswith("3D")
    type_ = integers[7 + is_3d] if call.name.startswith("texImage") else 0
    type_ = GL.UNSIGNED_BYTE if call.name.startswith("copy") else type_
    return Image(width, height, depth if is_3d else 1, integers[2], type_, call.index)


def count_uploaded_bytes(gl: State, call: Call) -> int:
    data = find_array_argument(call)
    if call.name.startswith("buffer"):
        return max(0, get_byte_range(data, call.args[3:])[1]) if data else 0
    if gl.image_source:
        return 4 * gl.image_source.width * gl.image_source.height
    if not data:
        return 0
    # With UNPACK_ROW_LENGTH, a call reads only part of its array.
    is_3d = call.name.endswith("3D")
    dimensions = (
        map(to_integer, call.args[4 + is_3d : 6 + 2 * is_3d])
        if "Sub" in call.name
        else parse_image_arguments(gl, call)[:3]
    )
    return min(data.length, 4 * math.prod(max(0, dimension) for dimension in dimensions)) * data.element_size
