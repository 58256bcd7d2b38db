"""Work that belongs in set-up is done again in every frame.

Looking up a location or an extension searches by name, compiling and linking take milliseconds, and an
upload copies its data to another process. None of them needs repeating while its result stays the same.
"""

from collections import Counter
from collections.abc import Hashable, Iterator

from ...gl.formats import format_bytes
from ...gl.objects import Buffer, Texture
from ...gl.state import State
from ...gl.uploads import UPLOAD_PATTERN, count_uploaded_bytes
from ...recording import Array, Call, Handle, trace_events
from ..api import Rule, Threshold
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import build_frame_loop, build_sample
from ..violations import Violation

_FADE_SHADER = "uniform float fade; void main() { gl_FragColor = vec4(uv * fade, 0, 1); }"
_GET_LOCATION = 'gl.getUniformLocation(program, "fade")'
RULE = Rule(
    "per-frame-setup",
    "warning",
    __doc__,
    lesson="06-batching",
    advice="Do it once, before the frames start or when its input changes, and keep the result.",
    bad_example=build_sample(
        "",
        _FADE_SHADER,
        build_frame_loop(
            "gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);", f"gl.uniform1f({_GET_LOCATION}, time / 99);"
        ),
    ),
    good_example=build_sample(
        f"const fade = {_GET_LOCATION};",
        _FADE_SHADER,
        build_frame_loop("gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);", "gl.uniform1f(fade, time / 99);"),
    ),
    role="cost",
    thresholds={"bytes": Threshold(1024, "unchanged bytes in a frame; fewer are only a hint")},
)
_LOOKUPS = (
    "get(Uniform|Attrib|FragData)Location|getUniformBlockIndex|getActive|getExtension|getSupportedExtensions"
)


@RULE.register_visitor
class RepeatedSetupTracker(RecurringCallTracker):
    method_pattern, visits_every_frame = f"{_LOOKUPS}|linkProgram|{UPLOAD_PATTERN}", True

    def initialize_state(self) -> None:
        self.link_requests = {
            link.call_index: link.request for link in self.run.recording.get_events(trace_events.Link)
        }
        self.first_frames: dict[Hashable, int] = {}  # By lookup or link.
        self.frame = 0  # The last frame with an upload, to which `current_uploads` belongs.
        self.current_uploads, self.previous_uploads = set[Hashable](), set[Hashable]()
        self.unchanged_bytes: Counter[tuple[str, int]] = Counter()  # By method and frame.

    def _is_repeated(self, key: Hashable) -> bool:
        return self.first_frames.setdefault(key, self.replay.frame_index) < self.replay.frame_index

    def visit_call(self, call: Call, gl: State) -> None:
        if call.name == "linkProgram":
            if self._is_repeated(self.link_requests.get(call.index) or call.index):
                self.record_call("link", call, "The same shaders are linked again")
        elif call.name.startswith("get"):
            if self._is_repeated((call.context, call.name, *call.args)):
                self.record_call(call.name, call, f"{call.raw_name} looks up the same thing again")
        elif target := (gl.get_bound_buffer if call.name.startswith("buffer") else gl.get_bound_texture)(
            call.args[0]
        ):
            self._visit_upload(call, gl, target)

    def _visit_upload(self, call: Call, gl: State, target: Buffer | Texture) -> None:
        region = call.name, *(value for value in call.args if not isinstance(value, Array | Handle))
        is_overwritten = target.rendered if isinstance(target, Texture) else target.gpu_write_index
        if gl.upload_digest is None or is_overwritten or not gl.frame_index:
            return
        if gl.frame_index != self.frame:
            self.frame, self.previous_uploads, self.current_uploads = (
                gl.frame_index,
                self.current_uploads,
                set(),
            )
        self.current_uploads.add((region, gl.upload_digest))
        if (region, gl.upload_digest) in self.previous_uploads:
            self.unchanged_bytes[call.name, gl.frame_index] += count_uploaded_bytes(gl, call)
            self.record_call(
                call.name, call, f"{call.raw_name} uploads the last frame's data again, as to {target.label},"
            )

    def iter_violations(self) -> Iterator[Violation]:
        for recurring_call in self.iter_recurring_calls():
            byte_count = max(
                self.unchanged_bytes.get((str(recurring_call.key), frame), -1)
                for frame in recurring_call.counts_by_frame
            )
            if byte_count < 0:
                yield recurring_call.create_violation(f"{recurring_call.payload} {recurring_call.rate_text}.")
            else:
                is_small = byte_count < RULE.get_threshold(self.run, "bytes")
                yield recurring_call.create_violation(
                    f"{recurring_call.payload} {recurring_call.rate_text}: {format_bytes(byte_count)}.",
                    severity="hint" if is_small else None,
                )
