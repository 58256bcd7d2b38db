"""A process that grades answers with a browser of its own, so that an answer can stop nothing but that process."""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ..browser.headless import HeadlessHost
from ..common.child_process import (
    ChildExitedError,
    ChildProcess,
    ignore_interrupts,
    iter_requests,
    send_reply,
)
from ..common.errors import GlassroomError
from ..course.course import Exercise
from ..course.grader import AnswerGrader
from ..execution.job import Job
from ..execution.plan import run_plan_serially
from ..recording import Recording
from .cache import AnswerGrade, GradingTask, compute_exercise_hash, create_unchecked_grade
from .task_lock import TaskLock
lazy from ..reports import html, text

logger = logging.getLogger(__name__)

TASK_TIMEOUT_SECONDS = 600  # For all the runs of one answer, each of which has a timeout of its own.
_EXIT_TIMEOUT_SECONDS = 10
TaskResult = tuple[AnswerGrade, str]  # With its HTML view, if the detail level is "pictures".
NoticeHandler = Callable[[str], None]


class Worker:
    """The parent's handle on a worker process, which starts on first use and restarts after it exits.

    A caller of `grade_task` holds a share of `lock`. Its `on_notice` gets each warning for the instructor.
    """

    def __init__(self, lock: TaskLock) -> None:
        self._lock = lock
        self._child: ChildProcess | None = None

    def grade_task(self, task: GradingTask, on_notice: NoticeHandler) -> TaskResult:
        if self._child is None or self._child.process.poll() is not None:
            self._child = ChildProcess(__name__)
        child = self._child
        child.send(task)
        try:
            while True:
                match child.receive(TASK_TIMEOUT_SECONDS):
                    case ("notice", message):
                        on_notice(message)
                    case ("exclusive", _):
                        self._lock.upgrade()
                    case ("result", grade, view):
                        return grade, view
                child.send(None)  # The child waits for this before it runs the job.
        except TimeoutError:
            reason = f"Grading it took more than {TASK_TIMEOUT_SECONDS} seconds."
        except ChildExitedError:
            reason = "The process that was grading it stopped."
        self.close()
        return create_unchecked_grade(reason), ""

    def close(self) -> None:
        if child := self._child:
            self._child = None
            child.process.terminate()
            with suppress(subprocess.TimeoutExpired):  # A suspended process does not handle SIGTERM.
                child.process.wait(_EXIT_TIMEOUT_SECONDS)
            child.process.kill()
            child.process.wait()


def format_sandbox_notice() -> str:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        cause, remedy = "it cannot start as root", "Grade as an ordinary user"
    else:
        cause = "this container or security policy does not let it start"
        remedy = "Allow unprivileged user namespaces"
    return (
        f"Answers run without Chromium's sandbox, because {cause}. An answer that exploits a browser bug could "
        f"reach this user's files. {remedy}, or use a disposable machine."
    )


class _TaskHost:
    """Runs one task's jobs. It tells the parent before the first that is unsandboxed, or exclusive."""

    def __init__(self, host: HeadlessHost, requests: Iterator[Any]) -> None:
        self._host, self._requests = host, requests
        self._sent_kinds: set[str] = set()

    def _notify_parent(self, kind: str, message: str = "") -> None:
        if kind not in self._sent_kinds:
            self._sent_kinds.add(kind)
            send_reply((kind, message))
            if next(self._requests, EOFError) is EOFError:
                sys.exit()

    def run(self, job: Job) -> Recording:
        if job.exclusive:
            self._notify_parent("exclusive")
        if not self._host.start().browser_info["sandboxed"]:
            self._notify_parent("notice", format_sandbox_notice())
        return self._host.run(job)


def _grade_task(task: GradingTask, exercise: Exercise, grader: AnswerGrader, host: _TaskHost) -> TaskResult:
    result = run_plan_serially(
        grader.grade_answer(exercise, task.code, task.seed, task.detail_level != "score"), host
    )
    findings = result.analysis.findings if result.analysis else []
    grade = AnswerGrade(
        result.outcome,
        result.score,
        result.detail,
        result.criteria,
        findings,
        text.format_grading_result(result),
    )
    return grade, html.add_stylesheet(
        html.render_result(result, console=False)
    ) if task.detail_level == "pictures" else ""


def serve_tasks() -> None:
    ignore_interrupts()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    grader, requests = AnswerGrader(), iter_requests()
    exercises: dict[str, Exercise] = {}  # The grader keys exercises by identity, and each task has a copy.
    with HeadlessHost() as host, suppress(BrokenPipeError):
        for task in requests:
            exercise = exercises.setdefault(compute_exercise_hash(task.exercise), task.exercise)
            reply: object
            try:
                reply = "result", *_grade_task(task, exercise, grader, _TaskHost(host, requests))
            except GlassroomError as error:
                reply = error
            except Exception as error:
                logger.debug("Internal error in task %s.", task.key, exc_info=True)
                reply = (
                    "result",
                    create_unchecked_grade(f"Glassroom failed on it, with {type(error).__name__}: {error}"),
                    "",
                )
            send_reply(reply)


if __name__ == "__main__":
    serve_tasks()
