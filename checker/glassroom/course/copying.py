"""Copy an exercise out of its course, into a release or as a template for a new exercise."""

import re
from pathlib import Path

from ..common.files import copy_atomically, read_text, write_atomically
from ..common.notebook_io import (
    LOAD_EXTENSION_SOURCE,
    Cell,
    Notebook,
    create_cell,
    create_notebook,
    find_webgl_cells,
    format_answer_source,
    get_cell_source,
)
from .course import Course, read_lesson


def copy_exercise(
    course: Course, exercise_id: str, notebooks_directory: Path, new_id: str | None = None
) -> Path:
    """Copy the files that grading needs, without solutions, and return the exercise's new directory."""
    owning_course, target = (
        course.find_owning_course(exercise_id),
        notebooks_directory / "exercises" / (new_id or exercise_id),
    )
    target.mkdir(parents=True, exist_ok=True)
    for name in ("exercise.toml", "scene.js", "starter.js", "reference.js"):
        if (path := owning_course.notebooks_directory / "exercises" / exercise_id / name).exists():
            copy_atomically(path, target / name)
    for name in owning_course.load_exercise(exercise_id).assets:
        _copy_asset(owning_course.get_asset_path(name), notebooks_directory)
    return target


def copy_assets(course: Course, text: str, notebooks_directory: Path) -> None:
    """Copy each asset of `course` whose file name occurs in `text`."""
    for path in course.notebooks_directory.glob("assets/*"):
        if path.is_file() and path.name in text:
            _copy_asset(path, notebooks_directory)


def _copy_asset(path: Path, notebooks_directory: Path) -> None:
    (assets_directory := notebooks_directory / "assets").mkdir(exist_ok=True)
    if path.resolve() != (assets_directory / path.name).resolve():
        copy_atomically(path, assets_directory / path.name)


def set_points(directory: Path, points: float) -> None:
    """Set `points` in the exercise.toml in `directory`, so that the notebook and the grade book agree."""
    path = directory / "exercise.toml"
    write_atomically(path, f"points = {points:g}\n" + re.sub(r"(?m)^points\s*=.*\n?", "", read_text(path)))


def create_lesson(title: str, cells: list[Cell]) -> Notebook:
    header_cells = [
        create_cell("markdown", f"# {title}", "opening-title"),
        create_cell("code", LOAD_EXTENSION_SOURCE, "opening-setup"),
    ]
    return create_notebook([*header_cells, *cells])


def create_exercise_cells(
    course: Course, exercise_id: str, new_id: str | None = None, starter: str | None = None
) -> list[Cell]:
    """Return a Markdown cell with the exercise's title and its description from the lesson, and its answer cell."""
    exercise, new_id, description = course.load_exercise(exercise_id), new_id or exercise_id, ""
    for lesson in map(read_lesson, course.find_owning_course(exercise_id).list_lesson_paths()):
        for index in (
            cell.index for cell in find_webgl_cells(lesson) if cell.exercise_id == exercise_id and cell.index
        ):
            if (previous_cell := lesson["cells"][index - 1])["cell_type"] == "markdown":
                description = re.split(r"(?m)^##? .*\n", get_cell_source(previous_cell))[-1].strip()
    return [
        create_cell("markdown", f"## {exercise.config.title}\n\n{description}".strip(), f"task-{new_id}"),
        create_cell("code", format_answer_source(new_id, starter or exercise.starter), new_id),
    ]
