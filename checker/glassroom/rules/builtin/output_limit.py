"""A program asks for more draw buffers, samples or transform feedback than the device has.

WebGL 2 promises 4 draw buffers, 4 samples, and 4 separate or 64 interleaved feedback values.
"""

from ..api import Rule
from ..helpers.limits import register_call_limits, register_link_limits
from ..helpers.samples import build_sample

_ATTACH = """const framebuffer = gl.createFramebuffer();
gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
for (let i = 0; i < {}; i++) {{
  const layer = kit.texture(gl, gl.NEAREST, {{ width: 1, height: 1, data: null }});
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + i, gl.TEXTURE_2D, layer, 0);
}}
gl.bindFramebuffer(gl.FRAMEBUFFER, null);"""
RULE = Rule(
    "output-limit",
    "error",
    __doc__,
    lesson="01-limits",
    advice="Read the limit with getParameter, then pack the outputs or write them in several passes.",
    bad_example=build_sample(_ATTACH.format(6), version=2),
    good_example=build_sample(_ATTACH.format(4), version=2),
    role="cause",
)

register_call_limits(
    RULE,
    {
        "MAX_DRAW_BUFFERS": "asks for {asked} draw buffers",
        "MAX_COLOR_ATTACHMENTS": "needs {asked} colour attachments",
        "MAX_SAMPLES": "asks for {asked} samples",
        "MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS": "needs {asked} separate feedback buffers",
    },
)
register_link_limits(
    RULE,
    {
        "MAX_DRAW_BUFFERS": "The output `{name}` needs {needed} draw buffers.",
        "MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS": "Transform feedback captures {needed} values, "
        "and `{name}` is the first that does not fit.",
    },
)
