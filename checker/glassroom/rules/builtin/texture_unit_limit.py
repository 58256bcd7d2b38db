"""A program uses more texture units than the device has.

There are three limits: for the fragment shader, for the vertex shader, and for both together.
WebGL 1 promises 8, 0 and 8 of them; WebGL 2 promises 16, 16 and 32.
"""

from ..api import Rule
from ..helpers.limits import register_call_limits, register_link_limits
from ..helpers.samples import build_sample

_PIXEL = "kit.texture(gl, gl.NEAREST, { width: 1, height: 1, data: Uint8Array.of(20, 10, 5, 25) });"
_SUM = (
    "uniform sampler2D layers[{0}];\n"
    "  void main() {{ vec4 sum = vec4(0); for (int i = 0; i < {0}; i++) sum += texture2D(layers[i], uv);\n"
    "    gl_FragColor = sum; }}"
)
RULE = Rule(
    "texture-unit-limit",
    "error",
    __doc__,
    lesson="01-limits",
    advice="Share textures by channel or in an atlas, draw in passes, or send the data as attributes.",
    bad_example=build_sample(_PIXEL, _SUM.format(10)),
    good_example=build_sample(_PIXEL, _SUM.format(8)),
    role="cause",
)

_STAGE = "The {stage} shader has no texture unit left for `{name}`: its samplers take {needed}."
register_call_limits(RULE, {"MAX_COMBINED_TEXTURE_IMAGE_UNITS": "needs {asked} texture units"})
register_link_limits(
    RULE,
    {
        "MAX_TEXTURE_IMAGE_UNITS": _STAGE,
        "MAX_VERTEX_TEXTURE_IMAGE_UNITS": _STAGE,
        "MAX_COMBINED_TEXTURE_IMAGE_UNITS": "The two shaders need {needed} texture units between them, "
        "and there is none left for `{name}`.",
    },
)
