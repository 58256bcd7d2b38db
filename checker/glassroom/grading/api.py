"""Score notebooks that belong to no class: `glassroom grade`, and a student's `validate`."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
import platformdirs

from ..common.errors import GlassroomError, InputError
from ..common.notebook_io import Notebook, find_webgl_cells, get_glassroom_metadata
from ..common.progress import ProgressCallback, set_progress_total
from ..course.course import PRACTICE_SEED, Course, load_adjacent_course, load_builtin_course
from .answers import NotebookAnswers, describe_unknown_ids, read_answers
from .cache import DetailLevel, GradeCache
from .notebook_grader import NotebookGrader, SeedFunction, Submission, build_submission
from .scheduler import GradingScheduler
from .secret import get_default_secret
from .submission_files import find_notebooks

CACHE_VARIABLE = "GLASSROOM_CACHE"


class GradeReport(msgspec.Struct):
    submissions: list[Submission]
    notices: list[str] = []  # Warnings for the instructor.

    @property
    def exit_code(self) -> int:
        """A low score is a result, not a failure."""
        return 0 if all(submission.status == "graded" for submission in self.submissions) else 2


def _create_notebook_grader(
    task_scheduler: GradingScheduler,
    notebook: Notebook | InputError,
    course: Course,
    seeds: SeedFunction,
    detail_level: DetailLevel,
) -> NotebookGrader:
    """Every exercise of the notebook's lesson counts, so deleting a cell does not lower the maximum."""
    if isinstance(notebook, InputError):
        return NotebookGrader(task_scheduler, [], NotebookAnswers(), seeds, detail_level, str(notebook))
    named_ids = {cell.exercise_id for cell in find_webgl_cells(notebook)}
    ids = [
        id_
        for lesson, ids in course.exercise_ids_by_lesson.items()
        if lesson == get_glassroom_metadata(notebook).get("lesson") or named_ids.intersection(ids)
        for id_ in ids
    ]
    exercises = [course.load_exercise(id_) for id_ in dict.fromkeys(ids)]
    answers = read_answers(notebook, exercises)
    answers.notes[:0] = describe_unknown_ids(notebook, course)
    return NotebookGrader(
        task_scheduler,
        exercises,
        answers,
        seeds,
        detail_level,
        "" if ids else "It holds no exercise of this course.",
    )


def grade(
    paths: Iterable[str | Path] | str | Path,
    *,
    secret: str | None = None,
    course: str | Path | None = None,
    findings: bool = True,
    cache: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: ProgressCallback = lambda _: None,
) -> GradeReport:
    """Score notebooks, directories or zips. The inputs' seeds derive from `secret`.

    Without `secret`, it is `GLASSROOM_SECRET`, or else a private one that is kept in the user's data directory.
    `course` is the directory of a course or of a released assignment. `findings=False` computes only scores.
    """
    path_list = [paths] if isinstance(paths, str | Path) else list(paths)
    if missing_paths := [path for path in path_list if not Path(path).exists()]:
        raise GlassroomError(f"{missing_paths[0]} does not exist.")
    loaded_course = (
        Course(Path(course), Path(course, "exercises").is_dir()) if course else load_builtin_course()
    )
    secret = secret or get_default_secret()
    cache_directory = Path(
        os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("glassroom"), "marks"
    )
    detail_level: DetailLevel = "findings" if findings else "score"
    with GradingScheduler(GradeCache(cache_directory) if cache else None, jobs, scheduler) as task_scheduler:
        graders = [
            (
                source,
                _create_notebook_grader(
                    task_scheduler,
                    notebook,
                    loaded_course,
                    lambda e: e.compute_grading_seed(secret),
                    detail_level,
                ),
            )
            for source, notebook in find_notebooks(path_list)
        ]
        if not graders:
            raise GlassroomError(f"There is no notebook in {', '.join(map(str, path_list))}.")
        set_progress_total(progress, len(graders))
        report = GradeReport([])
        for source, grader in graders:
            progress(source)
            report.submissions.append(build_submission(source, [grader]))
    report.notices = task_scheduler.notices
    return report


def validate_notebooks(notebooks: Iterable[str | Path]) -> GradeReport:
    """Grade a student's own notebooks on the practice inputs, with the exercises in their directories."""
    report = GradeReport([])
    with GradingScheduler(None) as task_scheduler:
        for source, notebook in find_notebooks(notebooks):
            adjacent_course = load_adjacent_course(Path(source).parent)
            course = adjacent_course if adjacent_course.exercise_ids else load_builtin_course()
            grader = _create_notebook_grader(
                task_scheduler, notebook, course, lambda _: PRACTICE_SEED, "score"
            )
            report.submissions.append(build_submission(source, [grader]))
    if not report.submissions:
        raise GlassroomError("There is no notebook to validate.")
    return report
