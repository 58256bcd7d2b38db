"""Apply a recording's calls to the state, and yield the events that rules handle."""

import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

from ..recording import Call, Recording, trace_events
from ..recording.calls import strip_extension_suffix
from .changes import StateChange, find_state_change
from .draws import DRAW_PATTERN
from .enums import to_integer
from .events import CallEvent, DrawEvent, Event, GlErrorEvent, InvalidArgumentEvent, LimitExceededEvent
from .run_statistics import OBSERVED_METHODS, RunStatistics
from .stalls import STALL_PATTERN
from .state import State
from .uploads import UPLOAD_PATTERN

CallListener = Callable[[Call, State], None]
_ROLES = {"draw": DRAW_PATTERN, "upload": UPLOAD_PATTERN, "stall": STALL_PATTERN}
_OPTIONAL_ARGUMENTS = (
    r"uniform.*v$|(tex|compressedTex)(Sub)?Image|buffer(Sub)?Data|getBufferSubData|readPixels|clearBuffer.*v$"
    r"|(bind|delete|is)VertexArray"  # Chromium declares the extension's one argument optional.
)
_UNLIMITED_ARGUMENTS = 99


@cache
def takes_optional_arguments(method: str) -> bool:
    return bool(re.match(_OPTIONAL_ARGUMENTS, method))


@cache
def _get_role(method: str) -> str:
    return next((role for role, pattern in _ROLES.items() if re.match(pattern, method)), "")


@dataclass(slots=True)
class MethodInfo:
    """How a replay handles the calls of one method."""

    role: str
    change: StateChange | None
    arity: int
    max_argument_count: int
    observed: bool
    watched: bool
    listeners: Sequence[CallListener]
    sampled_listeners: Sequence[CallListener]  # Replaces `listeners` in a sampled frame.


class Replay(RunStatistics):
    """A single pass over a recording. Afterwards its attributes describe the whole run."""

    def __init__(self, recording: Recording) -> None:
        super().__init__(recording)
        self.animating = False  # Whether this is a requestAnimationFrame callback.
        self._is_sampled_frame = True
        self.trace_events = sorted(recording.events, key=attrgetter("call_index"))
        self._remaining_events = iter(self.trace_events)
        self._next_event = next(self._remaining_events, None)

    def create_method_lookup(
        self,
        is_watched: Callable[[str], bool],
        get_listeners: Callable[[str, bool], Sequence[CallListener]] = lambda *_: (),
    ) -> Callable[[str], MethodInfo]:
        """Return a cached lookup by raw method name.

        A `CallEvent` is yielded only if `is_watched(name)`, since a page makes millions of calls.
        `get_listeners(name, is_sampled)` returns a method's listeners for sampled or unsampled frames.
        """
        arities = {event.name: event.arity for event in self.recording.get_events(trace_events.MethodArity)}

        @cache
        def get_method(raw_name: str) -> MethodInfo:
            name, arity = strip_extension_suffix(raw_name), arities.get(raw_name, _UNLIMITED_ARGUMENTS)
            return MethodInfo(
                role=_get_role(name),
                change=find_state_change(name),
                arity=arity,
                max_argument_count=_UNLIMITED_ARGUMENTS if takes_optional_arguments(name) else arity,
                observed=name in OBSERVED_METHODS,
                watched=is_watched(name),
                listeners=get_listeners(name, False),
                sampled_listeners=get_listeners(name, True),
            )

        return get_method

    def iter_events(self, is_watched: Callable[[str], bool]) -> Iterator[Event]:
        """Yield the events of every call. `MemoizedReplayer` is much faster, but omits repeated calls."""
        return self.replay_calls(self.recording.iter_calls(), self.create_method_lookup(is_watched))

    def replay_calls(self, calls: Iterable[Call], get_method: Callable[[str], MethodInfo]) -> Iterator[Event]:
        for call in calls:
            method = get_method(call.raw_name)
            if method.observed:
                self.observe_call(call)
            has_events = self._next_event is not None and self._next_event.call_index <= call.index
            if has_events and (yield from self._apply_trace_events(call)):
                continue
            gl = self.contexts[call.context]
            for listener in method.sampled_listeners if self._is_sampled_frame else method.listeners:
                listener(call, gl)
            if method.watched:
                yield CallEvent(call, gl)
            if call.has_invalid_argument or len(call.args) > method.max_argument_count:
                yield InvalidArgumentEvent(call, gl, method.arity)
            if method.change:
                previous_memory = gl.memory
                method.change(gl, call)
                if gl.memory > previous_memory:
                    self.count_memory()
            if method.role == "draw":
                mode = to_integer(call.args[0])
                self.count_draw(gl, call, mode)
                yield DrawEvent(call, gl, mode)
                if gl.program:
                    gl.program.drawn = True
            elif method.role == "upload":
                self.count_upload(gl, call)
            elif method.role == "stall":
                self.count_stall(gl, call)
            if has_events:
                gl.clear_call_data()

    def _apply_trace_events(self, call: Call) -> Generator[Event, None, bool]:
        """Apply the trace events up to `call`, and return whether `call` failed."""
        gl, failed = self.contexts[call.context], False
        while (event := self._next_event) and event.call_index <= call.index:
            self._next_event = next(self._remaining_events, None)
            match event:
                case trace_events.UploadDigest():
                    gl.upload_digest = event.digest
                case trace_events.FrameStart():
                    self.frame_index, self.animating = event.frame_index, False
                    self._is_sampled_frame = event.frame_index in self.frames.weights
                    for context in self.contexts.values():
                        context.frame_index = event.frame_index
                case trace_events.ContextRestored():
                    lost = self.contexts[event.context]
                    self.contexts[event.context] = State(
                        lost.version,
                        lost.drawing_buffer,
                        lost.frame_index,
                        size=lost.size,
                        viewport=(0, 0, *lost.size),
                    )
                    gl = self.contexts[call.context]
                case trace_events.DrawingBufferSize():
                    gl.size = event.width, event.height
                case trace_events.AnimationFrameStart():
                    self.animating = True
                case trace_events.ImageSource():
                    gl.image_source = event
                case trace_events.IndexData():
                    gl.index_data = self.recording.get_blob(event.blob)
                case trace_events.ListArgument():
                    gl.list_argument = event.values
                case trace_events.Link():
                    gl.apply_link(event)
                case trace_events.LimitExceeded():
                    failed |= bool(event.code)
                    yield LimitExceededEvent(call, gl, event)
                case trace_events.GlError(is_exact=True):
                    failed = True
                    yield GlErrorEvent(call, gl, event.code)
        if failed:
            gl.apply_failed_call(call)
            gl.clear_call_data()
        return failed
