"""Create an assignment from lessons and exercises."""

import itertools
import re
from collections.abc import Mapping, Sequence

from ...common.errors import GlassroomError
from ...common.files import write_atomically
from ...common.notebook_io import Cell, Notebook, create_cell, dump_notebook, find_answer_cells
from ...common.text import format_count, format_suggestion
from ...course.copying import copy_assets, copy_exercise, create_exercise_cells, create_lesson, set_points
from ...course.course import Course, load_builtin_course, read_lesson
from ..assignment import Assignment
from ..classroom import Classroom
from ..command_result import CommandResult
from ..locking import create_draft_directory
from ..markdown import escape_html
from ..released_notebook import create_nbgrader_metadata
from ..submission import QUESTION_HEADING

Question = tuple[float, str]
ALL_EXERCISES = ""  # The key in `points` of the default for every exercise.


def create_assignment(
    classroom: Classroom,
    name: str,
    items: Sequence[str],
    *,
    course: Course | None = None,
    points: Mapping[str, float] = {},
    questions: Sequence[Question] = (),
) -> CommandResult:
    """A lesson becomes a notebook. Single exercises share one, which is named after the assignment."""
    assignment, course = classroom.get_assignment(name, is_new=True), course or load_builtin_course()
    if (source := assignment.get_directory("source")).exists():
        raise GlassroomError(f"{source} exists. Edit the notebooks there, or delete it to start again.")
    notebooks = _create_notebooks(name, items, course)
    exercise_ids = [
        cell.exercise_id for notebook in notebooks.values() for cell in find_answer_cells(notebook)
    ]
    if duplicate_ids := [id_ for id_ in exercise_ids if exercise_ids.count(id_) > 1]:
        raise GlassroomError(f"'{duplicate_ids[0]}' would be assigned twice.")
    if unknown_ids := points.keys() - {ALL_EXERCISES, *exercise_ids}:
        raise GlassroomError(
            f"There are points for '{min(unknown_ids)}', which is not assigned. "
            f"{format_suggestion(min(unknown_ids), exercise_ids)}"
        )
    [*notebooks.values()][-1]["cells"] += _create_question_cells(questions, _get_released_prompts(assignment))
    points_by_id = {
        id_: points.get(id_, points.get(ALL_EXERCISES, course.load_exercise(id_).config.points))
        for id_ in exercise_ids
    }
    with create_draft_directory(classroom.root) as draft_directory:
        (draft := draft_directory / name).mkdir()
        for id_ in exercise_ids:
            set_points(copy_exercise(course, id_, draft), points_by_id[id_])
        for stem, notebook in notebooks.items():
            write_atomically(draft / f"{stem}.ipynb", text := dump_notebook(notebook))
            for source_course in (load_builtin_course(), course):
                copy_assets(source_course, text, draft)
        with classroom.open_gradebook() as gradebook:
            gradebook.update_or_create_assignment(name)
        source.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(source)
    total_points = sum(points_by_id.values()) + sum(value for value, _ in questions)
    counts = f"{format_count(len(exercise_ids), 'exercise')} and {format_count(len(questions), 'written question')}"
    public_ids = [id_ for id_ in exercise_ids if course.find_owning_course(id_) is load_builtin_course()]
    warning = f"The solutions to {', '.join(public_ids)} are public. `glassroom class variant` makes a private version."
    return CommandResult(
        summary=[f"{source} has {counts}, for {total_points:g} points."],
        notes=[warning] if public_ids else [],
    )


def _create_notebooks(name: str, items: Sequence[str], course: Course) -> dict[str, Notebook]:
    lessons = {
        path.stem: path
        for source_course in (load_builtin_course(), course)
        for path in source_course.list_lesson_paths()
    }
    notebooks, single_exercise_cells = {}, []
    for item in items:
        if (stem := item.removesuffix(".ipynb")) in lessons:
            notebooks[stem] = read_lesson(lessons[stem])
            if not find_answer_cells(notebooks[stem]):
                raise GlassroomError(f"The lesson {stem} has no exercise, so there is nothing to grade.")
        elif item in (exercise_ids := [*course.exercise_ids, *load_builtin_course().exercise_ids]):
            single_exercise_cells += create_exercise_cells(course, item)
        else:
            suggestion = format_suggestion(
                item, [*lessons, *exercise_ids], f"The lessons are {', '.join(lessons)}."
            )
            raise GlassroomError(f"There is no lesson or exercise '{item}'. {suggestion}")
    if single_exercise_cells and name in notebooks:
        raise GlassroomError(
            f"The lesson and the single exercises would both be {name}.ipynb. Choose another name."
        )
    if single_exercise_cells:
        notebooks[name] = create_lesson(name, single_exercise_cells)
    return notebooks


def _create_question_cells(questions: Sequence[Question], released_prompts: dict[str, str]) -> list[Cell]:
    """A question that was released before keeps its id, and so its answers and grades. No id is reused."""
    old_ids = {
        QUESTION_HEADING.sub("", text): id_.removesuffix("-text") for id_, text in released_prompts.items()
    }
    new_ids = (f"question-{n}" for n in itertools.count(1) if f"question-{n}-text" not in released_prompts)
    cells = []
    for number, (points, text) in enumerate(questions, 1):
        text = escape_html(text)
        id_ = old_ids.pop(text) if text in old_ids else next(new_ids)
        prompt = create_cell(
            "markdown", f"## Question {number} (points: {points:g})\n\n{text}", f"{id_}-text"
        )
        prompt["metadata"]["nbgrader"] = create_nbgrader_metadata(f"{id_}-text", locked=True)
        answer = create_cell("markdown", "A model answer may go here. It is not released.", id_)
        answer["metadata"]["nbgrader"] = create_nbgrader_metadata(id_, points, grade=True, solution=True)
        cells += [prompt, answer]
    return cells


def _get_released_prompts(assignment: Assignment) -> dict[str, str]:
    """Return the text of each question in an earlier release, by the grade id of its cell."""
    notebooks = assignment.notebooks.values() if assignment.get_directory("release").exists() else ()
    cells = (item for notebook in notebooks for item in notebook.cells.items())
    return {id_: cell.source for id_, cell in cells if re.fullmatch(r"question-\d+-text", id_)}
