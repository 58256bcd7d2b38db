"""WebGL objects pile up, or are dropped without being deleted.

The garbage collector sees a handle of a few bytes, not the megabytes behind it, so it is in no hurry.
Growth is confirmed by a longer run, in which loading would have ended. Dropped objects are found by
collecting garbage after the last frame, which is possible for pages only.
"""

from collections import defaultdict
from collections.abc import Iterator

from ...execution.plan import Plan
from ...gl.formats import format_bytes
from ...gl.memoized_replay import replay_memoized
from ...gl.objects import Resource
from ...gl.replay import Replay
from ...gl.run_statistics import MIN_RECURRING_FRAMES
from ...gl.state import State
from ...recording import Handle, trace_events
from ..api import Rule, Threshold
from ..context import RuleContext
from ..helpers.samples import build_frame_loop, build_sample
from ..violations import Violation

_ALLOCATE = "gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, 1, 1);"
_FILL = "gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 1, 1, gl.RED, gl.UNSIGNED_BYTE, Uint8Array.of(time));"
RULE = Rule(
    "leaked-object",
    "warning",
    __doc__,
    lesson="08-memory",
    advice="Make it once and refill it, or delete it as soon as it is replaced.",
    bad_example=build_sample(
        draw=build_frame_loop(f"gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());\n{_ALLOCATE}\n{_FILL}"),
        version=2,
    ),
    good_example=build_sample(
        f"gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());\n{_ALLOCATE}",
        draw=build_frame_loop(_FILL),
        version=2,
    ),
    role="cost",
    thresholds={
        "objects": Threshold(8, "dropped objects of one kind"),
        "bytes": Threshold(1 << 20, "or dropped bytes"),
    },
)
LONG_RUN_FRAMES = 40


def _group_live_resources(replay: Replay) -> dict[str, dict[int, Resource]]:
    resources_by_kind: defaultdict[str, dict[int, Resource]] = defaultdict(dict)
    for gl in replay.contexts.values():
        for handle, resource in gl.objects.items():
            if not resource.deleted:
                resources_by_kind[resource.label.rpartition(" ")[0]][handle] = resource
    return resources_by_kind


def _find_growing_kinds(replay: Replay) -> dict[str, list[Resource]]:
    """Return, by kind, the resources that accumulate throughout the run and that the last frames do not use."""
    active_frames, candidates = replay.frames.active_frames, {}
    for kind, resources in _group_live_resources(replay).items():
        frames = {resource.frame_index for resource in resources.values() if resource.frame_index}
        has_late_creation = (
            len(frames) >= MIN_RECURRING_FRAMES and max(frames) >= active_frames[len(active_frames) * 2 // 3]
        )
        if has_late_creation and max(frames) - min(frames) >= len(active_frames) // 3:
            candidates[kind] = {
                handle: resource for handle, resource in resources.items() if resource.frame_index
            }
    if not candidates:
        return {}
    start_index = replay.recording.call_count - sum(
        replay.frames.call_counts[frame] for frame in active_frames[-2:]
    )
    recent_calls = replay.recording.iter_calls(start=start_index)
    used_handles: set[int] = {value for call in recent_calls for value in call.args if type(value) is Handle}
    used_handles |= {
        handle for gl in replay.contexts.values() for handle in _iter_reachable_handles(gl, used_handles)
    }
    unused_resources = {
        kind: [resource for handle, resource in resources.items() if handle not in used_handles]
        for kind, resources in candidates.items()
    }
    return {
        kind: resources
        for kind, resources in unused_resources.items()
        if len({resource.frame_index for resource in resources}) >= MIN_RECURRING_FRAMES
    }


def _iter_reachable_handles(gl: State, roots: set[int]) -> Iterator[int]:
    """Yield the handles of the resources that are bound, or attached to one that is bound or in `roots`."""
    reachable_resources = set(
        gl.iter_reachable_resources(resource for handle, resource in gl.objects.items() if handle in roots)
    )
    return (handle for handle, resource in gl.objects.items() if resource in reachable_resources)


def _format_total_size(resources: list[Resource]) -> str:
    total = sum(resource.bytes for resource in resources)
    return f" ({format_bytes(total)})" if total else ""


def _find_unreachable_resources(rule_context: RuleContext) -> dict[str, list[Resource]]:
    recording, replay = rule_context.run.recording, rule_context.replay
    unreachable_handles = {
        handle
        for trace_event in recording.get_events(trace_events.UnreachableObjects)
        for handle in trace_event.objects
    }
    released_contexts = rule_context.get_lost_context_ids()
    for context, gl in replay.contexts.items() if unreachable_handles else ():
        unreachable_handles -= (
            gl.objects.keys()
            if context in released_contexts
            else set(_iter_reachable_handles(gl, gl.objects.keys() - unreachable_handles))
        )
    return {
        kind: [resource for handle, resource in resources.items() if handle in unreachable_handles]
        for kind, resources in _group_live_resources(replay).items()
    }


@RULE.register_experiment
def find_leaks(rule_context: RuleContext) -> Plan[list[Violation]]:
    run, violations = rule_context.run, []
    desktop_kinds = (
        {violation.subject for violation in rule_context.desktop_context.violations.get(RULE.id, ())}
        if rule_context.desktop_context
        else set()
    )
    growing = _find_growing_kinds(rule_context.replay)
    if growing.keys() - desktop_kinds and run.job.frame_count < LONG_RUN_FRAMES:
        long_run = yield from run.rerun_with(frame_count=LONG_RUN_FRAMES)
        still_growing = _find_growing_kinds(replay_memoized(long_run.recording))
        growing = {
            kind: resources
            for kind, resources in growing.items()
            if kind in still_growing or kind in desktop_kinds
        }
    if "program" in growing:
        growing.pop("shader", None)  # Leaked programs and their shaders have one cause.
    for kind, resources in growing.items():
        message = (
            f"{kind.capitalize()} objects pile up: frames left "
            f"{len(resources):,}{_format_total_size(resources)} undeleted."
        )
        violations.append(
            Violation(
                message, resources[len(resources) // 2].creation_index, subject=kind, count=len(resources)
            )
        )
    for kind, resources in _find_unreachable_resources(rule_context).items():
        is_large = sum(resource.bytes for resource in resources) >= RULE.get_threshold(run, "bytes")
        if (
            kind not in growing
            and resources
            and (is_large or len(resources) >= RULE.get_threshold(run, "objects"))
        ):
            description = f"{len(resources):,} {kind} objects" if len(resources) > 1 else resources[0].label
            message = (
                "JavaScript can no longer reach "
                f"{description}{_format_total_size(resources)}, which it never deleted."
            )
            violations.append(
                Violation(
                    message,
                    max(resources, key=lambda resource: resource.bytes).creation_index,
                    subject=kind,
                    count=len(resources),
                )
            )
    return violations
