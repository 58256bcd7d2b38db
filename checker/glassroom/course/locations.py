"""Find the line of an answer that best explains an unmet criterion. None of this needs another run."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..analysis.run_analysis import RunAnalysis
from ..devices import Device
from ..devices.capabilities import match_capabilities
from ..execution.run import Run
from ..findings import Finding
from ..gl.events import CallEvent, DrawEvent
from ..gl.replay import Replay
from ..gl.run_statistics import PER_FRAME_MEASURES
from ..gl.stalls import READBACK_PATTERN, STALL_PATTERN, classify_stall
from ..gl.texture_measures import TEXTURE_MEASURES, measure_textures
from ..gl.uploads import UPLOAD_PATTERN, count_uploaded_bytes
from ..recording.images import Difference
from .budgets import Measurement
from .device_sniffing import iter_capability_queries

type Costs = Iterable[tuple[int, int]]  # Call indices, each with its cost.
_COSTLY_METHODS = {
    "stalls": STALL_PATTERN,
    "readbacks": READBACK_PATTERN,
    "uploaded": UPLOAD_PATTERN,
    "frame_uploads": UPLOAD_PATTERN,
    "late_uploads": UPLOAD_PATTERN,
}


class Location(msgspec.Struct, frozen=True):
    """A line of the answer, counted from 1, and its text."""

    line: int
    excerpt: str


def locate_findings(findings: Iterable[Finding]) -> Location | None:
    return next((Location(finding.line, finding.excerpt) for finding in findings if finding.line), None)


def _locate_costs(run: Run, costs: Costs) -> Location | None:
    """Return the line with the highest total cost.

    A call without a stack is attributed to the previous call of the same method that has one.
    """
    cost_by_call, cost_by_stack, stack_by_method = Counter[int](), Counter[str](), dict[str, str]()
    for call_index, cost in costs:
        cost_by_call[call_index] += cost
    for call in run.recording.iter_calls() if cost_by_call else ():
        if stack := run.recording.get_stack(call.index):
            stack_by_method[call.name] = stack
        if cost_by_call[call.index] > 0:
            cost_by_stack[stack_by_method.get(call.name, "")] += cost_by_call[call.index]
    cost_by_line = Counter[Location]()
    for stack, cost in cost_by_stack.items():
        if (source := run.program.sources.locate_stack(stack)).line:
            cost_by_line[Location(source.line, source.get_excerpt(source.line))] += cost
    return max(cost_by_line, key=cost_by_line.__getitem__, default=None)


def locate_last_call(analysis: RunAnalysis) -> Location | None:
    """Return the line of the last draw call, or else of the last WebGL call. `None` if there was no call."""
    last_draw, run = analysis.replay.last_draw_index, analysis.run
    return _locate_costs(run, [(last_draw if last_draw >= 0 else run.recording.call_count - 1, 1)])


def _iter_call_costs(run: Run, measure: str, frame_indices: range | None) -> Costs:
    """Yield each call's contribution to the additive `measure`, in `frame_indices` or else in the whole run."""
    replay = Replay(run.recording)
    pattern = re.compile(_COSTLY_METHODS.get(measure, ""))
    for event in replay.iter_events(lambda method: bool(pattern.match(method))):
        if frame_indices is not None and replay.frame_index >= frame_indices.stop:
            return
        if frame_indices is not None and replay.frame_index < frame_indices.start:
            continue
        match measure, event:
            case ("draws", DrawEvent()) | ("calls", CallEvent()):
                yield event.call.index, 1
            case "stalls" | "readbacks", CallEvent() if classify_stall(event.call, event.gl):
                yield event.call.index, 1
            case "late_uploads", CallEvent() if replay.is_late_upload(event.call):
                yield event.call.index, 1
            case "uploaded" | "frame_uploads", CallEvent():
                yield event.call.index, count_uploaded_bytes(event.gl, event.call)


def _iter_allocations(run: Run) -> Costs:
    """Yield the bytes of video memory that each call allocated."""
    replay, previous_index, previous_bytes = Replay(run.recording), 0, 0
    for event in replay.iter_events(lambda _: True):
        current_bytes = sum(gl.memory for gl in replay.contexts.values())
        yield previous_index, max(0, current_bytes - previous_bytes)
        previous_index, previous_bytes = event.call.index, current_bytes


def locate_cost(measurement: Measurement) -> Location | None:
    """Return the call site that contributes most to the measured value."""
    run, replay, measure = measurement.run, measurement.replay, measurement.measure
    contexts = replay.contexts.values()
    match measure:
        case "memory":
            costs = _iter_allocations(run)
        case "objects":
            costs = (
                (resource.creation_index, 1)
                for gl in contexts
                for resource in gl.objects.values()
                if not resource.deleted
            )
        case _ if measure in TEXTURE_MEASURES:
            sizes = measure_textures(contexts)[measure]
            # Weighted by total size, so that a truncated mip chain outranks a small texture that needs none.
            costs = ((texture.allocation_index, size * texture.bytes) for texture, size in sizes.items())
        case "pixels":
            costs = ((gl.resize_call_index, gl.size[0] * gl.size[1]) for gl in contexts)
        case _:
            frame_indices = replay.find_peak(measure)[1] if measure in PER_FRAME_MEASURES else None
            costs = _iter_call_costs(run, measure, frame_indices)
    return _locate_costs(run, (cost for cost in costs if cost[0] not in measurement.exempt_costs))


def _score_viewport(wrong_pixels: NDArray[np.bool_], viewport: tuple[int, ...]) -> float:
    """The score is highest for a viewport that covers all of `wrong_pixels` and few other pixels."""
    x, y, width, height = viewport
    covered = wrong_pixels[::-1][max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
    return int(np.count_nonzero(covered)) ** 2 / max(covered.size, 1)


def locate_wrong_draw(analysis: RunAnalysis, difference: Difference) -> Location | None:
    """Return the last draw call to the canvas among those whose viewport best fits the wrong pixels."""
    if difference.mismatch_mask is None:
        return None
    last_draw_by_viewport = {
        event.gl.viewport: event.call.index
        for event in Replay(analysis.run.recording).iter_events(lambda _: False)
        if isinstance(event, DrawEvent) and event.gl.draw_framebuffer is None
    }
    ranked_draws = sorted(
        (_score_viewport(difference.mismatch_mask, viewport), call_index)
        for viewport, call_index in last_draw_by_viewport.items()
    )
    return _locate_costs(analysis.run, [(call_index, 1) for _, call_index in ranked_draws[-1:]])


def locate_unrelated_query(run: Run, desktop: Device, patterns: Sequence[str]) -> Location | None:
    """Return the first query of a capability that does not match `patterns`."""
    relevant = match_capabilities(patterns, (desktop, run.device))
    for capability, call_index in iter_capability_queries(run, desktop):
        if capability in relevant:
            continue
        if call_index is not None:
            return _locate_costs(run, [(call_index, 1)])
        lines = enumerate(run.program.script.code.split("\n") if run.program.script else (), 1)
        for line_number, text in lines:
            if "devicePixel" in text.partition("//")[0]:
                return Location(line_number, text.strip()[:200])
    return None


def locate_webgl2_request(run: Run) -> Location | None:
    calls = run.recording.iter_calls("getContext")
    return _locate_costs(run, ((call.index, 1) for call in calls if "webgl2" in call.args))
