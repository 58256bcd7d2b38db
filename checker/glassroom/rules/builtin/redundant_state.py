"""Calls set what is already set.

WebGL keeps its state between draws and between frames. A call that changes nothing is still validated and
sent to the GPU process, so many of them add up.
"""

from collections import Counter
from collections.abc import Hashable, Iterator

from ...gl.enums import GL, to_integer
from ...gl.objects import Resource
from ...gl.settings import SETTING_PATTERN, UNIFORM_PATTERN, get_stored_values
from ...gl.state import State
from ...recording import Call
from ..api import Rule, Threshold
from ..helpers.recurring_calls import RecurringCallTracker
from ..helpers.samples import build_sample
from ..violations import Violation

RULE = Rule(
    "redundant-state",
    "hint",
    __doc__,
    lesson="06-batching",
    advice="Set it once outside the loop, or remember what is set and skip the call.",
    bad_example=build_sample("for (let i = 0; i < 20; i++) gl.useProgram(program);"),
    good_example=build_sample(),
    role="cost",
    thresholds={"calls": Threshold(10, "such calls in a frame")},
)
_BINDINGS = "useProgram|bind(Buffer|Texture|Framebuffer|Renderbuffer|VertexArray|Sampler)$"


def _list_bound_resources(gl: State, call: Call) -> list[Resource | None]:
    """Return the resources that the binding `call` would replace."""
    target = call.args[0]
    match call.name:
        case "useProgram":
            return [gl.program]
        case "bindVertexArray":
            return [gl.bound_array]
        case "bindBuffer":
            return [gl.get_bound_buffer(target)]
        case "bindTexture":
            return [gl.textures.get((gl.unit, target))]
        case "bindSampler":
            return [gl.samplers.get(to_integer(target))]
        case "bindRenderbuffer":
            return [gl.renderbuffer]
    return [gl.get_bound_framebuffer(target), *([gl.read_framebuffer] if target == GL.FRAMEBUFFER else [])]


@RULE.register_visitor
class RedundantCallTracker(RecurringCallTracker):
    method_pattern = (
        rf"{_BINDINGS}|{SETTING_PATTERN}|(en|dis)able|viewport|activeTexture|{UNIFORM_PATTERN}|texParameter"
    )

    def initialize_state(self) -> None:
        self.uniform_values: dict[Hashable, list[object]] = {}
        self.frame = 0

    def visit_call(self, call: Call, gl: State) -> None:
        if gl.frame_index > self.frame + 1:
            self.uniform_values.clear()  # An unsampled frame may have changed them.
        self.frame = gl.frame_index
        if self._is_redundant(call, gl):
            self.record_call(call.raw_name, call)

    def _is_redundant(self, call: Call, gl: State) -> bool:
        name, args = call.name, call.args
        if name.startswith("uniform"):
            location = gl.find_uniform_location(args[0])
            if not location:
                return False
            # With an offset argument, the digest of the array's prefix does not identify the value.
            is_complete_value = not name.endswith("v") or len(args) == 2 + ("Matrix" in name)
            previous_value, self.uniform_values[location] = self.uniform_values.get(location), args[1:]
            return is_complete_value and previous_value == args[1:]
        if name.startswith(("bind", "use")):
            new_resource = gl.find_resource(
                args[0 if name in ("useProgram", "bindVertexArray") else 1], Resource
            )
            return all(bound_resource is new_resource for bound_resource in _list_bound_resources(gl, call))
        if name in ("enablei", "disablei"):
            return False
        if name in ("enable", "disable"):
            return args[0] != GL.DITHER and (args[0] in gl.enabled) == (name == "enable")
        if name.endswith("VertexAttribArray"):
            attribute = gl.vertex_array.attributes.get(to_integer(args[0]))
            return bool(attribute and attribute.enabled) == name.startswith("en")
        if name == "viewport":
            return gl.viewport == tuple(map(to_integer, args[:4]))
        if name == "activeTexture":
            return gl.unit == to_integer(args[0]) - GL.TEXTURE0
        if name.startswith("texParameter"):
            texture = gl.get_bound_texture(args[0])
            return bool(texture and texture.parameters.get(args[1]) == args[2])
        return get_stored_values(call).items() <= gl.settings.items()

    def iter_violations(self) -> Iterator[Violation]:
        recurring_calls, totals = list(self.iter_tracked_calls()), Counter[int]()
        for recurring_call in recurring_calls:
            totals += recurring_call.counts_by_frame
        min_call_count = RULE.get_threshold(self.run, "calls")
        totals_by_frame = {frame: total for frame, total in totals.items() if total >= min_call_count}
        setup_end = self.replay.setup_end
        if any(frame > setup_end for frame in self.replay.frames.active_frames):
            # Set-up may set default values on purpose, to reach a known state.
            totals_by_frame = {frame: total for frame, total in totals_by_frame.items() if frame > setup_end}
        if totals_by_frame:
            # Prefer a frame after set-up.
            frame = max(totals_by_frame, key=lambda frame: (frame > setup_end, totals_by_frame[frame]))
            ranked_calls = sorted(
                (
                    recurring_call
                    for recurring_call in recurring_calls
                    if recurring_call.counts_by_frame[frame]
                ),
                key=lambda recurring_call: -recurring_call.counts_by_frame[frame],
            )
            summary = ", ".join(
                f"{recurring_call.counts_by_frame[frame]:,} of {recurring_call.key}"
                for recurring_call in ranked_calls[:3]
            )
            scope = "a frame" if frame else "set-up"
            ratio_text = f"{totals_by_frame[frame]:,} of the {self.replay.frames.call_counts[frame]:,}"
            message = f"{ratio_text} calls in {scope} change nothing: {summary}."
            yield Violation(
                message,
                ranked_calls[0].first_call_indices[frame],
                subject="calls",
                count=sum(recurring_call.total_count for recurring_call in recurring_calls),
            )
