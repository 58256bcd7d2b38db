"""An image, canvas or video is uploaded between two draws of one pipeline.

To convert it, the browser runs a small program of its own, and has to set the current one aside. Between
two draws with the same program and target, that flushes a pipeline that could have kept going. While
things are loading, this is only a hint.
"""

from collections.abc import Hashable, Iterator

from ...gl.draws import DRAW_PATTERN, is_draw
from ...gl.state import State
from ...recording import Call
from ..api import Rule
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import DRAW, TEXTURED, build_frame_loop, build_sample
from ..violations import Violation

_LABEL = """const label = new OffscreenCanvas(8, 8);
const pen = label.getContext("2d");
function repaint(time) {
  pen.fillStyle = `hsl(${time} 80% 50%)`;
  pen.fillRect(0, 0, 8, 8);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, label);
}
kit.texture(gl, gl.LINEAR);
repaint(0);"""
RULE = Rule(
    "mid-frame-upload",
    "warning",
    __doc__,
    lesson="08-memory",
    advice="Upload before the frame's first draw, or where the program changes anyway.",
    bad_example=build_sample(_LABEL, TEXTURED, build_frame_loop(f"repaint(time);\n{DRAW}")),
    good_example=build_sample(_LABEL, TEXTURED, build_frame_loop(f"{DRAW}\n{DRAW}", "repaint(time);")),
    role="cost",
)


@RULE.register_visitor
class MidFrameUploadTracker(RecurringCallTracker):
    method_pattern = f"{DRAW_PATTERN}|tex(Sub)?Image"

    def initialize_state(self) -> None:
        self.pipeline: Hashable = None
        self.pending_upload: tuple[Call, str] | None = None

    def visit_call(self, call: Call, gl: State) -> None:
        if is_draw(call.name):
            pipeline = gl.frame_index, gl.program, gl.draw_framebuffer
            if self.pending_upload and pipeline == self.pipeline:
                self.record_call(self.pending_upload[1], self.pending_upload[0])
            self.pipeline, self.pending_upload = pipeline, None
        elif gl.image_source and gl.image_source.source != "ImageData":
            self.pending_upload = self.pending_upload or (call, gl.image_source.source)

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_tracked_calls():
            article = "a" if str(recurring_call.key).startswith("Video") else "an"
            message = (
                f"This upload from {article} {recurring_call.key} comes between two draws with one program."
            )
            yield recurring_call.create_violation(
                message, severity=None if self.is_recurring(recurring_call) else "hint"
            )
