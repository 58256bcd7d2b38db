"""Wide points or lines are drawn in a viewport smaller than its target, with no scissor.

A viewport clips vertices, not pixels. On some drivers a wide point at its edge spills over into the
view beside it.
"""

from collections.abc import Iterator

from ...gl.enums import GL
from ...gl.events import DrawEvent
from ...glsl.points import may_exceed_point_size
from ..api import Rule
from ..context import RunEndEvent
from ..helpers.samples import build_point_sample
from ..violations import Violation

_HALF = "gl.viewport(0, 0, 160, 200);"
RULE = Rule(
    "missing-scissor",
    "warning",
    __doc__,
    lesson="09-canvas",
    advice="Enable SCISSOR_TEST, and set the scissor to the viewport.",
    bad_example=build_point_sample(_HALF),
    good_example=build_point_sample(_HALF + "\ngl.enable(gl.SCISSOR_TEST);\ngl.scissor(0, 0, 160, 200);"),
)


@RULE.register_handler(DrawEvent)
def check_wide_lines(event: DrawEvent) -> Iterator[Violation]:
    if (
        event.gl.line_width[0] > 1
        and GL.LINES <= event.mode <= GL.LINE_STRIP
        and event.gl.can_draw_outside_viewport
    ):
        yield Violation("Wide lines can spill out of this viewport.", event.call.index)


@RULE.register_handler(RunEndEvent)
def check_wide_points(event: RunEndEvent) -> Iterator[Violation]:
    for shader, point_draws in event.list_point_shaders():
        if point_draws.unclipped_call_index is not None and may_exceed_point_size(shader):
            yield Violation("Wide points can spill out of this viewport.", point_draws.unclipped_call_index)
