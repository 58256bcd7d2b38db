"""Format final grades as CSV, for a spreadsheet, Canvas or Moodle."""

from collections.abc import Sequence
from typing import Literal

from ...common.spreadsheet import Value, format_csv
from ..final_grades import QuestionGrade, StudentGrade
from .student import Student

type Layout = Literal["exercises", "canvas", "moodle"]


def format_grades(
    assignment_name: str,
    questions: Sequence[QuestionGrade],
    rows: Sequence[tuple[Student, StudentGrade]],
    layout: Layout,
) -> str:
    """An LMS gets no row without a final score, since importing an empty score erases the one that it has."""
    max_score = sum(question.points or 0 for question in questions)
    totals = [(student, grade.total) for student, grade in rows if grade.total is not None]
    table: list[list[Value]]
    if layout == "canvas":
        table = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment_name],
            ["Points Possible", "", "", "", "", max_score],
        ]
        for student, total in totals:
            name = ", ".join(filter(None, (student.last_name, student.first_name))) or student.id
            account = student.get_account("canvas")
            table.append([name, student.lms_id, account.number, account.login, student.section, total])
    elif layout == "moodle":
        table = [["Username", "First name", "Last name", "ID number", "Email address", assignment_name]]
        for student, total in totals:
            account = student.get_account("moodle")
            table.append(
                [account.login, student.first_name, student.last_name, account.number, account.email, total]
            )
    else:
        names = [question.name for question in questions]
        summary_headings = ["hours_late", "late_penalty", "score", "max_score"]
        table = [["id", "last_name", "first_name", "email", "status", *names, *summary_headings]]
        for student, grade in rows:
            scores_by_key = grade.get_scores()
            scores = [scores_by_key.get((question.notebook, question.id)) for question in questions]
            identity = [student.id, student.last_name, student.first_name, student.email]
            table.append(
                [*identity, grade.status, *scores, grade.hours_late, grade.penalty, grade.total, max_score]
            )
    return format_csv(table)
