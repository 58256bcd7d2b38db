"""Points are larger than the device draws them, or their size is never written.

The specification promises 1 pixel, and some laptops stop at 64. Without a write to `gl_PointSize`, the
size is undefined.
"""

import copy
from collections.abc import Iterator

from ...devices.compiler import HOST_MAX_POINT_SIZE
from ...execution.plan import Plan
from ...glsl import Shader
from ...glsl.points import find_point_size_writes, may_exceed_point_size
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import build_point_sample
from ..violations import Violation

RULE = Rule(
    "point-size",
    "error",
    __doc__,
    lesson="09-canvas",
    advice="Draw large sprites as triangles.",
    bad_example=build_point_sample(size="gl_PointSize = 90.0;"),
    good_example=build_point_sample(size="gl_PointSize = 60.0;"),
    role="cause",
    example_device="laptop",
)


def _find_unwritten_sizes(context: RuleContext) -> Iterator[Violation]:
    for shader, point_draws in context.list_point_shaders():
        if not find_point_size_writes(shader):
            advice = "Write gl_PointSize in the vertex shader."
            yield Violation(
                "These points have no size: gl_PointSize is never written.",
                point_draws.call_index,
                advice=advice,
            )


@RULE.register_experiment
def check_without_size_limit(context: RuleContext) -> Plan[list[Violation]]:
    run, violations = context.run, list(_find_unwritten_sizes(context))
    wide_point_shaders: list[Shader] = [
        shader
        for shader, _ in context.list_point_shaders()
        if may_exceed_point_size(shader, run.device.max_point_size)
    ]
    if wide_point_shaders and context.has_image_difference:
        rerun = yield from run.rerun_on_device(copy.replace(run.device, max_point_size=HOST_MAX_POINT_SIZE))
        if not run.compare_images(rerun).matches and run.has_same_calls(rerun):
            location = (
                wide_point_shaders[0].source,
                wide_point_shaders[0].get_offset(find_point_size_writes(wide_point_shaders[0])[-1]),
            )
            limit = "The largest point", int(run.device.max_point_size)
            violations.append(
                Violation(
                    "Points are drawn smaller than gl_PointSize asks.", 0, glsl_position=location, limit=limit
                )
            )
    return violations
