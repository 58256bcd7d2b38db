"""The drawing buffer misses its size in device pixels by a rounding.

Pixel ratios such as 1.25 and 2.625 are common, and CSS sizes need not be whole either. A buffer that is
one pixel out is resampled all over, which blurs it and makes moiré. One that is clearly smaller is taken
to be meant.
"""

import math
from collections.abc import Iterator

from ..api import Rule
from ..context import RunEndEvent
from ..helpers.canvas_sizes import iter_canvas_sizes
from ..helpers.samples import build_sample
from ..violations import Violation

_SIZE = """canvas.width = {}(canvas.clientWidth * devicePixelRatio - 1e-9);
canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
gl.viewport(0, 0, canvas.width, canvas.height);"""
RULE = Rule(
    "fractional-pixel-ratio",
    "hint",
    __doc__,
    lesson="09-canvas",
    advice="Take the size from a ResizeObserver's devicePixelContentBoxSize, and round where there is none.",
    bad_example=build_sample(_SIZE.format("Math.floor")),
    good_example=build_sample(_SIZE.format("Math.round")),
    role="cost",
    example_device="laptop",
)


@RULE.register_handler(RunEndEvent)
def check_size_rounding(event: RunEndEvent) -> Iterator[Violation]:
    for canvas in iter_canvas_sizes(event):
        max_pixel_error = max(
            abs(actual - expected)
            for actual, expected in zip(canvas.buffer_size, canvas.screen_size, strict=True)
        )
        # clientWidth is itself rounded, by up to half a CSS pixel.
        if 0 < max_pixel_error <= math.ceil(event.run.device.pixel_ratio / 2 + 0.5):
            yield Violation(f"{canvas}, so it is resampled.", canvas.resize_call_index, subject="size")
