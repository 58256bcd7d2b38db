"""The headless host: runs jobs in Chromium, in a child process."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from tempfile import gettempdir
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from ..common.active_time import get_suspended_seconds
from ..common.child_process import ChildExitedError
from ..common.errors import GlassroomError
from ..common.run_status import RunStatus
from ..execution.completion import get_end_status
from ..execution.job import Job
from ..execution.limits import LOAD_TIMEOUT_SECONDS
from ..recording import Recording, read_recording
from ..recording.format import MAX_RECORDING_BYTES, create_aborted_recording
from ..recording.spool import Spool
from ..recording.trace_events import DriverRequest
from ..runtime import build_sandbox_page
from .capacity import OUT_OF_MEMORY_DETAIL
from .cgroups import get_oom_kill_count
from .process import BrowserProcess, RunAbortedError, acquire_process
from .renderers import DEFAULT_RENDERER, RENDERERS

START_TIMEOUT_SECONDS, MAX_START_MEMORY = 90, 4 << 30
GRACE_PERIOD_SECONDS = 10  # The sandbox page enforces a script's timeout. This covers a hung browser.
MAX_SCRIPT_MEMORY, MAX_PAGE_MEMORY = 1 << 30, 4 << 30
logger = logging.getLogger(__name__)


def _open_sandbox_page(process: BrowserProcess) -> Callable[[bytes], None]:
    """Start runtime/entry/headless.js, and return a function that submits a job to it.

    The job's recording arrives in `process.replies`.
    """
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    replies = process.replies  # The routes must not reference `process`, whose finalizer holds them.

    def exchange_job(recording: bytes) -> bytes:
        if recording:
            replies.put(recording)
        return jobs.get()

    def handle_disconnect(_: bytes) -> bytes:
        replies.put(ChildExitedError())
        return b""

    routes = {
        "": lambda _: build_sandbox_page().encode(),
        "next_job": exchange_job,
        "disconnect": handle_disconnect,
    }
    url = process.exit_stack.enter_context(process.rpc_server.register_routes(routes))
    process.exit_stack.callback(jobs.put, b"")
    process.send(["open_sandbox_page", url])
    try:
        process.wait_for_reply(START_TIMEOUT_SECONDS, MAX_START_MEMORY)
    except RunAbortedError:  # No program has run yet, so this is not a program's timeout.
        raise RunAbortedError(
            RunStatus.HOST_FAULT, "The headless browser did not open the sandbox page."
        ) from None
    return jobs.put


def _run_page(process: BrowserProcess, job: Job, max_cpu_seconds: float | None) -> Spool:
    spool, errors = Spool(), list[Exception]()

    def append_recording(chunks: bytes) -> bytes:
        if len(spool) + len(chunks) > MAX_RECORDING_BYTES:
            errors.append(
                RunAbortedError(
                    RunStatus.TOO_LARGE, f"The recording is larger than {MAX_RECORDING_BYTES / 1e9:g} GB."
                )
            )
        elif not errors:
            try:
                spool.append(chunks)
            except OSError as error:
                errors.append(GlassroomError(f"Cannot write a recording to {gettempdir()}: {error.strerror}"))
        return b"kept"

    def start_recording(chunks: bytes) -> bytes:
        """After a navigation, the new document's recording replaces the previous one."""
        nonlocal spool
        spool = Spool()
        return append_recording(chunks)

    def handle_driver_request(body: bytes) -> bytes:
        if not job.request_handler:
            return b""
        request = msgspec.json.decode(body, type=DriverRequest)
        try:
            return msgspec.json.encode(job.request_handler(request))
        except Exception as error:  # The server's thread would discard it, and the page would seem to fail.
            errors.append(error)
            return b""

    with process.rpc_server.register_routes(
        {
            "start_recording": start_recording,
            "append_recording": append_recording,
            "driver_request": handle_driver_request,
        }
    ) as url:
        job_json = msgspec.json.encode(replace(job, request_handler=None, rpc_url=url)).decode()
        process.send(["run_page", job_json])
        try:
            process.wait_for_reply(job.timeout_seconds, MAX_PAGE_MEMORY, max_cpu_seconds)
        except RunAbortedError as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return spool


