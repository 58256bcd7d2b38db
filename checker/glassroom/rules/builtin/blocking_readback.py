"""The program waits for the GPU to hand data back, while frames run.

`readPixels` into an array cannot return until everything queued before it has been drawn, and neither
can `getBufferSubData` unless a fence set after the write has signalled. The CPU and the GPU then take
turns instead of working together. Once, or in set-up, or at the end, this is only a hint.
"""

from collections.abc import Iterator

from ...common.text import format_count
from ...gl.stalls import READBACK_PATTERN, classify_stall
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import build_frame_loop, build_sample
from ..violations import Violation

_BUFFER = """const pixel = new Uint8Array(4);
let fence = null;
gl.bindBuffer(gl.PIXEL_PACK_BUFFER, gl.createBuffer());
gl.bufferData(gl.PIXEL_PACK_BUFFER, 4, gl.STREAM_READ);"""
_READ = "gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0);"
_FETCH = "gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixel);"
_DEFERRED_READ = f"""if (!fence) {{
  {_READ}
  fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
}} else if (gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED) {{
  {_FETCH}
  gl.deleteSync(fence);
  fence = null;
}}"""
RULE = Rule(
    "blocking-readback",
    "warning",
    __doc__,
    lesson="05-readback",
    advice="Read into a PIXEL_PACK_BUFFER, set a fence, and fetch the data in a later frame once it has signalled.",
    bad_example=build_sample(_BUFFER, draw=build_frame_loop(f"{_READ}\n{_FETCH}"), version=2),
    good_example=build_sample(_BUFFER, draw=build_frame_loop(_DEFERRED_READ), version=2),
    role="cost",
)
_DESCRIPTIONS = {
    "readPixels": "readPixels into an array",
    "getBufferSubData": "getBufferSubData with no signalled fence",
}


@RULE.register_visitor
class ReadbackTracker(RecurringCallTracker):
    method_pattern, visits_every_frame = READBACK_PATTERN, True

    def visit_call(self, call: Call, gl: State) -> None:
        if classify_stall(call, gl):
            self.record_call(call.name, call)

    def iter_violations(self) -> Iterator[Violation]:
        last_frame, first_frame = max(self.replay.draws, default=0), self.first_frame
        for recurring_call in self.iter_tracked_calls():
            description, frames = (
                _DESCRIPTIONS[str(recurring_call.key)],
                [frame for frame in recurring_call.counts_by_frame if frame >= first_frame],
            )
            # Readbacks in the first frame alone are lazy set-up.
            if (
                len(frames) > 1
                or sum(
                    recurring_call.counts_by_frame[frame]
                    for frame in frames
                    if first_frame < frame < last_frame
                )
                > 1
            ):
                frame_text = f"in {format_count(len(frames), 'frame')}"
                yield recurring_call.create_violation(
                    f"{description} waits for the GPU to finish, up to {recurring_call.rate_text}, {frame_text}."
                )
            else:
                yield recurring_call.create_violation(
                    f"{description} waits for the GPU to finish, though not frame after frame.",
                    severity="hint",
                )
