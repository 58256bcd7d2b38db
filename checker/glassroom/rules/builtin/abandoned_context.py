"""Contexts that the program has finished with pile up.

A browser keeps about 16 for a page (Chromium keeps 4 for a Worker), and then takes the oldest away,
whether it is in use or not. One that is merely dropped counts until the
garbage collector gets to it.
"""

from collections.abc import Iterator

from ...gl.state import State
from ...recording import Call, trace_events
from ..api import Rule, Threshold
from ..helpers.samples import build_sample
from ..violations import Violation
from ..visitors import CallVisitor

_PROBE_CONTEXTS = """for (let i = 0; i < 3; i++) {{
  const probe = document.createElement("canvas").getContext("webgl");
  probe.getExtension("OES_texture_float");{}
}}"""
RULE = Rule(
    "abandoned-context",
    "warning",
    __doc__,
    lesson="08-memory",
    advice="Reuse one context, or release each with WEBGL_lose_context when it is done.",
    bad_example=build_sample(_PROBE_CONTEXTS.format("")),
    good_example=build_sample(
        _PROBE_CONTEXTS.format('\n  probe.getExtension("WEBGL_lose_context").loseContext();')
    ),
    role="cost",
    thresholds={
        "hidden": Threshold(3, "unused contexts whose canvas is not on show"),
        "idle": Threshold(10, "or unused contexts of any kind"),
    },
)


@RULE.register_visitor
class ContextUsageVisitor(CallVisitor):
    method_pattern, visits_every_frame = "getContext$|loseContext|clear$", True

    def initialize_state(self) -> None:
        self.creation_call_indices: dict[int, int] = {}  # By context, until it is released.
        self.last_clear_frames: dict[int, int] = {}

    def visit_call(self, call: Call, gl: State) -> None:
        if call.name == "getContext":
            self.creation_call_indices[call.context] = call.index
        elif call.name == "clear":
            self.last_clear_frames[call.context] = gl.frame_index
        else:
            self.creation_call_indices.pop(call.context, None)

    def iter_violations(self) -> Iterator[Violation]:
        active_frames = self.replay.frames.active_frames
        min_recent_frame = active_frames[-2:][0] if active_frames else 1
        last_use_maps = self.replay.last_draw_frames, self.last_clear_frames
        idle_contexts = [
            context
            for context in self.creation_call_indices
            if all(last_frames.get(context, 0) < min_recent_frame for last_frames in last_use_maps)
        ]
        visible_contexts = {
            trace_event.context
            for trace_event in self.run.recording.get_events(trace_events.CanvasLayout)
            if trace_event.width
        }
        hidden_contexts = [context for context in idle_contexts if context not in visible_contexts]
        for contexts, threshold_name in ((hidden_contexts, "hidden"), (idle_contexts, "idle")):
            if contexts and len(contexts) >= RULE.get_threshold(self.run, threshold_name):
                message = (
                    f"{len(contexts)} contexts are no longer used "
                    "and were never released; browsers keep about 16."
                )
                yield Violation(
                    message, self.creation_call_indices[contexts[-1]], subject="contexts", count=len(contexts)
                )
                return
