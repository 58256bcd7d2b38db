"""The size of each drawing buffer, and of the area in device pixels on which it is displayed."""

from collections.abc import Iterator
from typing import NamedTuple

from ...recording import trace_events
from ..context import RunEndEvent


class CanvasSizes(NamedTuple):
    buffer_size: tuple[int, int]
    screen_size: tuple[int, int]
    resize_call_index: int

    def __str__(self) -> str:
        return "The drawing buffer is {}×{}, and is shown on {}×{} device pixels".format(
            *self.buffer_size, *self.screen_size
        )


def iter_canvas_sizes(event: RunEndEvent) -> Iterator[CanvasSizes]:
    for screen in event.run.recording.get_events(trace_events.CanvasLayout):
        gl = event.replay.contexts[screen.context]
        if (
            screen.width
            and screen.height
            and not screen.lost
            and screen.context in event.replay.last_draw_frames
        ):
            yield CanvasSizes(gl.size, (screen.width, screen.height), gl.resize_call_index)
