"""Replay a recording without the calls that cannot produce a new violation.

Sampled frames (gl/frame_sampling.py) are replayed in full. In the others, two kinds of call are skipped:

- Uniform values are not part of the state, so only the first assignment and suspect ones are replayed.
- A *transition* is a draw call and the calls since the previous one. If it only binds objects and sets state, it
  maps one snapshot of bindings to another. It is cached if it produced no violation, and the cache is valid until
  an object changes.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from ..recording import Recording
from ..recording.calls import CallColumns, Mask
from .draws import DRAW_PATTERN
from .events import Event
from .replay import MethodInfo, Replay
from .settings import SETTING_PATTERN, UNIFORM_PATTERN
from .state import Bindings, State

_UNIFORM_VALUE_PATTERN = f"(?!uniform1i){UNIFORM_PATTERN}"  # uniform1i may set a sampler's unit.
# Unless they increment the revision, `State.snapshot_bindings` captures the whole effect of repeating these calls.
_CACHEABLE_PATTERN = (
    rf"{DRAW_PATTERN}|bind(?!Attrib)|useProgram|activeTexture|(en|dis)able"
    rf"|({SETTING_PATTERN})$|vertexAttrib|uniform1i"
)
MIN_UNSAMPLED_CALLS = 200  # Fewer calls are faster to replay than to filter.
_MAX_CACHED_TRANSITIONS = 20_000  # Per context.


@dataclass(slots=True, eq=False)
class _StateNode:
    bindings: Bindings
    tests_depth: bool
    transitions: dict[bytes, _StateNode] = field(default_factory=dict)  # By `CallColumns.pack_spans` key.


class _TransitionCache:
    """The cached transitions of one revision of a context."""

    def __init__(self, gl: State) -> None:
        self.gl, self.revision, self.transition_count = gl, gl.revision, 0
        self._nodes: dict[Bindings, _StateNode] = {}

    def is_valid_for(self, gl: State) -> bool:
        is_full = max(self.transition_count, len(self._nodes)) > _MAX_CACHED_TRANSITIONS
        return gl is self.gl and gl.revision == self.revision and not is_full

    def get_current_node(self) -> _StateNode:
        bindings = self.gl.snapshot_bindings()
        return self._nodes.setdefault(bindings, _StateNode(bindings, self.gl.tests_canvas_depth))


class MemoizedReplayer:
    """`apply_rules` receives each replayed event, and returns whether it found a violation.

    Call listeners are not invoked for cached transitions, each of which follows a draw call in the same frame and
    context. Listeners and `CallEvent` handlers also miss reassignments of a uniform, unless an argument is invalid
    or a zero matrix.
    """

    def __init__(
        self, replay: Replay, get_method: Callable[[str], MethodInfo], apply_rules: Callable[[Event], bool]
    ) -> None:
        self._replay, self._get_method, self._apply_rules = replay, get_method, apply_rules
        self._caches: dict[int, _TransitionCache] = {}  # By context.

    def run_replay(self) -> None:
        for calls in self._replay.recording.iter_columns():
            is_sampled = self._replay.frames.get_sampled_mask(calls.indices)
            if np.count_nonzero(~is_sampled) < MIN_UNSAMPLED_CALLS:
                self._replay_range(calls, 0, len(calls))
                continue
            required = is_sampled | self._find_calls_with_events(calls) | self._find_suspect_calls(calls)
            sets_uniform = calls.match_name(_UNIFORM_VALUE_PATTERN)
            kept = required | ~sets_uniform | _find_first_assignments(calls, sets_uniform)
            self._replay_transitions(calls.filter_calls(kept), required[kept])

    def _replay_range(self, calls: CallColumns, start: int, end: int) -> bool:
        """Return whether any call produced a violation."""
        return (
            sum(map(self._apply_rules, self._replay.replay_calls(calls.decode(start, end), self._get_method)))
            > 0
        )

    def _find_calls_with_events(self, calls: CallColumns) -> Mask:
        events, start, mask = self._replay.trace_events, int(calls.indices[0]), np.zeros(len(calls), bool)
        first, last = (
            bisect_left(events, call_index, key=attrgetter("call_index"))
            for call_index in (start, start + len(calls))
        )
        mask[[event.call_index - start for event in events[first:last]]] = True
        return mask

    def _find_suspect_calls(self, calls: CallColumns) -> Mask:
        has_surplus = calls.argument_counts > calls.map_raw_names(
            lambda name: self._get_method(name).max_argument_count
        )
        return (
            calls.has_invalid_argument
            | has_surplus
            | (calls.match_name("uniformMatrix") & calls.has_zero_array_argument())
        )

    def _replay_transitions(self, calls: CallColumns, required: Mask) -> None:
        """Replay the transitions that contain a `required` or uncacheable call, and use the cache for the others."""
        watched = calls.map_raw_names(lambda raw_name: self._get_method(raw_name).watched) > 0
        required = required | watched | calls.has_array_argument() | ~calls.match_name(_CACHEABLE_PATTERN)
        required[:1] = True  # A cacheable span must follow a draw call in the same context.
        required[1:] |= calls.contexts[1:] != calls.contexts[:-1]
        boundaries = np.concatenate(([0], np.flatnonzero(calls.match_name(DRAW_PATTERN)) + 1))
        is_cacheable = np.diff(np.concatenate(([0], np.cumsum(required)))[boundaries]) == 0
        spans = np.flatnonzero(np.diff(is_cacheable, prepend=False, append=False)).reshape(-1, 2)
        replayed_count = 0
        if len(spans):
            keys, starts = calls.pack_spans(boundaries), boundaries.tolist()
            for first, last in spans.tolist():
                self._replay_range(calls, replayed_count, starts[first])
                self._replay_cacheable(calls, keys[first:last], starts[first : last + 1])
                replayed_count = starts[last]
        self._replay_range(calls, replayed_count, len(calls))

    def _get_cache(self, context: int) -> _TransitionCache:
        gl = self._replay.contexts[context]
        if context not in self._caches or not self._caches[context].is_valid_for(gl):
            self._caches[context] = _TransitionCache(gl)
        return self._caches[context]

    def _replay_cacheable(self, calls: CallColumns, keys: list[bytes], boundaries: list[int]) -> None:
        context, index = calls.contexts.item(boundaries[0]), 0
        cache = self._get_cache(context)
        node = cache.get_current_node()
        while True:
            node, index = self._follow_cached_transitions(calls, keys, boundaries, cache.gl, node, index)
            if index == len(keys):
                return
            has_violation = self._replay_range(calls, boundaries[index], boundaries[index + 1])
            previous_node, unchanged = node, cache.is_valid_for(cache.gl)
            cache = self._get_cache(context)
            node = cache.get_current_node()
            if unchanged and not has_violation:
                previous_node.transitions[keys[index]] = node
                cache.transition_count += 1
            index += 1

    def _follow_cached_transitions(
        self,
        calls: CallColumns,
        keys: list[bytes],
        boundaries: list[int],
        gl: State,
        node: _StateNode,
        first: int,
    ) -> tuple[_StateNode, int]:
        """Follow cached transitions from index `first`, and update the state and statistics to where they end."""
        index, last_depth_draw, replay = first, 0, self._replay
        while index < len(keys) and (next_node := node.transitions.get(keys[index])):
            node, index = next_node, index + 1
            if node.tests_depth:
                last_depth_draw = index
        if index > first:
            gl.restore_bindings(node.bindings)
            replay.draws[replay.frame_index] += index - first
            replay.last_draw_index = calls.indices.item(boundaries[index] - 1)
            if last_depth_draw:
                replay.last_depth_draw_index = calls.indices.item(boundaries[last_depth_draw] - 1)
        return node, index


def _find_first_assignments(calls: CallColumns, sets_uniform: Mask) -> Mask:
    """Return a mask of the first call in `sets_uniform` for each location and context."""
    rows, first = np.flatnonzero(sets_uniform), np.zeros(len(calls), bool)
    locations = calls.get_first_handles()[rows].astype(np.int64) + (calls.contexts[rows] << 40)
    first[rows[np.unique(locations, return_index=True)[1]]] = True
    return first


def replay_memoized(recording: Recording) -> Replay:
    """Return a completed replay, without applying any rule."""
    replay = Replay(recording)
    MemoizedReplayer(replay, replay.create_method_lookup(lambda _: False), lambda _: False).run_replay()
    return replay
