"""Many small draws in a row could be one.

Each draw costs the CPU validation and a trip through the driver, however little it draws. Draws with one
program, the same textures and the same settings differ only in data, which attributes can carry.
"""

from collections.abc import Iterator

from ...gl.draws import DRAW_PATTERN
from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.batching import BatchTracker
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import build_sample
from ..violations import Violation

_VERTEX = """attribute float shift;
  void main() { uv = corner; gl_Position = vec4(corner * 0.01 + shift, 0, 1); }"""
_SHIFTS = "const shifts = Array.from({ length: 100 }, (_, i) => i / 50 - 1);"
RULE = Rule(
    "unbatched-draws",
    "warning",
    __doc__,
    lesson="06-batching",
    advice="Put them in one buffer and draw once, or draw them as instances.",
    bad_example=build_sample(
        _SHIFTS,
        draw="""const at = gl.getAttribLocation(program, "shift");
for (const shift of shifts) {
  gl.vertexAttrib1f(at, shift);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}""",
        version=2,
        vertex=_VERTEX,
    ),
    good_example=build_sample(
        _SHIFTS,
        draw="""gl.vertexAttribDivisor(kit.attribute(gl, program, "shift", 1, shifts), 1);
gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, shifts.length);""",
        version=2,
        vertex=_VERTEX,
    ),
    role="cost",
    thresholds={
        "draws": Threshold(30, "draws in a frame that could join the one before, for one program"),
        "vertices": Threshold(1000, "the most vertices that a small draw has"),
    },
)


@RULE.register_visitor
class BatchableDrawTracker(RecurringCallTracker):
    method_pattern = DRAW_PATTERN

    def initialize_state(self) -> None:
        self.batch_tracker, self.max_vertices = (
            self.visitors.get_visitor(BatchTracker),
            RULE.get_threshold(self.run, "vertices"),
        )

    def visit_call(self, call: Call, gl: State) -> None:
        if (
            gl.program
            and self.batch_tracker.is_batchable(self.max_vertices)
            and not self.batch_tracker.switched_textures
        ):
            self.record_call(gl.program.label, call)

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_tracked_calls():
            if recurring_call.max_count >= RULE.get_threshold(self.run, "draws"):
                yield recurring_call.create_violation(
                    f"{recurring_call.max_count:,} small draws in a frame, "
                    f"with {recurring_call.key}, differ from the one before "
                    "only in uniforms and vertex data."
                )
