"""The picture needs more depth bits than the device has.

Only 16 bits are promised. Perspective spends most of them just behind the near plane, so distant
surfaces fall on the same value and fight. The run is repeated with 24 bits to prove the cause.
"""

import copy

from ...execution.plan import Plan
from ...glsl.depth import HOST_DEPTH_BITS
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import DRAW, build_sample
from ..violations import Violation

_LAYERS = f"""gl.enable(gl.DEPTH_TEST);
const at = gl.getUniformLocation(program, "layer");
gl.uniform2f(at, 0.5, 0);
{DRAW}
gl.uniform2f(at, 0.5 - {{}}, 1);"""
_VERTEX = """uniform vec2 layer;
  void main() { uv = layer.yy; gl_Position = vec4(corner, layer.x + corner.x * 0.1, 1); }"""
RULE = Rule(
    "depth-precision",
    "warning",
    __doc__,
    lesson="01-limits",
    advice="Move the near plane out as far as the scene allows, or keep the surfaces further apart.",
    bad_example=build_sample(_LAYERS.format("0.000005"), vertex=_VERTEX),
    good_example=build_sample(_LAYERS.format("0.001"), vertex=_VERTEX),
    role="cause",
    example_device="legacy-phone",
)


@RULE.register_experiment
def check_with_host_depth_bits(context: RuleContext) -> Plan[list[Violation]]:
    run, depth_bits = context.run, context.run.device.depth_bits
    if (
        depth_bits >= HOST_DEPTH_BITS
        or context.replay.last_depth_draw_index < 0
        or not context.has_image_difference
    ):
        return []
    rerun = yield from run.rerun_on_device(copy.replace(run.device, depth_bits=HOST_DEPTH_BITS))
    difference = run.compare_images(rerun)
    # Different calls mean that the program read DEPTH_BITS and adapted.
    if difference.matches or not run.has_same_calls(rerun):
        return []
    message = f"Surfaces fight for depth. With 24 bits the picture is another: {difference.describe()}."
    return [
        Violation(
            message, context.replay.last_depth_draw_index, subject="depth", limit=("DEPTH_BITS", depth_bits)
        )
    ]
