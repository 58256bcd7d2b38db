"""Several links are waited for, on a device that could say when they are done.

With KHR_parallel_shader_compile, COMPLETION_STATUS_KHR answers at once. A program can poll it in each
frame and keep the page alive meanwhile. That does not help where the first frame needs every program.
"""

from collections.abc import Iterator

from ...gl.enums import GL
from ...gl.objects import Program
from ...gl.stalls import STALL_PATTERN, classify_stall
from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import build_link_sample
from ..violations import Violation

_CHECK = "if (!programs.every((program) => gl.getProgramParameter(program, gl.LINK_STATUS))) throw Error();"
_POLL = """const parallel = gl.getExtension("KHR_parallel_shader_compile");
const done = (program) => !parallel || gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR);
while (!programs.every(done)) await new Promise(requestAnimationFrame);
"""
RULE = Rule(
    "blocking-link",
    "hint",
    __doc__,
    lesson="07-shaders",
    advice="Poll COMPLETION_STATUS_KHR in later frames, and ask about a program only once that is true.",
    bad_example=build_link_sample(3, "gl.deleteShader(shader);", at_end=_CHECK),
    good_example=build_link_sample(3, "gl.deleteShader(shader);", at_end=_POLL + _CHECK),
    role="cost",
    thresholds={"links": Threshold(3, "links that are waited for")},
)


@RULE.register_visitor
class LinkStallTracker(RecurringCallTracker):
    method_pattern = STALL_PATTERN

    def initialize_state(self) -> None:
        self.pending_poll_frames: dict[Program, int] = {}  # The frame of each last incomplete poll.

    def visit_call(self, call: Call, gl: State) -> None:
        if not call.args or not (program := gl.find_resource(call.args[0], Program)):
            return
        if classify_stall(call, gl) == "compile":
            self.pending_poll_frames.pop(program, None)
            self.record_call("links", call)
        elif call.args[1:2] == [GL.COMPLETION_STATUS_KHR]:
            # A link completes in the next frame, unless a polling loop blocks this frame until it does.
            if not call.result:
                self.pending_poll_frames[program] = gl.frame_index
            elif self.pending_poll_frames.pop(program, None) == gl.frame_index:
                self.record_call("loops", call)

    def iter_violations(self) -> Iterator[Violation]:
        is_extension_supported = "KHR_parallel_shader_compile" in self.run.device.extensions
        for recurring_call in self.iter_tracked_calls():
            if recurring_call.key == "loops":
                yield recurring_call.create_violation(
                    "COMPLETION_STATUS_KHR is polled in a loop, which blocks the page all the same."
                )
            elif is_extension_supported and recurring_call.total_count >= RULE.get_threshold(
                self.run, "links"
            ):
                yield recurring_call.create_violation(
                    f"{recurring_call.total_count} links block the page, though KHR_parallel_shader_compile is there."
                )
