"""A vertex shader needs more attribute slots than the device has.

Attributes are never packed: a float takes a whole slot, as a vec4 does, and a matrix takes one for each
column. WebGL 1 promises 8 slots, and WebGL 2 promises 16.
"""

from ..api import Rule
from ..helpers.limits import register_call_limits, register_link_limits
from ..helpers.samples import build_sample

_VERTEX = "attribute {0} a, b;\n  void main() {{ uv = corner + {1}; gl_Position = vec4(corner, 0, 1); }}"
RULE = Rule(
    "attribute-limit",
    "error",
    __doc__,
    lesson="01-limits",
    advice="Put small attributes together in vec4s, and move what all vertices share into uniforms.",
    bad_example=build_sample(vertex=_VERTEX.format("mat4", "a[0].xy + b[0].xy")),
    good_example=build_sample(vertex=_VERTEX.format("vec2", "a + b")),
    role="cause",
    example_device="spec-minimum",
)

register_call_limits(RULE, {"MAX_VERTEX_ATTRIBS": "needs {asked} attribute slots"})
register_link_limits(
    RULE,
    {"MAX_VERTEX_ATTRIBS": "The vertex shader needs {needed} attribute slots, and `{name}` does not fit."},
)
