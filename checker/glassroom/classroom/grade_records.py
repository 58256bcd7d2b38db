"""Which version of the work each grade in nbgrader's grade book was given for.

The records are a table in the grade book's own database, so that one transaction changes both.
They are a stored format: give every new field a default.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
from nbgrader.api import Gradebook, SubmittedAssignment
from sqlalchemy import Column, MetaData, String, Table, Text

from ..common.errors import GlassroomError
from ..course.scoring import Outcome
from .submission import get_question_id

_TABLE = Table(
    "glassroom_grade_record",
    MetaData(),
    Column("submitted_assignment_id", String(32), primary_key=True),
    Column("record", Text(), nullable=False),
)


class AutomaticGrade(msgspec.Struct, kw_only=True):
    """The grader's result for one exercise. `score` is None if the answer could not be checked."""

    grader_version: str
    seed: int
    code: str | None  # Of the attempt that counts.
    status: Outcome
    score: float | None
    detail: str
    text: str  # The result with its findings, for the instructor.
    summary: str  # The result for the student.
    rules: list[str]  # Those with an error or a warning.
    cache_key: str


class ManualGrade(msgspec.Struct):
    """What an instructor entered for one question, and the `version` that it was entered for."""

    version: str
    score: float | None
    extra_credit: float | None
    comment: str | None

    @property
    def has_points(self) -> bool:
        return self.score is not None or bool(self.extra_credit)


class QuestionRecord(msgspec.Struct):
    """`version` identifies the question and the answer that were last graded.

    `held` is a manual grade for another version, which awaits review. `archived` is the manual grade of a
    question that has been removed from the assignment.
    """

    version: str
    automatic: AutomaticGrade | None = None
    held: ManualGrade | None = None
    archived: ManualGrade | None = None


class NotebookRecord(msgspec.Struct):
    """`output_size` is the size of the autograded notebook in bytes, and None while grading is incomplete.

    `submission_hash` is empty once the graded submission is known to have been replaced.
    """

    submission_hash: str = ""
    release_hash: str = ""
    output_size: int | None = None
    questions: dict[str, QuestionRecord] = {}


class GradeRecord(msgspec.Struct):
    format: Literal[1] = 1
    notebooks: dict[str, NotebookRecord] = {}


@dataclass
class QuestionRows:
    """nbgrader's `Grade` and `Comment` for one question. Either may be absent."""

    grade: Any = None
    comment: Any = None

    def read_manual_grade(self, version: str) -> ManualGrade | None:
        grade, comment = self.grade, self.comment
        manual = ManualGrade(
            version,
            grade and grade.manual_score,
            grade and grade.extra_credit,
            (comment and comment.manual_comment) or None,
        )
        return manual if manual.has_points or manual.comment else None

    def write_manual_grade(self, manual: ManualGrade | None) -> None:
        if self.grade:
            self.grade.manual_score = manual and manual.score
            self.grade.extra_credit = manual and manual.extra_credit
        if self.comment:
            self.comment.manual_comment = manual and manual.comment

    def update_review_flag(self, is_held: bool) -> None:
        """Formgrader highlights a flagged grade, and clears the flag when the grade is saved or resolved."""
        if grade := self.grade:
            grade.needs_manual_grade = is_held or (grade.manual_score is None and grade.auto_score is None)


def get_question_rows(submission: SubmittedAssignment, notebook_name: str) -> dict[str, QuestionRows]:
    notebook = next(notebook for notebook in submission.notebooks if notebook.name == notebook_name)
    rows = {grade.name: QuestionRows(grade) for grade in notebook.grades}
    for comment in notebook.comments:
        rows.setdefault(get_question_id(comment.name), QuestionRows()).comment = comment
    return rows


def get_held_grade(notebook: NotebookRecord, question_id: str, rows: QuestionRows) -> ManualGrade | None:
    """Return the manual grade that still awaits review.

    The instructor reviews one by resolving it in formgrader or by changing its points. A comment that came
    without points is also reviewed by changing it.
    """
    question = notebook.questions.get(question_id)
    if not (question and (held := question.held) and (current := rows.read_manual_grade(held.version))):
        return None
    # nbgrader resets the flag while it autogrades, so the flag is the instructor's only after completion.
    is_resolved = notebook.output_size is not None and rows.grade and not rows.grade.needs_manual_grade
    if held.has_points or current.has_points:
        is_edited = (current.score, current.extra_credit) != (held.score, held.extra_credit)
    else:
        is_edited = current.comment != held.comment
    return None if is_resolved or is_edited else current


def get_manual_grade(notebook: NotebookRecord, question_id: str, rows: QuestionRows) -> ManualGrade | None:
    """Return what the instructor has entered, with the version that it was given or confirmed for."""
    question = notebook.questions[question_id]
    return get_held_grade(notebook, question_id, rows) or rows.read_manual_grade(question.version)


def archive_manual_grades(
    submission: SubmittedAssignment, record: GradeRecord, notebook_name: str, kept_ids: Collection[str]
) -> None:
    """Copy into `record` the manual grades of the questions not in `kept_ids`, whose rows are to be deleted."""
    notebook = record.notebooks.get(notebook_name, NotebookRecord())
    for question_id, rows in get_question_rows(submission, notebook_name).items():
        if question_id not in kept_ids and (question := notebook.questions.get(question_id)):
            manual = get_manual_grade(notebook, question_id, rows)
            question.held, question.archived = None, manual or question.archived


def read_records(gradebook: Gradebook, submissions: dict[str, SubmittedAssignment]) -> dict[str, GradeRecord]:
    """Return the records that exist, by student."""
    _TABLE.create(gradebook.db.connection(), checkfirst=True)
    student_ids = {submission.id: student_id for student_id, submission in submissions.items()}
    rows = gradebook.db.execute(_TABLE.select().where(_TABLE.c.submitted_assignment_id.in_(student_ids)))
    try:
        return {student_ids[id_]: msgspec.json.decode(text, type=GradeRecord) for id_, text in rows}
    except msgspec.DecodeError as error:
        raise GlassroomError(f"The grade book's table {_TABLE.name} cannot be read: {error}") from None


def write_record(gradebook: Gradebook, submission: SubmittedAssignment, record: GradeRecord) -> None:
    """Write `record` in the session's transaction, which the caller commits."""
    gradebook.db.execute(_TABLE.delete().where(_TABLE.c.submitted_assignment_id == submission.id))
    text = msgspec.json.encode(record).decode()
    gradebook.db.execute(_TABLE.insert().values(submitted_assignment_id=submission.id, record=text))
