"""Run a kernel's `%%webgl` cells: in the learner's browser if there is one, and otherwise headless."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from IPython.display import display

from glassroom.browser.headless import HeadlessHost
from glassroom.common.errors import GlassroomError
from glassroom.common.notebook_io import parse_exercise_id
from glassroom.common.run_status import RunStatus
from glassroom.course.course import load_adjacent_course
from glassroom.course.grader import AnswerGrader, GradingResult
from glassroom.devices import DEFAULT_DEVICE_NAMES, resolve_devices
from glassroom.execution.plan import run_plan_serially
from glassroom.reports import html, text
from glassroom.workspace.journal import Journal

from .help_panel import HelpPanel
from .live import LiveResult
from .task import CellTask, Result, build_mime_bundle


class NotPassedError(Exception):
    """Raised without a front end only, so that nbval and nbconvert see the failure."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class CellRunner:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self._directory = Path(shell.starting_dir)  # A kernel starts in its notebook's directory.
        # The last score and its explanation, by exercise ID.
        self._scores: dict[str, tuple[float | None, str]] = {}
        self._live_results: dict[str, LiveResult] = {}

    @cached_property
    def _headless_host_and_grader(self) -> tuple[HeadlessHost, AnswerGrader]:
        return HeadlessHost(), AnswerGrader()

    def _get_execute_request(self) -> dict[str, Any]:
        kernel = getattr(self.shell, "kernel", None)
        return dict(kernel.get_parent()) if kernel else {}

    def _has_front_end(self) -> bool:
        """nbval and nbclient never reply to widget messages. Both send `allow_stdin=False`."""
        configured_host = os.environ.get("GLASSROOM_HOST")
        return (
            configured_host == "live"
            if configured_host
            else bool(self._get_execute_request().get("content", {}).get("allow_stdin"))
        )

    def create_task(
        self, cell: str, exercise_id: str, devices: tuple[str, ...], lose_context: bool
    ) -> CellTask:
        """Raises GlassroomError for an unknown `exercise_id` or device, or an exercise with playground options."""
        if exercise_id and (devices or lose_context):
            raise GlassroomError(
                f"--device and --lose-context are for playgrounds. The exercise '{exercise_id}' has its own settings."
            )
        resolve_devices(devices)
        course = load_adjacent_course(self._directory)
        exercise = course.load_exercise(exercise_id) if exercise_id else None
        return CellTask(
            "\n" + cell,
            exercise,
            ("desktop", *devices) if devices else DEFAULT_DEVICE_NAMES,
            lose_context,
            course,
        )

    def record_error(self, exercise_id: str, message: str) -> None:
        """Clear the score of `exercise_id`, so that `get_score` reports `message`."""
        self._scores[exercise_id] = None, f"Could not be checked. {message}"

    def run(self, task: CellTask, offer_solution: bool, must_pass: bool) -> None:
        exercise = task.exercise
        if exercise:
            self.record_error(exercise.id, "The cell was interrupted.")
        if not self._has_front_end():
            self._run_headless(task, must_pass)
            return
        cell_id = self._get_execute_request().get("metadata", {}).get("cellId")
        if cell_id in self._live_results:
            self._live_results.pop(cell_id).close()
        # Progress is recorded for live runs only: a headless run is a test or a grading run.
        help_panel = (
            HelpPanel(exercise, Journal.for_directory(self._directory), offer_solution) if exercise else None
        )
        widget = LiveResult(task, help_panel, self._record_score)
        if cell_id:
            self._live_results[cell_id] = widget
        widget.show()

    def _record_score(self, result: Result) -> None:
        if isinstance(result, GradingResult):
            self._scores[result.exercise.id] = result.score, text.format_grading_result(result)

    def _run_headless(self, task: CellTask, must_pass: bool) -> None:
        host, grader = self._headless_host_and_grader
        try:
            result = run_plan_serially(task.create_plan(grader), host)
        except GlassroomError as error:
            reason = f"Could not be checked. {error}"
            if task.exercise:
                self._scores[task.exercise.id] = None, reason
            raise NotPassedError(reason) from None
        self._record_score(result)
        mime_bundle = build_mime_bundle(result, html.render_result(result))
        display(mime_bundle, raw=True)
        if isinstance(result, GradingResult):
            is_untouched = result.outcome == "not attempted" and result.exercise.is_starter(task.code)
            succeeded = result.outcome == "passed" or (is_untouched and not must_pass)
        else:
            succeeded = result.status == RunStatus.CHECKED  # Playgrounds may have intentional findings.
        if not succeeded:
            raise NotPassedError(mime_bundle["text/plain"])

    def get_score(self, line: str) -> float | None:
        if self._has_front_end():
            return None
        exercise_id = parse_exercise_id(line)
        score, explanation = self._scores.get(
            exercise_id, (0, f"No cell above this one starts with `%%webgl {exercise_id}`.")
        )
        if score is None:
            raise NotPassedError(
                f"{explanation}\nThis does not mean that the answer is wrong. Run its cell in JupyterLab."
            )
        # nbgrader's validation displays only the exceptions of graded cells.
        is_validating = os.environ.get("NBGRADER_VALIDATING")
        if (
            is_validating
            and score < load_adjacent_course(self._directory).load_exercise(exercise_id).config.points
        ):
            raise NotPassedError(explanation)
        return float(score)
