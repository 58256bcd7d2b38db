"""Decide whether the program or the host ended a run, and retry the runs that the host may have ended."""

from collections import Counter

from msgspec.structs import replace

from ..common.run_status import RunStatus
from ..devices import load_builtin_device
from ..recording import Recording, trace_events
from ..recording.format import create_aborted_recording
from ..sources.locations import ScriptSource
from .job import Job, Script
from .limits import TOO_MANY_NAVIGATIONS
from .plan import Plan
from .program import Program

MAX_RETRIES = 2
RETRY_TIMEOUT_FACTOR = 4  # See Job.max_timeout_factor.
CALIBRATION_TIMEOUT_SECONDS = 4  # The calibration job takes under 0.5 s in a newly started browser.
HOST_FAULT_STATUSES = (RunStatus.NO_WEBGL, RunStatus.HOST_FAULT)
_MIN_CONTEXT_LIMIT = 4  # The lowest limit that a browser has on a Worker's contexts.
_CALIBRATION_CODE = """const gl = canvas.getContext("webgl2");
const program = kit.program(gl, "attribute vec2 position; void main() { gl_Position = vec4(position, 0, 1); }",
  "void main() { gl_FragColor = vec4(1); }");
kit.attribute(gl, program, "position", 2, kit.quad);
gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);"""
_UNRESPONSIVE_DETAIL = (
    "A run timed out while this machine was overloaded or suspended, which says nothing about the program. "
    "Run it again."
)


def get_end_status(job: Job, recording: Recording) -> tuple[RunStatus, str]:
    """Return the status and detail of `recording.end`, or "host-fault" if the browser lost the context."""
    end = recording.end
    restore_counts = Counter(event.context for event in recording.get_events(trace_events.ContextRestored))
    if (
        end.status == RunStatus.CONTEXT_LOST
        and job.lose_context
        and recording.get_events(trace_events.ContextCreated)
    ):
        # A context that the job lost, and that the program did not have restored, is no host fault.
        has_unrequested_loss = any(
            layout.lost and restore_counts[layout.context] >= job.loss_count
            for layout in recording.get_events(trace_events.CanvasLayout)
        )
    else:
        was_restored = end.status == RunStatus.FINISHED and bool(restore_counts) and not job.lose_context
        has_unrequested_loss = end.status == RunStatus.CONTEXT_LOST or was_restored
    if not has_unrequested_loss or any(recording.iter_calls("loseContext")):
        return end.status, end.detail
    if (context_count := len(recording.get_events(trace_events.ContextCreated))) <= _MIN_CONTEXT_LIMIT:
        return RunStatus.HOST_FAULT, "The browser lost the WebGL context unexpectedly. Run it again."
    detail = (
        f"The program created {context_count} contexts without releasing any, so the browser lost the oldest."
    )
    return end.status, detail if end.status == RunStatus.CONTEXT_LOST else end.detail


def is_complete(job: Job, recording: Recording) -> bool:
    """Whether the run reached the end of its frames, with no context loss that the browser caused."""
    return get_end_status(job, recording)[0] in (RunStatus.FINISHED, RunStatus.CONTEXT_LOST)


def is_program_failure(job: Job, recording: Recording) -> bool:
    """Whether the program itself ended the run early. Only a retry runs a timed-out job exclusively."""
    match recording.end.status:
        case RunStatus.TIMED_OUT:
            return job.exclusive
        case RunStatus.TOO_LARGE:
            return job.exclusive or bool(recording.data)
        case RunStatus.NOT_LOADED:
            return recording.end.detail == TOO_MANY_NAVIGATIONS
        case status:
            return status == RunStatus.ACTION_FAILED


def _has_reached_resource_limit(job: Job, recording: Recording) -> bool:
    """Whether the run reached a limit on real time or memory, as a busy machine can make any program do."""
    end = recording.end
    is_out_of_memory = end.status == RunStatus.TOO_LARGE and not recording.data
    return (
        end.status == RunStatus.TIMED_OUT
        or is_out_of_memory
        or (end.wait_timed_out and not job.expects_wait_timeout)
    )


def _probe_responsiveness() -> Plan[bool]:
    """Run the calibration job exclusively, and return whether it finished within its timeout."""
    program = Program(ScriptSource("calibration", _CALIBRATION_CODE), Script(_CALIBRATION_CODE), frames=1)
    job = program.create_job(load_builtin_device("desktop"))
    (recording,) = yield [replace(job, timeout_seconds=CALIBRATION_TIMEOUT_SECONDS, exclusive=True)]
    return recording.end.status == RunStatus.FINISHED


def run_with_retries(job: Job) -> Plan[tuple[Job, Recording]]:
    """Return a recording of `job` that the machine's load did not affect, and the job that produced it.

    A host fault is retried. A resource limit counts only if an exclusive retry reaches it too, between two
    calibration jobs that both finish in time. After MAX_RETRIES, the recording is empty and not evidence.
    """
    (recording,) = yield [job]
    is_calibrated = False
    for retry_count in range(MAX_RETRIES + 1):
        status, detail = get_end_status(job, recording)
        if status not in HOST_FAULT_STATUSES:
            if not _has_reached_resource_limit(job, recording):
                return job, recording
            if is_calibrated and (yield from _probe_responsiveness()):
                return job, recording
            status, detail = RunStatus.NOT_CHECKED, _UNRESPONSIVE_DETAIL
        if retry_count < MAX_RETRIES:
            is_calibrated = status != RunStatus.NO_WEBGL and (yield from _probe_responsiveness())
            job = replace(job, exclusive=True, max_timeout_factor=RETRY_TIMEOUT_FACTOR)
            (recording,) = yield [job]
    return job, create_aborted_recording(status, detail)
