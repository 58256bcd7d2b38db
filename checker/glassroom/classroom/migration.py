"""Create grade records for submissions that have none, as Glassroom 0.1.0 left them.

The autograded notebook shows which answers were graded. Where they are the answers in submitted/, the scores
stand as they are. Where they are not, the student has to be graded again.
"""

import re
from typing import Any, cast

from nbgrader.api import Gradebook, SubmittedAssignment

from ..common.errors import InputError
from ..common.notebook_io import Cell
from ..course.course import Exercise, read_lesson
from ..course.scoring import Outcome
from ..grading.answers import ANSWER_ID_PREFIX, SCORE_ID_PREFIX, get_grade_id
from ..grading.cache import compute_digest
from .assignment import Assignment
from .grade_records import (
    AutomaticGrade,
    GradeRecord,
    NotebookRecord,
    QuestionRecord,
    get_question_rows,
    read_records,
    write_record,
)
from .state import get_class_cache
from .submission import SubmittedWork, get_written_answers
from .submission_store import list_replaced_directories, read_submission_time

GRADER_VERSION = "0.1.0"
_UNKNOWN_VERSION = "unknown"
_RESULT_LINE = re.compile(r"\S+: (?P<status>[a-z ]+)(?:, [^\n]*?)?\. (?P<detail>[^\n]*)")
_FINDING = re.compile(r"^[^\n]+: (?:error|warning) ([a-z-]+) \(on ", re.MULTILINE)


def load_records(
    assignment: Assignment, gradebook: Gradebook, student_id: str | None = None
) -> dict[str, tuple[SubmittedAssignment, GradeRecord]]:
    """Return each submission in the grade book with its record, by student. Missing records are created."""
    submissions = assignment.load_submission_rows(gradebook, student_id)
    records = read_records(gradebook, submissions)
    if missing_ids := submissions.keys() - records.keys():
        for id_ in missing_ids:
            write_record(gradebook, submissions[id_], _create_record(assignment, submissions[id_]))
        gradebook.db.commit()
        return load_records(assignment, gradebook, student_id)
    return {id_: (submission, records[id_]) for id_, submission in submissions.items()}


def ensure_records(assignment: Assignment, student_id: str | None = None) -> None:
    """Call this before anything replaces a submission, an autograded notebook or the release."""
    with assignment.open_gradebook() as gradebook:
        load_records(assignment, gradebook, student_id)


def _create_record(assignment: Assignment, submission: SubmittedAssignment) -> GradeRecord:
    work = SubmittedWork.from_student(assignment, submission.student_id)
    # 0.1.0 emptied it while it was grading.
    checkpoint = assignment.state_directory / "graded" / submission.student_id
    is_complete = assignment.get_directory("autograded", submission.student_id).is_dir() and not (
        checkpoint.exists() and not checkpoint.stat().st_size
    )
    is_current = is_complete and read_submission_time(work.directory) == submission.timestamp
    record = GradeRecord()
    for notebook in submission.notebooks:
        notebook_record = record.notebooks[notebook.name] = _create_notebook_record(
            work, submission, notebook.name
        )
        is_changed = any(q.version == _UNKNOWN_VERSION for q in notebook_record.questions.values())
        if not work.directory.is_dir() or (is_current and not is_changed):
            notebook_record.submission_hash = work.content_hash
            notebook_record.release_hash, notebook_record.output_size = assignment.release_hash, 0
    return record


def _create_notebook_record(
    work: SubmittedWork, submission: SubmittedAssignment, name: str
) -> NotebookRecord:
    assignment, student_id = work.assignment, submission.student_id
    released, rows = assignment.notebooks[name], get_question_rows(submission, name)
    try:
        cells = read_lesson(assignment.get_directory("autograded", student_id) / f"{name}.ipynb")["cells"]
    except InputError:
        cells = []
    graded_cells = {get_grade_id(cell): cell for cell in cells}
    graded_answers, answers = (
        get_written_answers(cell_list, released) for cell_list in (cells, work.get_cells(name))
    )
    earlier_versions = [
        SubmittedWork(assignment, directory).compute_versions(name)
        for directory in list_replaced_directories(assignment, student_id)[-1:]
    ]
    record = NotebookRecord()
    for question_id, version in work.compute_versions(name).items():
        question = record.questions[question_id] = QuestionRecord(version)
        released_cell, grade = released.cells[question_id], rows[question_id].grade
        if graded_cell := graded_cells.get(question_id):
            is_same = graded_cell["metadata"]["nbgrader"].get("points") == released_cell.points
        else:  # nbgrader gives 0 for a notebook of Python that was not submitted.
            is_same = not cells and not answers and name not in assignment.exercises
        if question_id.startswith(SCORE_ID_PREFIX):
            exercise = assignment.course.load_exercise(question_id.removeprefix(SCORE_ID_PREFIX))
            automatic = _read_automatic_grade(assignment, exercise, graded_cells, grade.auto_score)
            codes = [a.code.strip() for a in work.matches[name].answers.attempts.get(exercise.id, ())]
            is_same &= bool(automatic and (automatic.code.strip() in codes if automatic.code else not codes))
            question.automatic = automatic if is_same else None
        elif released_cell.metadata["solution"]:
            is_same &= graded_answers.get(question_id) == answers.get(question_id)
        if not is_same:
            question.version = _UNKNOWN_VERSION
        elif grade and grade.needs_manual_grade and grade.manual_score is not None:
            # nbgrader flags a manual grade when it autogrades again, so this one predates the last run.
            for versions in earlier_versions:
                if versions[question_id] != version:
                    question.held = rows[question_id].read_manual_grade(versions[question_id])
    return record


def _read_automatic_grade(
    assignment: Assignment, exercise: Exercise, cells: dict[str, Cell], score: float | None
) -> AutomaticGrade | None:
    output: dict[str, Any] = next(iter(cells.get(ANSWER_ID_PREFIX + exercise.id, {}).get("outputs", ())), {})
    text, view = ("".join(output.get("data", {}).get(kind, "")) for kind in ("text/plain", "text/html"))
    if not (result_line := _RESULT_LINE.match(text)):
        return None
    metadata, cache_key = output["metadata"].get("glassroom", {}), compute_digest(view)
    get_class_cache(assignment.root).put_view(cache_key, view)
    return AutomaticGrade(
        grader_version=GRADER_VERSION,
        seed=assignment.compute_seed(exercise),
        code=metadata.get("code"),
        status=cast(Outcome, result_line["status"]),
        score=score,
        detail=result_line["detail"],
        text=text,
        summary=metadata.get("graded", result_line["detail"]),
        rules=sorted(set(_FINDING.findall(text))),
        cache_key=cache_key,
    )
