"""The inspector of the desktop's run: a frame timeline, the state at each draw call, and memory by resource."""

import re
from dataclasses import dataclass

from ...analysis.pipeline import ProgramAnalysis
from ...common.run_status import RunStatus
from ...execution.plan import Plan
from ...gl.events import CallEvent, DrawEvent
from ...gl.replay import Replay
from ...gl.stalls import STALL_PATTERN
from ...gl.uploads import UPLOAD_PATTERN
from ...recording import Recording
from ...sources.locations import SourceLocation
from .limits import CELL_LIMITS, MAX_TRACED_RESOURCES, PAGE_LIMITS, DisplayLimits
from .memory import MemoryView, build_memory_view, list_resources_by_size
from .states import StateView, StateVisitor
from .timeline import TimelineView, TimelineVisitor

_UPLOAD_OR_STALL = re.compile(f"{UPLOAD_PATTERN}|{STALL_PATTERN}")
_UNIFORM_SETTER = re.compile(r"uniform(Matrix)?\d")


@dataclass
class LocationLabel:
    line: int | None
    excerpt: str
    text: str
    title: str


@dataclass
class Inspection:
    timeline: TimelineView
    states: StateView
    memory: MemoryView
    locations: dict[int, LocationLabel]  # By call index, for the calls whose stack was recorded.


def _build_call_views(analysis: ProgramAnalysis, limits: DisplayLimits) -> tuple[TimelineView, StateView]:
    desktop = analysis.runs["desktop"]
    replay = Replay(desktop.run.recording)
    timeline, states = TimelineVisitor(desktop.replay, limits), StateVisitor(desktop.replay, limits)
    for event in replay.iter_events(
        lambda method: bool(_UPLOAD_OR_STALL.match(method) or _UNIFORM_SETTER.match(method))
    ):
        if event.call.index >= limits.max_calls:
            break
        if isinstance(event, DrawEvent):
            timeline.visit_draw(event.call, replay.frame_index)
            states.visit_draw(event, replay.frame_index)
        elif isinstance(event, CallEvent):
            if event.call.name.startswith("uniform"):
                states.visit_uniform(event.call, event.gl)
            else:
                timeline.visit_call(event.call, event.gl, replay.frame_index)
    return timeline.build_view(), states.build_view()


def _create_location_label(location: SourceLocation) -> LocationLabel:
    def get_basename(name: str) -> str:
        return re.split(r"[/\\]", name)[-1]

    position = f"{location.file}:{location.line}" if location.line else location.file
    excerpt = location.get_excerpt(location.line) if location.line else ""
    library = f", inside {get_basename(location.library)}" if location.library else ""
    return LocationLabel(
        location.line, excerpt, get_basename(position) + library, f"{position}\n{excerpt}".strip()
    )


def _list_call_indices(timeline: TimelineView, states: StateView) -> list[int]:
    return [site.call_index for site in timeline.sites] + [
        d.call_index for frame in states.frames for d in frame.draws
    ]


def _build_inspection(
    analysis: ProgramAnalysis,
    call_views: tuple[TimelineView, StateView],
    traced_recording: Recording,
    limits: DisplayLimits,
) -> Inspection:
    sources = analysis.program.sources
    recording, labels_by_stack = analysis.runs["desktop"].run.recording, dict[str, LocationLabel]()

    def get_label(call_index: int) -> LocationLabel | None:
        stack = recording.get_stack(call_index) or traced_recording.get_stack(call_index)
        if stack and stack not in labels_by_stack:
            labels_by_stack[stack] = _create_location_label(sources.locate_stack(stack))
        return labels_by_stack[stack] if stack else None

    def get_title(call_index: int) -> str:
        return location.title if (location := get_label(call_index)) else ""

    timeline, states = call_views
    timeline.merge_sites(get_title, limits)
    memory = build_memory_view(analysis, get_title, limits)
    call_indices = (*_list_call_indices(timeline, states), *(row.call_index for row in memory.rows))
    return Inspection(
        timeline,
        states,
        memory,
        {call_index: location for call_index in call_indices if (location := get_label(call_index))},
    )


def inspect_cell(analysis: ProgramAnalysis) -> Inspection | None:
    """Inspect without a rerun, so a call whose stack was not recorded has no location."""
    recording = analysis.runs["desktop"].run.recording
    return (
        _build_inspection(analysis, _build_call_views(analysis, CELL_LIMITS), recording, CELL_LIMITS)
        if recording.call_count
        else None
    )


def inspect_page(analysis: ProgramAnalysis) -> Plan[Inspection | None]:
    """Inspect, and rerun on the desktop if a call that is shown has no recorded stack."""
    desktop = analysis.runs["desktop"]
    run, traced_recording = desktop.run, desktop.run.recording
    if not traced_recording.call_count:
        return None
    call_views = _build_call_views(analysis, PAGE_LIMITS)
    shown_indices = (
        *_list_call_indices(*call_views),
        *(
            resource.creation_index
            for resource in list_resources_by_size(desktop.replay)[:MAX_TRACED_RESOURCES]
        ),
    )
    if traced_recording.end.status == RunStatus.FINISHED and (
        call_indices := tuple(
            call_index for call_index in shown_indices if traced_recording.get_stack(call_index) is None
        )
    ):
        traced_recording = (
            yield from run.record_rerun(run.compiler, {"probe_call_indices": call_indices})
        ).recording
    return _build_inspection(analysis, call_views, traced_recording, PAGE_LIMITS)
