"""The CSV output of `glassroom grade`."""

from ..common.spreadsheet import Value, format_csv
from .api import GradeReport


def format_grade_sheet(report: GradeReport) -> str:
    """A row for each submission, and a column for each exercise. A missing score is empty, never 0."""
    exercise_ids = list(
        dict.fromkeys(grade.id for submission in report.submissions for grade in submission.exercises)
    )
    rows: list[list[Value]] = [["source", "status", "score", "max_score", *exercise_ids, "notes"]]
    for submission in report.submissions:
        scores = {grade.id: grade.score for grade in submission.exercises}
        rows.append(
            [
                submission.source,
                submission.status,
                submission.score,
                submission.max_score,
                *map(scores.get, exercise_ids),
                " ".join(submission.notes),
            ]
        )
    return format_csv(rows)
