"""The context is made with `alpha: false`.

Some systems have no drawing buffer without alpha, so the browser keeps one with it and has to hold that
channel at 1 through every clear and draw. That is worth it only if blending reads destination alpha.
"""

from collections import Counter
from collections.abc import Iterator

from ...gl.draws import DRAW_PATTERN
from ...gl.enums import GL
from ...gl.state import State
from ...recording import Call, trace_events
from ..api import Rule, Threshold
from ..helpers.samples import build_sample
from ..violations import Violation
from ..visitors import CallVisitor

RULE = Rule(
    "alpha-false",
    "hint",
    __doc__,
    lesson="09-canvas",
    advice="Leave alpha on, and clear and draw with an alpha of 1.",
    bad_example=build_sample().replace('"webgl"', '"webgl", { alpha: false }'),
    good_example=build_sample(),
    role="cost",
    needs_visitor=lambda run: (
        not all(
            trace_event.buffers.alpha for trace_event in run.recording.get_events(trace_events.ContextCreated)
        )
    ),
    thresholds={
        "draws": Threshold(1, "draw calls that blend with destination alpha, which justify the option")
    },
)
_DESTINATION_ALPHA_FACTORS = {GL.DST_ALPHA, GL.ONE_MINUS_DST_ALPHA, GL.SRC_ALPHA_SATURATE}


def _reads_destination_alpha(gl: State) -> bool:
    """Return whether a draw call's color depends on the drawing buffer's alpha."""
    color_factors = gl.settings.get("blendFunc", ())[:2]
    is_blending = gl.draw_framebuffer is None and GL.BLEND in gl.enabled
    return is_blending and not _DESTINATION_ALPHA_FACTORS.isdisjoint(color_factors)


@RULE.register_visitor
class OpaqueContextVisitor(CallVisitor):
    method_pattern, visits_every_frame = f"getContext$|{DRAW_PATTERN}", True

    def initialize_state(self) -> None:
        # Both by context.
        self.creation_call_indices: dict[int, int] = {}
        self.destination_alpha_draw_counts: Counter[int] = Counter()

    def visit_call(self, call: Call, gl: State) -> None:
        if call.name != "getContext":
            self.destination_alpha_draw_counts[call.context] += _reads_destination_alpha(gl)
        elif not gl.drawing_buffer.alpha:
            self.creation_call_indices[call.context] = call.index

    def iter_violations(self) -> Iterator[Violation]:
        min_draw_count = RULE.get_threshold(self.run, "draws")
        for context, call_index in self.creation_call_indices.items():
            if (
                context in self.replay.last_draw_frames
                and self.destination_alpha_draw_counts[context] < min_draw_count
            ):
                message = "The drawing buffer has no alpha, which some systems have to emulate."
                yield Violation(message, call_index)
