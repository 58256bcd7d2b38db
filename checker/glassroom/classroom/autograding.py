"""Grade one student's notebook, and keep its grade record consistent with nbgrader's grade book."""

from functools import cache
from importlib import metadata

from ..course.course import Exercise
from ..grading.answers import SCORE_ID_PREFIX, Attempt
from ..grading.cache import AnswerGrade, compute_package_hash
from ..grading.notebook_grader import BestAttempt, NotebookGrader, format_student_summary
from ..grading.scheduler import GradingScheduler
from .feedback_pages import remove_stale_pages
from .grade_records import (
    AutomaticGrade,
    NotebookRecord,
    QuestionRecord,
    get_held_grade,
    get_manual_grade,
    get_question_rows,
    write_record,
)
from .late_penalties import update_late_penalties
from .migration import load_records
from .state import get_class_cache
from .submission import SubmittedWork
from .submission_store import read_submission_time


@cache
def get_grader_version() -> str:
    """The hash tells apart checkouts that have the same version number."""
    return f"{metadata.version('glassroom')}+{compute_package_hash()[:8]}"


class NotebookGrading:
    """Starts to grade the exercises of `notebook_name`, unless `record` has scores for the same answers.

    It keeps no notebook in memory, so that a whole class can be in progress at once.
    """

    def __init__(
        self,
        work: SubmittedWork,
        notebook_name: str,
        record: NotebookRecord | None,
        scheduler: GradingScheduler,
        regrade: bool = False,
    ) -> None:
        self.assignment, self.notebook_name = work.assignment, notebook_name
        self.submission_hash, self.versions = work.content_hash, work.compute_versions(notebook_name)
        self.exercises = self.assignment.exercises.get(notebook_name, [])
        self.previous = self._select_applicable_grades(record or NotebookRecord())
        self.grader: NotebookGrader | None = None
        if match := work.matches.get(notebook_name):
            recorded = {
                id_: self._restore_result(automatic, match.answers.attempts.get(id_, []))
                for id_, automatic in self.previous.items()
                if automatic.score is not None
            }
            self.grader = NotebookGrader(
                scheduler,
                self.exercises,
                match.answers,
                self.assignment.compute_seed,
                "pictures",
                match.read_error,
                recorded,
                regrade,
            )

    def _select_applicable_grades(self, record: NotebookRecord) -> dict[str, AutomaticGrade]:
        """Return, by exercise id, the recorded grades whose answer, exercise and seed are the current ones."""
        # For unchanged files the versions are not compared, since an upgrade may read the files differently.
        is_unchanged = (record.submission_hash, record.release_hash) == (
            self.submission_hash,
            self.assignment.release_hash,
        )
        return {
            exercise.id: question.automatic
            for exercise in self.exercises
            if (question := record.questions.get(SCORE_ID_PREFIX + exercise.id)) and question.automatic
            if question.automatic.seed == self.assignment.compute_seed(exercise)
            if is_unchanged or question.version == self.versions[SCORE_ID_PREFIX + exercise.id]
        }

    def _restore_result(self, automatic: AutomaticGrade, attempts: list[Attempt]) -> BestAttempt:
        grade = get_class_cache(self.assignment.root).get_by_key(automatic.cache_key, "findings")
        if not grade or grade.score != automatic.score:
            grade = AnswerGrade(automatic.status, automatic.score, automatic.detail, text=automatic.text)
        code = (automatic.code or "").strip()
        return BestAttempt(
            grade, next((attempt for attempt in attempts if attempt.code.strip() == code), None)
        )

    def get_automatic_grades(self) -> dict[str, AutomaticGrade]:
        """Wait for the results, and return them by exercise id."""
        return {exercise.id: self._get_automatic_grade(exercise) for exercise in self.exercises}

    def _get_automatic_grade(self, exercise: Exercise) -> AutomaticGrade:
        assert self.grader
        if self.grader.is_recorded(exercise):
            return self.previous[exercise.id]
        grade, attempt, task = self.grader.get_best_attempt(exercise)
        return AutomaticGrade(
            grader_version=get_grader_version(),
            seed=self.assignment.compute_seed(exercise),
            code=attempt.code if attempt else None,
            status=grade.status,
            score=grade.score,
            detail=grade.detail,
            text=grade.text or f"{exercise.id}: {grade.status}. {grade.detail}",
            summary=format_student_summary(grade, exercise),
            rules=sorted({finding.rule for finding in grade.findings if finding.severity != "hint"}),
            cache_key=task.key if task else "",
        )

    def begin_entry(self, student_id: str) -> None:
        """Record the new versions, and hold the manual grades given for others. Nothing is final yet."""
        automatic_grades = self.get_automatic_grades()
        remove_stale_pages(self.assignment, student_id, None)
        with self.assignment.open_gradebook() as gradebook:
            submission, record = load_records(self.assignment, gradebook, student_id)[student_id]
            old_record = record.notebooks.get(self.notebook_name, NotebookRecord())
            new_record = NotebookRecord(
                self.submission_hash, self.assignment.release_hash, None, dict(old_record.questions)
            )
            for question_id, rows in get_question_rows(submission, self.notebook_name).items():
                version = self.versions[question_id]
                question = old_record.questions.setdefault(question_id, QuestionRecord(version))
                manual = get_manual_grade(old_record, question_id, rows)
                if question.archived and not manual:
                    rows.write_manual_grade(manual := question.archived)
                held = manual if manual and manual.version != version else None
                automatic = automatic_grades.get(question_id.removeprefix(SCORE_ID_PREFIX))
                new_record.questions[question_id] = QuestionRecord(version, automatic, held)
            record.notebooks[self.notebook_name] = new_record
            # nbgrader would keep an earlier version's time for one that has none.
            submission.timestamp = read_submission_time(
                self.assignment.get_directory("submitted", student_id)
            )
            write_record(gradebook, submission, record)
            gradebook.db.commit()

    def complete_entry(self, student_id: str, output_size: int) -> None:
        """Call this once nbgrader has saved the scores. `output_size` is the autograded notebook's."""
        with self.assignment.open_gradebook() as gradebook:
            submission, record = load_records(self.assignment, gradebook, student_id)[student_id]
            notebook_record = record.notebooks[self.notebook_name]
            for question_id, rows in get_question_rows(submission, self.notebook_name).items():
                question = notebook_record.questions[question_id]
                if question.automatic and question.automatic.score is None:
                    rows.grade.auto_score = None
                question.held = get_held_grade(notebook_record, question_id, rows)
                rows.update_review_flag(question.held is not None)
            notebook_record.output_size = output_size
            update_late_penalties(self.assignment, [submission])
            write_record(gradebook, submission, record)
            gradebook.db.commit()
