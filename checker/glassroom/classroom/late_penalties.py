"""Apply extensions and late penalties to submissions in the grade book."""

import math
from collections.abc import Iterable, Sequence
from datetime import timedelta

from nbgrader.api import SubmittedAssignment
from nbgrader.preprocessors import AssignLatePenalties

from .assignment import Assignment, LatePolicy


def update_late_penalties(assignment: Assignment, submissions: Iterable[SubmittedAssignment]) -> None:
    """Recompute the penalties, which depend on manual grades and on dates that change after grading.

    Without a daily percentage, nbgrader's late submission plugin decides. The caller commits.
    """
    late_policy = assignment.load_late_policy()
    preprocessor = AssignLatePenalties(config=assignment.config, log=assignment.coursedir.log)
    preprocessor.init_plugin()
    for submission in submissions:
        _update_extension(submission, late_policy)
        seconds_late = submission.total_seconds_late
        for notebook in submission.notebooks:
            penalty = None
            if seconds_late and late_policy.percent_per_day is not None:
                days_late = math.ceil(timedelta(seconds=seconds_late) / timedelta(days=1))
                penalty = round(notebook.score * days_late * late_policy.percent_per_day / 100, 2)
            elif seconds_late:
                # A plugin may read these.
                preprocessor.assignment_id, preprocessor.notebook_id = (
                    assignment.name,
                    notebook.name,
                )
                penalty = preprocessor.plugin_inst.late_submission_penalty(
                    submission.student_id, notebook.score, seconds_late
                )
            notebook.late_submission_penalty = penalty and max(0, min(penalty, notebook.score))


def describe_unknown_lateness(student_ids: Sequence[str]) -> str:
    students = ", ".join(student_ids) if len(student_ids) <= 10 else f"{len(student_ids):,} students"
    return (
        f"Lateness cannot be known for {students}: the work has no submission time, so no penalty is applied."
    )


def _update_extension(submission: SubmittedAssignment, late_policy: LatePolicy) -> None:
    """nbgrader stores an extension relative to the due date, so a fixed deadline is converted each time."""
    due_date = submission.assignment.duedate
    if not due_date:
        submission.extension = None  # nbgrader fails on an extension without a due date.
    elif deadline := late_policy.deadlines.get(submission.student_id):
        submission.extension = max(deadline - due_date, timedelta())
    elif submission.extension is None and (seconds := late_policy.extensions.get(submission.student_id)):
        submission.extension = timedelta(seconds=seconds)
