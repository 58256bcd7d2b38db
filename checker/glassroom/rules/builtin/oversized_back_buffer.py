"""The drawing buffer has more pixels than the screen shows.

Every one of them is shaded, stored and then scaled away. The usual causes are a fixed size, and a pixel
ratio that is assumed or applied twice.
"""

from collections.abc import Iterator

from ..api import Rule, Threshold
from ..context import RunEndEvent
from ..helpers.canvas_sizes import iter_canvas_sizes
from ..helpers.samples import build_sample
from ..violations import Violation

_SIZE = """canvas.width = Math.round(canvas.clientWidth * {0});
canvas.height = Math.round(canvas.clientHeight * {0});
gl.viewport(0, 0, canvas.width, canvas.height);"""
RULE = Rule(
    "oversized-back-buffer",
    "warning",
    __doc__,
    lesson="09-canvas",
    advice="Size the canvas from its CSS size and devicePixelRatio, or smaller.",
    bad_example=build_sample(_SIZE.format("3")),
    good_example=build_sample(_SIZE.format("devicePixelRatio")),
    role="cost",
    thresholds={"times": Threshold(1.5, "pixels drawn for each that is shown")},
)


@RULE.register_handler(RunEndEvent)
def check_buffer_size(event: RunEndEvent) -> Iterator[Violation]:
    for canvas in iter_canvas_sizes(event):
        pixel_count_ratio = (
            canvas.buffer_size[0] * canvas.buffer_size[1] / (canvas.screen_size[0] * canvas.screen_size[1])
        )
        if pixel_count_ratio >= RULE.get_threshold(event.run, "times"):
            yield Violation(
                f"{canvas}: {pixel_count_ratio:.1f} times as many.", canvas.resize_call_index, subject="size"
            )
