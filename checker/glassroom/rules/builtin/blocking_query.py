"""The program asks WebGL the same blocking question frame after frame.

Calls are queued for another process, and return at once. `getError`, `finish`, `checkFramebufferStatus`
and the `get…Parameter` family need an answer, so each may empty the queue and wait for a round trip. Some
browsers cache some answers, and none promises to. Polling a fence, a query or a parallel compile is free.
"""

from collections.abc import Iterator

from ...gl.call_formatting import format_call
from ...gl.stalls import STALL_PATTERN, classify_stall
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import build_frame_loop, build_sample
from ..violations import Violation

_QUERY = 'if (gl.getError()) console.error("Something failed.");'
RULE = Rule(
    "blocking-query",
    "warning",
    __doc__,
    lesson="05-readback",
    advice="Ask once in set-up and keep the answer, or keep the check for debugging only.",
    bad_example=build_sample(draw=build_frame_loop(_QUERY)),
    good_example=build_sample(_QUERY, draw=build_frame_loop("")),
    role="cost",
)


@RULE.register_visitor
class QueryStallTracker(RecurringCallTracker):
    method_pattern = STALL_PATTERN

    def visit_call(self, call: Call, gl: State) -> None:
        if classify_stall(call, gl) == "query":
            self.record_call((call.name, *call.args), call, format_call(gl, call))

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_recurring_calls():
            yield recurring_call.create_violation(
                f"{recurring_call.payload} waits for an answer {recurring_call.rate_text}.",
                subject=recurring_call.payload.partition("(")[0],
            )
