"""The program blends into a 32-bit float target on a device that cannot, so the draw fails.

Rendering to floats does not include blending them: that needs EXT_float_blend, which many phones lack.
16-bit floats always blend.
"""

from collections.abc import Iterator

from ...gl.diagnosis import has_other_reason
from ...gl.draws import DRAW_PATTERN
from ...gl.enums import GL
from ...gl.events import GlErrorEvent
from ...gl.framebuffers import describe_image_format, get_attached_images
from ..api import Rule
from ..helpers.samples import build_render_to_texture, build_sample
from ..violations import Violation

_SETUP = 'gl.getExtension("EXT_color_buffer_float");\ngl.enable(gl.BLEND);'
RULE = Rule(
    "float-blend",
    "error",
    __doc__,
    lesson="03-extensions",
    advice="Blend into 16-bit floats, or test for EXT_float_blend first.",
    bad_example=build_sample(build_render_to_texture(_SETUP, "gl.RGBA32F, gl.RGBA, gl.FLOAT"), version=2),
    good_example=build_sample(build_render_to_texture(_SETUP, "gl.RGBA16F, gl.RGBA, gl.FLOAT"), version=2),
    role="cause",
)


@RULE.register_handler(GlErrorEvent, DRAW_PATTERN)
def check_float_blending(event: GlErrorEvent) -> Iterator[Violation]:
    gl, call = event.gl, event.call
    float32_images = [image for image in get_attached_images(gl.draw_framebuffer) if image.float_bits == 32]
    if (
        float32_images
        and event.code == GL.INVALID_OPERATION
        and GL.BLEND in gl.enabled
        and not has_other_reason(gl, call, event.code)
    ):
        yield Violation(
            f"This draw blends into {describe_image_format(float32_images[0])} "
            "without EXT_float_blend, and is skipped.",
            call.index,
        )
