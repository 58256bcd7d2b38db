"""Record a program on a device, rerunning it until every driver request has its response."""

import copy
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from typing import Unpack

from msgspec.structs import replace

from ..common.run_status import RunStatus
from ..devices import Device
from ..devices.compiler import Compiler, DriverResponse, LinkResponse
from ..glsl import GlslError, Shader
from ..glsl.loops import LOOP_PATTERN
from ..recording import Handle, Recording, Screenshot, trace_events
from ..recording.format import create_aborted_recording
from ..recording.images import (
    DEFAULT_TOLERANCE,
    CanvasScreenshots,
    Difference,
    Tolerance,
    find_first_difference,
)
from ..recording.trace_events import DriverRequest
from .completion import get_end_status, is_complete, is_program_failure, run_with_retries
from .job import Job, JobOverrides
from .plan import IncompleteRunError, Plan
from .program import MAX_SCRIPT_LENGTH, Program

MAX_RUN_COUNT = 8
MAX_SHADER_LITERALS = 8


@dataclass
class Run:
    program: Program
    compiler: Compiler
    job: Job
    recording: Recording

    @property
    def device(self) -> Device:
        return self.job.device

    @cached_property
    def screenshots(self) -> CanvasScreenshots:
        return self.recording.get_screenshots()

    @cached_property
    def driver_requests(self) -> list[DriverRequest]:
        events = (
            event
            for event in self.recording.events
            if isinstance(event, trace_events.Compile | trace_events.Link | trace_events.Decode)
        )
        return list(dict.fromkeys(event.request for event in events if event.request))

    @property
    def skip_after(self) -> int | None:
        """`Job.skip_after` for a rerun: 0 if this recording has a `SteadyFrame` event, otherwise this job's value."""
        return 0 if self.recording.get_events(trace_events.SteadyFrame) else self.job.skip_after

    def get_screenshot(self, capture_index: int) -> Screenshot | None:
        """Return a screenshot of the largest canvas."""
        return self.screenshots[0][capture_index] if self.screenshots else None

    def get_fragment_shader(self, link: trace_events.Link | None) -> Shader | None:
        """Return None if `link` is None, or if the GLSL front end cannot parse its fragment shader."""
        shader = self.compiler.parse_shader(link.request.fragment) if link and link.request else None
        return shader if isinstance(shader, Shader) else None

    def find_unreadable_shaders(self) -> list[tuple[trace_events.Compile, GlslError]]:
        """Return the shaders that the browser compiled but that the GLSL front end cannot parse."""
        results = ((event, self.compiler.parse_shader(event.request)) for event in self.recording.compiles)
        return [(event, result) for event, result in results if event.ok and isinstance(result, GlslError)]

    def compare_images(self, expected: Run) -> Difference:
        tolerance = self.program.tolerances.get(self.device.name, DEFAULT_TOLERANCE)
        return find_first_difference(expected.screenshots, self.screenshots, tolerance)

    def count_failures(self) -> int:
        """Count the distinct GL error codes, the uncaught exceptions, and the failed compiles and links."""
        build_events = (
            event
            for event in self.recording.events
            if isinstance(event, trace_events.Compile | trace_events.Link)
        )
        codes = {event.code for event in self.recording.get_events(trace_events.GlError)}
        return (
            len(codes)
            + len(self.recording.get_events(trace_events.UncaughtException))
            + sum(not event.ok for event in build_events)
        )

    def has_same_images(self, other: Run) -> bool:
        return find_first_difference(
            other.screenshots, self.screenshots, Tolerance(max_mismatch_ratio=0)
        ).matches

    def has_same_calls(self, other: Run) -> bool:
        """Whether both runs made the same calls. Queries are ignored, since engines query every capability."""
        return all(
            call == other_call
            for call, other_call in zip_longest(self._iter_comparable_calls(), other._iter_comparable_calls())
        )

    def _iter_comparable_calls(self) -> Iterator[tuple[str, list[int | str]]]:
        handle_indices: dict[int, int] = {}  # Handles are renumbered, since queries create some.
        for call in self.recording.iter_calls():
            if not call.name.startswith(("get", "is", "check")):
                args = [
                    handle_indices.setdefault(arg, len(handle_indices)) if type(arg) is Handle else repr(arg)
                    for arg in call.args
                ]
                yield call.name, args

    def record_rerun(self, compiler: Compiler, overrides: JobOverrides) -> Plan[Run]:
        """As `rerun_with`, but the result may be incomplete: the caller must report its `get_status`."""
        defaults: JobOverrides = {
            "realm_schedule": self.recording.realm_schedule,
            "skip_after": self.skip_after,
            "expects_wait_timeout": self.recording.end.wait_timed_out,
        }
        scale = overrides.get("frame_count", 0) / self.program.frames
        if scale > 1:  # Limits grow with the frame count.
            job = self.program.create_job(compiler.device)
            defaults["max_calls"] = round(job.max_calls * scale)
            defaults["max_vertices"] = job.max_vertices and round(job.max_vertices * scale)
            defaults["timeout_seconds"] = job.timeout_seconds * scale
        return record_run(self.program, compiler, self.driver_requests, **defaults | overrides)

    def rerun_with(self, compiler: Compiler | None = None, **overrides: Unpack[JobOverrides]) -> Plan[Run]:
        """Run the same program with another compiler, or with `overrides` applied to its job.

        Raises IncompleteRunError unless the result is evidence. An incomplete run is evidence only if the
        program itself ended it, and either did so after `lose_context` or ended this run in the same way.
        """
        rerun = yield from self.record_rerun(compiler or self.compiler, overrides)
        job, recording = rerun.job, rerun.recording
        if is_complete(job, recording):
            return rerun
        status, detail = get_end_status(job, recording)
        detail = detail or f"The rerun's status was {status}."
        if is_program_failure(job, recording):
            if job.lose_context or status == self.recording.end.status:
                return rerun
            if job.frame_count > self.program.frames:
                raise IncompleteRunError(
                    status, f"The program did not complete a run of {job.frame_count} frames. {detail}"
                )
        raise IncompleteRunError(
            RunStatus.NOT_CHECKED, f"A rerun that the check needs did not complete. {detail}"
        )

    def rerun_on_device(self, device: Device) -> Plan[Run]:
        return self.rerun_with(copy.replace(self.compiler, device=device))


