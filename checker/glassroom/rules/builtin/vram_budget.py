"""The program holds more video memory than its window justifies.

No browser says how much there is, but devices with more pixels tend to have more. So the budget is a
number of bytes for each device pixel of an 800×600 window. The estimate counts buffers, every mip level,
samples and the drawing buffer, pads three channels to four, and rounds depth up to 4 bytes.
"""

from collections.abc import Iterator

from ...gl.formats import format_bytes
from ..api import Rule, Threshold
from ..context import RunEndEvent
from ..helpers.samples import build_sample
from ..violations import Violation

_ALLOCATE = """for (let i = 0; i < 3; i++) {{
  kit.texture(gl, gl.LINEAR);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, {0}, {0});
}}"""
RULE = Rule(
    "vram-budget",
    "warning",
    __doc__,
    lesson="08-memory",
    advice="Size resources to the screen, compress them, and delete those that are not in view.",
    bad_example=build_sample(_ALLOCATE.format(4096), version=2),
    good_example=build_sample(_ALLOCATE.format(1024), version=2),
    role="cost",
    thresholds={"bytes-per-pixel": Threshold(256, "for each device pixel of the window")},
)
WINDOW_CSS_PIXELS = 800 * 600


@RULE.register_handler(RunEndEvent)
def check_memory_budget(event: RunEndEvent) -> Iterator[Violation]:
    run, contexts = event.run, event.replay.contexts.values()
    pixel_count, max_bytes_per_pixel = (
        WINDOW_CSS_PIXELS * run.device.pixel_ratio**2,
        RULE.get_threshold(run, "bytes-per-pixel"),
    )
    byte_count = event.replay.peak_memory + sum(gl.drawing_buffer_bytes for gl in contexts)
    if byte_count > pixel_count * max_bytes_per_pixel:
        message = (
            f"It holds about {format_bytes(byte_count)}: {byte_count / pixel_count:,.0f} bytes for each device pixel, "
            f"against a budget of {max_bytes_per_pixel:g}."
        )
        largest_resource = max(
            (resource for gl in contexts for resource in gl.objects.values()),
            key=lambda resource: resource.bytes,
            default=None,
        )
        if largest_resource and largest_resource.bytes:
            message += (
                f" The largest object is {largest_resource.label}, at {format_bytes(largest_resource.bytes)}."
            )
        yield Violation(
            message, largest_resource.allocation_index if largest_resource else 0, subject="memory"
        )
