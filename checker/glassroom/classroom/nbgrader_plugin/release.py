"""Steps of nbgrader's `generate_assignment`."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader import api
from nbgrader.utils import is_grade, is_locked, is_solution, is_task

from ...common.errors import GlassroomError, InputError
from ...common.notebook_io import (
    LOAD_EXTENSION_SOURCE,
    MUST_PASS_SOURCE,
    find_answer_cells,
    format_answer_source,
)
from ...course.copying import copy_exercise
from ...course.course import Course, read_lesson
from ...grading.answers import ANSWER_ID_PREFIX, SCORE_ID_PREFIX, get_grade_id
from ..assignment import Assignment
from ..feedback_pages import remove_stale_pages
from ..grade_records import archive_manual_grades, read_records, write_record
from ..locking import lock_class
from ..migration import ensure_records
from ..released_notebook import create_nbgrader_metadata
from ..submission import get_question_id
from .context import AssignmentPreprocessor, PreprocessorResult, Resources, iter_inputs

_CELL_CLASSES: dict[str, tuple[type, Callable[[NotebookNode], bool]]] = {
    "grade": (api.GradeCell, is_grade),
    "solution": (api.SolutionCell, is_solution),
    "task": (api.TaskCell, is_task),
    "source": (api.SourceCell, lambda c: is_grade(c) or is_solution(c) or is_locked(c) or is_task(c)),
}


class ReleaseExporter(NotebookExporter):
    """Invalidates the grades of the earlier release, before nbgrader replaces it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        converter: Any = self.parent
        for assignment, _, paths in () if converter.no_database else iter_inputs(converter):
            with lock_class(assignment.root), suppress(InputError):  # There may be no earlier release.
                ensure_records(assignment)
                assignment.increment_release_count()
                for student_id in assignment.list_student_ids("feedback"):
                    remove_stale_pages(assignment, student_id, None)
                if converter.coursedir.notebook_id == "*":
                    _update_gradebook_notebooks(assignment, {Path(path).stem: Path(path) for path in paths})

    def from_filename(self, filename: str, resources: Resources | None = None, **options: Any) -> Any:
        converter: Any = self.parent
        with lock_class(Path(converter.coursedir.root)):
            return super().from_filename(filename, resources, **options)


def _update_gradebook_notebooks(assignment: Assignment, source_paths: dict[str, Path]) -> None:
    """Add and remove notebooks, which nbgrader refuses to do once there are submissions."""
    with assignment.open_gradebook() as gradebook:
        if not (submissions := assignment.load_submission_rows(gradebook)):
            return
        row = gradebook.find_assignment(assignment.name)
        old_names = {notebook.name for notebook in row.notebooks}
        for name in old_names - source_paths.keys():
            _archive_removed_questions(assignment, gradebook, name, ())
            gradebook.remove_notebook(name, assignment.name)
        for name in source_paths.keys() - old_names:
            kernelspec = json.dumps(read_lesson(source_paths[name])["metadata"].get("kernelspec", {}))
            gradebook.db.add(notebook := api.Notebook(name=name, assignment=row, kernelspec=kernelspec))
            gradebook.db.add_all(
                api.SubmittedNotebook(notebook=notebook, assignment=submission)
                for submission in submissions.values()
            )
        gradebook.db.commit()


def _archive_removed_questions(
    assignment: Assignment, gradebook: api.Gradebook, notebook_name: str, kept_ids: Collection[str]
) -> None:
    submissions = assignment.load_submission_rows(gradebook)
    for student_id, record in read_records(gradebook, submissions).items():
        archive_manual_grades(submissions[student_id], record, notebook_name, kept_ids)
        write_record(gradebook, submissions[student_id], record)


