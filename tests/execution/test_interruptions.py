"""A suspended browser or a failed rerun never lowers a score, and a program's own failure still does."""

import threading
from contextlib import suppress

import psutil
import pytest

from glassroom import grade, verify
from glassroom.browser.headless import HeadlessHost
from glassroom.course.grader import AnswerGrader
from glassroom.execution import program
from glassroom.execution.plan import run_plan, run_plan_serially
from glassroom.recording.format import create_aborted_recording
from tests.support.helpers import (
    COURSE,
    LESSON_FILENAME,
    JobLoggingHost,
    read_json,
    read_solution,
    set_answers,
    write_json,
)

pytestmark = pytest.mark.browser

AGATE = COURSE.load_exercise("agate")
TIMEOUT_SECONDS = 3


@pytest.fixture
def short_timeout(monkeypatch):
    monkeypatch.setattr(program, "SCRIPT_TIMEOUT_SECONDS", TIMEOUT_SECONDS)


def resume_processes(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.resume()


@pytest.mark.parametrize("process_type", ["--type=gpu-process", ""], ids=["gpu", "all"])
def test_sigstop_during_the_context_loss_rerun_costs_no_point(host, short_timeout, process_type):
    timers = []

    def run_job(job):
        if job.lose_context and not timers:
            descendants = psutil.Process(host.start().process.pid).children(recursive=True)
            processes = [process for process in descendants if process_type in " ".join(process.cmdline())]
            for process in processes:
                process.suspend()
            timers.append(threading.Timer(TIMEOUT_SECONDS + 2, resume_processes, [processes]))
            timers[0].start()
        return host.run(job)

    result = run_plan(
        AnswerGrader().grade_answer(AGATE, AGATE.read_solution(), 1), lambda jobs: map(run_job, jobs)
    )
    timers[0].join()
    assert (result.outcome, result.score) == ("passed", 10)


@pytest.mark.parametrize("exercise_id", ["agate", "mosaic"])
def test_each_run_that_stalls_makes_the_answer_unchecked(host, exercise_id):
    exercise, recordings = COURSE.load_exercise(exercise_id), []

    def grade_solution(run_job):
        return run_plan(
            AnswerGrader().grade_answer(exercise, exercise.read_solution(), 1),
            lambda jobs: map(run_job, jobs),
        )

    def record_job(job):
        recordings.append((job, host.run(job)))
        return recordings[-1][1]

    assert grade_solution(record_job).score == 10
    for stalled_job, _ in recordings:

        def replay_job(job, stalled_job=stalled_job):
            if job.exclusive or job == stalled_job:
                return create_aborted_recording("timed-out")
            return next((r for known_job, r in recordings if known_job == job), None) or host.run(job)

        result = grade_solution(replay_job)
        assert (result.outcome, result.score, result.criteria) == ("could not be checked", None, [])


@pytest.mark.parametrize("statement", ["for (;;);", "throw new Error();"])
def test_program_that_breaks_after_a_restore_scores_zero(host, short_timeout, statement):
    code = f"""canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
canvas.addEventListener("webglcontextrestored", () => {{ {statement} }});
{AGATE.starter}"""
    result = run_plan_serially(AnswerGrader().grade_answer(AGATE, code, 1), host)
    assert result.score == 0
    assert "context-loss" in [finding.rule for finding in result.analysis.findings]


def test_endless_loop_scores_zero_after_an_exclusive_retry(host, short_timeout):
    counting = JobLoggingHost(host)
    result = run_plan_serially(AnswerGrader().grade_answer(AGATE, "for (;;);", 1), counting)
    assert (result.outcome, result.score) == ("timed out", 0)
    assert [job.exclusive for job in counting.jobs if job.script.code == "for (;;);"][:2] == [False, True]


def test_context_that_is_never_restored_scores_zero_without_a_retry(host):
    counting = JobLoggingHost(host)
    code = f'canvas.addEventListener("webglcontextlost", () => {{}});\n{AGATE.starter}'
    assert run_plan_serially(AnswerGrader().grade_answer(AGATE, code, 1), counting).score == 0
    assert [job.exclusive for job in counting.jobs if job.lose_context] == [False]


def test_verify_exits_2_on_a_stalled_machine(monkeypatch):
    monkeypatch.setattr(HeadlessHost, "get_browser_info", lambda _: {"renderer": "swiftshader"})
    monkeypatch.setattr(HeadlessHost, "run", lambda *_: create_aborted_recording("timed-out"))
    report = verify(only=["agate"])
    assert (report.exit_code, report.exercises[0].checked) == (2, False)


def test_wrong_images_score_zero_even_if_every_experiment_stalls(host):
    exercise, device_names = COURSE.load_exercise("mosaic"), []
    code = exercise.read_solution("wrong.js")

    def run_job(job):
        if job.script.code == code:
            device_names.append(job.device.name)
        is_experiment = job.script.code == code and device_names.count(job.device.name) > 1
        return create_aborted_recording("host-fault") if is_experiment else host.run(job)

    result = run_plan(AnswerGrader().grade_answer(exercise, code, 1), lambda jobs: map(run_job, jobs))
    assert (result.score, result.analysis.failed_in_rerun) == (0, True)


def test_grading_warns_once_exactly_when_the_browser_has_no_sandbox(host, tmp_path, caplog):
    for index in range(2):
        code = f"// {index}\n{read_solution('meadow')}"
        write_json(
            tmp_path / f"{index}.ipynb",
            set_answers(read_json(COURSE.notebooks_directory / LESSON_FILENAME), {"meadow": code}),
        )
    notices = grade(tmp_path, jobs=1).notices
    assert len(notices) == (0 if host.get_browser_info()["sandboxed"] else 1)
    assert [record.message for record in caplog.records if "sandbox" in record.message] == notices
