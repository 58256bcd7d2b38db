"""The values passed from the vertex to the fragment shader do not fit the device.

Varyings are packed like uniforms, into 8 rows in WebGL 1 and 15 in WebGL 2. Only those in use count.
In WebGL 1, so do `gl_FragCoord`, `gl_FrontFacing` and `gl_PointCoord`.
"""

from ..api import Rule
from ..helpers.limits import register_link_limits
from ..helpers.samples import build_sample


def _build_varying_sample(row_count: int) -> str:
    return build_sample(
        vertex=f"varying vec4 taps[{row_count}];\n"
        "  void main() { uv = corner; taps[0] = corner.xyxy; gl_Position = vec4(corner, 0, 1); }",
        fragment=f"varying vec4 taps[{row_count}]; void main() {{ gl_FragColor = vec4(uv, taps[0].x, 1); }}",
    )


RULE = Rule(
    "varying-limit",
    "error",
    __doc__,
    lesson="01-limits",
    advice="Work out in the fragment shader what follows from the rest, or use the spare fourth components.",
    bad_example=_build_varying_sample(8),
    good_example=_build_varying_sample(7),
    role="cause",
)

register_link_limits(
    RULE,
    {"MAX_VARYING_VECTORS": "The varyings need {needed} rows, and `{name}` is the first that does not fit."},
)
