"""An exception or a rejected promise that nothing caught.

Whatever came after it never ran. If it happens on some devices only, look for a value that is null
there, such as the result of `getExtension`.
"""

from collections.abc import Iterator

from ...recording import trace_events
from ..api import Rule, RuleTag
from ..context import RunEndEvent
from ..helpers.samples import build_sample
from ..helpers.skipped_rendering import lacks_required_webgl_version
from ..violations import Violation

RULE = Rule(
    "script-error",
    "error",
    __doc__,
    lesson="00-start",
    advice="Fix this first: nothing after it ran.",
    bad_example=build_sample("gl.clearColour(0, 0, 0, 1);"),
    good_example=build_sample("gl.clearColor(0, 0, 0, 1);"),
    role="symptom",
    tags=(RuleTag.UNCAUGHT_EXCEPTION,),
)


@RULE.register_handler(RunEndEvent)
def report_uncaught_exceptions(event: RunEndEvent) -> Iterator[Violation]:
    recording = event.run.recording
    if lacks_required_webgl_version(recording) and not recording.get_events(trace_events.CanvasCapture):
        return  # The no-fallback rule reports this case.
    logs = [
        trace_event.log
        for trace_event in recording.events
        if isinstance(trace_event, trace_events.Compile | trace_events.Link) and not trace_event.ok
    ]
    status_query_indices = set(event.replay.status_query_indices.values())
    for exception in recording.get_events(trace_events.UncaughtException):
        # An exception that follows a failed status query reports the shader error, and is no second fault.
        follows_status_query = any(
            exception.call_index - distance in status_query_indices for distance in range(1, 9)
        )
        if not (
            logs
            and (
                follows_status_query or any(log.strip() and log.strip() in exception.message for log in logs)
            )
        ):
            yield Violation(
                f"Uncaught {exception.message.removeprefix('Uncaught ')}",
                exception.call_index,
                stack=exception.stack,
            )
