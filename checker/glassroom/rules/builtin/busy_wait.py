"""The program polls a fence or a query in a loop, without yielding.

Neither can complete until control has returned to the browser's event loop, so the loop never ends and
the tab hangs. Awaiting a resolved promise does not count, and neither does `finish`. Glassroom lets the
loop out after 1000 polls, in order to report it.
"""

from collections.abc import Hashable, Iterator

from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.polls import POLL_METHODS, is_pending_result
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import DRAW, build_sample
from ..violations import Violation

_WAIT = f"""{DRAW}
const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
gl.flush();
while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED){{}};"""
RULE = Rule(
    "busy-wait",
    "error",
    __doc__,
    lesson="05-readback",
    advice="Poll once, and if it is not done, ask again from a timer or in the next frame.",
    bad_example=build_sample(draw=_WAIT.format(""), version=2),
    good_example=build_sample(draw=_WAIT.format(" await new Promise(requestAnimationFrame)"), version=2),
    thresholds={"polls": Threshold(5, "polls of one object in a row, in one frame")},
)
_MAX_CALLS_BETWEEN_POLLS = 2  # A polling loop may also call flush or getError.


@RULE.register_visitor
class PollTracker(RecurringCallTracker):
    method_pattern, visits_every_frame = POLL_METHODS, True

    def initialize_state(self) -> None:
        # By frame and object: the first poll, and the poll count.
        self.consecutive_polls: dict[Hashable, tuple[Call, int]] = {}
        self.last_poll_index = 0

    def visit_call(self, call: Call, gl: State) -> None:
        if call.index - self.last_poll_index > _MAX_CALLS_BETWEEN_POLLS + 1:
            self.consecutive_polls.clear()
        self.last_poll_index, key = call.index, (gl.frame_index, call.args[0])
        if is_pending_result(call):
            first_poll, count = self.consecutive_polls.get(key, (call, 0))
            self.consecutive_polls[key] = first_poll, count + 1
            if count + 1 == RULE.get_threshold(self.run, "polls"):
                self.record_call(call.raw_name, call)

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_tracked_calls():
            yield recurring_call.create_violation(
                f"{recurring_call.key} is polled over and over in one task, in which its answer cannot change."
            )
