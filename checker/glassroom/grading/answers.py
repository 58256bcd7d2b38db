"""Extract each exercise's answers from a notebook whose cells may have been split, copied or edited."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..common.errors import InputError
from ..common.notebook_io import (
    Cell,
    Notebook,
    WebGLCell,
    find_answer_cells,
    find_webgl_cells,
    get_cell_source,
)
from ..course.course import Course, Exercise

MAX_ATTEMPTS = 5
_MAX_ID_LOOKUPS = 200  # Per notebook, since computing a suggestion for an unknown id is slow.
# Of the grade ids of an exercise's two cells.
ANSWER_ID_PREFIX, SCORE_ID_PREFIX = (
    "webgl-answer-",
    "webgl-score-",
)
SCORE_LINE = re.compile(r"^%webgl_score \S+[ \t]*$", re.MULTILINE)
_JAVASCRIPT = re.compile(r"[;`]|\b(?:gl|kit|scene)\.|^[ \t]*(?:const |let |function |//|\})", re.MULTILINE)


@dataclass(frozen=True)
class Attempt:
    code: str
    cell_indices: range  # Several, if the answer was split.


@dataclass
class NotebookAnswers:
    """`attempts` has the distinct attempts by exercise id, last first. An unchanged starter is not an attempt."""

    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def get_grade_id(cell: Cell) -> str:
    fields = cell["metadata"].get("nbgrader")
    return str(fields.get("grade_id", "")) if isinstance(fields, dict) else ""


def read_answers(notebook: Notebook, exercises: Iterable[Exercise]) -> NotebookAnswers:
    result, magic_cells = NotebookAnswers(), find_webgl_cells(notebook)
    for exercise in exercises:
        exercise_cells = [cell for cell in magic_cells if cell.exercise_id == exercise.id]
        result.notes += [
            f"Cell {cell.index + 1} has a comment above %%webgl, and was graded all the same."
            for cell in exercise_cells
            if cell.has_leading_comment
        ]
        if not exercise_cells:
            exercise_cells = _find_unnamed_cell(notebook, exercise, magic_cells)
            fallback_note = (
                f" Cell {exercise_cells[0].index + 1} was graded, as it is that exercise's."
                if exercise_cells
                else ""
            )
            result.notes.append(f"No cell starts with `%%webgl {exercise.id}`.{fallback_note}")
        start_indices = {cell.index for cell in (*magic_cells, *exercise_cells)}
        answers: dict[str, list[Attempt]] = {}
        for cell in reversed(exercise_cells):
            interpretations = _list_interpretations(notebook, cell, start_indices)
            if exercise.is_attempt(interpretations[0].code):
                answers.setdefault(interpretations[0].code.strip(), interpretations)
        if len(answers) > 1:
            result.notes.append(
                f"{exercise.id} has {len(answers)} answers. The best of the last {MAX_ATTEMPTS} counts."
            )
        attempts = [
            attempt
            for interpretations in list(answers.values())[:MAX_ATTEMPTS]
            for attempt in interpretations
        ]
        result.attempts[exercise.id] = [attempt for attempt in attempts if exercise.is_attempt(attempt.code)]
        result.notes += [
            f"Cells {attempt.cell_indices.start + 1} to {attempt.cell_indices.stop} "
            f"were read as one answer to {exercise.id}."
            for attempt in attempts
            if len(attempt.cell_indices) > 1
        ]
    return result


def _find_unnamed_cell(
    notebook: Notebook, exercise: Exercise, magic_cells: list[WebGLCell]
) -> list[WebGLCell]:
    """Return the exercise's cell, as a list of at most one, if its `%%webgl` line or the id on it is missing."""
    by_index = {cell.index: cell for cell in magic_cells}
    for index, cell in enumerate(notebook["cells"]):
        if get_grade_id(cell) == ANSWER_ID_PREFIX + exercise.id or cell.get("id") == exercise.id:
            if index in by_index:
                return [] if by_index[index].exercise_id else [by_index[index]]
            if _is_javascript(cell):
                return [WebGLCell(index, exercise.id, get_cell_source(cell), False)]
    return []


def _is_javascript(cell: Cell) -> bool:
    source = get_cell_source(cell)
    is_magic_or_shell = source.lstrip().startswith(("%", "!"))
    return cell.get("cell_type") == "code" and not is_magic_or_shell and bool(_JAVASCRIPT.search(source))


def _list_interpretations(
    notebook: Notebook, first_cell: WebGLCell, start_indices: set[int]
) -> list[Attempt]:
    """Return `first_cell` joined with the JavaScript cells below it, as after Split Cell, then `first_cell`
    alone.
    """
    cells, end = notebook["cells"], first_cell.index + 1
    while end < len(cells) and end not in start_indices and _is_javascript(cells[end]):
        end += 1
    sources = [first_cell.code, *map(get_cell_source, cells[first_cell.index + 1 : end])]
    return [
        Attempt(
            SCORE_LINE.sub("", "\n".join(sources[:count])).rstrip(),
            range(first_cell.index, first_cell.index + count),
        )
        for count in dict.fromkeys((len(sources), 1))
    ]


def describe_unknown_ids(notebook: Notebook, course: Course) -> list[str]:
    """Return a note for each cell that names an exercise that does not exist."""
    notes = []
    for cell in find_answer_cells(notebook)[:_MAX_ID_LOOKUPS]:
        try:
            course.find_owning_course(cell.exercise_id)
        except InputError as error:
            notes.append(f"Cell {cell.index + 1} was not graded. {error}")
    return notes