class UpdateGradebookCells(AssignmentPreprocessor):
    """Add and remove cells in the grade book, which `SaveCells` refuses to do once there are submissions."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> PreprocessorResult:
        assignment, name = self.get_assignment(resources), resources["nbgrader"]["notebook"]
        if self.parent.parent.no_database:
            return nb, resources
        with assignment.open_gradebook() as gradebook, suppress(api.MissingEntry):
            if (notebook := gradebook.find_notebook(name, assignment.name)).submissions:
                question_cells = (
                    cell for cell in nb.cells if is_grade(cell) or is_solution(cell) or is_task(cell)
                )
                kept_ids = {get_question_id(get_grade_id(cell)) for cell in question_cells}
                _archive_removed_questions(assignment, gradebook, name, kept_ids)
                for kind in _CELL_CLASSES:
                    _remove_cells(gradebook, notebook, kind, nb)
                gradebook.db.flush()
                gradebook.db.expire_all()
                for kind in _CELL_CLASSES:
                    _add_cells(gradebook, notebook, kind, nb)
                gradebook.db.commit()
        return nb, resources


def _select_cells(nb: NotebookNode, kind: str) -> dict[str, NotebookNode]:
    return {get_grade_id(cell): cell for cell in nb.cells if _CELL_CLASSES[kind][1](cell)}


def _remove_cells(gradebook: api.Gradebook, notebook: api.Notebook, kind: str, nb: NotebookNode) -> None:
    cells = _select_cells(nb, kind)
    for row in getattr(notebook, f"{kind}_cells"):
        if row.name not in cells:
            for dependent in (row,) if kind == "source" else (*row.grades, *row.comments, row):
                gradebook.db.delete(dependent)


def _add_cells(gradebook: api.Gradebook, notebook: api.Notebook, kind: str, nb: NotebookNode) -> None:
    """`SaveCells` then fills in the points and the source."""
    old_ids = {row.name for row in getattr(notebook, f"{kind}_cells")}
    for grade_id, cell in _select_cells(nb, kind).items():
        if grade_id not in old_ids:
            columns = {} if kind == "solution" else {"cell_type": cell.cell_type}
            has_points = kind in ("grade", "task")
            columns |= {"max_score": 0} if has_points else {}
            gradebook.db.add(row := _CELL_CLASSES[kind][0](name=grade_id, notebook=notebook, **columns))
            for submitted in notebook.submissions:
                if has_points:
                    gradebook.db.add(api.Grade(cell=row, notebook=submitted))
                if kind in ("solution", "task"):
                    gradebook.db.add(api.Comment(cell=row, notebook=submitted))


class PrepareRelease(AssignmentPreprocessor):
    """Put each exercise's starter in its cell, a graded cell under it, and its files beside the notebook."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> PreprocessorResult:
        answers, assignment = find_answer_cells(nb), self.get_assignment(resources)
        test_ids = [
            get_grade_id(c) for c in nb.cells if is_grade(c) and not is_solution(c) and c.cell_type == "code"
        ]
        if answers and test_ids:
            raise GlassroomError(
                f"The Python test '{test_ids[0]}' cannot be graded beside %%webgl exercises, because no "
                "student's Python is run there. Move it to a notebook of its own."
            )
        course = Course(assignment.get_directory("source"), released=True)
        for answer in reversed(answers):
            exercise, cell = course.load_exercise(answer.exercise_id), nb.cells[answer.index]
            copy_exercise(course, exercise.id, assignment.get_directory("release"))
            cell.source = format_answer_source(exercise.id, exercise.starter)
            metadata = create_nbgrader_metadata(ANSWER_ID_PREFIX + exercise.id, solution=True)
            cell.metadata.update(nbgrader=metadata, deletable=False)
            metadata = create_nbgrader_metadata(
                SCORE_ID_PREFIX + exercise.id, exercise.config.points, grade=True, locked=True
            )
            score_cell = new_code_cell(f"%webgl_score {exercise.id}", id=f"score-{exercise.id}"[:64])
            score_cell.metadata.update(nbgrader=metadata, deletable=False, editable=False)
            nb.cells.insert(answer.index + 1, score_cell)
        for cell in nb.cells:
            if cell.cell_type == "code" and LOAD_EXTENSION_SOURCE in cell.source:
                source = cell.source.replace(f"\n{MUST_PASS_SOURCE}", "")
                cell.source = source.replace(
                    LOAD_EXTENSION_SOURCE, f"{LOAD_EXTENSION_SOURCE}\n%config Glassroom.solutions = False"
                )
        return nb, resources
