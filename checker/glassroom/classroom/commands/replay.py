"""Run one student's answers again, for an appeal."""

from pathlib import Path

import msgspec

from ...common.errors import GlassroomError
from ...grading.cache import GradeCache
from ...grading.scheduler import GradingScheduler
from ..autograding import NotebookGrading
from ..classroom import Classroom
from ..command_result import CommandResult
from ..final_grades import GradeStatus, QuestionGrade, load_final_grades
from ..grade_records import AutomaticGrade
from ..html_pages import write_page
from ..locking import create_draft_directory
from ..submission import SubmittedWork
from .grade import format_score


class ReplayResult(CommandResult):
    """`is_reproduced` is whether every automatic score was reproduced."""

    is_reproduced: bool = msgspec.field(name="same")

    @property
    def exit_code(self) -> int:
        return super().exit_code or int(not self.is_reproduced)


def _describe_result(recorded: QuestionGrade, replayed: AutomaticGrade) -> str:
    text = format_score(replayed.score)
    if replayed.score != recorded.auto_score:
        text += f", but the grade book has {format_score(recorded.auto_score)}"
        if recorded.automatic and recorded.automatic.grader_version != replayed.grader_version:
            text += f", from Glassroom {recorded.automatic.grader_version}"
    elif not recorded.is_overridden:
        text += ", as recorded"
    if recorded.is_overridden:
        text += f". A manual grade overrides the automatic score: {format_score(recorded.score)} counts"
    elif recorded.is_held:
        text += ". A manual grade for it is held for review"
    return f"{text}. {replayed.detail}"


def replay_submission(
    classroom: Classroom, name: str, student: str, page_path: Path | None = None
) -> ReplayResult:
    """Nothing is read from the cache, and no grade changes."""
    assignment, result, sections = classroom.get_assignment(name), ReplayResult(is_reproduced=True), []
    (student,) = classroom.list_students_with_work(assignment, "submitted", [student])
    if (grade := load_final_grades(assignment, student)[student]).status == GradeStatus.NOT_GRADED:
        raise GlassroomError(
            f"{student}'s current work is not graded yet. Run `glassroom class grade {name}`."
        )
    work = SubmittedWork.from_student(assignment, student)
    recorded = {(question.notebook, question.name): question for question in grade.questions}
    with (
        create_draft_directory(classroom.root) as draft_directory,
        GradingScheduler(cache := GradeCache(draft_directory)) as scheduler,
    ):
        for grading in [
            NotebookGrading(work, notebook, None, scheduler) for notebook in assignment.exercises
        ]:
            for exercise_id, replayed in grading.get_automatic_grades().items():
                question = recorded[grading.notebook_name, exercise_id]
                if replayed.score is None and replayed.code:
                    result.problems.append(f"{exercise_id} could not be checked.")
                result.is_reproduced &= replayed.score == question.auto_score
                result.summary.append(f"{exercise_id}: {(text := _describe_result(question, replayed))}")
                sections.append((exercise_id, text, replayed.code, cache.get_view(replayed.cache_key)))
    result.notes += scheduler.notices
    page_path = page_path or classroom.root / f"{name}-{student}-replay.html"
    write_page(page_path, "replay.html", title=f"{name}: {student}, replayed", sections=sections)
    result.summary.append(f"{page_path} has the images. They show the grading inputs.")
    return result
