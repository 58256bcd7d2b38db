"""The page loses its context in an unload handler.

Leaving a page frees everything anyway. An `unload` handler keeps the page out of the back-forward cache,
and a page that does come back from that cache finds its context gone.
"""

from collections.abc import Iterator

from ...recording import trace_events
from ..api import Rule
from ..context import RunEndEvent
from ..helpers.samples import build_sample
from ..violations import Violation

RULE = Rule(
    "unload-cleanup",
    "hint",
    __doc__,
    lesson="08-memory",
    advice="Remove the handler. Release a context only while the page goes on without it.",
    bad_example=build_sample(
        'addEventListener("beforeunload", () => gl.getExtension("WEBGL_lose_context").loseContext());'
    ),
    good_example=build_sample(),
    role="cost",
)


@RULE.register_handler(RunEndEvent)
def report_unload_cleanup(event: RunEndEvent) -> Iterator[Violation]:
    for trace_event in event.run.recording.get_events(trace_events.UnloadContextLoss):
        yield Violation(
            "The context is lost on purpose when the page is left.",
            trace_event.call_index,
            stack=trace_event.stack,
        )
