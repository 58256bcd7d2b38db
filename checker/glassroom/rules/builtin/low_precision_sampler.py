"""Float or depth data is read through a sampler of too low a precision.

A fetch has its sampler's precision, and `sampler2D` and `samplerCube` are `lowp` by default, in both
stages. That is enough for 8-bit colour. Anything else is rounded before the shader sees it.
"""

from ..api import Rule
from ..helpers.arithmetic import describe_precision_loss, register_arithmetic_experiment
from ..helpers.samples import build_sample

_READ = (
    "uniform {}sampler2D data; void main() {{ gl_FragColor = vec4(uv, fract(texture2D(data, uv).r), 1); }}"
)
_UPLOAD = """kit.texture(gl, gl.NEAREST);
gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32F, 1, 1, 0, gl.RED, gl.FLOAT, Float32Array.of(5000.7));"""
RULE = Rule(
    "low-precision-sampler",
    "error",
    __doc__,
    lesson="02-precision",
    advice="Declare the sampler highp.",
    bad_example=build_sample(_UPLOAD, _READ.format(""), version=2),
    good_example=build_sample(_UPLOAD, _READ.format("highp "), version=2),
    role="cause",
)

register_arithmetic_experiment(RULE, "sampler", describe_precision_loss)
