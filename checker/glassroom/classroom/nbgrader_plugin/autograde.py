"""Steps of nbgrader's `autograde`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from traitlets import Unicode

from ...common.errors import InputError
from ...grading.answers import ANSWER_ID_PREFIX, SCORE_ID_PREFIX, get_grade_id
from ..assignment import Assignment
from ..autograding import NotebookGrading
from ..grade_records import GradeRecord
from ..locking import lock_class
from ..migration import ensure_records, load_records
from ..notebook_builder import build_notebook
from ..state import SECRET_FILE, get_class_cache
from ..submission import SubmittedWork
from ..submission_store import restore_overwritten_submission
from .context import (
    AssignmentPreprocessor,
    PreprocessorResult,
    Resources,
    create_output,
    create_score_output,
    get_assignment,
    get_scheduler,
    iter_inputs,
)


class SubmissionReader(NotebookExporter):
    """Reads a submission in place of nbformat, which refuses a byte order mark and knows no renamed file.

    nbgrader exports each notebook twice: from submitted/ to sanitize it, and from autograded/ to grade it.
    The grade record is opened before the first pass, and completed after the second.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(optimistic_validation=True, **options)  # type: ignore[no-untyped-call]
        self.grading: NotebookGrading | None = None
        for assignment, student_id, paths in iter_inputs(self.parent):
            # nbgrader has its own message for an assignment that was not released.
            with lock_class(assignment.root), suppress(InputError):
                self._prepare_input(assignment, student_id, paths)

    def _prepare_input(self, assignment: Assignment, student_id: str, paths: list[str]) -> None:
        converter: Any = self.parent
        ensure_records(assignment, student_id)
        directory = assignment.get_directory("submitted", student_id)
        if restore_overwritten_submission(assignment, student_id):
            self.log.warning(
                "%s: restored newer work, which Collect had replaced with the exchange's.", student_id
            )
        # nbgrader gives 0 for a notebook whose file is missing, though its answers may be in another file.
        for path in (directory / f"{name}.ipynb" for name in assignment.exercises):
            if str(path) not in paths and (converter.coursedir.notebook_id == "*" or not path.exists()):
                paths.append(str(path))

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> Any:
        step = _CheckUnlessBuilt if preprocessor is stock.CheckCellMetadata else preprocessor
        return super().register_preprocessor(step, enabled)  # type: ignore[no-untyped-call]

    def from_filename(self, filename: str, resources: Resources | None = None, **options: Any) -> Any:
        assert resources
        names = resources["nbgrader"]
        assignment, student_id = get_assignment(self.parent, names["assignment"]), names["student"]
        with lock_class(assignment.root):
            if Path(filename).parent != assignment.get_directory("submitted", student_id):
                assert self.grading
                output, resources = super().from_filename(filename, resources, **options)
                self.grading.complete_entry(student_id, len(output.encode()))
                return output, resources
            if notebook := self._begin_entry(assignment, student_id, names["notebook"]):
                return self.from_notebook_node(notebook, resources, **options)  # type: ignore[no-untyped-call]
            return super().from_filename(filename, resources, **options)

    def _begin_entry(self, assignment: Assignment, student_id: str, name: str) -> Any:
        """Return the notebook to grade, or None for one without exercises, which nbgrader reads itself."""
        work, scheduler = SubmittedWork.from_student(assignment, student_id), get_scheduler(self.parent)
        with assignment.open_gradebook() as gradebook:
            record: GradeRecord = load_records(assignment, gradebook, student_id)[student_id][1]
        for other_name in assignment.notebooks.keys() - assignment.exercises.keys():
            if not (work.directory / f"{other_name}.ipynb").exists():  # nbgrader has given it 0.
                missing_grading = NotebookGrading(work, other_name, None, scheduler)
                missing_grading.begin_entry(student_id)
                missing_grading.complete_entry(student_id, 0)
        regrade = getattr(self.parent, "regrade", False)
        self.grading = NotebookGrading(work, name, record.notebooks.get(name), scheduler, regrade)
        self.grading.begin_entry(student_id)
        if not (grader := self.grading.grader):
            return None
        for note in grader.notes:
            self.log.warning("%s: %s", student_id, note)
        attempts = {exercise.id: grader.get_best_attempt(exercise).attempt for exercise in grader.exercises}
        notebook = build_notebook(
            work.matches[name].notebook, assignment.notebooks[name], attempts, grader.notes
        )
        return nbformat.from_dict(notebook)


class _CheckUnlessBuilt(stock.CheckCellMetadata):  # type: ignore[misc]
    """The check is slow, and the metadata of a notebook that Glassroom built is the grade book's own."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> PreprocessorResult:
        result: PreprocessorResult = (
            (nb, resources) if self.parent.grading.grader else super().preprocess(nb, resources)
        )
        return result


class GradeAnswers(stock.Execute):  # type: ignore[misc]
    """Insert the answers' grades in place of running a kernel. Other notebooks are executed as usual."""

    secret = Unicode(help=f"What grading seeds derive from. By default, the course's {SECRET_FILE}.").tag(
        config=True
    )

    def preprocess(self, nb: NotebookNode, resources: Resources) -> PreprocessorResult:
        grading: NotebookGrading = self.parent.grading
        if not grading.grader:
            result: PreprocessorResult = super().preprocess(nb, resources)
            return result
        cache, cells = (
            get_class_cache(grading.assignment.root),
            {get_grade_id(cell): cell for cell in nb.cells},
        )
        automatic_grades = grading.get_automatic_grades()
        for exercise in grading.exercises:
            automatic, score_cell = automatic_grades[exercise.id], cells[SCORE_ID_PREFIX + exercise.id]
            data = {"text/plain": automatic.text}
            if view := cache.get_view(automatic.cache_key):
                data["text/html"] = view
            cells[ANSWER_ID_PREFIX + exercise.id].outputs = [create_output("display_data", data)]
            points = score_cell.metadata.nbgrader.points
            score = min(points, round((automatic.score or 0) / exercise.config.points * points, 2))
            score_cell.outputs = [create_score_output(score)]
        return nb, resources


class ClearUncheckedScores(AssignmentPreprocessor):
    """An answer that could not be checked shows no score. It needed one until nbgrader had saved the scores."""

    def preprocess(self, nb: NotebookNode, resources: Resources) -> PreprocessorResult:
        cells = {get_grade_id(cell): cell for cell in nb.cells}
        for exercise_id, automatic in self.parent.grading.get_automatic_grades().items():
            if automatic.score is None:
                self.log.warning(
                    "%s could not be checked, and needs a manual grade. %s", exercise_id, automatic.detail
                )
                cells[SCORE_ID_PREFIX + exercise_id].outputs = []
        return nb, resources
