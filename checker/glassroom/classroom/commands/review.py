"""List, keep or discard the manual grades that were given for another answer or another question."""

from collections.abc import Iterator, Sequence
from typing import Literal

import msgspec

from ...common.errors import GlassroomError
from ...common.text import format_count, format_suggestion
from ..classroom import Classroom
from ..command_result import CommandResult
from ..final_grades import QuestionGrade, StudentGrade, load_final_grades
from ..grade_records import get_question_rows, write_record
from ..migration import load_records

type Decision = Literal["keep", "discard"]


class HeldGrade(msgspec.Struct):
    student: str
    question: str
    manual_score: float | None
    extra_credit: float | None
    comment: str | None
    auto_score: float | None
    max_score: float | None


class ReviewResult(CommandResult):
    held: list[HeldGrade] = msgspec.field(default_factory=list)


def _describe_question(question: QuestionGrade) -> str:
    manual = question.manual
    assert manual
    parts = [
        manual.score is not None and f"manual score {manual.score:g}",
        manual.extra_credit and f"extra credit {manual.extra_credit:g}",
        manual.comment and f"comment {manual.comment[:60]!r}",
        question.auto_score is not None and f"automatic score now {question.auto_score:g}",
    ]
    return f"{question.name} ({', '.join(part for part in parts if part)})"


def describe_held_grades(assignment_name: str, student_id: str, grade: StudentGrade) -> Iterator[str]:
    if held := [_describe_question(question) for question in grade.questions if question.is_held]:
        yield (
            f"{student_id} is held for review, as the answer or the question changed after you graded "
            f"{', '.join(held)}. Grade it again in formgrader, or run `glassroom class review "
            f"{assignment_name} --student {student_id}` with --keep or --discard."
        )


def review_grades(
    classroom: Classroom,
    name: str,
    students: Sequence[str] = (),
    questions: Sequence[str] = (),
    decision: Decision | None = None,
) -> ReviewResult:
    """Apply `decision` to the held grades of `students` and `questions`, or of all. Without one, list them."""
    assignment, result = classroom.get_assignment(name), ReviewResult()
    student_ids, grades = (
        classroom.list_students_with_work(assignment, "autograded", students),
        load_final_grades(assignment),
    )
    known_names = {question.name for grade in grades.values() for question in grade.questions}
    if known_names and (unknown_names := [question for question in questions if question not in known_names]):
        raise GlassroomError(
            f"There is no question '{unknown_names[0]}'. {format_suggestion(unknown_names[0], known_names)}"
        )
    held = [
        (student_id, question)
        for student_id in student_ids
        for question in grades[student_id].questions
        if question.is_held and (not questions or question.name in questions)
    ]
    result.held = [
        HeldGrade(
            student_id,
            q.name,
            q.manual.score,
            q.manual.extra_credit,
            q.manual.comment,
            q.auto_score,
            q.points,
        )
        for student_id, q in held
        if q.manual
    ]
    if decision is None:
        result.problems = [f"{student_id}: {_describe_question(question)}" for student_id, question in held]
        result.summary.append(f"{format_count(len(held), 'manual grade')} held for review.")
        return result
    with assignment.open_gradebook() as gradebook:
        records = load_records(assignment, gradebook)
        for student_id, question in held:
            assert question.manual
            if decision == "keep" and (question.manual.score or 0) > (question.points or 0):
                result.problems.append(
                    f"{student_id}: {_describe_question(question)} is still held, as it is now worth "
                    f"{question.points:g}. Grade it again in formgrader."
                )
                continue
            submission, record = records[student_id]
            rows = get_question_rows(submission, question.notebook)[question.id]
            if decision == "discard":
                rows.write_manual_grade(None)
            rows.update_review_flag(is_held=False)
            record.notebooks[question.notebook].questions[question.id].held = None
            write_record(gradebook, submission, record)
            verb = "Kept" if decision == "keep" else "Discarded"
            result.summary.append(f"{verb} for {student_id}: {_describe_question(question)}.")
        gradebook.db.commit()
    load_final_grades(assignment)  # For the late penalties.
    result.summary = result.summary if held else ["No manual grade is held for review."]
    return result
