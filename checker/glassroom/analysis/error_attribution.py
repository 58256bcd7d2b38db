"""A run records GL errors per frame. Decide whether to rerun it, to attribute them to their calls."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from ..execution.run import Run
from ..gl.cascading_errors import may_raise_cascading_error
from ..gl.events import CallEvent, GlErrorEvent
from ..gl.replay import Replay
from ..recording import Recording, trace_events
from ..rules.registry import get_handlers

MAX_PROBED_CALLS = 30_000  # Calling getError after a call costs about 0.3 ms.
MAX_PROBED_FRAMES = 4


def _get_unattributed_errors(recording: Recording) -> dict[int, set[int]]:
    """Return the codes of the errors whose call is unknown, by frame index."""
    codes_by_frame: defaultdict[int, set[int]] = defaultdict(set)
    for error in recording.get_events(trace_events.GlError):
        if not error.is_exact:
            codes_by_frame[error.frame_index].add(error.code)
    return codes_by_frame


def select_frames_to_probe(recording: Recording) -> tuple[int, ...]:
    """Select the first frame with each set of errors and call count, up to MAX_PROBED_CALLS and MAX_PROBED_FRAMES."""
    frame_starts = [event.call_index for event in recording.get_events(trace_events.FrameStart)] + [
        recording.call_count
    ]
    frames_by_signature: dict[Hashable, int] = {}
    probed_call_count = 0
    for frame_index, error_codes in _get_unattributed_errors(recording).items():
        call_count = frame_starts[frame_index + 1] - frame_starts[frame_index]
        signature = call_count, frozenset(error_codes)
        if signature not in frames_by_signature and (
            not frames_by_signature or probed_call_count + call_count <= MAX_PROBED_CALLS
        ):
            frames_by_signature[signature], probed_call_count = frame_index, probed_call_count + call_count
    return tuple(frames_by_signature.values())[:MAX_PROBED_FRAMES]


def _has_cause_violation(run: Run, error_event: GlErrorEvent) -> bool:
    handlers = get_handlers(run.program.skipped_rule_ids, GlErrorEvent, error_event.call.name)
    return any(any(handler(error_event)) for rule, handler in handlers if rule.role == "cause")


def may_have_independent_errors(run: Run, frame_indices: Sequence[int], first_cause_index: int) -> bool:
    """Whether the errors in `frame_indices` could be anything but cascading errors of known causes.

    They could if one precedes `first_cause_index`, if no call in its frame uses an object that a failure left
    invalid, or if a `cause` rule would report one of the frame's calls, supposing that it raised the error.
    """
    if any(
        not error.is_exact and error.call_index <= first_cause_index
        for error in run.recording.get_events(trace_events.GlError)
    ):
        return True
    codes_by_frame = {
        frame_index: error_codes
        for frame_index, error_codes in _get_unattributed_errors(run.recording).items()
        if frame_index in frame_indices
    }
    unexplained = {
        (frame_index, code) for frame_index, error_codes in codes_by_frame.items() for code in error_codes
    }
    replay, last_frame_index = Replay(run.recording), max(frame_indices)
    for event in replay.iter_events(lambda _: True):
        if replay.frame_index > last_frame_index:
            break
        for code in codes_by_frame.get(replay.frame_index, ()) if isinstance(event, CallEvent) else ():
            if _has_cause_violation(run, GlErrorEvent(event.call, event.gl, code)):
                return True
            if may_raise_cascading_error(event.gl, event.call, code):
                unexplained.discard((replay.frame_index, code))
    return bool(unexplained)
