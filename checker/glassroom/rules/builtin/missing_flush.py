"""The program waits for work, or draws frames, outside requestAnimationFrame and never flushes.

Calls sit in a queue until something sends them. The end of a requestAnimationFrame callback does; the
end of a timer or an event handler need not. A fence that was never sent may never signal.
"""

from collections.abc import Iterator

from ...gl.draws import DRAW_PATTERN, is_draw
from ...gl.enums import GL, to_integer
from ...gl.stalls import classify_stall
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.polls import POLL_METHODS
from ..helpers.recurring_calls import RecurringCall, RecurringCallTracker
from ..helpers.samples import DRAW, build_sample
from ..violations import Violation

RULE = Rule(
    "missing-flush",
    "warning",
    __doc__,
    lesson="05-readback",
    advice="Call gl.flush() after the fence, the query or the frame's last draw, or draw in requestAnimationFrame.",
    bad_example=build_sample(draw=f"setInterval(() => {{\n  {DRAW}\n}}, 16);"),
    good_example=build_sample(draw=f"setInterval(() => {{\n  {DRAW}\n  gl.flush();\n}}, 16);"),
    role="cost",
)


@RULE.register_visitor
class FlushTracker(RecurringCallTracker):
    method_pattern = f"{DRAW_PATTERN}|{POLL_METHODS}|flush|finish|readPixels|fenceSync|endQuery"
    visits_every_frame = True

    def initialize_state(self) -> None:
        # By context: a fenceSync or endQuery, and its frame.
        self.unflushed_syncs: dict[int, tuple[Call, int]] = {}
        # By frame and context: the first one's call index.
        self.unflushed_draws: dict[tuple[int, int], int] = {}

    def visit_call(self, call: Call, gl: State) -> None:
        context = call.context
        if self.replay.animating or _is_flushing_call(call, gl):
            if self.unflushed_syncs or self.unflushed_draws:
                self.unflushed_syncs.pop(context, None)
                self.unflushed_draws.pop((gl.frame_index, context), None)
        elif is_draw(call.name):
            self.unflushed_draws.setdefault((gl.frame_index, context), call.index)
        elif call.name in ("fenceSync", "endQuery"):
            self.unflushed_syncs.setdefault(context, (call, gl.frame_index))
        elif (
            call.name != "readPixels"
            and context in self.unflushed_syncs
            and self.unflushed_syncs[context][1] < gl.frame_index
        ):
            sync_call = self.unflushed_syncs.pop(context)[0]
            self.record_call(sync_call.raw_name, sync_call)

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_tracked_calls():
            yield recurring_call.create_violation(
                f"The program waits on this {recurring_call.key} without having flushed it."
            )
        unflushed_frames = RecurringCall(
            "frames",
            first_call_indices={
                frame: call_index for (frame, _), call_index in self.unflushed_draws.items() if frame
            },
        )
        unflushed_frames.counts_by_frame.update(list(unflushed_frames.first_call_indices))
        unflushed_frames.total_count = len(unflushed_frames.first_call_indices)
        if self.is_recurring(unflushed_frames):
            yield unflushed_frames.create_violation(
                "Frames are drawn outside requestAnimationFrame, and never flushed."
            )


def _is_flushing_call(call: Call, gl: State) -> bool:
    if call.name == "clientWaitSync":
        return bool(to_integer(call.args[1]) & GL.SYNC_FLUSH_COMMANDS_BIT)
    return call.name in ("flush", "finish") or (call.name == "readPixels" and bool(classify_stall(call, gl)))
