"""The memory view: estimated GPU memory by resource, with the location of each resource's creation."""

from collections.abc import Callable
from dataclasses import dataclass

from ...analysis.pipeline import ProgramAnalysis
from ...common.text import format_count
from ...gl.enums import GL, get_enum_name
from ...gl.formats import format_bytes
from ...gl.objects import Image, Renderbuffer, Resource, Texture
from ...gl.replay import Replay
from ...recording import trace_events
from .limits import DisplayLimits


@dataclass
class MemoryRow:
    """One resource, or several with the same description that were created on one line."""

    label: str
    description: str
    call_index: int
    size: int


@dataclass
class MemoryView:
    summary: str
    total_bytes: int
    rows: list[MemoryRow]
    other_devices_summary: str
    truncation_notes: list[str]


def _describe_image(image: Image) -> str:
    depth = f"×{image.depth}" if image.depth > 1 else ""
    type_ = f" {get_enum_name(image.type)}" if image.type not in (0, GL.UNSIGNED_BYTE) else ""
    samples = f", {image.samples} samples" if image.samples > 1 else ""
    return f"{image.width}×{image.height}{depth} {get_enum_name(image.format)}{type_}{samples}"


def describe_resource(resource: Resource) -> str:
    if isinstance(resource, Renderbuffer):
        return _describe_image(resource.image) if resource.image else "no storage"
    if not isinstance(resource, Texture):
        return f"{format_bytes(resource.bytes)} of data"
    if not resource.base:
        return "no image"
    level_count = len({level for _, level in resource.images})
    return (
        _describe_image(resource.base)
        + ", cube map" * (len(resource.faces) > 1)
        + f", {level_count} levels" * (level_count > 1)
    )


def _list_live_resources(replay: Replay) -> list[Resource]:
    return [
        resource
        for gl in replay.contexts.values()
        for resource in gl.objects.values()
        if not resource.deleted
    ]


def list_resources_by_size(replay: Replay) -> list[Resource]:
    return sorted(
        (resource for resource in _list_live_resources(replay) if resource.bytes),
        key=lambda resource: -resource.bytes,
    )


def _sum_memory_bytes(replay: Replay) -> int:
    return sum(gl.memory + gl.drawing_buffer_bytes for gl in replay.contexts.values())


def build_memory_view(
    analysis: ProgramAnalysis, get_location: Callable[[int], str], limits: DisplayLimits
) -> MemoryView:
    """`get_location` returns the source location of a call index, or "" if it is unknown."""
    replay = analysis.runs["desktop"].replay
    groups: dict[tuple[type, str, str], list[Resource]] = {}
    last_location_by_kind: dict[tuple[type, str], str] = {}
    for resource in list_resources_by_size(replay):
        # A resource without a stack is grouped with the previous one of the same type and description.
        kind = type(resource), describe_resource(resource)
        location = last_location_by_kind[kind] = get_location(
            resource.creation_index
        ) or last_location_by_kind.get(kind, "")
        groups.setdefault((*kind, location), []).append(resource)
    rows = [
        MemoryRow(
            group[0].label if len(group) == 1 else format_count(len(group), kind.__name__.lower()),
            description + " each" * (len(group) > 1),
            group[0].creation_index,
            sum(resource.bytes for resource in group),
        )
        for (kind, description, _), group in groups.items()
    ]
    for event in replay.recording.get_events(trace_events.ContextCreated):
        gl = replay.contexts[event.context]
        features = [
            feature for feature in ("depth", "stencil", "antialias") if getattr(gl.drawing_buffer, feature)
        ]
        description = ", ".join([f"{gl.size[0]}×{gl.size[1]}", *features])
        rows.append(MemoryRow("drawing buffer", description, event.call_index, gl.drawing_buffer_bytes))
    rows = sorted(rows, key=lambda row: -row.size)[: limits.max_rows]
    total_bytes = _sum_memory_bytes(replay)
    omitted_bytes = total_bytes - sum(row.size for row in rows)
    device_totals = [
        f"{format_bytes(_sum_memory_bytes(run_analysis.replay))} on {device}"
        for device, run_analysis in analysis.runs.items()
        if device != "desktop"
    ]
    return MemoryView(
        f"about {format_bytes(total_bytes)}, with {format_count(len(_list_live_resources(replay)), 'object')} alive",
        total_bytes,
        rows,
        f"In all, {', '.join(device_totals)}." if device_totals else "",
        [f"Smaller objects, with {format_bytes(omitted_bytes)} in all, are not shown."]
        if omitted_bytes > 0
        else [],
    )
