"""Which end statuses are accepted, with a scripted host."""

import pytest
from msgspec.structs import replace

from glassroom.devices import load_builtin_device
from glassroom.execution.completion import get_end_status, run_with_retries
from glassroom.execution.job import Script
from glassroom.execution.plan import IncompleteRunError, gather_plans, run_plan
from glassroom.execution.program import Program
from glassroom.recording import Recording, trace_events
from glassroom.recording.format import create_aborted_recording
from tests.support.recording_builder import RecordingBuilder

JOB = Program.from_script("cell", Script("")).create_job(load_builtin_device("desktop"))
OK, TIMEOUT, FAULT = (
    create_aborted_recording("finished"),
    create_aborted_recording("timed-out"),
    create_aborted_recording("host-fault"),
)
WAIT_TIMEOUT = Recording([trace_events.RunEnd(0, "finished", wait_timed_out=True)])


def run_scripted(plan, recordings):
    """Return the plan's result and its jobs. It must use every recording."""
    remaining, jobs = list(recordings), []

    def run_all(batch):
        for job in batch:
            jobs.append(job)
            yield remaining.pop(0)

    result = run_plan(plan, run_all)
    assert remaining == []
    return result, jobs


# After the first run, each retry is a calibration and the job, and then a calibration if it is to be accepted.
@pytest.mark.parametrize(
    ("recordings", "expected_status"),
    [
        ([OK], "finished"),
        ([TIMEOUT, OK, OK], "finished"),
        ([TIMEOUT, TIMEOUT, OK], "finished"),
        ([FAULT, OK, OK], "finished"),
        ([create_aborted_recording("context-lost"), OK, OK], "finished"),
        ([TIMEOUT, OK, TIMEOUT, OK], "timed-out"),
        ([TIMEOUT, OK, TIMEOUT, TIMEOUT, OK, OK], "finished"),
        ([TIMEOUT, TIMEOUT, TIMEOUT, OK, TIMEOUT, OK], "timed-out"),
        ([TIMEOUT] * 5, "not-checked"),
        ([TIMEOUT, *[OK, TIMEOUT, TIMEOUT] * 2], "not-checked"),
        ([FAULT] * 5, "host-fault"),
        ([WAIT_TIMEOUT, OK, WAIT_TIMEOUT, OK], "finished"),
        ([WAIT_TIMEOUT, *[TIMEOUT, WAIT_TIMEOUT] * 2], "not-checked"),
    ],
)
def test_timeout_counts_only_after_a_calibrated_exclusive_retry(recordings, expected_status):
    (_, recording), jobs = run_scripted(run_with_retries(JOB), recordings)
    assert recording.end.status == expected_status
    assert [job.exclusive for job in jobs] == [False] + [True] * (len(jobs) - 1)


def test_confirmed_wait_timeout_is_not_retried_in_each_rerun():
    run = RecordingBuilder().build_run()
    run.recording = WAIT_TIMEOUT
    rerun, jobs = run_scripted(run.rerun_with(frame_count=1), [WAIT_TIMEOUT])
    assert (rerun.recording, len(jobs)) == (WAIT_TIMEOUT, 1)


def test_confirmed_timeout_after_a_context_loss_is_evidence():
    rerun, _ = run_scripted(
        RecordingBuilder().build_run().rerun_with(lose_context=True), [TIMEOUT, OK, TIMEOUT, OK]
    )
    assert rerun.recording.end.status == "timed-out"


@pytest.mark.parametrize(
    ("changes", "expected_status"),
    [({"probe_call_indices": (1,)}, "not-checked"), ({"frame_count": 40}, "timed-out")],
)
def test_confirmed_timeout_in_another_rerun_raises(changes, expected_status):
    with pytest.raises(IncompleteRunError) as raised:
        run_scripted(RecordingBuilder().build_run().rerun_with(**changes), [TIMEOUT, OK, TIMEOUT, OK])
    assert raised.value.status == expected_status


def test_longer_rerun_has_proportional_limits():
    _, (job,) = run_scripted(RecordingBuilder().build_run().rerun_with(frame_count=4 * JOB.frame_count), [OK])
    assert (job.timeout_seconds, job.max_calls) == (4 * JOB.timeout_seconds, 4 * JOB.max_calls)


@pytest.mark.parametrize(
    ("lose_context", "is_restored", "end_status", "expected_status"),
    [
        (True, False, "context-lost", "context-lost"),
        (True, True, "context-lost", "host-fault"),
        (True, True, "finished", "finished"),
        (False, False, "context-lost", "host-fault"),
        (False, True, "finished", "host-fault"),
    ],
)
def test_context_loss_that_nobody_requested_is_a_host_fault(
    lose_context, is_restored, end_status, expected_status
):
    tape = RecordingBuilder()
    tape.open_context()
    if is_restored:
        tape.add_event("restored", context=0)
    tape.add_event("screen", context=0, width=1, height=1, lost=end_status == "context-lost")
    tape.add_event("end", status=end_status)
    assert (
        get_end_status(replace(JOB, lose_context=lose_context), tape.build_recording())[0] == expected_status
    )


def test_error_in_nested_plans_leaves_other_plans_their_own_recordings():
    def echo(name, fails=False):
        (recording,) = yield [name]
        if fails:
            raise IncompleteRunError("not-checked", name)
        return recording

    def recover():
        try:
            yield from gather_plans([echo("a", fails=True), echo("b")])
        except IncompleteRunError as error:
            return error.detail

    assert run_plan(gather_plans([recover(), echo("c")]), iter) == ["a", "c"]
