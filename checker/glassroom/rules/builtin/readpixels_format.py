"""readPixels asks for a format and type that the device does not offer.

Each kind of buffer has one guaranteed pair: RGBA with UNSIGNED_BYTE, RGBA with FLOAT, or RGBA_INTEGER with
INT or UNSIGNED_INT. A device may offer one more, named by IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE.
"""

from collections.abc import Iterator

from ...gl.enums import GL, get_enum_name
from ...gl.events import GlErrorEvent
from ...gl.framebuffers import get_attached_images
from ..api import Rule
from ..helpers.samples import build_render_to_texture, build_sample
from ..violations import Violation

_READ = "gl.readPixels(0, 0, 1, 1, gl.{}, gl.UNSIGNED_BYTE, new Uint8Array(4));\n"
_FORMATS = "gl.R8, gl.RED, gl.UNSIGNED_BYTE"
_GUARANTEED_FORMATS = {
    *((GL.RGBA, type_) for type_ in (GL.UNSIGNED_BYTE, GL.FLOAT, GL.UNSIGNED_INT_2_10_10_10_REV)),
    *((GL.RGBA_INTEGER, type_) for type_ in (GL.INT, GL.UNSIGNED_INT)),
}
RULE = Rule(
    "readpixels-format",
    "error",
    __doc__,
    lesson="05-readback",
    advice="Read the guaranteed pair, or the one that getParameter names.",
    bad_example=build_sample(build_render_to_texture("", _FORMATS, _READ.format("RED")), version=2),
    good_example=build_sample(build_render_to_texture("", _FORMATS, _READ.format("RGBA")), version=2),
    role="cause",
    example_device="budget-phone",
)


@RULE.register_handler(GlErrorEvent, "readPixels")
def check_read_format(event: GlErrorEvent) -> Iterator[Violation]:
    format_, type_ = event.call.args[4:6]
    has_float_attachment = any(image.float_bits for image in get_attached_images(event.gl.read_framebuffer))
    is_optional_format = (format_, type_) not in _GUARANTEED_FORMATS or has_float_attachment != (
        type_ == GL.FLOAT
    )
    if event.code in (GL.INVALID_OPERATION, GL.INVALID_ENUM) and is_optional_format:
        yield Violation(
            f"The device cannot read this buffer as {get_enum_name(format_)} and {get_enum_name(type_)}.",
            event.call.index,
        )
