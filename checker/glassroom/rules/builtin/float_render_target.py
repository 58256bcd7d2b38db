"""The program renders to a float texture on a device that cannot.

Being able to sample floats says nothing about rendering to them. That needs EXT_color_buffer_float in
WebGL 2 and WEBGL_color_buffer_float in WebGL 1, or EXT_color_buffer_half_float for 16 bits in either.
"""

from collections.abc import Iterator

from ...gl.cascading_errors import is_cascading_error
from ...gl.events import GlErrorEvent
from ...gl.framebuffers import describe_image_format, get_unsupported_images
from ..api import Rule
from ..helpers.samples import build_render_to_texture, build_sample
from ..violations import Violation

_TYPE = 'const type = gl.getExtension("OES_texture_float"){} ? gl.FLOAT : gl.UNSIGNED_BYTE;'
_FORMATS = "gl.RGBA, gl.RGBA, type"
RULE = Rule(
    "float-render-target",
    "error",
    __doc__,
    lesson="03-extensions",
    advice="Ask for the colour buffer extension, check the framebuffer's status, and fall back to RGBA8.",
    bad_example=build_sample(build_render_to_texture(_TYPE.format(""), _FORMATS)),
    good_example=build_sample(
        build_render_to_texture(_TYPE.format(' && gl.getExtension("WEBGL_color_buffer_float")'), _FORMATS)
    ),
    role="cause",
    example_device="budget-phone",
)


@RULE.register_handler(GlErrorEvent)
def check_float_attachments(event: GlErrorEvent) -> Iterator[Violation]:
    float_images = [image for image in get_unsupported_images(event) if image.float_bits]
    if float_images and not is_cascading_error(event.gl, event.call):
        image = float_images[0]
        message = (
            f"A framebuffer with this {describe_image_format(image)} "
            "image is incomplete, so nothing is drawn to it."
        )
        argument = ("texImage2D", 7) if image.type and event.gl.version == 1 else None
        yield Violation(message, event.call.index, blamed_call_index=image.call_index, argument=argument)
