"""An unpack flag is set for an ImageBitmap, which ignores it.

Flipping, premultiplying and colour conversion are decided when the bitmap is made. Nothing is said if
it was made the way that the flag asks. Where that was left to the browser, this is only a hint.
"""

from collections.abc import Iterator

from ...gl.events import CallEvent
from ..api import Rule
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_UPLOAD = """const image = new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 255, 255), 1);
const bitmap = await createImageBitmap(image{});
kit.texture(gl, gl.NEAREST);
{}gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);"""
RULE = Rule(
    "bitmap-options",
    "warning",
    __doc__,
    lesson="08-memory",
    advice="Pass the matching option to createImageBitmap instead.",
    bad_example=build_sample(_UPLOAD.format("", "gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);\n"), TEXTURED),
    good_example=build_sample(_UPLOAD.format(', { imageOrientation: "flipY" }', ""), TEXTURED),
    role="cost",
)
# Each pixelStorei flag, the truth value that activates it, and the equivalent ImageBitmap option and value.
_UNPACK_FLAGS = [
    ("UNPACK_FLIP_Y_WEBGL", True, "imageOrientation", "flipY"),
    ("UNPACK_PREMULTIPLY_ALPHA_WEBGL", True, "premultiplyAlpha", "premultiply"),
    ("UNPACK_COLORSPACE_CONVERSION_WEBGL", False, "colorSpaceConversion", "none"),
]


@RULE.register_handler(CallEvent, "tex(Sub)?Image")
def check_bitmap_upload(event: CallEvent) -> Iterator[Violation]:
    image = event.gl.image_source
    if not image or image.options is None:
        return
    for flag, active_value, option, expected in _UNPACK_FLAGS:
        value, actual = event.gl.settings.get(flag), image.options.get(option, "default")
        if value and bool(value[0]) == active_value and actual != expected:
            is_certain = option == "imageOrientation" or actual != "default"
            message = (
                f'An ImageBitmap ignores {flag}, and this one was not made with `{option}: "{expected}"`.'
            )
            yield Violation(message, event.call.index, severity=None if is_certain else "hint")
