"""One student's current work in submitted/, and the hashes that identify its version."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..common.errors import InputError
from ..common.notebook_io import Cell, get_cell_source
from ..course.course import read_lesson
from ..grading.answers import ANSWER_ID_PREFIX, SCORE_ID_PREFIX, get_grade_id
from ..grading.cache import compute_digest
from ..grading.notebook_matching import MatchedNotebook, match_notebooks
from ..grading.submission_files import SubmittedFile, list_files
from .assignment import SUBMISSION_SECRET_FILE, TIMESTAMP_FILE, Assignment
from .notebook_builder import MISSING_ANSWER, build_notebook
from .released_notebook import ReleasedNotebook

FILE_LIST = "files.txt"  # Identifies the files of a submission that had no notebook.
QUESTION_HEADING = re.compile(r"\A## Question \d+ \(points: [\d.]+\)\n\n")


def get_question_id(grade_id: str) -> str:
    """An exercise has its comment on one cell and its score on another. Both belong to the latter's id."""
    return (
        SCORE_ID_PREFIX + grade_id.removeprefix(ANSWER_ID_PREFIX)
        if grade_id.startswith(ANSWER_ID_PREFIX)
        else grade_id
    )


def hash_file(file: SubmittedFile) -> str:
    try:
        return hashlib.sha256(file.read()).hexdigest()
    except InputError:
        return "unreadable"


@dataclass
class SubmittedWork:
    assignment: Assignment
    directory: Path

    @classmethod
    def from_student(cls, assignment: Assignment, student_id: str) -> SubmittedWork:
        return cls(assignment, assignment.get_directory("submitted", student_id))

    @cached_property
    def _files(self) -> list[SubmittedFile]:
        return list_files(self.directory) if self.directory.is_dir() else []

    @cached_property
    def content_hash(self) -> str:
        return compute_digest({str(file.path): hash_file(file) for file in self._files})

    @cached_property
    def matches(self) -> dict[str, MatchedNotebook]:
        """By name, for each notebook that has exercises."""
        metadata_files = (TIMESTAMP_FILE, SUBMISSION_SECRET_FILE, FILE_LIST)
        files = [file for file in self._files if str(file.path) not in metadata_files]
        return match_notebooks(files, self.assignment.exercises, self.assignment.course)

    def get_cells(self, notebook_name: str) -> list[Cell]:
        """Return the cells as formgrader would show them, without grading anything."""
        if match := self.matches.get(notebook_name):
            attempts = {
                exercise.id: next(iter(match.answers.attempts.get(exercise.id, ())), None)
                for exercise in self.assignment.exercises[notebook_name]
            }
            notebook = build_notebook(match.notebook, self.assignment.notebooks[notebook_name], attempts, [])
        else:
            try:
                notebook = read_lesson(self.directory / f"{notebook_name}.ipynb")
            except InputError:
                return []
        return list(notebook["cells"])

    def compute_versions(self, notebook_name: str) -> dict[str, str]:
        """Return, by question id, a hash of the question as it is released and of the answer to it.

        Where no answer could be located, a manual grade may rest on any part of the work, such as a PDF.
        The hash then covers the whole submission.
        """
        released, match = self.assignment.notebooks[notebook_name], self.matches.get(notebook_name)
        answers = get_written_answers(self.get_cells(notebook_name), released)
        versions, prompt = {}, ""
        for grade_id, cell in released.cells.items():
            question: object = prompt, cell.source
            answer: object
            if grade_id.startswith(SCORE_ID_PREFIX):
                assert match
                exercise_id = grade_id.removeprefix(SCORE_ID_PREFIX)
                question = self.assignment.exercise_hashes[exercise_id]
                codes = sorted(
                    attempt.code.strip() for attempt in match.answers.attempts.get(exercise_id, ())
                )
                answer = codes, match.read_error and self.content_hash
            elif cell.metadata["solution"]:
                answer = answers.get(grade_id, self.content_hash)
            elif cell.metadata["task"]:
                answer = self.content_hash
            elif cell.metadata["grade"]:  # A Python test, which any solution cell can affect.
                answer = answers
            else:
                prompt = QUESTION_HEADING.sub("", cell.source)
                continue
            prompt = ""
            if not grade_id.startswith(ANSWER_ID_PREFIX):
                versions[grade_id] = compute_digest(question, cell.points, answer)
        return versions


def get_written_answers(cells: list[Cell], released: ReleasedNotebook) -> dict[str, str]:
    """Return a hash of each solution cell that is present and is not an exercise's, by grade id."""
    return {
        grade_id: compute_digest(source.strip(), cell.get("attachments"))
        for cell in cells
        if (grade_id := get_grade_id(cell)) in released.cells and not grade_id.startswith(ANSWER_ID_PREFIX)
        if released.cells[grade_id].metadata["solution"]
        and (source := get_cell_source(cell)) != MISSING_ANSWER
    }