class HeadlessHost:
    """Runs one job at a time. The browser starts on first use, and restarts after any run that hung."""

    def __init__(self, renderer: str = DEFAULT_RENDERER) -> None:
        if renderer not in RENDERERS:
            raise GlassroomError(f"There is no renderer '{renderer}'. Choose from {', '.join(RENDERERS)}.")
        self.renderer = renderer
        self._process: BrowserProcess | None = None
        self._submit_job: Callable[[bytes], None] | None = None
        self._start_lock, self._is_shut_down = threading.Lock(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        process, self._process, self._submit_job = self._process, None, None
        if process:
            process.kill()

    def shut_down(self) -> None:
        """Close permanently, from any thread. A run in progress ends with an error."""
        with self._start_lock:
            self._is_shut_down = True
        self.close()

    def start(self) -> BrowserProcess:
        with self._start_lock:
            if self._is_shut_down:
                raise GlassroomError("The headless browser was stopped.")
            process = self._process = self._process or acquire_process(self.renderer)
        try:
            if not process.browser_info:
                logger.info("Starting a headless browser with the renderer %s", self.renderer)
                process.browser_info = process.wait_for_reply(START_TIMEOUT_SECONDS, MAX_START_MEMORY)
                logger.info("Started %(path)s %(version)s (sandboxed: %(sandboxed)s)", process.browser_info)
        except BaseException as error:
            self.close()
            if isinstance(error, RunAbortedError):
                raise GlassroomError("The headless browser did not start. Try `glassroom doctor`.") from None
            raise
        return process

    def get_browser_info(self) -> dict[str, Any]:
        """Return the browser's path and version, whether its sandbox is on, and its WebGL renderer ("" if none)."""
        process = self.start()
        process.send(["get_renderer_name"])
        try:
            return {
                **process.browser_info,
                "renderer": process.wait_for_reply(START_TIMEOUT_SECONDS, MAX_START_MEMORY),
            }
        except RunAbortedError as abort_error:
            self.close()
            raise GlassroomError(
                f"The headless browser started, but does not respond. {abort_error.args[1]}"
            ) from None

    def _record(self, process: BrowserProcess, job: Job) -> bytes | Spool:
        max_cpu_seconds = job.timeout_seconds if job.max_timeout_factor > 1 else None
        job = replace(job, timeout_seconds=job.timeout_seconds * job.max_timeout_factor)
        if not job.script:
            return _run_page(process, job, max_cpu_seconds)
        self._submit_job = self._submit_job or _open_sandbox_page(process)
        self._submit_job(msgspec.json.encode(job))
        recording: bytes = process.wait_for_reply(
            job.timeout_seconds + GRACE_PERIOD_SECONDS, MAX_SCRIPT_MEMORY, max_cpu_seconds
        )
        return recording

    def run(self, job: Job) -> Recording:
        """Run `job` once. execution/completion.py decides whether to retry it."""
        process, suspended_before = self.start(), get_suspended_seconds()
        start_time = time.monotonic()
        try:
            recording = read_recording(self._record(process, job))
        except RunAbortedError as abort_error:
            recording = create_aborted_recording(*abort_error.args)
        except BaseException:
            self.close()  # After an interrupt, the next reply would be matched to the wrong job.
            raise
        has_timed_out = recording.end.status == RunStatus.TIMED_OUT or recording.end.wait_timed_out
        # This process serves a page's files, whose load timeouts keep running while it is suspended.
        suspended_seconds = get_suspended_seconds() - suspended_before
        if (has_timed_out and process.was_stopped) or (
            job.url and suspended_seconds > LOAD_TIMEOUT_SECONDS / 4
        ):
            recording = create_aborted_recording(
                RunStatus.HOST_FAULT, "Glassroom or its browser was suspended during a run. Run it again."
            )
        elif has_timed_out and get_oom_kill_count() > process.initial_oom_kill_count:
            # A killed renderer never replies.
            recording = create_aborted_recording(RunStatus.HOST_FAULT, OUT_OF_MEMORY_DETAIL)
        status, elapsed_seconds = get_end_status(job, recording)[0], time.monotonic() - start_time
        logger.info(
            "Run on %s: %s, %d calls, %.2f s", job.device.name, status, recording.call_count, elapsed_seconds
        )
        if status not in (RunStatus.FINISHED, RunStatus.NOT_LOADED):
            self.close()  # The GPU process may still be busy with what this run queued.
        return recording
