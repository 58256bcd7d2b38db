"""A mediump or lowp float visibly changes the picture.

Desktops compute everything in 32 bits. Phones take `mediump` at its word: about three digits, and
nothing past 65504. That suits colours and directions, but not time, positions or squared distances.
An operation is as precise as its most precise operand, and what it is assigned to makes no difference.
"""

from ..api import Rule
from ..helpers.arithmetic import describe_precision_loss, register_arithmetic_experiment
from ..helpers.samples import build_sample

_STRIPES = "uniform {} float scroll; void main() {{ gl_FragColor = vec4(fract(uv.x + scroll), uv, 1); }}"
_SET_UNIFORM = 'gl.uniform1f(gl.getUniformLocation(program, "scroll"), 1000);'
RULE = Rule(
    "low-precision-float",
    "error",
    __doc__,
    lesson="02-precision",
    advice="Keep the value small, for example by wrapping it in JavaScript, or make an operand highp.",
    bad_example=build_sample(_SET_UNIFORM, _STRIPES.format("mediump"), version=2),
    good_example=build_sample(_SET_UNIFORM, _STRIPES.format("highp"), version=2),
    role="cause",
)

register_arithmetic_experiment(RULE, "float", describe_precision_loss)
