"""The program draws nothing on a device, or needs a WebGL version that the device lacks.

Declining is better than breaking, and can be the right choice. Make sure that the page then says why.
"""

from collections.abc import Iterator

from ...recording import trace_events
from ..api import Rule
from ..context import RuleContext
from ..helpers.samples import DRAW, build_sample
from ..helpers.skipped_rendering import has_skipped_rendering
from ..violations import Violation

RULE = Rule(
    "no-fallback",
    "hint",
    __doc__,
    lesson="03-extensions",
    advice="Draw something simpler there, or tell the visitor why there is no picture.",
    bad_example=build_sample(draw=f"if (gl.getParameter(gl.MAX_TEXTURE_SIZE) >= 8192) {DRAW}"),
    good_example=build_sample(),
    role="last-resort",
)


@RULE.register_fallback
def report_skipped_rendering(context: RuleContext) -> Iterator[Violation]:
    if not has_skipped_rendering(context):
        return
    recording = context.run.recording
    if (
        context_failures := recording.get_events(trace_events.ContextCreationFailed)
    ) and not recording.get_events(trace_events.ContextCreated):
        message = f"The program needs WebGL {context_failures[0].version}, which the device lacks."
        yield Violation(message, context_failures[0].call_index, stack=context_failures[0].stack)
    else:
        query_indices = [call.index for call in recording.iter_calls("getParameter|getExtension")]
        yield Violation("The program declines to draw.", query_indices[-1] if query_indices else 0)
