"""An integer leaves the range of its precision, and wraps around.

Integers in a fragment shader are `mediump` unless you say otherwise, and `precision highp float` does
not say so. On phones that is 16 bits, and WebGL 1 promises only -1024 to 1024.
"""

from ..api import Rule
from ..helpers.arithmetic import describe_precision_loss, register_arithmetic_experiment
from ..helpers.samples import build_sample

_SHADE = "uniform {} int count; void main() {{ gl_FragColor = vec4(uv, count > 0, 1); }}"
_SET_UNIFORM = 'gl.uniform1i(gl.getUniformLocation(program, "count"), 40000);'
RULE = Rule(
    "low-precision-int",
    "error",
    __doc__,
    lesson="02-precision",
    advice="Declare `precision highp int`, or keep the number in range.",
    bad_example=build_sample(_SET_UNIFORM, _SHADE.format("mediump"), version=2),
    good_example=build_sample(_SET_UNIFORM, _SHADE.format("highp"), version=2),
    role="cause",
)

register_arithmetic_experiment(RULE, "int", describe_precision_loss)
