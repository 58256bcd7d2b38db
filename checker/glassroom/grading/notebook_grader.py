"""Grade the answers in one notebook, and combine notebooks' grades into a submission's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from typing import Literal, NamedTuple

import msgspec

from ..course.course import Exercise
from ..course.criteria import Criterion
from ..course.scoring import Outcome
from ..findings import Finding
from .answers import Attempt, NotebookAnswers
from .cache import AnswerGrade, DetailLevel, GradingTask, create_unchecked_grade
from .scheduler import GradingScheduler

SeedFunction = Callable[[Exercise], int]


class ExerciseGrade(msgspec.Struct):
    """`score` is None when the answer could not be checked."""

    id: str
    score: float | None
    max_score: float
    status: Outcome
    detail: str
    criteria: list[Criterion]
    findings: list[Finding]


class Submission(msgspec.Struct):
    """`score` is None for an unreadable file, and excludes unchecked answers in an incomplete submission."""

    source: str
    status: Literal["graded", "incomplete", "unreadable"]
    score: float | None
    max_score: float | None
    exercises: list[ExerciseGrade]
    notes: list[str]


class BestAttempt(NamedTuple):
    """The grade that counts for an exercise, with the attempt that earned it, if any."""

    grade: AnswerGrade
    attempt: Attempt | None = None
    task: GradingTask | None = None


class NotebookGrader:
    """Submits the answers of one notebook to `scheduler` on construction, and collects their grades.

    `read_error` says why answers may be missing. An exercise without a passing one then has no score.
    `recorded` has earlier results by exercise id, which stand without a run. With `regrade`, one stands
    only if the new run could not be checked.
    """

    def __init__(
        self,
        scheduler: GradingScheduler,
        exercises: Sequence[Exercise],
        answers: NotebookAnswers,
        get_seed: SeedFunction,
        detail_level: DetailLevel,
        read_error: str = "",
        recorded: Mapping[str, BestAttempt] = frozendict(),
        regrade: bool = False,
    ) -> None:
        self._recorded, self._regrade = recorded, regrade
        self.exercises, self._notes, self._read_error = exercises, answers.notes, read_error
        self._pending_attempts: dict[str, list[tuple[Future[AnswerGrade], Attempt, GradingTask]]] = {}
        self._has_attempts = any(answers.attempts.values())
        for exercise in (e for e in exercises if regrade or e.id not in recorded):
            for attempt in answers.attempts.get(exercise.id, ()):
                task = GradingTask(exercise, attempt.code, get_seed(exercise), detail_level)
                self._pending_attempts.setdefault(exercise.id, []).append(
                    (scheduler.submit(task), attempt, task)
                )

    @property
    def is_unreadable(self) -> bool:
        return bool(self._read_error and not self._has_attempts)

    @property
    def notes(self) -> list[str]:
        return [*self._notes, self._read_error] if self.is_unreadable else list(self._notes)

    def is_recorded(self, exercise: Exercise) -> bool:
        """Whether the earlier result for `exercise` stands."""
        if exercise.id not in self._recorded:
            return False
        return not self._regrade or self._select_best_attempt(exercise).grade.score is None

    def get_best_attempt(self, exercise: Exercise) -> BestAttempt:
        return (
            self._recorded[exercise.id] if self.is_recorded(exercise) else self._select_best_attempt(exercise)
        )

    def _select_best_attempt(self, exercise: Exercise) -> BestAttempt:
        """An unchecked or unreadable attempt might be the best, so it leaves no score unless another attempt
        passed.
        """
        if pending_attempts := self._pending_attempts.get(exercise.id):
            best = max(
                (BestAttempt(future.result(), attempt, task) for future, attempt, task in pending_attempts),
                key=lambda candidate: (
                    candidate.grade.status == "passed",
                    candidate.grade.score is None,
                    candidate.grade.score or 0,
                ),
            )
            if not self._read_error or best.grade.score is None or best.grade.status == "passed":
                return best
            reason = f"{self._read_error} The best answer that could be read scores {best.grade.score:g}."
            return BestAttempt(create_unchecked_grade(reason), best.attempt)
        if self._read_error:
            return BestAttempt(create_unchecked_grade(self._read_error))
        return BestAttempt(AnswerGrade("not attempted", 0, "No cell holds an answer."))

    def iter_grades(self) -> Iterator[ExerciseGrade]:
        for exercise in self.exercises:
            grade, points = self.get_best_attempt(exercise).grade, exercise.config.points
            yield ExerciseGrade(
                exercise.id, grade.score, points, grade.status, grade.detail, grade.criteria, grade.findings
            )


def build_submission(source: str, graders: Sequence[NotebookGrader]) -> Submission:
    """Blocks until every grade of `graders` is available."""
    notes = list(dict.fromkeys(note for grader in graders for note in grader.notes))
    if all(grader.is_unreadable for grader in graders):
        return Submission(source, "unreadable", None, None, [], notes)
    grades = [grade for grader in graders for grade in grader.iter_grades()]
    is_complete = all(grade.score is not None for grade in grades)
    score = round(sum(grade.score or 0 for grade in grades), 2)
    max_score = round(sum(grade.max_score for grade in grades), 2)
    return Submission(source, "graded" if is_complete else "incomplete", score, max_score, grades, notes)


def describe_missing_scores(submission: Submission) -> Iterator[str]:
    """Yield a message for each file or exercise of `submission` that needs a manual grade."""
    if submission.status == "unreadable":
        yield f"{submission.source} has no score. {' '.join(submission.notes)}"
    for grade in submission.exercises:
        if grade.score is None:
            yield f"{submission.source} has no score for {grade.id}. {grade.detail}"


def format_student_summary(grade: AnswerGrade, exercise: Exercise) -> str:
    """Format the status, score and unmet criteria on the grading inputs.

    Omit text that student code controls, such as exception messages, since it could leak the secret inputs.
    """
    if grade.score is None:
        return "On the grading inputs it could not be checked, so it is left to the instructor."
    unmet_labels = "; ".join(criterion.label for criterion in grade.criteria if not criterion.met)
    line = f"On the grading inputs: {grade.status}, {grade.score:g} of {exercise.config.points:g} points."
    return (
        f"{line} Not met: {unmet_labels}." if unmet_labels and grade.status in ("partly", "failed") else line
    )
