"""A shader's uniforms do not fit the device.

Uniforms are packed into a grid four floats wide, by an algorithm that the specification fixes. An array
stands upright, so `float a[70]` needs 70 rows however empty the other columns are. Uniform blocks have
limits of their own on number, size and alignment.
"""

from ..api import Rule
from ..helpers.limits import register_call_limits, register_link_limits
from ..helpers.samples import build_sample

_SET_UNIFORM = 'gl.uniform{}fv(gl.getUniformLocation(program, "weights"), new Float32Array(80).fill(0.5));'
RULE = Rule(
    "uniform-limit",
    "error",
    __doc__,
    lesson="01-limits",
    advice="Fill all four columns with vec4s, or move the data into a texture or attributes.",
    bad_example=build_sample(
        _SET_UNIFORM.format(1),
        "uniform float weights[80]; void main() { gl_FragColor = vec4(uv, weights[79], 1); }",
    ),
    good_example=build_sample(
        _SET_UNIFORM.format(4),
        "uniform vec4 weights[20]; void main() { gl_FragColor = vec4(uv, weights[19].w, 1); }",
    ),
    role="cause",
)

_ROWS = "The {stage} shader's uniforms need {needed} rows, and `{name}` is the first that does not fit."
_BLOCKS = "The program needs {needed} uniform blocks here, and `{name}` is the first that does not fit."
register_call_limits(
    RULE,
    {
        "MAX_UNIFORM_BUFFER_BINDINGS": "needs {asked} uniform buffer bindings",
        "UNIFORM_BUFFER_OFFSET_ALIGNMENT": "starts at byte {asked}, which is not aligned",
    },
)
register_link_limits(
    RULE,
    {
        **dict.fromkeys(("MAX_VERTEX_UNIFORM_VECTORS", "MAX_FRAGMENT_UNIFORM_VECTORS"), _ROWS),
        **{f"MAX_{scope}_UNIFORM_BLOCKS": _BLOCKS for scope in ("VERTEX", "FRAGMENT", "COMBINED")},
        "MAX_UNIFORM_BLOCK_SIZE": "The uniform block `{name}` takes {needed} bytes.",
    },
)
