"""Determine whether a run can be analyzed, and if not, why."""

from urllib.parse import unquote, urljoin

from ..common.run_status import RunStatus
from ..gl.draws import is_draw
from ..recording import trace_events
from .completion import HOST_FAULT_STATUSES, get_end_status
from .run import Run

# Used if the recording has no detail.
DEFAULT_STATUS_DETAILS = {
    RunStatus.CHECKED: "",
    RunStatus.CRASHED: "The program threw an exception before its first draw call.",
    RunStatus.NO_CONTEXT: "The program never created a WebGL context.",
    RunStatus.NEVER_DREW: "The program made no draw calls.",
    RunStatus.TIMED_OUT: "The program did not finish in {seconds:g} seconds. Look for an infinite loop.",
    RunStatus.TOO_LARGE: "The program exceeded a size limit.",
    RunStatus.CONTEXT_LOST: "The WebGL context was lost and was not restored.",
    RunStatus.NOT_LOADED: "The page did not load.",
    RunStatus.ACTION_FAILED: "A click or resize action failed.",
    RunStatus.NO_WEBGL: "This browser has no WebGL.",
    RunStatus.HOST_FAULT: "The browser failed.",
    RunStatus.NOT_CHECKED: "Glassroom could not check the program.",
}
INCONCLUSIVE_STATUSES = (*HOST_FAULT_STATUSES, RunStatus.NOT_CHECKED)
_MAX_LISTED_FILES = 3
_ROOT_DIRECTORY_HINT = (
    " Only the page's own directory is served, excluding hidden files and symbolic links out of it,"
    " unless --root names a parent directory."
)


def _find_host_limitation(run: Run) -> str | None:
    """Describe a feature or limit of the device that the host lacks, if that affected the program.

    Engines request every extension, so a program that worked without one is still analyzed.
    """
    has_failed = run.count_failures() or not run.screenshots
    for event in run.recording.get_events(trace_events.MissingHostFeature):
        if event.fatal or has_failed:
            return f"This browser lacks {event.feature}, so it cannot emulate {run.device.name}."
    for context in run.recording.get_events(trace_events.ContextCreated):
        device_limits = run.device.get_limits(context.version)
        reduced_limit_names = {name for name, value in context.limits.items() if value != device_limits[name]}
        exceeded_limit_names = [
            event.limit
            for event in run.recording.get_events(trace_events.LimitExceeded)
            if event.requested <= device_limits.get(event.limit, 0)
        ]
        for link in run.recording.get_events(trace_events.Link):
            if (
                reduced_limit_names
                and not link.ok
                and link.request
                and not run.compiler.find_limit_overflows(link.request)
            ):
                exceeded_limit_names += [
                    overflow.limit
                    for overflow in run.compiler.find_limit_overflows(link.request, context.limits)
                ]
        for name in reduced_limit_names.intersection(exceeded_limit_names):
            return f"This browser's {name} is {context.limits[name]}, so it cannot emulate {run.device.name}."
    return None


def _format_load_failures(run: Run) -> str:
    """List the files that failed to load, or return an empty string."""
    failures, sources = run.recording.get_events(trace_events.LoadFailure), run.program.sources
    site_url = urljoin(run.job.url or "", "/")
    is_local = not sources.name.lower().startswith(("http://", "https://"))
    descriptions = [
        f"{unquote(event.url.replace(site_url, '/', 1)) if is_local else event.url} ({event.reason})"
        for event in failures
    ]
    suffix = (
        f", and {len(descriptions) - _MAX_LISTED_FILES} more" if len(descriptions) > _MAX_LISTED_FILES else ""
    )
    text = (
        f"The page could not load {', '.join(descriptions[:_MAX_LISTED_FILES])}{suffix}." if failures else ""
    )
    return (
        text + _ROOT_DIRECTORY_HINT
        if is_local and any(event.url.startswith(site_url) for event in failures)
        else text
    )


def get_status(run: Run, is_desktop: bool = True) -> tuple[RunStatus, str]:
    """Return the status and its detail. Drawing nothing is a status if `is_desktop`, and otherwise a finding."""
    recording = run.recording
    status, detail = get_end_status(run.job, recording)
    status = RunStatus.CHECKED if status == RunStatus.FINISHED else status
    if status == RunStatus.CHECKED:
        if unreadable := run.find_unreadable_shaders():
            event, error = unreadable[0]
            location = run.program.sources.locate_glsl(
                event.request.source, error.offset, recording.get_stack(event.call_index) or ""
            )
            status, detail = (
                RunStatus.NOT_CHECKED,
                f"Glassroom cannot read the shader at line {location.line}: {error}.",
            )
        elif limitation := _find_host_limitation(run):
            status, detail = RunStatus.NOT_CHECKED, limitation
        elif (
            is_desktop
            and not run.screenshots
            and not any(is_draw(event.name) for event in recording.get_events(trace_events.MethodArity))
        ):
            idle_status = (
                RunStatus.NEVER_DREW
                if recording.get_events(trace_events.ContextCreated)
                else RunStatus.NO_CONTEXT
            )
            status = (
                RunStatus.CRASHED if recording.get_events(trace_events.UncaughtException) else idle_status
            )
    detail = detail or DEFAULT_STATUS_DETAILS[status].format(seconds=run.job.timeout_seconds)
    return status, f"{detail} {_format_load_failures(run)}".strip()