def _is_consistent_with_response(run: Run, request: DriverRequest, response: DriverResponse) -> bool:
    """Whether `run`, which lacked `response`, behaved as it would have with it."""
    if isinstance(response, LinkResponse):
        links = (
            link
            for link in run.recording.get_events(trace_events.Link)
            if link.request == request and link.ok
        )
        attributes = (attribute for link in links for attribute in link.attributes)
        return not response.error_log and all(
            response.locations.get(attribute.name, attribute.location) == attribute.location
            for attribute in attributes
        )
    return not response and not any(
        event.blocks_drawing and event.request == request for event in run.recording.compiles
    )


def record_run(
    program: Program,
    compiler: Compiler,
    expected_requests: Iterable[DriverRequest] = (),
    **overrides: Unpack[JobOverrides],
) -> Plan[Run]:
    """Run `program` until the recording is consistent with the responses to all of its driver requests.

    A page sends its requests during the run. A script cannot, so it assumes that a request without a response
    needs no change, and is rerun only if that was wrong or if drawing was blocked. Handling `expected_requests`
    in advance usually avoids the rerun.
    """
    job = replace(program.create_job(compiler.device), **overrides)
    if program.script and len(program.script.code) > MAX_SCRIPT_LENGTH:
        detail = f"The script is longer than {MAX_SCRIPT_LENGTH:,} characters."
        return Run(program, compiler, job, create_aborted_recording(RunStatus.TOO_LARGE, detail))

    def handle_requests(requests: Iterable[DriverRequest]) -> dict[DriverRequest, DriverResponse]:
        compile_requests = (
            request for request in requests if isinstance(request, trace_events.CompileRequest)
        )
        unreadable_requests = {
            request for request in compile_requests if isinstance(compiler.parse_shader(request), GlslError)
        }
        return {
            request: compiler.handle_request(request)
            for request in requests
            if request not in unreadable_requests
        }

    def handle_page_request(request: DriverRequest) -> DriverResponse:
        responses[request] = response = compiler.handle_request(request)
        return response

    responses = handle_requests(
        [compiler.predict_request(request) for request in expected_requests if program.script]
    )
    for _ in range(MAX_RUN_COUNT):
        job = replace(job, driver_responses=tuple(responses.items()))
        last_job, recording = yield from run_with_retries(
            job if program.script else replace(job, request_handler=handle_page_request)
        )
        for load_event in recording.get_events(trace_events.LoadedUrls):
            program.sources.add_urls(load_event.urls)
        if not compiler.host_has_real_mediump and any(
            event.host_has_low_precision for event in recording.get_events(trace_events.ContextCreated)
        ):
            compiler, responses = copy.replace(compiler, host_has_real_mediump=True), {}
        run = Run(program, compiler, replace(job, exclusive=last_job.exclusive), recording)
        new_responses = handle_requests(
            [request for request in run.driver_requests if request not in responses]
        )
        has_read_skipped_frame = bool(recording.get_events(trace_events.SkippedFrameRead))
        is_valid = not has_read_skipped_frame and all(
            _is_consistent_with_response(run, *entry) for entry in new_responses.items()
        )
        if is_valid or recording.end.status == RunStatus.TIMED_OUT:
            return run
        responses |= new_responses
        job = replace(job, skip_after=None) if has_read_skipped_frame else job
    detail = (
        f"The program still compiled new shaders or uploaded new compressed textures after {MAX_RUN_COUNT} runs. "
        "Shader sources and texture data must be the same on every run."
    )
    return Run(program, compiler, job, create_aborted_recording(RunStatus.NOT_CHECKED, detail))


