"""A WebGL 1 framebuffer that no device has to support is used without a check.

Three are guaranteed: an RGBA/UNSIGNED_BYTE texture alone, with a DEPTH_COMPONENT16 renderbuffer, or with a
DEPTH_STENCIL renderbuffer. Any other is fine if the program checks its status and has a second choice.
"""

from collections.abc import Iterator

from ...gl.cascading_errors import is_cascading_error
from ...gl.events import GlErrorEvent
from ...gl.framebuffers import describe_image_format, get_unsupported_images
from ..api import Rule
from ..helpers.samples import build_render_to_texture, build_sample
from ..violations import Violation

_GUARANTEED_FORMATS = ("RGBA/UNSIGNED_BYTE", "DEPTH_COMPONENT16", "DEPTH_STENCIL")
RULE = Rule(
    "framebuffer-combination",
    "error",
    __doc__,
    lesson="03-extensions",
    advice="Use a guaranteed combination, or call checkFramebufferStatus and fall back to one.",
    bad_example=build_sample(build_render_to_texture("", "gl.RGB, gl.RGB, gl.UNSIGNED_BYTE")),
    good_example=build_sample(build_render_to_texture("", "gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE")),
    role="cause",
    example_device="budget-phone",
)


@RULE.register_handler(GlErrorEvent)
def check_attachment_formats(event: GlErrorEvent) -> Iterator[Violation]:
    gl, images = event.gl, get_unsupported_images(event)
    if (
        gl.version == 1
        and images
        and not any(image.float_bits for image in images)
        and not is_cascading_error(gl, event.call)
    ):
        message = f"The device does not support a framebuffer of {' with '.join(map(describe_image_format, images))}."
        optional_images = [
            image for image in images if describe_image_format(image) not in _GUARANTEED_FORMATS
        ]
        yield Violation(
            message, event.call.index, blamed_call_index=(optional_images or images)[0].call_index
        )
