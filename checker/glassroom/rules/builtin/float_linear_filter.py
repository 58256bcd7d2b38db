"""A float texture is filtered on a device that cannot do that, and samples black.

32-bit floats need OES_texture_float_linear, which many phones lack. 16-bit floats filter everywhere in
WebGL 2, and need OES_texture_half_float_linear in WebGL 1.
"""

from collections.abc import Iterator

from ...gl.events import DrawEvent
from ...gl.textures import get_incompleteness_reason
from ..api import Rule
from ..helpers.samples import TEXTURED, build_sample
from ..violations import Violation

_UPLOAD = """gl.getExtension("OES_texture_float_linear");
kit.texture(gl, gl.LINEAR);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.{}, 1, 1, 0, gl.RED, gl.FLOAT, Float32Array.of(0.8));"""
RULE = Rule(
    "float-linear-filter",
    "error",
    __doc__,
    lesson="03-extensions",
    advice="Use 16-bit floats, or fetch with NEAREST and blend the four texels in the shader.",
    bad_example=build_sample(_UPLOAD.format("R32F"), TEXTURED, version=2),
    good_example=build_sample(_UPLOAD.format("R16F"), TEXTURED, version=2),
    role="cause",
)


@RULE.register_handler(DrawEvent)
def check_float_filtering(event: DrawEvent) -> Iterator[Violation]:
    for sampling in event.gl.get_sampler_bindings():
        texture = sampling.texture
        if texture and texture.base and texture.base.float_bits:
            reason = get_incompleteness_reason(event.gl, sampling) or ""
            if "float_linear" in reason:
                filter_call_index = (event.gl.samplers.get(sampling.unit) or texture).linear_filter_index
                yield Violation(
                    f"`{sampling.name}` samples black: {reason}.",
                    event.call.index,
                    blamed_call_index=texture.base.call_index
                    if filter_call_index is None
                    else filter_call_index,
                    argument=("texParameteri", 2),
                    may_be_handled=True,  # The engine drops it if the image matches the desktop's.
                )
