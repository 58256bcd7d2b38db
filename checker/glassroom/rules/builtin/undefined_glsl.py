"""A built-in is called outside its domain, and the result reaches the picture.

`pow` of a negative base, `sqrt` of a negative number, `normalize` of zero and `smoothstep` with its
edges reversed may give anything. One GPU gives what you meant, and the next gives NaN. Multiplying by
zero does not get rid of a NaN; a branch or `?:` does. A library's own `smoothstep` is let off: three.js and
MapLibre count on its usual formula.
"""

from ...glsl.rounding import RewriteSite
from ...glsl.undefined import UNDEFINED_CONDITIONS
from ..api import Rule
from ..helpers.arithmetic import register_arithmetic_experiment
from ..helpers.samples import build_sample

_SQUARE = "void main() {{ float d = uv.x - 0.5; gl_FragColor = vec4(uv, {}, 1); }}"
RULE = Rule(
    "undefined-glsl",
    "error",
    __doc__,
    lesson="02-precision",
    advice="Keep the argument in range with `max`, `abs` or `clamp`, or write the expression another way.",
    bad_example=build_sample(fragment=_SQUARE.format("pow(d, 2.0)")),
    good_example=build_sample(fragment=_SQUARE.format("d * d")),
    role="cause",
)


def _describe_undefined_call(text: str, site: RewriteSite) -> str:
    return (
        f"`{text}` is undefined where "
        f"{UNDEFINED_CONDITIONS[site.node.text, len(site.node.operands)][1]}, and that shows."
    )


register_arithmetic_experiment(RULE, "undefined", _describe_undefined_call)
