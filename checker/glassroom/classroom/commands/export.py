"""Export the final grades of an assignment as CSV."""

from ..classroom import Classroom
from ..command_result import CommandResult
from ..final_grades import GradeStatus, list_questions, load_final_grades
from ..late_penalties import describe_unknown_lateness
from ..lms.csv_export import Layout, format_grades


def export_grades(classroom: Classroom, name: str, layout: Layout) -> tuple[str, CommandResult]:
    """Return the CSV text, and what the instructor should know about it."""
    assignment, result = classroom.get_assignment(name), CommandResult()
    grades = load_final_grades(assignment)
    rows = [(student, grades[student.id]) for student in classroom.list_students()]
    if layout != "exercises":
        result.problems += [
            f"{student.id} is left out: it is anonymous. Identify it with `glassroom class roster` or `merge`."
            for student, grade in rows
            if student.is_anonymous and grade.status != GradeStatus.NOT_HANDED_IN
        ]
        rows = [(student, grade) for student, grade in rows if not student.is_anonymous]
    consequence = "has an empty score" if layout == "exercises" else "is left out"
    result.problems += [
        f"{student.id} {consequence}: {grade.status}." for student, grade in rows if grade.is_pending
    ]
    if layout != "exercises" and (
        absent_ids := [student.id for student, grade in rows if grade.status == GradeStatus.NOT_HANDED_IN]
    ):
        result.notes.append(f"Left out, as they handed in nothing: {', '.join(absent_ids)}.")
    if untimed_ids := [
        student.id for student, grade in rows if grade.total is not None and grade.hours_late is None
    ]:
        result.notes.append(describe_unknown_lateness(untimed_ids))
    return format_grades(name, list_questions(assignment), rows, layout), result
