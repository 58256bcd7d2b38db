"""The program breaks when an optional extension is missing.

`getExtension` returns null for what a device lacks. The run is repeated with the extension, to prove
that it is the cause. Seven WebGL 1 extensions are on every device, and need no fallback:
ANGLE_instanced_arrays, EXT_blend_minmax, OES_element_index_uint, OES_standard_derivatives,
OES_vertex_array_object, WEBGL_debug_renderer_info and WEBGL_lose_context.
"""

from ...execution.plan import Plan
from ..api import Rule
from ..context import RuleContext
from ..helpers.missing_extensions import PREREQUISITE_RULE_IDS, find_missing_extension
from ..helpers.samples import build_sample
from ..violations import Violation

_CLAMP = 'const clamping = gl.getExtension("EXT_depth_clamp");\n{}gl.enable(clamping.DEPTH_CLAMP_EXT);'
RULE = Rule(
    "unchecked-extension",
    "error",
    __doc__,
    lesson="03-extensions",
    advice="Test what getExtension returns, and give the program a way to work without it.",
    bad_example=build_sample(_CLAMP.format("")),
    good_example=build_sample(_CLAMP.format("if (clamping) ")),
    role="cause",
    runs_after=(
        *PREREQUISITE_RULE_IDS,
        "single-compression-format",
    ),  # The more specific rule claims a failure first.
)


@RULE.register_experiment
def find_unchecked_extension(context: RuleContext) -> Plan[list[Violation]]:
    return find_missing_extension(context, lambda name: "compress" not in name)
