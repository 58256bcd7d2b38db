"""generateMipmap is called on a float format that the device cannot make mipmaps of.

In WebGL 2 the format must be both renderable and filterable, which takes two extensions for 32-bit
floats and one for 16-bit. In WebGL 1 it must be filterable.
"""

from collections.abc import Iterator

from ...gl.events import GlErrorEvent
from ...gl.framebuffers import describe_image_format
from ..api import Rule
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_UPLOAD = """gl.getExtension("EXT_color_buffer_float");
gl.getExtension("OES_texture_float_linear");
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
gl.texImage2D(gl.TEXTURE_2D, 0, gl.{}, 2, 2, 0, gl.RGBA, gl.FLOAT, new Float32Array(16).fill(0.8));
gl.generateMipmap(gl.TEXTURE_2D);"""
RULE = Rule(
    "float-mipmap",
    "error",
    __doc__,
    lesson="03-extensions",
    advice="Use a format that the device can render and filter, or compute the levels and upload them.",
    bad_example=build_sample(_UPLOAD.format("RGBA32F"), TEXTURED, version=2),
    good_example=build_sample(_UPLOAD.format("RGBA16F"), TEXTURED, version=2),
    role="cause",
)


@RULE.register_handler(GlErrorEvent, "generateMipmap")
def check_mipmap_generation(event: GlErrorEvent) -> Iterator[Violation]:
    texture = event.gl.get_bound_texture(event.call.args[0])
    base = texture.base if texture and not texture.has_reported_error else None
    if base and base.float_bits and (event.gl.version == 2 or base.is_power_of_two):
        yield Violation(
            f"The device cannot generate mipmaps of {describe_image_format(base)}.", event.call.index
        )
