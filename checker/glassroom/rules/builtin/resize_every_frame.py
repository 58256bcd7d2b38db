"""The canvas is given a size in every frame.

Setting `width` or `height` may allocate and clear a new drawing buffer, even if the value is the same. A
guard often fails at a fractional pixel ratio: the canvas keeps whole numbers, so it never equals 91.25.
"""

from collections.abc import Iterator

from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import DRAW, build_frame_loop, build_sample
from ..violations import Violation

RULE = Rule(
    "resize-every-frame",
    "warning",
    __doc__,
    lesson="09-canvas",
    advice="Round the size that you want, and set it only when it differs from the canvas's.",
    bad_example=build_sample(draw=build_frame_loop(DRAW, "canvas.width = canvas.clientWidth;")),
    good_example=build_sample(
        draw=build_frame_loop(
            DRAW, "if (canvas.width !== canvas.clientWidth) canvas.width = canvas.clientWidth;"
        )
    ),
    role="cost",
)


@RULE.register_visitor
class ResizeTracker(RecurringCallTracker):
    method_pattern = r"canvas\."

    def visit_call(self, call: Call, gl: State) -> None:
        if (
            call.context not in self.tracked_calls
            or gl.frame_index not in self.tracked_calls[call.context].counts_by_frame
        ):
            self.record_call(call.context, call, call)

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_recurring_calls():
            call = recurring_call.payload
            suffix = ", of which it keeps only the whole part" if type(call.args[0]) is float else ""
            message = f"In every frame, {call.name} is set to {call.args[0]}{suffix}."
            yield recurring_call.create_violation(message, subject="size", argument=(call.name, 0))
