"""Grade a class. nbgrader's own converter enters the scores in the grade book."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from nbgrader.converters import Autograde

from ...common.errors import GlassroomError
from ...common.progress import ProgressCallback, set_progress_total
from ...common.text import format_count
from ...grading.notebook_grader import Submission, build_submission, describe_missing_scores
from ...grading.scheduler import GradingScheduler
from ..assignment import Assignment
from ..autograding import NotebookGrading, get_grader_version
from ..classroom import Classroom
from ..command_result import CommandResult
from ..converter import create_converter
from ..final_grades import GradeStatus, GradeTable, load_final_grades
from ..migration import ensure_records, load_records
from ..state import get_class_cache
from ..submission import SubmittedWork
from ..submission_store import restore_overwritten_submission, validate_submission_time
from .review import describe_held_grades


class ScoreChange(msgspec.Struct):
    student: str
    exercise: str
    old_score: float | None
    new_score: float | None


class ClassGrades(CommandResult):
    """The scores are the automatic ones. `run_count` counts answers that ran, and `entered_count` students
    saved.

    `changes` lists the scores that a regrade changed for an unchanged answer. `other_version_count` counts the
    scores that were kept from another version of Glassroom.
    """

    submissions: list[Submission]
    run_count: int = msgspec.field(default=0, name="ran")
    entered_count: int = msgspec.field(default=0, name="entered")
    changes: list[ScoreChange] = msgspec.field(default_factory=list)
    other_version_count: int = msgspec.field(default=0, name="other_version")


def grade_class(
    classroom: Classroom,
    name: str,
    *,
    students: Sequence[str] = (),
    regrade: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback = lambda _: None,
) -> ClassGrades:
    """Safe to kill at any point: a student's grade is not final until its record is complete."""
    assignment, result = classroom.get_assignment(name), ClassGrades(submissions=[])
    if not assignment.exercises:
        raise GlassroomError(f"'{name}' has no %%webgl exercise. Use `nbgrader autograde`.")
    student_ids = classroom.list_students_with_work(assignment, "submitted", students)
    ensure_records(assignment)
    result.notes += [
        f"{student_id}: restored newer work, which formgrader's Collect had replaced with the exchange's."
        for student_id in student_ids
        if restore_overwritten_submission(assignment, student_id)
    ]
    old_grades = load_final_grades(assignment)
    set_progress_total(progress, len(student_ids))
    with GradingScheduler(get_class_cache(classroom.root, regrade), jobs, scheduler) as task_scheduler:
        gradings = _start_gradings(assignment, student_ids, task_scheduler, regrade)
        autograde = create_converter(Autograde, classroom, assignment, task_scheduler, regrade)
        for student_id in student_ids:
            progress(student_id)
            result.submissions.append(
                build_submission(
                    student_id, [grading.grader for grading in gradings[student_id] if grading.grader]
                )
            )
            if regrade:
                _report_regrade(result, student_id, gradings[student_id])
            is_unchanged = all(
                grading.get_automatic_grades() == grading.previous for grading in gradings[student_id]
            )
            if is_unchanged and old_grades[student_id].status != GradeStatus.NOT_GRADED:
                continue
            directory = assignment.get_directory("submitted", student_id)
            expected_paths = (directory / f"{notebook}.ipynb" for notebook in assignment.exercises)
            try:
                validate_submission_time(directory)
                autograde(directory, {*directory.glob("*.ipynb"), *expected_paths})
                result.entered_count += 1
            except GlassroomError as error:
                result.problems.append(f"{student_id} is not in the grade book. {error}")
    result.run_count = task_scheduler.run_count
    result.notes += task_scheduler.notices
    result.summary.append(
        f"{format_count(len(student_ids), 'submission')}: {result.entered_count} graded now, and the rest unchanged. "
        f"{format_count(result.run_count, 'distinct answer')} ran."
    )
    if regrade:
        result.summary.append(f"The regrade changed {format_count(len(result.changes), 'automatic score')}.")
    _report_final_state(result, name, student_ids, load_final_grades(assignment))
    return result


def _start_gradings(
    assignment: Assignment, student_ids: list[str], scheduler: GradingScheduler, regrade: bool
) -> dict[str, list[NotebookGrading]]:
    with assignment.open_gradebook() as gradebook:
        records = {id_: record.notebooks for id_, (_, record) in load_records(assignment, gradebook).items()}
    gradings = {}
    for student_id in student_ids:
        work, notebooks = SubmittedWork.from_student(assignment, student_id), records.get(student_id, {})
        gradings[student_id] = [
            NotebookGrading(work, name, notebooks.get(name), scheduler, regrade)
            for name in assignment.exercises
        ]
    return gradings


def format_score(score: float | None) -> str:
    return "no score" if score is None else f"{score:g}"


def _report_regrade(result: ClassGrades, student_id: str, gradings: list[NotebookGrading]) -> None:
    for grading in gradings:
        for exercise_id, new_grade in grading.get_automatic_grades().items():
            if (old_grade := grading.previous.get(exercise_id)) is new_grade:
                result.problems.append(
                    f"{student_id}: {exercise_id} could not be checked, so it keeps its score."
                )
            elif old_grade and old_grade.score != new_grade.score:
                result.changes.append(ScoreChange(student_id, exercise_id, old_grade.score, new_grade.score))
                result.summary.append(
                    f"{student_id}: {exercise_id} went from {format_score(old_grade.score)} "
                    f"to {format_score(new_grade.score)}."
                )


def _report_final_state(result: ClassGrades, name: str, student_ids: list[str], grades: GradeTable) -> None:
    for submission in result.submissions:
        grade = grades[submission.source]
        if any(q.automatic and q.score is None and not q.is_held for q in grade.questions):
            result.problems += describe_missing_scores(submission)
        result.problems += describe_held_grades(name, submission.source, grade)
        if submission.score is not None:
            result.notes += [f"{submission.source}: {note}" for note in submission.notes]
    versions = Counter(
        question.automatic.grader_version
        for student_id in student_ids
        for question in grades[student_id].questions
        if question.automatic and question.automatic.code and question.automatic.score is not None
    )
    del versions[get_grader_version()]
    if versions:
        result.other_version_count = versions.total()
        result.notes.append(
            f"{format_count(result.other_version_count, 'score')} came from another version of Glassroom "
            f"({', '.join(sorted(versions))}). `--regrade` grades them again, and lists each change."
        )
    if manual_count := sum(
        grades[student_id].status == GradeStatus.NEEDS_MANUAL_GRADE for student_id in student_ids
    ):
        result.summary.append(
            f"{format_count(manual_count, 'submission')} still to finish by hand, in formgrader."
        )
