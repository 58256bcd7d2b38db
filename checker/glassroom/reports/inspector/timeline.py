"""The timeline view: each frame's draw calls, stalls and uploads, in call order."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from ...common.text import format_count
from ...gl.formats import format_bytes
from ...gl.replay import Replay
from ...gl.stalls import classify_stall
from ...gl.state import State
from ...gl.uploads import UPLOAD_PATTERN, count_uploaded_bytes
from ...recording import Call, trace_events
from .limits import DisplayLimits, format_frame_range

SLOT_COUNT = 160  # The horizontal resolution of a strip. Calls in the same slot share a marker.
_LANES = {"note": (1, 10), "warn": (12, 9), "bad": (0, 22)}  # (top, height) for draws, uploads, stalls.


@dataclass
class TimelineRow:
    """The consecutive frames `first` to `last`, which have the same signature. The counts are per frame."""

    first: int
    last: int
    call_count: int
    draws: int
    stalls: int
    uploaded_bytes: int
    lanes: list[tuple[str, str]] | None  # A tone and an SVG path.

    @property
    def label(self) -> str:
        return format_frame_range(self.first, self.last)

    def get_signature(self) -> object:
        return not self.first, self.call_count, self.draws, self.stalls, self.uploaded_bytes, self.lanes


@dataclass
class CallSite:
    """The stalls or uploads of one method at one source location."""

    name: str
    is_stall: bool
    call_index: int
    setup_count: int = 0
    frame_call_count: int = 0
    uploaded_bytes: int = 0


@dataclass
class TimelineView:
    summary: str
    rows: list[TimelineRow]
    sites: list[CallSite]
    truncation_notes: list[str]
    slot_count: int = SLOT_COUNT

    def merge_sites(self, get_location: Callable[[int], str], limits: DisplayLimits) -> None:
        """Merge the sites that have the same method and location, even if their stacks differ."""
        merged_sites: dict[tuple[str, str], CallSite] = {}
        for site in self.sites:
            if (
                first := merged_sites.setdefault((site.name, get_location(site.call_index)), site)
            ) is not site:
                first.setup_count += site.setup_count
                first.frame_call_count += site.frame_call_count
                first.uploaded_bytes += site.uploaded_bytes
        sites = sorted(
            merged_sites.values(),
            key=lambda s: (not s.frame_call_count, not s.is_stall, -s.frame_call_count, -s.uploaded_bytes),
        )
        self.sites = sites[: limits.max_rows]
        if len(sites) > limits.max_rows:
            self.truncation_notes.append(
                f"Only {limits.max_rows} of the {len(sites):,} places that stall or upload are shown."
            )


def _format_svg_path(slots: set[int], top: int, height: int) -> str:
    runs = (
        [slot for _, slot in run]
        for _, run in groupby(enumerate(sorted(slots)), lambda pair: pair[1] - pair[0])
    )
    return "".join(f"M{run[0]} {top}h{len(run)}v{height}h-{len(run)}z" for run in runs)


class TimelineVisitor:
    """Builds the `TimelineView`. Counts come from `full_replay`, so they are complete beyond `max_calls`."""

    def __init__(self, full_replay: Replay, limits: DisplayLimits) -> None:
        self._full_replay, self._limits = full_replay, limits
        self._frame_start_indices = {
            event.frame_index: event.call_index
            for event in full_replay.recording.get_events(trace_events.FrameStart)
        }
        self._occupied_slots: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
        self._sites: dict[tuple[str, object], CallSite] = {}
        self._strips: dict[object, list[tuple[str, str]]] = {}
        self._last_site_by_method: dict[str, CallSite] = {}

    def _add_marker(self, call: Call, frame_index: int, tone: str) -> None:
        offset, call_count = (
            call.index - self._frame_start_indices.get(frame_index, 0),
            self._full_replay.frames.call_counts.get(frame_index, 1),
        )
        left = offset * SLOT_COUNT // call_count
        width = min(4, max(1, SLOT_COUNT // call_count - 1))
        self._occupied_slots[frame_index, tone].update(range(left, left + width))

    def visit_draw(self, call: Call, frame_index: int) -> None:
        self._add_marker(call, frame_index, "note")

    def visit_call(self, call: Call, gl: State, frame_index: int) -> None:
        """Record `call` if it uploads data or stalls."""
        is_upload = bool(re.match(UPLOAD_PATTERN, call.name))
        size = count_uploaded_bytes(gl, call) if is_upload else 0
        if not (size if is_upload else classify_stall(call, gl)):
            return
        self._add_marker(call, frame_index, "warn" if is_upload else "bad")
        recording = self._full_replay.recording
        stack = recording.get_stack(call.index)
        # A call without a stack is attributed to the most recent site of its method.
        site = None if stack else self._last_site_by_method.get(call.name)
        site = site or self._sites.setdefault(
            (call.name, stack), CallSite(call.raw_name, not is_upload, call.index)
        )
        self._last_site_by_method[call.name] = site
        is_setup = frame_index < max(self._full_replay.setup_end, 1)
        site.frame_call_count += not is_setup
        site.setup_count += is_setup
        site.uploaded_bytes += size

    def _build_row(self, frame_index: int, call_count: int) -> TimelineRow:
        """A frame beyond `max_calls` reuses the strip of an earlier frame with the same methods and counts."""
        full_replay, start = self._full_replay, self._frame_start_indices[frame_index]
        counts = (
            full_replay.draws[frame_index],
            full_replay.stalls.get(frame_index, Counter()).total(),
            full_replay.uploads[frame_index],
        )
        signature = full_replay.recording.compute_signature(start, start + call_count), counts
        if start + call_count <= self._limits.max_calls:
            self._strips[signature] = [
                (tone, _format_svg_path(self._occupied_slots[frame_index, tone], *lane))
                for tone, lane in _LANES.items()
            ]
        return TimelineRow(frame_index, frame_index, call_count, *counts, self._strips.get(signature))

    def build_view(self) -> TimelineView:
        full_replay, limits, rows, truncation_notes = self._full_replay, self._limits, list[TimelineRow](), []
        for frame_index, call_count in full_replay.frames.call_counts.items():
            row = self._build_row(frame_index, call_count)
            if rows and rows[-1].last == frame_index - 1 and rows[-1].get_signature() == row.get_signature():
                rows[-1].last = frame_index
            else:
                rows.append(row)
        if len(rows) > limits.max_rows:
            truncation_notes.append(f"Frames after {rows[limits.max_rows - 1].last} are not shown.")
        if full_replay.recording.call_count > limits.max_calls:
            truncation_notes.append(
                f"Only the first {limits.max_calls:,} of {full_replay.recording.call_count:,} calls "
                "are traced to lines. Each frame's figures are complete."
            )
        frame_rows = [row for row in rows if row.last > full_replay.setup_end]
        summarized_rows = frame_rows or rows
        summary = (
            f"{format_count(max((row.draws for row in summarized_rows), default=0), 'draw')}, "
            f"{format_count(max((row.stalls for row in summarized_rows), default=0), 'stall')} and "
            f"{format_bytes(max((row.uploaded_bytes for row in summarized_rows), default=0))} uploaded"
            + (" in a frame, at most" if frame_rows else ", all in set-up")
        )
        return TimelineView(summary, rows[: limits.max_rows], list(self._sites.values()), truncation_notes)
