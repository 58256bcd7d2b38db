"""An assignment as it was released, from nbgrader's grade book and directories, and never from a submission."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import msgspec
from nbgrader.api import Gradebook, MissingEntry, SubmittedAssignment, SubmittedNotebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.orm import selectinload
from traitlets.config import Config

from ..common.errors import InputError
from ..common.files import read_text
from ..common.notebook_io import get_cell_source
from ..course.course import Course, Exercise, read_lesson
from ..grading.answers import SCORE_ID_PREFIX, get_grade_id
from ..grading.cache import compute_digest
from .released_notebook import ReleasedCell, ReleasedNotebook, create_nbgrader_metadata
from .state import STATE_DIRECTORY, load_class_secret, load_state, save_state

TIMESTAMP_FILE, SUBMISSION_SECRET_FILE = "timestamp.txt", "submission_secret.txt"  # The exchange adds these.


class LatePolicy(msgspec.Struct):
    """The late policy, which nbgrader cannot store: it keeps an extension only on a graded submission."""

    format: Literal[1] = 1
    percent_per_day: float | None = msgspec.field(default=None, name="percent_a_day")
    extensions: dict[str, float] = {}  # Seconds past the due date, by student.
    deadlines: dict[str, datetime] = {}  # Fixed times in UTC, by student.


class _ReleaseState(msgspec.Struct):
    format: Literal[1] = 1
    count: int = 0


class Assignment:
    def __init__(self, coursedir: CourseDirectory, name: str, config: Config) -> None:
        self.coursedir, self.name, self.config, self.root = coursedir, name, config, Path(coursedir.root)
        self.state_directory = self.root / STATE_DIRECTORY / "assignments" / name
        self._idle_gradebooks: list[Gradebook] = []

    def get_directory(self, step: str, student_id: str = ".") -> Path:
        return Path(
            self.coursedir.format_path(getattr(self.coursedir, f"{step}_directory"), student_id, self.name)
        )

    def list_student_ids(self, step: str) -> list[str]:
        """Return the ids of the students who have a directory for the nbgrader `step`, such as "submitted"."""
        pattern = self.get_directory(step, "*").relative_to(self.root)
        id_index = pattern.parts.index("*")
        directories = (path for path in self.root.glob(str(pattern)) if path.is_dir())
        ids = (path.relative_to(self.root).parts[id_index] for path in directories)
        return sorted(id_ for id_ in ids if not id_.startswith("."))

    @contextmanager
    def open_gradebook(self) -> Iterator[Gradebook]:
        """Yield a grade book with a new session. Nested blocks do not share one.

        Closing a `Gradebook` ends its session and connections. Reusing it keeps its compiled SQL.
        """
        idle, coursedir = self._idle_gradebooks, self.coursedir
        with idle.pop() if idle else Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
            yield gradebook
        idle.append(gradebook)

    def load_submission_rows(
        self, gradebook: Gradebook, student_id: str | None = None
    ) -> dict[str, SubmittedAssignment]:
        """Return the submissions by student. Grades and comments load in bulk, as their tables have no index."""
        notebooks = selectinload(SubmittedAssignment.notebooks)
        query = gradebook.db.query(SubmittedAssignment).filter(
            SubmittedAssignment.assignment.has(name=self.name)
        )
        if student_id is not None:
            query = query.filter(SubmittedAssignment.student_id == student_id)
        query = query.options(
            notebooks.selectinload(SubmittedNotebook.grades),
            notebooks.selectinload(SubmittedNotebook.comments),
        )
        return {submission.student_id: submission for submission in query}

    @cached_property
    def secret(self) -> str:
        return str(self.config.GradeAnswers.get("secret") or load_class_secret(self.root))

    def compute_seed(self, exercise: Exercise) -> int:
        return exercise.compute_grading_seed(self.secret)

    @cached_property
    def course(self) -> Course:
        """The copies that were released, so that neither an edit nor an upgrade changes them."""
        release_directory = self.get_directory("release")
        return Course(
            release_directory if release_directory.is_dir() else self.get_directory("source"), released=True
        )

    @cached_property
    def notebooks(self) -> dict[str, ReleasedNotebook]:
        """Every released notebook, by name."""
        with self.open_gradebook() as gradebook:
            try:
                notebooks = gradebook.find_assignment(self.name).notebooks
            except MissingEntry:
                notebooks = []
            if not notebooks:
                raise InputError(
                    f"'{self.name}' has not been released. Run `glassroom class release {self.name}`."
                )
            return {notebook.name: self._load_notebook(notebook) for notebook in notebooks}

    def _load_notebook(self, notebook: Any) -> ReleasedNotebook:
        points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
        ids_by_flag = {
            flag: {cell.name for cell in getattr(notebook, f"{flag}_cells")}
            for flag in ("grade", "solution", "task")
        }
        path = self.get_directory("release") / f"{notebook.name}.ipynb"
        cells = read_lesson(path)["cells"] if path.exists() else []
        indices = {get_grade_id(cell): index for index, cell in enumerate(cells)}
        released_cells = {}
        for cell in sorted(notebook.source_cells, key=lambda cell: indices.get(cell.name, 0)):
            flags = {flag: cell.name in ids for flag, ids in ids_by_flag.items()}
            metadata = create_nbgrader_metadata(cell.name, points.get(cell.name), locked=cell.locked, **flags)
            released_cells[cell.name] = ReleasedCell(cell.cell_type, cell.source, metadata)
        return ReleasedNotebook(released_cells, frozenset(map(get_cell_source, cells)))

    @cached_property
    def exercises(self) -> dict[str, list[Exercise]]:
        """By notebook name, for the notebooks that have any."""
        ids = {
            name: [
                id_.removeprefix(SCORE_ID_PREFIX) for id_ in notebook.cells if id_.startswith(SCORE_ID_PREFIX)
            ]
            for name, notebook in self.notebooks.items()
        }
        return {name: list(map(self.course.load_exercise, ids[name])) for name in ids if ids[name]}

    @cached_property
    def exercise_hashes(self) -> dict[str, str]:
        """By exercise id. These are stored, so they depend on the released files alone and not on Glassroom."""
        hashes = {}
        for exercise in (exercise for exercises in self.exercises.values() for exercise in exercises):
            directory = (
                self.course.find_owning_course(exercise.id).notebooks_directory / "exercises" / exercise.id
            )
            config = tomllib.loads(read_text(directory / "exercise.toml"))
            graded_config = {key: value for key, value in config.items() if key not in ("title", "hints")}
            hashes[exercise.id] = compute_digest(
                graded_config, exercise.starter, exercise.reference, exercise.scene, exercise.assets
            )
        return hashes

    @cached_property
    def release_hash(self) -> str:
        """Changes with every release, and with every edit of a released exercise."""
        cells = {
            name: {id_: (cell.source, cell.points) for id_, cell in notebook.cells.items()}
            for name, notebook in self.notebooks.items()
        }
        return compute_digest(
            load_state(self.state_directory / "release.json", _ReleaseState).count,
            cells,
            self.exercise_hashes,
        )

    def increment_release_count(self) -> None:
        path = self.state_directory / "release.json"
        save_state(path, _ReleaseState(count=load_state(path, _ReleaseState).count + 1))

    def load_late_policy(self) -> LatePolicy:
        return load_state(self.state_directory / "lateness.json", LatePolicy)

    def save_late_policy(self, late_policy: LatePolicy) -> None:
        save_state(self.state_directory / "lateness.json", late_policy)
