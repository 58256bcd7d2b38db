"""A wide point reaches into the viewport from a centre outside it.

Some GPUs draw the part that is inside. Others drop the whole point, so sprites pop at the edges.
"""

from copy import replace

from ...execution.plan import Plan
from ...glsl.points import may_exceed_point_size
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_point_sample
from ..violations import Violation

RULE = Rule(
    "point-clipping",
    "warning",
    __doc__,
    lesson="09-canvas",
    advice="Draw sprites that can cross an edge as triangles.",
    bad_example=build_point_sample(position="1.05, 0"),
    good_example=build_point_sample(position="0.95, 0"),
    role="cause",
    example_device="laptop",
)


@RULE.register_experiment
def check_without_point_clipping(context: RuleContext) -> Plan[list[Violation]]:
    run = context.run
    wide_point_draws = [
        point_draws for shader, point_draws in context.list_point_shaders() if may_exceed_point_size(shader)
    ]
    if not (wide_point_draws and run.device.clips_points and run.device.max_point_size > 1):
        return []
    rerun = yield from run.rerun_with(replace(run.compiler, keep_clipped_points=True))
    if run.compare_images(rerun).matches:
        return []
    return [
        Violation(
            "Points whose centres are just outside the viewport vanish.", wide_point_draws[0].call_index
        )
    ]
