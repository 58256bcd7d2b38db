"""Find, among one student's files, the answers to each notebook of an assignment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..common.errors import InputError
from ..common.notebook_io import (
    Cell,
    Notebook,
    create_cell,
    find_webgl_cells,
    format_answer_source,
    get_cell_source,
)
from ..course.course import Course, Exercise
from .answers import (
    ANSWER_ID_PREFIX,
    SCORE_ID_PREFIX,
    Attempt,
    NotebookAnswers,
    describe_unknown_ids,
    get_grade_id,
    read_answers,
)
from .submission_files import MAX_NOTEBOOKS, SubmittedFile, iter_parsed_notebooks

MAX_CELLS, MAX_CHARACTERS = 2000, 10_000_000
MAX_COPIES = 5  # Files whose answers are graded for one notebook.


@dataclass
class MatchedNotebook:
    """`read_error`, if not empty, says why answers may be missing."""

    notebook: Notebook = field(default_factory=lambda: {"cells": [], "metadata": {}})
    answers: NotebookAnswers = field(default_factory=NotebookAnswers)
    read_error: str = ""

    @property
    def answer_count(self) -> int:
        return sum(map(bool, self.answers.attempts.values()))


def read_notebooks(files: Sequence[SubmittedFile]) -> dict[str, Notebook | InputError]:
    """Return one student's notebooks without their outputs, by their paths within the submission."""
    notebooks: dict[str, Notebook | InputError] = {}
    for name, notebook in iter_parsed_notebooks(
        SubmittedFile(str(file.path), file.path, file.read) for file in files
    ):
        if len(notebooks) == MAX_NOTEBOOKS:
            return notebooks | {name: InputError(f"Only the first {MAX_NOTEBOOKS} notebooks were read.")}
        if not isinstance(notebook, InputError):
            cells = notebook["cells"]
            if len(cells) > MAX_CELLS or sum(len(get_cell_source(cell)) for cell in cells) > MAX_CHARACTERS:
                notebook = InputError(
                    f"{name} has over {MAX_CELLS:,} cells or {MAX_CHARACTERS:,} characters."
                )
            for cell in cells:
                if "outputs" in cell:
                    cell["outputs"] = []
        notebooks[name] = notebook
    return notebooks


def match_notebooks(
    files: Sequence[SubmittedFile], exercises_by_notebook: Mapping[str, Sequence[Exercise]], course: Course
) -> dict[str, MatchedNotebook]:
    """The keys of `exercises_by_notebook`, and of the result, are notebook names without the suffix."""
    notebooks = read_notebooks(files)
    matches = {
        name: _match_notebook(notebooks, name, exercises, course)
        for name, exercises in exercises_by_notebook.items()
    }
    if not any(match.notebook["cells"] or match.read_error for match in matches.values()):
        file_names = ", ".join(str(file.path) for file in files[:5])
        reason = (
            f"No notebook of this assignment was handed in{f', only {file_names}' if file_names else ''}."
        )
        return {name: MatchedNotebook(read_error=reason) for name in matches}
    return matches


def _match_notebook(
    notebooks: Mapping[str, Notebook | InputError], name: str, exercises: Sequence[Exercise], course: Course
) -> MatchedNotebook:
    """Start from the file `name` if it has an answer, or else the one with the most, and merge the other copies."""
    ids = {exercise.id for exercise in exercises}
    named_files = {file for file in notebooks if PurePosixPath(file).stem.casefold() == name.casefold()}
    errors = {file: str(error) for file, error in notebooks.items() if isinstance(error, InputError)}
    copies = {
        file: MatchedNotebook(notebook, read_answers(notebook, exercises))
        for file, notebook in notebooks.items()
        if not isinstance(notebook, InputError)
        and (file in named_files or any(cell.exercise_id in ids for cell in find_webgl_cells(notebook)))
    }
    if not copies:
        notes = [] if named_files else [f"There is no {name}.ipynb."]
        return MatchedNotebook(answers=NotebookAnswers(notes=notes), read_error=" ".join(errors.values()))

    def get_rank(file: str) -> tuple[bool, int, bool, int, str]:
        answer_count = copies[file].answer_count
        return file in named_files and answer_count > 0, answer_count, file in named_files, -len(file), file

    main_file, *other_files = sorted(copies, key=get_rank, reverse=True)
    match = copies[main_file]
    notes = [f"{main_file} was graded as {name}.ipynb."] if PurePosixPath(main_file).stem != name else []
    notes += describe_unknown_ids(match.notebook, course)
    for file in other_files[: MAX_COPIES - 1]:
        if _merge_copy(match, copies[file], file):
            notes.append(f"{file} also holds answers. The best answer to each exercise counts.")
    match.answers.notes[:0] = notes
    problems = list(errors.values()) if named_files & errors.keys() or not match.answer_count else []
    if len(copies) > MAX_COPIES:
        problems.append(f"There are {len(copies)} copies of {name}.ipynb, and only {MAX_COPIES} were read.")
    match.read_error = " ".join(problems)
    if match.answer_count:
        match.answers.notes += dict.fromkeys([*errors.values(), *problems])
    return match


def _merge_copy(match: MatchedNotebook, copy: MatchedNotebook, file_name: str) -> bool:
    """Append to `match` the answers that only `copy` has. Return whether there were any."""
    cells = match.notebook["cells"]
    # The heading is a code cell, so that it is not read as part of a written answer above it.
    added_cells = [create_cell("code", f"# Answers from {file_name!r}")]
    added_cells += _find_new_written_answers(copy.notebook["cells"], set(map(get_cell_source, cells)))
    for exercise_id, attempts in copy.answers.attempts.items():
        known_attempts = match.answers.attempts[exercise_id]
        for attempt in attempts:
            if all(attempt.code.strip() != known.code.strip() for known in known_attempts):
                index = len(cells) + len(added_cells)
                known_attempts.append(Attempt(attempt.code, range(index, index + 1)))
                added_cells.append(
                    create_cell("code", format_answer_source(exercise_id, attempt.code.removeprefix("\n")))
                )
    if len(added_cells) > 1:
        cells += added_cells
    return len(added_cells) > 1


def _find_new_written_answers(cells: list[Cell], known_sources: set[str]) -> Iterator[Cell]:
    """Yield each nbgrader cell with the new Markdown cells below it, if any of that text is new."""
    for index, cell in enumerate(cells):
        if (grade_id := get_grade_id(cell)) and not grade_id.startswith((ANSWER_ID_PREFIX, SCORE_ID_PREFIX)):
            end = index + 1
            while (
                end < len(cells)
                and cells[end].get("cell_type") != "code"
                and not get_grade_id(cells[end])
                and get_cell_source(cells[end]) not in known_sources
            ):
                end += 1
            if end > index + 1 or get_cell_source(cell) not in known_sources:
                yield from cells[index:end]
