"""A draw of no vertices, or of no instances.

It costs a call and draws nothing. Often a count was taken before the data was there.
"""

from collections.abc import Iterator

from ...gl.draws import get_draw_range
from ...gl.events import DrawEvent
from ..api import Rule
from ..helpers.samples import build_sample
from ..violations import Violation

RULE = Rule(
    "empty-draw",
    "hint",
    __doc__,
    lesson="00-start",
    advice="Check the count, or skip the draw when it is zero.",
    bad_example=build_sample(draw="gl.drawArrays(gl.TRIANGLE_STRIP, 4, 0);"),
    good_example=build_sample(),
)


@RULE.register_handler(DrawEvent)
def check_draw_counts(event: DrawEvent) -> Iterator[Violation]:
    draw_extent = get_draw_range(event.call)
    if draw_extent and 0 in (draw_extent.count, draw_extent.instances):
        empty_quantity = "vertices" if draw_extent.count == 0 else "instances"
        yield Violation(f"{event.call.raw_name} draws 0 {empty_quantity}.", event.call.index)
