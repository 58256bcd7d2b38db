"""Write each student's page of scores, comments, images and findings."""

import gc
from collections.abc import Sequence

from nbgrader.converters import GenerateFeedback

from ...common.errors import GlassroomError
from ...common.progress import ProgressCallback, set_progress_total
from ...common.text import format_count
from ...grading.scheduler import GradingScheduler
from ..assignment import SUBMISSION_SECRET_FILE, Assignment
from ..classroom import Classroom
from ..command_result import CommandResult
from ..converter import create_converter
from ..final_grades import GradeStatus, load_final_grades
from ..nbgrader_plugin.feedback import create_practice_tasks
from ..state import get_class_cache

# Jinja leaves each page's images in a reference cycle, and Python seldom collects those.
_PAGES_BETWEEN_COLLECTIONS = 20


def write_feedback(
    classroom: Classroom,
    name: str,
    *,
    students: Sequence[str] = (),
    release: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback = lambda _: None,
) -> CommandResult:
    """Only a final grade gets a page: nbgrader's would show a missing score as 0."""
    assignment, result, written_count = classroom.get_assignment(name), CommandResult(), 0
    student_ids, grades = (
        classroom.list_students_with_work(assignment, "submitted", students),
        load_final_grades(assignment),
    )
    final_ids = [student_id for student_id in student_ids if grades[student_id].status == GradeStatus.GRADED]
    result.problems += [
        f"{student_id} gets no feedback yet: {grades[student_id].status}."
        for student_id in student_ids
        if grades[student_id].is_pending
    ]
    set_progress_total(progress, len(final_ids))
    with GradingScheduler(get_class_cache(classroom.root), jobs, scheduler) as task_scheduler:
        futures = {
            student_id: list(
                map(task_scheduler.submit, create_practice_tasks(assignment, grades[student_id]).values())
            )
            for student_id in final_ids
        }
        generate_feedback = create_converter(GenerateFeedback, classroom, assignment, task_scheduler)
        for number, student_id in enumerate(final_ids, 1):
            progress(student_id)
            if number % _PAGES_BETWEEN_COLLECTIONS == 0:
                gc.collect()
            for future in futures[student_id]:
                future.result()  # A missing browser stops the command here, and not each student in turn.
            directory = assignment.get_directory("autograded", student_id)
            try:
                generate_feedback(directory, sorted(directory.glob("*.ipynb")))
                written_count += 1
                if release:
                    _release_feedback(classroom, assignment, student_id)
            except GlassroomError as error:
                result.problems.append(f"{student_id}: {error}")
    result.notes += task_scheduler.notices
    result.summary.append(
        f"Wrote feedback for {format_count(written_count, 'student')}, "
        f"in {assignment.get_directory('feedback', 'STUDENT')}."
    )
    return result


def _release_feedback(classroom: Classroom, assignment: Assignment, student_id: str) -> None:
    if not (assignment.get_directory("feedback", student_id) / SUBMISSION_SECRET_FILE).exists():
        raise GlassroomError(
            "The work did not come through the exchange, so feedback cannot go back that way."
        )
    classroom.call_nbgrader(
        classroom.create_exchange_action("ReleaseFeedback", assignment.name, student_id).start
    )
