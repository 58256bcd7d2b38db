"""Decide which scores are final. Export, feedback, report and replay all read their scores here."""

from dataclasses import dataclass, field
from enum import StrEnum

from nbgrader.api import SubmittedAssignment

from ..grading.answers import SCORE_ID_PREFIX
from ..grading.cache import compute_digest
from .assignment import Assignment
from .feedback_pages import remove_stale_pages
from .grade_records import (
    AutomaticGrade,
    GradeRecord,
    ManualGrade,
    NotebookRecord,
    QuestionRows,
    get_held_grade,
    get_question_rows,
)
from .late_penalties import update_late_penalties
from .locking import lock_class
from .migration import load_records
from .submission import SubmittedWork


class GradeStatus(StrEnum):
    GRADED = "graded"
    NEEDS_MANUAL_GRADE = "needs a manual grade"
    HELD = "held for review"
    NOT_GRADED = "not graded yet"
    NOT_HANDED_IN = "not handed in"


@dataclass
class QuestionGrade:
    """`score` is final, or None. `points` is None for a cell that only takes a comment."""

    notebook: str
    id: str
    points: float | None
    score: float | None = None
    auto_score: float | None = None
    automatic: AutomaticGrade | None = None
    manual: ManualGrade | None = None
    is_held: bool = False

    @property
    def name(self) -> str:
        return self.id.removeprefix(SCORE_ID_PREFIX)

    @property
    def is_overridden(self) -> bool:
        return bool(self.manual and self.manual.has_points and not self.is_held)


@dataclass
class StudentGrade:
    """`total` is None unless `status` is GRADED. It includes manual grades, extra credit and the penalty.

    `hours_late` is None if there is a due date but no submission time. `version` changes with anything that
    a feedback page shows.
    """

    status: GradeStatus
    questions: list[QuestionGrade] = field(default_factory=list)
    total: float | None = None
    penalty: float | None = None
    hours_late: float | None = None
    version: str = ""

    @property
    def is_pending(self) -> bool:
        """Whether there is work that has no final score."""
        return self.status not in (GradeStatus.GRADED, GradeStatus.NOT_HANDED_IN)

    @property
    def is_stale(self) -> bool:
        """Whether the grade book may hold scores that were given for other work."""
        return self.status in (GradeStatus.NOT_GRADED, GradeStatus.HELD)

    def get_scores(self) -> dict[tuple[str, str], float | None]:
        return {(question.notebook, question.id): question.score for question in self.questions}


class GradeTable(dict[str, StudentGrade]):
    """The grades of one assignment, by student."""

    def __missing__(self, student_id: str) -> StudentGrade:
        return StudentGrade(GradeStatus.NOT_HANDED_IN)


def list_questions(assignment: Assignment) -> list[QuestionGrade]:
    """Return the questions that have points, in order and without scores."""
    return [
        QuestionGrade(name, grade_id, cell.points)
        for name, notebook in assignment.notebooks.items()
        for grade_id, cell in notebook.cells.items()
        if cell.points is not None
    ]


def load_final_grades(assignment: Assignment, student_id: str | None = None) -> GradeTable:
    """Also brings late penalties up to date, and removes the feedback pages that no longer match."""
    student_ids = assignment.list_student_ids("submitted") if student_id is None else [student_id]
    table = GradeTable(
        {
            id_: StudentGrade(GradeStatus.NOT_GRADED)
            for id_ in student_ids
            if assignment.get_directory("submitted", id_).is_dir()
        }
    )
    with lock_class(assignment.root), assignment.open_gradebook() as gradebook:
        records = load_records(assignment, gradebook, student_id)
        update_late_penalties(assignment, (submission for submission, _ in records.values()))
        for id_, (submission, record) in records.items():
            is_current = _is_current(assignment, id_, record)
            table[id_] = (
                _compute_grade(assignment, submission, record)
                if is_current
                else StudentGrade(GradeStatus.NOT_GRADED)
            )
        gradebook.db.commit()
        for id_, grade in table.items():
            remove_stale_pages(assignment, id_, None if grade.is_stale else grade.version)
    return table


def _is_current(assignment: Assignment, student_id: str, record: GradeRecord) -> bool:
    """Whether every notebook was completely graded, on the current work and the current release."""
    work = SubmittedWork.from_student(assignment, student_id)
    for name in assignment.notebooks:
        notebook = record.notebooks.get(name, NotebookRecord())
        if notebook.output_size is None or notebook.release_hash != assignment.release_hash:
            return False
        if not notebook.submission_hash:
            return False
        if work.directory.is_dir():  # An instructor may have archived the files, and kept the grade book.
            output = assignment.get_directory("autograded", student_id) / f"{name}.ipynb"
            # nbgrader writes the file after the record is complete, and not atomically.
            written_size = output.stat().st_size if output.exists() else 0
            if notebook.submission_hash != work.content_hash or written_size < notebook.output_size:
                return False
    return True


def _compute_grade(
    assignment: Assignment, submission: SubmittedAssignment, record: GradeRecord
) -> StudentGrade:
    rows_by_notebook = {
        notebook.name: get_question_rows(submission, notebook.name) for notebook in submission.notebooks
    }
    questions = [
        _compute_question_grade(QuestionGrade(name, id_, cell.points), record.notebooks[name], rows)
        for name, notebook in assignment.notebooks.items()
        for id_, cell in notebook.cells.items()
        if (rows := rows_by_notebook[name].get(id_))
    ]
    scores = [question.score for question in questions if question.points is not None]
    penalty = round(sum(notebook.late_submission_penalty or 0 for notebook in submission.notebooks), 2)
    hours_late = (
        None if submission.duedate and not submission.timestamp else submission.total_seconds_late / 3600
    )
    if any(question.is_held for question in questions):
        status = GradeStatus.HELD
    else:
        status = GradeStatus.NEEDS_MANUAL_GRADE if None in scores else GradeStatus.GRADED
    total = round(max(0, sum(filter(None, scores)) - penalty), 2) if status == GradeStatus.GRADED else None
    version = compute_digest(
        [(notebook.submission_hash, notebook.release_hash) for notebook in record.notebooks.values()],
        [(q.score, q.manual and q.manual.comment, q.automatic and q.automatic.summary) for q in questions],
        penalty,
    )
    return StudentGrade(status, questions, total, penalty, hours_late, version)


def _compute_question_grade(
    question: QuestionGrade, record: NotebookRecord, rows: QuestionRows
) -> QuestionGrade:
    question_record = record.questions[question.id]
    question.automatic, question.manual = (
        question_record.automatic,
        rows.read_manual_grade(question_record.version),
    )
    question.is_held = get_held_grade(record, question.id, rows) is not None
    if grade := rows.grade:
        question.auto_score = grade.auto_score
        # nbgrader's own `score` is 0 where there is none.
        score = grade.auto_score if grade.manual_score is None else grade.manual_score
        question.score = None if score is None or question.is_held else score + (grade.extra_credit or 0)
    return question
