"""Distinguish a program that skips rendering on purpose from one that fails."""

import re

from ...recording import Recording, trace_events
from ...recording.images import is_blank
from ..context import RuleContext


def lacks_required_webgl_version(recording: Recording) -> bool:
    """Return whether a context request failed, and no fallback to WebGL 1 ended in a TypeError or ReferenceError."""
    has_script_error = any(
        re.search("TypeError|ReferenceError", trace_event.message)
        for trace_event in recording.get_events(trace_events.UncaughtException)
    )
    return bool(recording.get_events(trace_events.ContextCreationFailed)) and not (
        has_script_error and recording.get_events(trace_events.ContextCreated)
    )


def has_skipped_rendering(context: RuleContext) -> bool:
    """Return whether the program drew nothing, and threw no exception other than for a missing WebGL version."""
    run = context.run
    is_empty = not context.replay.draws and all(is_blank(screenshots[-1]) for screenshots in run.screenshots)
    return is_empty and not (
        run.recording.get_events(trace_events.UncaughtException)
        and not lacks_required_webgl_version(run.recording)
    )
