"""Create a course or an exercise from a built-in exercise as the template."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..common.errors import GlassroomError
from ..common.files import copy_atomically, prepare_output, remove_on_error, write_atomically
from ..common.notebook_io import dump_notebook
from .copying import copy_exercise, create_exercise_cells, create_lesson
from .course import SAMPLE_DIRECTORIES, Course, Exercise, load_builtin_course, read_lesson

DEFAULT_TEMPLATE_ID, FIRST_EXERCISE_ID, FIRST_LESSON_NAME = "mosaic", "first", "01-lesson"
_VALID_ID = re.compile(r"(?=.{1,48}\Z)[a-z0-9]+(-[a-z0-9]+)*")
_README = """# {name}

A Glassroom course. The lessons are in `notebooks/`, each exercise's task in `notebooks/exercises/`, and its
answers in `solutions/`. Keep this directory from students: `glassroom class release` hands out no solution.

Run these here, and in CI:

```
glassroom verify .
pytest --nbval notebooks
```
"""


@contextmanager
def _prepare_course(root: Path) -> Iterator[None]:
    """If the block raises, remove the top-level entries of a course that it created."""
    entries = (root / name for name in ("notebooks", "solutions", "README.md"))
    with prepare_output(root), remove_on_error(*entries):
        yield


def create_course(root: Path) -> Path:
    """Create a course with one exercise, and return the path of its lesson."""
    with _prepare_course(root):
        _create_empty_course(root)
        return create_exercise(root, FIRST_EXERCISE_ID)


def _create_empty_course(root: Path) -> Course:
    if root.exists() and any(not path.name.startswith(".") for path in root.iterdir()):
        raise GlassroomError(f"{root} is not empty, so no course was created there.")
    for directory in ("notebooks/exercises", "solutions"):
        (root / directory).mkdir(parents=True)
    write_atomically(root / "README.md", _README.format(name=root.resolve().name))
    return Course(root)


def validate_new_id(root: Path, exercise_id: str) -> None:
    if not _VALID_ID.fullmatch(exercise_id):
        raise GlassroomError(
            f"An exercise id must be lowercase letters and digits, joined by single hyphens, unlike '{exercise_id}'."
        )
    if exercise_id in load_builtin_course().exercise_ids or any(
        (root / directory / exercise_id).exists() for directory in ("notebooks/exercises", "solutions")
    ):
        raise GlassroomError(f"There is an exercise '{exercise_id}' already. Choose another id.")


def create_exercise(
    root: Path,
    exercise_id: str,
    like: str = DEFAULT_TEMPLATE_ID,
    lesson: str | None = None,
    scripts: Mapping[str, str] = {},
) -> Path:
    """Copy the exercise `like`, with `scripts` replacing its files, and append it to `lesson` (default: the
    last).

    The course is created if `root` has none. Sample answers are valid only for their own exercise, so the copy
    has only those in `scripts`.
    """
    validate_new_id(root, exercise_id)
    if lesson and not re.fullmatch(r"\w[\w.-]*", lesson):
        raise GlassroomError(f"A lesson's name may only have letters, digits and . _ -, unlike '{lesson}'.")
    course = Course(root) if (root / "notebooks/exercises").is_dir() else None
    template = (course or load_builtin_course()).load_exercise(like)
    new_paths = [root / "solutions" / exercise_id, root / "notebooks/exercises" / exercise_id]
    new_paths += [root / "notebooks/assets" / name for name in template.assets]
    with _prepare_course(root), remove_on_error(*new_paths):
        return _write_exercise(course or _create_empty_course(root), template, exercise_id, lesson, scripts)


def _write_exercise(
    course: Course, template: Exercise, exercise_id: str, lesson: str | None, scripts: Mapping[str, str]
) -> Path:
    """The lesson is written last, so that it never names an exercise that was rolled back."""
    name = lesson or max((path.stem for path in course.list_lesson_paths()), default=FIRST_LESSON_NAME)
    path = course.notebooks_directory / f"{name.removesuffix('.ipynb')}.ipynb"
    notebook = read_lesson(path) if path.exists() else create_lesson(path.stem, [])
    notebook["cells"] += create_exercise_cells(course, template.id, exercise_id, scripts.get("starter.js"))

    assert template.solutions_directory
    solutions_directory = shutil.copytree(
        template.solutions_directory,
        course.root / "solutions" / exercise_id,
        ignore=shutil.ignore_patterns(*SAMPLE_DIRECTORIES),
        copy_function=copy_atomically,
    )
    exercise_directory = copy_exercise(course, template.id, course.notebooks_directory, exercise_id)
    for file_name, text in scripts.items():
        target = (
            exercise_directory if (exercise_directory / file_name).exists() else solutions_directory
        ) / file_name
        target.parent.mkdir(exist_ok=True)
        write_atomically(target, text)
    write_atomically(path, dump_notebook(notebook))
    return path