def _extract_shader_literals(
    program: Program, previous_requests: Iterable[DriverRequest]
) -> list[trace_events.CompileRequest]:
    """Predict, from a script's template literals, the compile requests that would block its drawing."""
    code = program.script.code if program.script else ""
    literals = [text for text in code.split("`")[1::2] if "main" in text and re.search(LOOP_PATTERN, text)]
    contexts = {
        (request.version, request.extensions)
        for request in previous_requests
        if isinstance(request, trace_events.CompileRequest)
    }
    return [
        trace_events.CompileRequest(
            version, extensions, "vertex" if "gl_Position" in text else "fragment", text
        )
        for text in literals[:MAX_SHADER_LITERALS]
        if "${" not in text
        for version, extensions in sorted(contexts) or [(2 if "webgl2" in code else 1, ())]
    ]


def record_first_run(program: Program, device: Device, previous_run: Run | None = None) -> Plan[Run]:
    """`previous_run` is any earlier run on the same host that probably made the same driver requests."""
    compiler = Compiler(
        device, program.script is not None, bool(previous_run and previous_run.compiler.host_has_real_mediump)
    )
    if program.url:
        is_in_library = cache(
            lambda source, offset: bool(program.sources.locate_glsl(source, offset, "").library)
        )
        compiler = copy.replace(compiler, is_in_library=is_in_library)
    if not previous_run:
        return record_run(program, compiler, _extract_shader_literals(program, ()))
    expected_requests = [
        *previous_run.driver_requests,
        *_extract_shader_literals(program, previous_run.driver_requests),
    ]
    return record_run(program, compiler, expected_requests, skip_after=previous_run.skip_after)
